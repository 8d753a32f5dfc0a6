"""How often the 80% ranges hold on real series, by length of history, and how many days are flagged."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from forecast.outlook.general import History, central, quantiles

import forecast
from benchmarks import corpus

_HISTORIES = {"14 days": 14, "28 days": 28, "90 days": 90, "180 days": 180, "All, from 56 days": None}
_TOTALS = (7, 28, 90, 365)


def held(views: pd.Series, history: int | None, days: int) -> dict[str, float]:
    """This measures every horizon, also those that `predict` does not offer for such a history."""
    whole, origins = History.of(views), corpus.origins(views, history or 56, days, 24)
    pasts = [whole.until(origin) for origin in origins]
    pasts = [past._replace(values=past.values[-(history or 0) :]) for past in pasts]
    daily, totals = [], []
    for origin, bands in zip(
        origins, quantiles(pasts, days, None, pd.DatetimeIndex([])) if pasts else [], strict=True
    ):
        actual, (day, total) = whole.values[origin : origin + days], central(bands)
        daily.append(((day[:, 0] <= actual) & (actual <= day[:, 2]))[np.isfinite(actual)].mean())
        if np.isfinite(actual).all():
            totals.append(total[-1, 0] <= actual.sum() <= total[-1, 2])
    found = {f"Days to {days}": daily if days in (28, 365) else [], f"{days}-day total": totals}
    return {name: float(np.mean(values)) for name, values in found.items() if values}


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
        name: len(forecast.unusual(views, 365)) / views.iloc[14:].iloc[-365:].count()
        for name, views in series.items()
        if len(views) >= 90
    }
    share = corpus.by_source(pd.Series(flagged).rename_axis("series"))
    print(f"Flagged as unusual, real surprises included: {share.mean():.1%} of days.")


if __name__ == "__main__":
    main()
