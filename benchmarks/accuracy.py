"""Score a folder of daily series beside Chronos-2, Prophet and AutoETS."""

import argparse
import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from benchmarks.peers import PEERS
from forecast.outlook.paths import RANGE

HORIZONS = {28: 56, 90: 90}  # Days ahead, and the least history.
_RIVALS = ("Chronos-2", "Prophet", "AutoETS")


def errors(actual: np.ndarray, daily: np.ndarray, total: float | None = None) -> dict[str, float]:
    miss = (actual[:, None] - daily)[np.isfinite(actual)]
    summed = abs(actual.sum() - daily[:, 1].sum())
    return {
        "Daily": np.abs(miss[:, 1]).mean(),
        "Pinball": np.maximum(miss * RANGE, miss * RANGE - miss).mean(),
        "Next day": abs(miss[0, 1]),
        "Total": summed if total is None else abs(actual.sum() - total),
        "Summed medians": summed,
        "held": ((miss[:, 0] >= 0) & (miss[:, 2] <= 0)).mean(),
    }


def peer(name: str, history: pd.Series, days: int, cache: Path) -> np.ndarray:
    """A peer's forecast. They are slow, so each is kept for the next run."""
    key = hashlib.sha256(
        f"{name} {days} {history.index[-1]}".encode() + history.to_numpy().tobytes()
    ).hexdigest()
    if not (path := cache / f"{key[:24]}.npy").exists():
        np.save(path, PEERS[name](history, days))
    return np.load(path)


def measure(folder: Path, days: int, count: int, cache: Path) -> pd.DataFrame:
    rows = []
    for name, views in corpus.series(folder):
        for origin in corpus.origins(views, HORIZONS[days], days, count):
            history, actual = views.iloc[:origin], views.to_numpy()[origin : origin + days]
            outlook = forecast.predict(history, days)
            scores = {"Viewcast": errors(actual, outlook.daily.to_numpy(), outlook.total(days).median)}
            scores |= {rival: errors(actual, peer(rival, history, days, cache)) for rival in _RIVALS}
            rows += [{"model": model, "series": name, **score} for model, score in scores.items()]
    return pd.DataFrame(rows).set_index(["model", "series"]).sort_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--origins", type=int, default=6, help="Forecasts per series and horizon.")
    parser.add_argument("--cache", type=Path, default="checkpoints/peers")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    for days in HORIZONS:
        results = measure(options.folder, days, options.origins, options.cache)
        ours = results.loc["Viewcast"]
        held = corpus.by_source(ours["held"])
        print(
            f"{days} days: {len(ours)} forecasts, {ours.index.nunique()} series, {len(held)} sources. "
            f"Viewcast's ranges hold {held.mean():.0%} of days.\n"
        )
        rows = [
            {"Viewcast's error over that of": rival}
            | {name: corpus.ratio(ours[name], results.loc[rival][name]) for name in ours.columns[:-1]}
            | {"Its ranges hold": f"{corpus.by_source(results.loc[rival]['held']).mean():.0%}"}
            for rival in _RIVALS
        ]
        print(corpus.markdown(rows))


if __name__ == "__main__":
    main()
