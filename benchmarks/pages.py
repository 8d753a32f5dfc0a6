"""Time the pages in Chromium against a warm server on this computer, and the start of a cold one."""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import CHART, FLAGS, IDLE, UPLOAD, chromium, served
from benchmarks.channels import SIZES, by_content, by_group, simulated
from benchmarks.corpus import markdown
from forecast.lessons.catalog import LESSONS, ORDER
from forecast.resources import ROOT

_REPEATS = 3
_FILES = tempfile.TemporaryDirectory()
_LARGE = "videos and groups"
_CREATORS_PAGES = {"Videos": "At day 30", "Plan": "Goal", "Breakdown": "Breakdown", "Data": "What was read"}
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
            // A page with nothing to show for this file draws nothing.
            const bare = !document.querySelector("[data-testid=stVegaLiteChart], .vc-player");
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
    page.wait_for_timeout(1500)
    return times


def server_time(page: Page, pid: int, act: Callable[[], object]) -> float:
    before = sum(psutil.Process(pid).cpu_times()[:2])
    act()
    page.wait_for_timeout(1000)
    page.wait_for_selector(IDLE)
    return sum(psutil.Process(pid).cpu_times()[:2]) - before


def link(page: Page, name: str) -> Callable[[], None]:
    return page.get_by_role("link", name=name).first.click


def dropped(page: Page, name: str, data: bytes) -> Callable[[], None]:
    # From a path, as Playwright is slow to hand bytes to the browser.
    (path := Path(_FILES.name) / name).write_bytes(data)
    return partial(page.set_input_files, UPLOAD, path)


def first_chart(browser: Browser, root: Path, log: Path) -> float:
    """Seconds from `viewcast app` in this checkout to a chart, in a browser that is open and has no cache."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        start = time.perf_counter()
        with served(log, root=root, local=True) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_function("chart => document.querySelector(chart)", arg=CHART, timeout=120_000)
            return time.perf_counter() - start


def visit_large(page: Page, seed: int) -> dict[str, float]:
    """Four years, with 500 videos and then 200 countries beside them."""
    views, found = simulated(SIZES["4 years"], seed) + 20_000, {}
    found["Upload of 500 videos to forecast on screen"] = timed(
        page, dropped(page, "Content.zip", by_content(views, 500)), "31 Dec 2025"
    )[0]
    for name, text in _CREATORS_PAGES.items():
        found[f"{name} page, 500 videos"] = timed(page, link(page, name), text)[1]
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_text("Sample channel").wait_for()
    timed(page, link(page, "Forecast"), "so far")
    found["Upload of 200 groups to forecast on screen"] = timed(
        page, dropped(page, "Geography.csv", by_group(views, 200)), "31 Dec 2025"
    )[0]
    found["Breakdown page, 200 groups"] = timed(page, link(page, "Breakdown"), "Breakdown")[1]
    return found


def visit(page: Page, pid: int, days: int, seed: int) -> dict[str, float]:
    go, found = partial(link, page), {}
    found["Upload to forecast on screen"], found["… and the track record"] = timed(
        page, dropped(page, "Totals.csv", simulated(days, seed).to_csv().encode()), "31 Dec 2025"
    )
    found["Plan page, first visit"] = timed(page, go("Plan"), "Goal")[1]
    found["Data page, first visit"] = timed(page, go("Data"), "What was read")[1]
    found["Train page, first visit"] = timed(page, go("Train"), "On the test days")[1]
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
    page.get_by_text("holidays of Germany").first.click()
    page.wait_for_selector(IDLE)
    times = [timed(page, go("Lessons"), LESSONS[ORDER[0]].question)]
    for number in ORDER[1:]:
        times.append(
            timed(page, page.get_by_role("button", name="Next:").first.click, LESSONS[number].question)
        )
    found["A lesson's first chart (slowest)"], found["A lesson finished (slowest)"] = map(
        max, zip(*times, strict=True)
    )
    return found


def start_table(browser: Browser, roots: list[Path], log: Path) -> str:
    """The checkouts take turns, after a round that fills the disk's cache."""
    rounds = [[first_chart(browser, root, log) for root in roots] for _ in range(1 + 2 * _REPEATS)][1:]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    return markdown(
        [
            {
                "Checkout": str(root),
                "To the first chart": f"{took:.2f} s",
                "Share": f"{took / medians[-1]:.2f}",
            }
            for root, took in zip(roots, medians, strict=True)
        ]
    )


def pages_table(browser: Browser, log: Path, sizes: list[str], repeats: int) -> str:
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with served(log, local=True) as server:
        # The first visit of all warms the server, and is not counted.
        for count, (size, seed) in enumerate([(sizes[0], 9), *product(sizes, range(repeats))]):
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.goto(server.url)
                page.get_by_text("were typically").first.wait_for()
                page.wait_for_timeout(1000)
                if size == _LARGE:
                    found = visit_large(page, seed)
                else:
                    found = visit(page, server.pid, SIZES[size], seed)
                for work, took in found.items() if count else ():
                    results[work]["4 years" if size == _LARGE else size].append(took)
    return markdown(
        [
            {"Work": work}
            | {size: f"{statistics.median(by[size]):.2f} s" if by[size] else "" for size in SIZES}
            for work, by in results.items()
        ]
    )


def main() -> None:
    parts = ["start", *SIZES, _LARGE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="The parts to time.")
    parser.add_argument("--against", type=Path, help="Another checkout, whose start is timed side by side.")
    parser.add_argument("--repeats", type=int, default=_REPEATS, help="Visits for each size.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=FLAGS)
        log = Path(folder) / "log"
        if "start" in options.only:
            print(start_table(browser, [ROOT, *filter(None, [options.against])], log), end="\n\n")
        if sizes := [size for size in options.only if size != "start"]:
            print(pages_table(browser, log, sizes, options.repeats))


if __name__ == "__main__":
    main()
