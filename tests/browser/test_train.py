"""The Train page's player in real Chromium."""

import re
from dataclasses import replace

import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import IDLE
from forecast import Config, train

PLAYER = ".vc-player[data-run]"
QUICK, CONFIG = "train?epochs=8&patience=off", Config(epochs=8, patience=None)


def pictures(page):
    """The network, the predictions and the loss curves, once they have come to rest."""
    read = "all => [0, 1, 3].map(i => all[i].toDataURL())"
    seen, last = page.locator(f"{PLAYER} canvas").evaluate_all(read), None
    while seen != last:
        page.wait_for_timeout(200)
        seen, last = page.locator(f"{PLAYER} canvas").evaluate_all(read), seen
    return seen


def test_play_pause_step_and_scrub_move_everything_without_the_server(browse):
    page = browse(QUICK, until=PLAYER)
    page.wait_for_selector(IDLE)
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.sent = 0;
        WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
    }""")
    epoch, slider = page.locator(".vc-epoch"), page.get_by_role("slider", name="Epoch")
    expect(epoch).to_have_text("Epoch 8 of 8")
    kept = pictures(page)

    slider.fill("0")
    expect(epoch).to_have_text("Epoch 0 of 8")
    assert all(before != after for before, after in zip(kept, pictures(page), strict=True))
    page.get_by_role("button", name="Step forward").click()
    slider.press("ArrowRight")
    expect(epoch).to_have_text("Epoch 2 of 8")

    # Both presses are made in the page, so that a busy machine cannot let it play to the end between them.
    page.locator(".vc-play").evaluate("""async button => {
        button.click();
        while (!/Epoch [3-8]/.test(document.querySelector(".vc-epoch").textContent)) {
            await new Promise(requestAnimationFrame);
        }
        button.click();
    }""")
    pictures(page)
    expect(epoch).not_to_have_text(re.compile("Epoch [28] "))
    page.get_by_role("button", name="Play", exact=True).click()
    expect(epoch).to_have_text("Epoch 8 of 8")
    assert pictures(page) == kept and page.evaluate("window.sent") == 0


def test_a_picked_day_and_unit_show_the_models_own_numbers(browse, sample):
    page = browse(QUICK, until=PLAYER, viewport={"width": 1366, "height": 768})
    for part in (page.get_by_role("combobox", name="Optimizer"), *page.locator(f"{PLAYER} canvas").all()):
        expect(part).to_be_in_viewport(ratio=1)
    run, story = train(sample, CONFIG, country="TW"), page.locator(".vc-story")
    first_test_day = run.predictions.query("split == 'test'").index[0]
    strip = page.get_by_role("slider", name="Days shown")
    expect(strip).to_have_attribute("aria-valuetext", re.compile(f"^... {first_test_day.day} .*14 Feb 2021$"))

    for key in ("Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
        page.get_by_role("slider", name="Day", exact=True).press(key)
    expect(story).to_contain_text("Thu 11 Feb 2021")
    for epochs in (8, 2):
        page.get_by_role("slider", name="Epoch").fill(str(epochs))
        earlier = train(sample, replace(CONFIG, epochs=epochs), country="TW")
        actual, predicted, _ = earlier.predictions.loc[pd.Timestamp("2021-02-11")]
        expect(story).to_contain_text(f"Predicted{predicted:,.0f}Actual{actual:,.0f}")
        expect(page.locator(".vc-now")).to_contain_text(f"Test {earlier.errors.loc['test', 'model']:,.0f}")

    unit = page.get_by_role("button", name=re.compile("of layer 1")).first
    unit.press("Enter")
    number = int(unit.get_attribute("aria-label").split()[1]) - 1
    weight, bias, _ = (part[0].numpy() for part in earlier.model.network.layers[0])
    fires = (earlier.examples.x @ weight + bias)[:, number] > 0
    expect(story).to_contain_text(f"It fires on {fires.mean():.0%} of days")


def test_it_works_by_touch_on_a_phone(browse):
    page = browse(QUICK, until=PLAYER, viewport={"width": 360, "height": 740}, has_touch=True)
    page.locator(".vc-overview").tap(position={"x": 4, "y": 20})
    page.locator(".vc-detail").tap()
    expect(page.locator(".vc-story")).to_contain_text("2017 · training")
    expect(page.locator(".vc-table")).to_have_count(2)
    fit = "all => all.every(e => e.scrollWidth <= e.clientWidth && e.getBoundingClientRect().right <= 360)"
    assert page.locator(f"{PLAYER}, .vc-table").evaluate_all(fit)


def test_back_and_forward_go_through_the_settings_and_a_page_switch_keeps_them(browse):
    page = browse("train", until=PLAYER)
    units = page.get_by_role("combobox", name="ReLUs")
    units.fill("1,0")
    units.press("Enter")
    expect(page.get_by_text("ReLUs must be a whole number")).to_be_visible()
    for text in ("5", "10"):
        units.fill(text)
        units.press("Enter")
        expect(page.get_by_text(f"2 × {text} network")).to_be_visible()
    for move, width in ((page.go_back, 5), (page.go_back, 100), (page.go_forward, 5)):
        move()
        expect(page.get_by_text(f"2 × {width} network")).to_be_visible()
    for name, text in (("Compare", "from your settings (ReLUs: 5)"), ("Train", "2 × 5 network")):
        page.get_by_role("link", name=name).click()
        expect(page.get_by_text(text)).to_be_visible()
        expect(page).to_have_url(re.compile(f"{name.lower()}.width=5$"))
