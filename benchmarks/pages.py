"""Time the pages in Chromium, against a warm server on this computer."""

import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import FilePayload, Page, sync_playwright

from benchmarks.browser import CHART, FLAGS, IDLE, UPLOAD, chromium, served
from benchmarks.channels import SIZES, simulated
from benchmarks.corpus import markdown
from forecast.lessons.catalog import LESSONS

_REPEATS = 3
# Notes the time when a chart is first drawn after `text` is on the page, and when the script then ends.
_WATCH = """([text, chart, idle]) => {
    const start = performance.now(), marks = {};
    const old = new Set([...document.querySelectorAll(chart)].map(node => node.innerHTML));
    window.timing = new Promise(done => {
        const timer = setInterval(() => {
            const running = !document.querySelector(idle);
            marks.started ||= running;
            const shown = document.body.textContent.includes(text);
            const charts = [...document.querySelectorAll(chart)];
            const fresh = () => charts.some(node => !old.has(node.innerHTML));
            if (shown && !marks.chart && fresh()) marks.chart = performance.now();
            if (marks.started && !running && !marks.end) marks.end = performance.now();
            if (marks.chart && marks.end) {
                clearInterval(timer);
                done([marks.chart - start, Math.max(marks.chart, marks.end) - start]);
            }
        }, 15);
    });
}"""


def timed(page: Page, act: Callable[[], object], text: str = "") -> list[float]:
    """Seconds from the act to the first new chart, and to the end of the run."""
    page.evaluate(_WATCH, [text, CHART, IDLE])
    act()
    times = [ms / 1000 for ms in page.evaluate("window.timing")]
    page.wait_for_timeout(700)
    return times


def server_time(page: Page, pid: int, act: Callable[[], object]) -> float:
    before = sum(psutil.Process(pid).cpu_times()[:2])
    act()
    page.wait_for_timeout(1000)
    page.wait_for_selector(IDLE)
    return sum(psutil.Process(pid).cpu_times()[:2]) - before


def visit(page: Page, pid: int, days: int, seed: int, lessons: bool) -> dict[str, float]:
    def go(name: str) -> Callable[[], None]:
        return page.get_by_role("link", name=name).first.click

    file: FilePayload = {
        "name": "Totals.csv",
        "mimeType": "text/csv",
        "buffer": simulated(days, seed).to_csv().encode(),
    }
    found = {}
    found["Upload to forecast on screen"], found["… and the trust panel"] = timed(
        page,
        partial(page.set_input_files, UPLOAD, file),
        "31 Dec 2025",
    )
    found["Data page, first visit"] = timed(page, go("Data"), "What was read")[1]
    found["Train page, first visit"] = timed(page, go("Train"), "On the test days")[1]
    (seed_box := page.get_by_role("spinbutton", name="Seed")).fill("1")
    found["A Train setting to new charts"], found["… and the diagnosis"] = timed(
        page, partial(seed_box.press, "Enter"), "On the test days"
    )
    found["Server time: a rerun of Train"] = server_time(
        page, pid, partial(page.get_by_text("Inside the model").click)
    )
    found["Server time: a page switch (slowest)"] = max(
        server_time(page, pid, go(name)) for name in ("Data", "Forecast", "Train")
    )
    if lessons:
        times = [timed(page, go("Lessons"), LESSONS[1].question)]
        for number in list(LESSONS)[1:]:
            times.append(
                timed(page, page.get_by_role("button", name="Next:").first.click, LESSONS[number].question)
            )
        found["A lesson's first chart (slowest)"], found["A lesson finished (slowest)"] = map(
            max, zip(*times, strict=True)
        )
    return found


def main() -> None:
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with (
        tempfile.TemporaryDirectory() as folder,
        served(Path(folder) / "log") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        for size, seed in [("", 9), *((size, seed) for size in SIZES for seed in range(_REPEATS))]:
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.goto(server.url)
                page.get_by_text("past forecasts of").wait_for()
                page.wait_for_timeout(1000)
                for work, took in visit(page, server.pid, SIZES.get(size, 400), seed, seed == 0).items():
                    results[work][size].append(took)
    rows = [
        {"Work": work} | {size: f"{statistics.median(by[size]):.2f} s" for size in SIZES}
        for work, by in results.items()
    ]
    print(markdown(rows))


if __name__ == "__main__":
    main()
