"""A creator comes back a week later, to a server that has been restarted."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, IDLE, UPLOAD, served
from forecast.channel.file import open_channel

KEPT = """() => new Promise((done) => {
    const opening = indexedDB.open("viewcast");
    opening.onsuccess = () => {
        const reading = opening.result.transaction("kept").objectStore("kept").get("channel");
        reading.onsuccess = () => done(reading.result ? [...reading.result.bytes] : []);
        opening.result.close();
    };
})"""


def export(name, views):
    data = views.rename("Views").to_csv(index_label="Date").encode()
    return {"name": name, "mimeType": "text/csv", "buffer": data}


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()
    page.wait_for_selector(IDLE)


def kept(page, wanted=bool):
    """What the browser stores, once it is as wanted."""
    for _ in range(300):
        if wanted(data := bytes(page.evaluate(KEPT))):
            return data
        page.wait_for_timeout(100)
    pytest.fail("The browser does not hold what it should.")


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").first.click()
    return download.value.path().read_bytes()


def test_two_weeks_with_a_restart_between_them(browser, browse, sample, tmp_path):
    with browser.new_context(viewport={"width": 1280, "height": 1400}) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        with served(tmp_path / "first") as first:
            page.goto(first.url)
            page.wait_for_selector(CHART)
            page.set_input_files(
                UPLOAD, [export("old.csv", sample[:300]), export("new.csv", sample[280:400])]
            )
            see(page, "2 files · 400 days")
            page.get_by_role("button", name="Holidays and events").click()
            (events := page.get_by_role("textbox", name="Your events")).fill("2017-06-01, sale")
            events.press("Escape")
            see(page, "1 event")
            see(page, "so far, ending near")
            page.get_by_role("link", name="Plan").click()
            (goal := page.get_by_role("textbox", name="Goal", exact=True).first).fill("2,345,678")
            goal.press("Enter")
            assert not kept(page, lambda data: True)
            page.get_by_text("Keep on this browser").click()
            kept(page, lambda data: data and open_channel(data).notebook.goals)
            file = saved(page)
            kept(page, file.__eq__)
            page.goto("about:blank")

        with served(tmp_path / "second", port=first.port):
            page.goto(first.url)
            see(page, re.compile("2 files · 400 days.* · 1 event"))
            page.set_input_files(UPLOAD, export("last-28-days.csv", sample[379:407]))
            see(page, "3 files · 407 days")
            see(page, "Since last time")
            channel = open_channel(kept(page, lambda data: len(open_channel(data).notebook.forecasts) == 2))
            assert channel.reading.views.tolist() == sample[:407].tolist()
            page.get_by_role("link", name="Plan").click()
            expect(goal).to_have_value("2,345,678")

            page.get_by_role("button", name="Remove").click()
            see(page, "Sample channel")
            kept(page, lambda data: not data)
            page.reload()
            see(page, "Sample channel")
            expect(page.get_by_text("Your file is gone")).to_have_count(0)

    elsewhere = browse("data")
    elsewhere.set_input_files(
        UPLOAD, {"name": "mine.viewcast.zip", "mimeType": "application/zip", "buffer": file}
    )
    see(elsewhere, re.compile("2 files · 400 days.* · 1 event"))
    elsewhere.reload()
    see(elsewhere, "Your file is gone")
    see(elsewhere, "Sample channel")


def test_a_tab_does_not_overwrite_what_another_has_kept_since(browse, sample):
    first = browse("data")
    first.set_input_files(UPLOAD, export("one.csv", sample[:100]))
    first.get_by_text("Keep on this browser").click()
    kept(first)
    (second := first.context.new_page()).goto(first.url)
    see(second, "one.csv · 100 days")
    second.set_input_files(UPLOAD, export("two.csv", sample[90:120]))
    latest = kept(second, lambda data: len(open_channel(data).reading.views) == 120)
    first.set_input_files(UPLOAD, export("three.csv", sample[90:110]))
    see(first, "Another tab has changed")
    assert kept(first) == latest
