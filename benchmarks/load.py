"""Many visitors at once on a local server: each uploads their own file, sees its pages, and trains.

Every number on their pages is checked against the API's for that file. Memory is read as Linux reports it.
"""

import argparse
import asyncio
import re
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import torch
from playwright.async_api import Browser, async_playwright, expect

import forecast
from benchmarks.browser import CHART, FLAGS, IDLE, UPLOAD, Server, chromium, served
from benchmarks.channels import by_content, by_group, simulated, wide
from forecast.channel.forecasts import outlook_of, with_uploads
from forecast.channel.notebook import Notebook
from forecast.covariates import Covariates
from forecast.dashboard.hosting.limits import job_bytes
from forecast.learning import playback, sweeps
from forecast.learning.config import Config
from forecast.phrases import rough

_PATIENCE_MS = 600_000


def memory(pid: int, field: str) -> int:
    """In MB: VmRSS now, or VmHWM at its peak."""
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 // 10**6


class Plan(NamedTuple):
    """A visitor's file and settings, and the 30-day total and the verdicts that they should see."""

    file: bytes
    config: Config
    month: str
    verdicts: list[str]


def plan(number: int, runs: int, heavy: bool) -> Plan:
    views, config = simulated(1461, number), Config()
    file = views.to_csv().encode()
    if number % 10 == 4:
        # 500 videos fit a shared app's limits with about a year of days for each.
        file = wide(number) if heavy else by_content(views + 20_000, 500, listed_days=400)
    elif number % 10 == 9:
        file = wide(number) if heavy else by_group(views + 20_000, 200)
    elif heavy and number % 5 > 1:
        widest_first = (Config(width=width, epochs=2) for width in range(4000, 0, -10))
        config = next(each for each in widest_first if _memory_of_run(each, len(views)) <= job_bytes())
    reading = forecast.read(file)
    verdicts = [forecast.train(reading.views, replace(config, seed=seed)).verdict for seed in range(runs)]
    outlook = outlook_of(reading, with_uploads(Covariates(), reading, Notebook()))
    return Plan(file, config, rough(outlook.total(30).median), verdicts)


def _memory_of_run(config: Config, days: int) -> int:
    return sweeps.memory([config], days) + playback.memory(config, days)


async def visit(browser: Browser, server: Server, plan: Plan, levels: list[int]) -> None:
    file, config, month, verdicts = plan
    page = await (
        await browser.new_context(viewport={"width": 1100, "height": 800}, reduced_motion="reduce")
    ).new_page()
    page.set_default_timeout(_PATIENCE_MS)

    async def go(name: str, heading: str) -> None:
        await page.get_by_role("link", name=name).first.click()
        await page.get_by_role("heading", name=heading).first.wait_for()
        await page.wait_for_selector(IDLE)
        await expect(page.get_by_test_id("stException")).to_have_count(0)
        await expect(page.get_by_text("Sample channel")).to_have_count(0)
        await expect(page.get_by_text("no longer holds")).to_have_count(0)

    await page.goto(f"{server.url}/{'train?' * bool(config.changes())}{urlencode(config.changes())}")
    await page.wait_for_selector(CHART)
    await page.get_by_role("link", name="Forecast").first.click()
    await page.set_input_files(UPLOAD, {"name": "export", "mimeType": "text/csv", "buffer": file})
    await expect(page.get_by_test_id("stMetricValue").last).to_have_text(month)
    await page.get_by_text("were typically").first.wait_for()
    await page.get_by_text("Keep on this browser").click()
    for name in ("Videos", "Plan", "Breakdown"):
        await go(name, name)
    await page.get_by_role("link", name="Train").first.click()
    for seed, verdict in enumerate(verdicts):
        if seed == 1:
            await page.get_by_test_id("stExpander").first.locator("summary").click()
        if seed:
            await (box := page.get_by_role("spinbutton", name="Seed")).fill(str(seed))
            await box.press("Enter")
            await page.wait_for_url(re.compile(f"seed={seed}"))
        await page.wait_for_selector(IDLE)
        await expect(page.get_by_text(verdict)).to_be_attached()
        await expect(page.get_by_test_id("stException")).to_have_count(0)
        levels.append(memory(server.pid, "VmRSS"))


async def crowd(server: Server, plans: list[Plan], together: int) -> list[int]:
    """Each visitor's tab stays open to the end."""
    levels: list[int] = []
    places = asyncio.Semaphore(together)

    async def in_turn(plan: Plan) -> None:
        async with places:
            await visit(browser, server, plan, levels)
            print(f"{len(levels)} runs done, at a peak of {memory(server.pid, 'VmHWM')} MB.", file=sys.stderr)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        await asyncio.gather(*map(in_turn, plans))
    return levels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--together", type=int, help="How many act at once. By default, all do.")
    parser.add_argument("--runs", type=int, default=10, help="Training runs per visitor.")
    parser.add_argument(
        "--python", default=sys.executable, help="The server's Python, to try another build of torch."
    )
    parser.add_argument(
        "--heavy", action="store_true", help="Bring the files and networks that take the most memory allowed."
    )
    options = parser.parse_args()
    torch.set_num_threads(1)
    expect.set_options(timeout=_PATIENCE_MS)
    plans = [plan(number, options.runs, options.heavy) for number in range(options.visitors)]
    with (
        tempfile.TemporaryDirectory() as folder,
        served(log := Path(folder) / "log", options.python) as server,
    ):
        start = time.perf_counter()
        levels = asyncio.run(crowd(server, plans, options.together or len(plans)))
        took = time.perf_counter() - start
        print(f"{options.visitors} visitors saw their own numbers in {len(levels)} runs, in {took:.0f} s.")
        print(f"Errors in the server's log: {log.read_text().count('Traceback')}.")
        print(f"Peak memory: {memory(server.pid, 'VmHWM')} MB.")
        print(
            "After each fifth of the runs:",
            ", ".join(f"{levels[len(levels) * n // 5 - 1]} MB" for n in range(1, 6)),
        )


if __name__ == "__main__":
    main()
