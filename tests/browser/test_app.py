"""The app in real Chromium, from a cold server."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, IDLE, UPLOAD
from benchmarks.channels import per_video


def test_upload_change_a_setting_and_see_both_charts(browse, upload, sample):
    page = browse("train")
    upload(page, "Totals.csv", sample[:400])
    verdict = page.get_by_text("On the test days the model is off by")
    before = verdict.inner_text()
    page.get_by_role("combobox", name=re.compile("Depth")).click()
    page.get_by_role("option", name="0", exact=True).click()
    expect(page).to_have_url(re.compile("depth=0"))
    expect(verdict).not_to_have_text(before)
    page.wait_for_selector(IDLE)
    expect(page.locator(CHART).last).to_be_visible()

    page.get_by_role("link", name="Data").click()
    expect(page.get_by_text("What was read")).to_be_visible()
    expect(page.get_by_text("400 days,")).to_be_visible()
    page.get_by_role("link", name="Train").click()
    expect(page).to_have_url(re.compile("depth=0"))


def test_two_visitors_see_only_their_own(browse, upload, daily, log):
    first, second = browse(""), browse("")
    upload(first, "secret-one.csv", daily([111] * 100))
    expect(second.get_by_text("Sample channel (simulated)")).to_be_visible()
    upload(second, "secret-two.csv", daily([222] * 120))
    first.get_by_text("90", exact=True).first.click()
    for page, own, other in ((first, "3,330", "two"), (second, "6,660", "one")):
        expect(page.get_by_test_id("stMetricValue").last).to_have_text(own)
        assert f"secret-{other}" not in page.content()
        assert "secret" not in page.url
    assert "secret" not in log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the server's counters from /proc")
def test_a_large_upload_reaches_no_file_and_is_not_held_unpacked(browse, server, sample):
    def written():
        return psutil.Process(server.pid).io_counters().write_chars

    def held():
        metrics = page.request.get(f"{server.url}/_stcore/metrics").text()
        return sum(map(int, re.findall(r'"UploadedFileManager".*} (\d+)', metrics)))

    page, data = browse("data"), per_video(sample.astype(int), 60)
    page.wait_for_selector(IDLE)
    before = written()
    page.set_input_files(UPLOAD, {"name": "large.csv", "mimeType": "text/csv", "buffer": data})
    expect(page.get_by_text("large.csv · 1,506 days")).to_be_visible()
    assert written() - before < len(data) / 4
    assert held() == 0


def test_text_from_a_file_stays_text(browse, upload, sample):
    header = (
        "=[a](http://localhost/a) ![b](http://localhost/b) www.example.test **c** :red[d] $e$ x@example.test"
    )
    page = browse("")
    upload(page, "**bold** `code`.csv", sample[:60], header)
    heading = page.locator("h2").first
    expect(heading).to_contain_text("**c**")
    assert heading.inner_text().replace("\u2060", "").startswith(header)
    assert page.get_by_test_id("stMain").locator("a[href], img, code, .katex").count() == 0

    page.get_by_role("link", name="Data").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the clean CSV").click()
    assert download.value.path().read_text().startswith("date,'=[a]")


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_chart_shows_the_right_day_in_any_time_zone(browse, upload, daily, zone):
    page = browse("", timezone_id=zone)
    upload(page, "days.csv", daily([500] * 40, "2024-01-01"))
    chart = page.locator(CHART).first
    box = chart.bounding_box()
    chart.hover(position={"x": box["width"] - 7, "y": box["height"] / 2})
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Sun 10 Mar 2024")


def test_a_visitor_is_queued_until_the_one_ahead_leaves(browse):
    endless = browse("train?epochs=80000&patience=off", until="text=Training: epoch")
    waiting = browse("train", until="text=You are in the queue")
    notice = waiting.get_by_text("You are in the queue")
    assert notice.bounding_box()["y"] < 400 and not waiting.get_by_text("Training:").count()
    endless.context.close()
    expect(waiting.get_by_text("On the test days the model is off by")).to_be_visible()
    expect(waiting.get_by_text("You are in the queue")).to_have_count(0)


def test_holidays_events_and_runs_survive_page_switches(browse, upload, sample):
    page = browse("train?depth=1&epochs=5")
    upload(page, "Totals.csv", sample[:200])
    page.get_by_role("button", name="Holidays and events").click()
    page.get_by_role("combobox", name="Your audience's country").fill("Germany")
    page.get_by_role("option", name="Germany").click()
    expect(page.get_by_text("holidays of Germany").first).to_be_visible()
    page.get_by_role("textbox", name="Your events").fill("2017-03-01\n2017-08-01")
    page.get_by_text("holidays of Germany").first.click()
    for name, text in (("Data", "What was read"), ("Forecast", "were typically")):
        expect(page.get_by_text("holidays of Germany · 2 events").first).to_be_visible()
        page.wait_for_selector(IDLE)
        page.get_by_role("link", name=name).click()
        expect(page.get_by_text(text).first).to_be_visible()
    page.get_by_text("Your model", exact=True).first.click()
    expect(page.get_by_text("These numbers come from your model").first).to_be_visible()
    expect(page.get_by_text("holidays of Germany · 2 events").first).to_be_visible()


def test_events_survive_escape_and_go_with_the_channel(browse, upload, sample):
    page = browse("data")
    upload(page, "one.csv", sample[:100])
    page.get_by_role("button", name="Holidays and events").click()
    page.get_by_role("combobox", name="Your audience's country").fill("United Kingdom")
    page.get_by_role("option", name="United Kingdom").click()
    page.get_by_role("combobox", name="Region").fill("England")
    page.get_by_role("option", name="England").click()
    expect(page.get_by_text("holidays of England, United Kingdom")).to_be_visible()
    (box := page.get_by_role("textbox", name="Your events")).fill("2017-2-1\n2017-03-01, sale, 2\nsoon")
    box.press("Escape")
    expect(page.get_by_text("2 events")).to_be_visible()
    expect(page.get_by_text("“soon” is left out")).to_be_visible()

    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Sample channel")).to_be_visible()
    upload(page, "two.csv", sample[100:300])
    page.get_by_role("link", name="Forecast").click()
    page.wait_for_selector(IDLE)
    page.get_by_role("button", name="Holidays and events").click()
    expect(box).to_be_empty()
    expect(page.get_by_text(re.compile(r"holidays of|\d events"))).to_have_count(0)


def test_remove_erases_a_download(browse, upload, sample):
    page = browse("data")
    upload(page, "one.csv", sample[:90])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the clean CSV").click()
    assert "2017-01-01" in page.request.get(download.value.url).text()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Sample channel")).to_be_visible()
    assert page.request.get(download.value.url).status == 404
