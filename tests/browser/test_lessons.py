"""The Lessons page in real Chromium."""

from playwright.sync_api import expect

from benchmarks.browser import IDLE
from forecast.lessons.catalog import LESSONS


def test_next_opens_a_lesson_at_its_head_and_choices_are_kept(browse):
    page = browse("lessons?lesson=2", until="text=How it ran", viewport={"width": 1280, "height": 700})
    units = page.locator("input[aria-label=Units]")
    units.press("ArrowRight")
    page.wait_for_timeout(500)
    for button, number in (("Back:", 1), ("Next:", 2)):
        page.wait_for_selector(IDLE)
        page.get_by_role("button", name=button).first.click()
        expect(page.get_by_role("heading", name=LESSONS[number].question)).to_be_in_viewport()
    expect(units).to_have_attribute("aria-valuetext", "6")


def test_a_formula_follows_its_slider_and_a_replay_needs_no_server(browse):
    page = browse("lessons?lesson=10", until="text=How it ran", viewport={"width": 360, "height": 700})
    expect(page.get_by_text("the loss falls from 3.46 to 1.7.")).to_be_visible()
    page.locator("input[aria-label='Steps taken']").press("ArrowRight")
    expect(page.get_by_text("the loss falls from 1.7 to")).to_be_visible()
    page.wait_for_selector(IDLE)
    assert page.locator(".katex").count() == 3
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    replay = page.locator("input[name=upto]")
    chart = page.get_by_test_id("stVegaLiteChart").filter(has=replay).locator("canvas, svg.marks")
    before = chart.screenshot()
    page.context.set_offline(True)
    replay.press("Home")
    expect(replay).to_have_value("0")
    assert chart.screenshot() != before


def test_a_stopped_lesson_says_so_and_runs_again(browse):
    ahead = browse("train?epochs=80000&patience=off", until="text=Training: epoch")
    page = browse("lessons?lesson=11", until="text=You are in the queue")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("Stopped.", exact=True)).to_be_visible()
    expect(page.get_by_text("Training…")).to_have_count(0)
    ahead.context.close()
    page.get_by_role("button", name="Run again").first.click()
    expect(page.get_by_text("How it ran")).to_be_visible()
