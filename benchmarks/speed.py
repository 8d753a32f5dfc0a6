"""Time each feature through the API and the command, and a forecast beside its peers, on one thread."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import torch

import forecast
from benchmarks.channels import SIZES, per_video, simulated
from benchmarks.corpus import markdown
from benchmarks.peers import PEERS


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


def forecasts() -> list[dict[str, str]]:
    rows = []
    for size, days in SIZES.items():
        histories = [simulated(days, seed) for seed in range(3)]
        times = {"Viewcast": statistics.mean(seconds(partial(_forecast, v), 20) for v in histories)}
        for name in ("Chronos-Bolt small", "Prophet", "AutoETS"):
            times[name] = statistics.mean(seconds(partial(PEERS[name], views, 28), 2) for views in histories)
        gain = sorted(list(times.values())[1:])[0] / times["Viewcast"]
        rows.append(
            {"History": size}
            | {name: f"{t * 1000:,.1f} ms" for name, t in times.items()}
            | {"Gain": f"{gain:.1f} ×"}
        )
    return rows


def features(folder: Path) -> list[dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for size, days in SIZES.items():
        views = simulated(days, 0)
        views.to_csv(folder / "Totals.csv")
        run = forecast.train(views)
        calls: dict[str, Callable[[], object]] = {
            "read": partial(forecast.read, folder / "Totals.csv"),
            "predict, 90 days with holidays": partial(forecast.predict, views, 90, country="US"),
            "predict, own model": partial(forecast.predict, views, model=run),
            "unusual": partial(forecast.unusual, views),
            "backtest": partial(forecast.backtest, views),
            "train": partial(forecast.train, views),
            "sweep, 3 depths × 3 seeds": partial(forecast.sweep, views, depth=[0, 1, 2], seed=[0, 1, 2]),
        }
        for name, call in calls.items():
            rows.setdefault(name, {"Work": f"API: {name}"})[size] = f"{seconds(call, 3) * 1000:,.0f} ms"
        for name in ("inspect", "predict", "backtest", "train", "sweep"):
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
    parser.add_argument("--only", choices=("forecasts", "features", "many"))
    parser.add_argument("--channels", type=int, default=10_000)
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as name:
        parts: dict[str, Callable[[], list[dict[str, str]]]] = {
            "forecasts": forecasts,
            "features": partial(features, Path(name)),
            "many": partial(many, Path(name), options.channels),
        }
        for part in [options.only] if options.only else parts:
            print(markdown(parts[part]()), flush=True)


if __name__ == "__main__":
    main()
