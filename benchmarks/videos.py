"""Forecast real videos' totals at day 30 and day 90 from their first 3, 7 or 14 days."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from benchmarks import corpus
from benchmarks.peers import CACHE, PEERS

_SEEN, _AGES = (3, 7, 14), (30, 90)


def scored(videos: list[pd.Series]) -> Iterator[dict[str, float]]:
    """One channel's forecasts. A video is shown the others that began before it, up to its own last day."""
    for views in (views for views in videos if len(views) >= min(_AGES)):
        for seen in (views.iloc[:days] for days in _SEEN if views.iloc[:days].sum() >= 10):
            earlier = [other[: seen.index[-1]] for other in videos if other.index[0] < views.index[0]]
            days = max(_AGES) - len(seen)
            ours = forecast.predict_video(seen, days, earlier=earlier).totals.to_numpy()
            others = {
                "Chronos-2": PEERS["Chronos-2"].kept(CACHE, seen, days)[:, 1],
                "The last day, fading as 1/age": seen.iloc[-1]
                * len(seen)
                / (len(seen) + np.arange(1, days + 1)),
            }
            for age in (age for age in _AGES if age <= len(views)):
                actual, ahead = views.iloc[:age].sum(), age - len(seen)
                low, median, high = seen.sum() + ours[ahead - 1]
                totals = {"Viewcast": median} | {
                    name: seen.sum() + made[:ahead].sum() for name, made in others.items()
                }
                misses = {name: abs(np.log(total / actual)) for name, total in totals.items()}
                yield {"seen": len(seen), **misses, "held": float(low <= actual <= high)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, help="A CSV with the columns channel, video, date and views.")
    table = pd.read_csv(parser.parse_args().videos, parse_dates=["date"]).set_index("date")
    results = pd.concat(
        {
            channel: pd.DataFrame(
                scored([views.astype(float) for _, views in rows.groupby("video")["views"]])
            )
            for channel, rows in table.groupby("channel")
        }
    )
    print(f"{table.groupby(['channel', 'video']).ngroups} videos of {table['channel'].nunique()} channels.\n")
    # A channel weighs as the root of its number of forecasts.
    results["weight"] = results.groupby(level=0)["seen"].transform("size") ** -0.5
    rows = []
    for name, part in [*((f"{days} days", part) for days, part in results.groupby("seen")), ("All", results)]:
        means = part.drop(columns=["seen", "weight"]).mul(part["weight"], axis=0).sum() / part["weight"].sum()
        held = {"Viewcast's ranges hold": f"{means.pop('held'):.0%}"}
        rows.append({"From": name, **means.map("{:.2f}".format), **held})
    print(corpus.markdown(rows))


if __name__ == "__main__":
    main()
