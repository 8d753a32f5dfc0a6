"""A creator's pages in a browser: clicks in tables, a phone's width, and the printed report."""

import re
from dataclasses import replace

from playwright.sync_api import expect

import forecast
from benchmarks.browser import IDLE
from forecast.channel import record
from forecast.channel.notebook import LONGEST_NAME, Notebook
from forecast.channel.report import channel_report, is_report
from forecast.covariates import Covariates
from forecast.intake import Reading

TABLE = "[data-testid=stDataFrame]"


def click_row(page, row):
    page.wait_for_selector(IDLE)
    table = page.locator(TABLE)
    table.hover(position={"x": 60, "y": 50 + 35 * row})
    table.click(position={"x": 60, "y": 52 + 35 * row}, delay=80)


def test_a_click_opens_a_part_on_forecast_and_a_video_above_its_table(browse):
    page = browse("breakdown", until=f"{TABLE} canvas", viewport={"width": 360, "height": 1600})
    click_row(page, 0)
    expect(page.get_by_role("heading", name="Views: YouTube search")).to_be_visible()
    page.wait_for_selector(IDLE)
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert not page.locator("[data-testid=stMain], [data-testid=stMetricValue] *").evaluate_all(cut)
    page.get_by_role("button", name="Back to the whole").click()
    expect(page.get_by_role("heading", name="Views", exact=True)).to_be_visible()

    page = browse("videos", until=f"{TABLE} canvas")
    click_row(page, 2)
    expect(page.get_by_text("So far, in 98 days")).to_be_visible()


def test_the_fullest_report_is_one_sheet_of_text_and_needs_no_network(browser, sample):
    name = "<img src=x onerror=alert(1)> {{ 7 * 7 }} ".ljust(LONGEST_NAME, "W")
    views, notebook = sample.mask(sample.index == "2021-02-02"), Notebook()
    label = "<b>Views</b> " + "of a very long heading " * 9
    for weeks in range(12, 2, -1):
        notebook = record.filed(notebook, forecast.predict(views[: -7 * weeks], 90), label, "")
    html = channel_report(Reading(views, label=label), Covariates(), replace(notebook, name=name))
    assert is_report(html.encode())
    context = browser.new_context(offline=True)
    page, requests = context.new_page(), []
    page.on("request", requests.append)
    page.set_content(html)
    assert page.locator("h1").inner_text() == name
    assert (page.locator("img, b, script").count(), requests) == (0, [])
    assert page.locator("table").last.locator("tr").count() == 6
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    context.close()
