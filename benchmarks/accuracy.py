"""Score a folder of daily series beside other forecasters."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from benchmarks.peers import CACHE, PEERS
from forecast.outlook.paths import RANGE

HORIZONS = {28: 56, 90: 90}  # Days ahead, and the least history.
_RIVALS = ("Chronos-2", "TimesFM 2.5", "Prophet", "AutoETS", "Weekday median")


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


def measure(folder: Path, days: int, count: int, cache: Path) -> pd.DataFrame:
    rows = []
    for name, views in corpus.series(folder):
        for origin in corpus.origins(views, HORIZONS[days], days, count):
            history, actual = views.iloc[:origin], views.to_numpy()[origin : origin + days]
            outlook = forecast.predict(history, days)
            scores = {"Viewcast": errors(actual, outlook.daily.to_numpy(), outlook.total(days).median)}
            scores |= {rival: errors(actual, PEERS[rival].kept(cache, history, days)) for rival in _RIVALS}
            rows += [{"model": model, "series": name, **score} for model, score in scores.items()]
    return pd.DataFrame(rows).set_index(["model", "series"]).sort_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--origins", type=int, default=5, help="Forecasts per series and horizon.")
    parser.add_argument("--cache", type=Path, default=CACHE)
    options = parser.parse_args()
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
