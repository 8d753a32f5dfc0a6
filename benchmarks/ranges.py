"""How often the 80% ranges hold on real series, by length of history, and how many days are flagged."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from forecast.outlook.forecasters import run
from forecast.outlook.history import History
from forecast.outlook.paths import RANGE
from forecast.outlook.pretrained.forecaster import pretrained
from forecast.outlook.residuals import following

_HISTORIES = {"14 days": 14, "28 days": 28, "90 days": 90, "180 days": 180, "All, from 56 days": None}
_TOTALS = (7, 28, 90, 365)


def held(views: pd.Series, history: int | None, days: int) -> dict[str, float]:
    """This measures every horizon, also those that `predict` does not offer for such a history."""
    whole, origins = History.of(views), corpus.origins(views, history or 56, days, 24)
    if not origins:
        return {}
    pasts = [replace(past, values=past.values[-(history or 0) :]) for past in map(whole.until, origins)]
    made = run(pretrained, pasts, days)
    actual = following(whole.values, np.array(origins), days)
    daily, totals = made.quantiles(RANGE)
    found = {f"{days}-day total": _inside(totals[:, -1], actual.sum(1))}
    if days in (28, 365):
        found[f"Days to {days}"] = _inside(daily, actual)
    if days == 90:
        later = [np.quantile(made.paths(row)[30:60].sum(0), RANGE) for row in range(len(pasts))]
        found["Total of days 31–60"] = _inside(np.array(later), actual[:, 30:60].sum(1))
    return found


def _inside(ranges: np.ndarray, actual: np.ndarray) -> float:
    inside = ((ranges[..., 0] <= actual) & (actual <= ranges[..., 2]))[np.isfinite(actual)]
    return float(inside.mean()) if len(inside) else np.nan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    series = dict(corpus.series(parser.parse_args().folder))
    rows = []
    for label, history in _HISTORIES.items():
        shares = {
            name: {key: share for days in _TOTALS for key, share in held(views, history, days).items()}
            for name, views in series.items()
        }
        table = pd.DataFrame.from_dict(shares, "index").rename_axis("series")
        rows.append(
            {"History": label} | {name: f"{corpus.by_source(table[name]).mean():.0%}" for name in table}
        )
    print(corpus.markdown(rows))
    flagged = {
        name: len(forecast.unusual(views, 365)) / views.iloc[7:].iloc[-365:].count()
        for name, views in series.items()
        if len(views) >= 90
    }
    share = corpus.by_source(pd.Series(flagged).rename_axis("series"))
    print(f"Flagged as unusual, real surprises included: {share.mean():.1%} of days.")


if __name__ == "__main__":
    main()
