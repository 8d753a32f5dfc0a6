"""What real channels gain from their upload dates. The plan is the dates that really followed."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from benchmarks.peers import CACHE, PEERS

_DAYS, _ORIGINS = 28, 40
_PEER = "Chronos-2 with the dates"


def errors(views: pd.Series, published: pd.Series) -> pd.Series:
    """Each way's daily error, as a share of the last four weeks' level, over that with no dates."""
    rows = []
    per_day = published.value_counts().reindex(views.index, fill_value=0).to_numpy()
    for origin in corpus.origins(views, 42, _DAYS, _ORIGINS):
        history, actual = views.iloc[:origin], views.iloc[origin : origin + _DAYS]
        ways = {
            "No dates": {},
            "Past dates alone": {"uploads": published[published <= history.index[-1]]},
            "With the plan": {"uploads": published, "planned_until": actual.index[-1]},
        }
        medians = {
            way: forecast.predict(history, _DAYS, **given).daily["median"] for way, given in ways.items()
        }
        medians[_PEER] = PEERS[_PEER].kept(CACHE, history, _DAYS, per_day[: origin + _DAYS])[:, 1]
        level = history.iloc[-28:].mean() + 1
        rows.append({way: (actual - median).abs().mean() / level for way, median in medians.items()})
    means = pd.DataFrame(rows).mean()
    return means.drop("No dates") / means["No dates"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("uploads", type=Path, help="A CSV with the columns series and published.")
    options = parser.parse_args()
    uploads = pd.read_csv(options.uploads, parse_dates=["published"]).groupby("series")["published"]
    table = pd.DataFrame(
        errors(corpus.read(options.folder / f"{name}.csv"), published).rename(f"{len(published)} uploads")
        for name, published in uploads
    )
    table.loc["Geometric mean"] = np.exp(np.log(table).mean())
    print(corpus.markdown(table.map("{:.2f}".format).rename_axis("Channel").reset_index().to_dict("records")))


if __name__ == "__main__":
    main()
