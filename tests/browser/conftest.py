"""One cold server and one Chromium for all the browser tests."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import CHART, FLAGS, IDLE, UPLOAD, chromium, served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    # The same engine with no window around it, which opens pages faster.
    path = chromium("chromium-headless-shell")
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        # Without a GPU, Chromium would spend a core on emulating one.
        yield playwright.chromium.launch(executable_path=path, args=[*FLAGS, "--disable-gpu"])


@pytest.fixture(scope="session")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(browser, log):
    with served(log, limits={"VIEWCAST_JOBS": "1", "VIEWCAST_MAX_SECONDS": "100000"}) as server:
        yield server


@pytest.fixture
def browse(server, browser):
    """Opens a path as a new visitor. Keywords, such as `viewport`, go to Playwright's `new_context`."""

    def browse(path, until=CHART, **context):
        page = browser.new_context(**{"viewport": {"width": 1280, "height": 1400}} | context).new_page()
        page.set_default_timeout(60_000)
        page.goto(f"{server.url}/{path}")
        page.wait_for_selector(until)
        return page

    yield browse
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="session")
def upload():
    """Uploads a series as a CSV, and waits until the page shows it."""

    def upload(page, name, views, header="Views"):
        data = views.rename(header).to_csv(index_label="Date").encode()
        page.set_input_files(UPLOAD, {"name": name, "mimeType": "text/csv", "buffer": data})
        expect(page.get_by_text(f"{len(views)} days,").first).to_be_visible()
        page.wait_for_selector(IDLE)

    return upload
