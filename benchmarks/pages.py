"""Time the pages in Chromium, against a warm server on this computer."""

import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import FilePayload, Page, sync_playwright

from benchmarks.browser import FLAGS, IDLE, UPLOAD, chromium, served
from benchmarks.channels import SIZES, simulated
from benchmarks.corpus import markdown
from forecast.lessons.catalog import LESSONS

_REPEATS = 3
# Notes the time when a chart is first drawn after `text` is on the page, and when the script then ends.
_WATCH = """([text, idle]) => {
    const start = performance.now(), marks = {};
    const pen = CanvasRenderingContext2D.prototype, stroke = pen.stroke;
    const drawn = () => {
        if (!marks.chart && document.body.textContent.includes(text)) marks.chart = performance.now();
    };
    pen.stroke = function (...parts) { drawn(); return stroke.apply(this, parts); };
    const observer = new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.("svg.marks"))) drawn();
        if (!document.querySelector(idle)) marks.started = true;
        else if (marks.started) marks.end ||= performance.now();
    });
    observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    window.timing = new Promise((done, fail) => {
        const timer = setInterval(() => {
            // A lesson that this file cannot show offers the sample, and draws nothing.
            const bare = !document.querySelector("[data-testid=stVegaLiteChart]");
            if (bare && performance.now() - marks.end > 1000) marks.chart ||= marks.end;
            const finished = marks.chart && marks.end;
            if (!finished && performance.now() - start < 90000) return;
            clearInterval(timer);
            observer.disconnect();
            pen.stroke = stroke;
            if (finished) done([marks.chart - start, Math.max(marks.chart, marks.end) - start]);
            else fail(new Error(`No chart with "${text}": ${JSON.stringify(marks)}`));
        }, 100);
    });
}"""


def timed(page: Page, act: Callable[[], object], text: str = "") -> list[float]:
    """Seconds from the act to the first new chart, and to the end of the run."""
    page.evaluate(_WATCH, [text, IDLE])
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


def visit(page: Page, pid: int, days: int, seed: int) -> dict[str, float]:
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
    found["Train page, first visit"] = timed(page, go("Train"), "Predicted against actual")[1]
    page.get_by_test_id("stExpander").first.locator("summary").click()
    page.wait_for_timeout(700)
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
    found["Compare page, first visit"] = timed(page, go("Compare"), "Your runs")[1]
    found["A sweep of 5 depths × 3 seeds"] = timed(
        page, page.get_by_role("button", name="Run the sweep").click, "The lowest validation error"
    )[1]
    page.get_by_role("button", name="Holidays and events").click()
    (country := page.get_by_role("combobox", name="Your audience's country")).fill("Germany")
    country.press("Enter")
    page.get_by_text("holidays of Germany").click()
    page.wait_for_selector(IDLE)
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
        served(Path(folder) / "log", limits={"VIEWCAST_MAX_SECONDS": "600"}) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        for size, seed in [("", 9), *((size, seed) for size in SIZES for seed in range(_REPEATS))]:
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.goto(server.url)
                page.get_by_text("past forecasts of").wait_for()
                page.wait_for_timeout(1000)
                for work, took in visit(page, server.pid, SIZES.get(size, 400), seed).items():
                    results[work][size].append(took)
    rows = [
        {"Work": work} | {size: f"{statistics.median(by[size]):.2f} s" for size in SIZES}
        for work, by in results.items()
    ]
    print(markdown(rows))


if __name__ == "__main__":
    main()
