"""Time each feature through the API and the command, and a forecast beside its peers, on one thread."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import torch

import forecast
from benchmarks.channels import SIZES, per_video, simulated
from benchmarks.corpus import markdown
from benchmarks.peers import PEERS, pipeline
from forecast.outlook.paths import RANGE
from forecast.resources import ROOT

_ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def command(folder: Path, *arguments: str) -> tuple[float, float]:
    """The seconds that `viewcast` takes, and the most MB that its processes hold together."""
    start, peak = time.perf_counter(), 0
    with (folder / "output").open("w") as output:
        process = psutil.Popen(
            [sys.executable, "-m", "forecast", *arguments],
            cwd=folder,
            env=_ENVIRONMENT,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
                process.wait(0.25)
            except psutil.Error:
                continue
    if process.returncode:
        raise RuntimeError(f"viewcast {arguments[0]} failed")
    return time.perf_counter() - start, peak / 1e6


def _forecast(views: pd.Series) -> object:
    return forecast.predict(views).total(28)


def _planned(views: pd.Series) -> object:
    uploads = pd.date_range(views.index[0], periods=len(views) // 5 + 18, freq="5D")
    return forecast.predict(views, 90, uploads=uploads).reach(views[-60:].sum())


def forecasts() -> list[dict[str, str]]:
    rows = []
    for size, days in SIZES.items():
        histories = [simulated(days, seed) for seed in range(3)]
        times = {"Viewcast": statistics.mean(seconds(partial(_forecast, v), 20) for v in histories)}
        for name in ("Chronos-Bolt small", "Prophet", "AutoETS"):
            times[name] = statistics.mean(
                seconds(partial(PEERS[name].forecast, views, 28), 2) for views in histories
            )
        gain = sorted(list(times.values())[1:])[0] / times["Viewcast"]
        rows.append(
            {"History": size}
            | {name: f"{t * 1000:,.1f} ms" for name, t in times.items()}
            | {"Gain": f"{gain:.1f} ×"}
        )
    return rows


def panel(count: int) -> pd.DataFrame:
    """A long frame of this many four-year series, from 500 simulated ones at other sizes."""
    some = [simulated(1461, seed) for seed in range(min(count, 500))]
    views = np.resize(np.stack(some).astype(float), (count, 1461))
    views *= 1 + np.arange(count)[:, None] // len(some)
    columns = {
        "unique_id": np.arange(count).repeat(1461),
        "ds": np.tile(some[0].index, count),
        "y": views.ravel(),
    }
    return pd.DataFrame(columns, copy=False)


def batches() -> list[dict[str, str]]:
    """On one core, beside each peer's own batched call."""
    from statsforecast import StatsForecast
    from statsforecast.models import AutoETS

    frame, bolt = panel(2000), pipeline("amazon/chronos-bolt-small")
    context = torch.tensor(frame["y"].to_numpy()[: 64 * 1461], dtype=torch.float32).view(64, -1)
    one = panel(1)
    crossing = partial(
        StatsForecast([AutoETS(season_length=7)], "D").cross_validation, df=one, h=28, step_size=7
    )
    crossing(n_windows=1)
    start = time.perf_counter()
    crossing(n_windows=100, level=[80])
    crossed = time.perf_counter() - start
    pairs = {
        "`predict_many`, per series, beside Chronos-Bolt small": (
            seconds(partial(forecast.predict_many, frame, workers=1, on_progress=int), 3) / 2000,
            seconds(partial(bolt.predict_quantiles, context, 28, list(RANGE)), 3) / len(context),
        ),
        "`cross_validate`, 100 windows, beside AutoETS": (
            seconds(partial(forecast.cross_validate, one, 28, 100, 7, workers=1), 3),
            crossed,
        ),
    }
    return [
        {
            "Work": name,
            "Viewcast": f"{ours * 1000:,.3g} ms",
            "Peer": f"{theirs * 1000:,.0f} ms",
            "Gain": f"{theirs / ours:,.0f} ×",
        }
        for name, (ours, theirs) in pairs.items()
    ]


def scale(count: int) -> dict[str, str]:
    """`predict_many` on all cores. Memory is the peak beyond the frames that go in and come out."""
    frame, memory = panel(count), psutil.Process().memory_info
    held, began = [memory().rss], time.perf_counter()
    table = forecast.predict_many(frame, on_progress=lambda _: held.append(memory().rss))
    took, beyond = (
        time.perf_counter() - began,
        max(*held, memory().rss) - held[0] - table.memory_usage().sum(),
    )
    return {
        "Series": f"{count:,}",
        "Time": f"{took:.1f} s",
        "Per series": f"{took / count * 1000:.2f} ms",
        "Memory": f"{max(beyond, 0) / 1e6:.0f} MB",
    }


def start(folder: Path) -> list[dict[str, str]]:
    simulated(1461, 0).to_csv(folder / "Totals.csv")
    calls = (["-c", "import pandas"], ["-m", "forecast", "predict", "Totals.csv"])
    run = partial(subprocess.run, cwd=folder, env=_ENVIRONMENT, capture_output=True, check=True)
    pandas, ours = (seconds(partial(run, [sys.executable, *call]), 9) for call in calls)
    return [
        {
            "`viewcast predict FILE`": f"{ours:.2f} s",
            "`import pandas`": f"{pandas:.2f} s",
            "Ratio": f"{ours / pandas:.1f} ×",
        }
    ]


def features(folder: Path) -> list[dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for size, days in SIZES.items():
        views = simulated(days, 0)
        views.to_csv(folder / "Totals.csv")
        run = forecast.train(views)
        calls: dict[str, Callable[[], object]] = {
            "read": partial(forecast.read, folder / "Totals.csv"),
            "predict, 90 days with holidays": partial(forecast.predict, views, 90, country="US"),
            "predict, 90 days with a plan, and a goal": partial(_planned, views),
            "predict_video, after 16 others": partial(
                forecast.predict_video, views[:7], 83, earlier=[views] * 16
            ),
            "predict, own model": partial(forecast.predict, views, model=run),
            "unusual": partial(forecast.unusual, views),
            "cross_validate": partial(forecast.cross_validate, views),
            "backtest": partial(forecast.backtest, views),
            "train": partial(forecast.train, views),
            "sweep, 3 depths × 3 seeds": partial(forecast.sweep, views, depth=[0, 1, 2], seed=[0, 1, 2]),
        }
        for name, call in calls.items():
            rows.setdefault(name, {"Work": f"API: {name}"})[size] = f"{seconds(call, 3) * 1000:,.0f} ms"
        for name in ("inspect", "merge", "periods", "report", "predict", "backtest", "train", "sweep"):
            took = min(command(folder, name, "Totals.csv")[0] for _ in range(2))
            rows.setdefault(f"_{name}", {"Work": f"`viewcast {name}`"})[size] = f"{took:.1f} s"
    return list(rows.values())


def many(folder: Path, count: int) -> list[dict[str, str]]:
    channels = {f"c{seed}": simulated(1461, seed) for seed in range(count)}
    for name, views in channels.items():
        views.to_csv(folder / f"{name}.csv")
    pd.concat({name: views[-365:] for name, views in channels.items()}, names=["Channel"]).to_csv(
        folder / "long.csv"
    )
    (folder / "videos.csv").write_bytes(per_video(channels["c0"] * 100, 650))
    work = {
        f"`predict`, {count:,} files of 4 years": ["predict", *(f"{name}.csv" for name in channels)],
        f"`predict --each`, one file of {count:,} channels × 1 year": ["predict", "long.csv", "--each"],
        f"`inspect`, a per-video export of {(folder / 'videos.csv').stat().st_size / 1e6:.0f} MB": [
            "inspect",
            "videos.csv",
        ],
    }
    measured = {name: command(folder, *arguments) for name, arguments in work.items()}
    return [
        {"Work": name, "Time": f"{took:.1f} s", "Peak memory": f"{mb:.0f} MB"}
        for name, (took, mb) in measured.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=("forecasts", "batches", "scale", "start", "features", "many")
    )
    parser.add_argument("--channels", type=int, default=10_000)
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as name:
        parts: dict[str, Callable[[], list[dict[str, str]]]] = {
            "forecasts": forecasts,
            "batches": batches,
            "scale": lambda: [scale(count) for count in (1000, 10_000, 100_000)],
            "start": partial(start, Path(name)),
            "features": partial(features, Path(name)),
            "many": partial(many, Path(name), options.channels),
        }
        for part in options.only or parts:
            print(markdown(parts[part]()), flush=True)


if __name__ == "__main__":
    main()
