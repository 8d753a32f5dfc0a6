import pytest

from forecast import SettingsError
from forecast.channel.amounts import Estimate, exact, parse_amount
from forecast.phrases import rough, views_text


@pytest.mark.parametrize(
    "text",
    ["110.000.000", "110,000,000", "110 000 000", "110'000'000", "11,00,00,000", "110M", "0,11 billion"],
)
def test_a_goal_is_read_however_it_is_grouped(text):
    assert parse_amount(text) == 110_000_000


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("4.000", 4000),
        ("4,000", 4000),
        ("2,5", 2.5),
        ("$2.50", 2.5),
        (".5", 0.5),
        ("1.234,5", 1234.5),
        ("−7", -7),
    ],
)
def test_separators_and_signs(text, amount):
    assert parse_amount(text) == amount == parse_amount(exact(amount))


@pytest.mark.parametrize(
    ("text", "words"),
    [("lots", "not a number"), ("1,23,4", "not a number"), ("1.250M", "could be"), ("9" * 20, "too large")],
)
def test_what_is_unclear_is_refused(text, words):
    with pytest.raises(SettingsError, match=words):
        parse_amount(text)


def test_a_price_with_three_decimals_is_not_taken_for_thousands():
    assert parse_amount("0.125", whole=False) == 0.125
    with pytest.raises(SettingsError, match=r"2\.50 or 2,500"):
        parse_amount("2.500", whole=False)


def test_there_is_no_negative_zero():
    assert {views_text(-0.001), rough(-0.0), rough(-1e-9), exact(-0.001)} == {"0"}
    assert (views_text(-0.25), rough(-1_234_567)) == ("−0.25", "−1.23 million")


def test_a_narrow_range_gets_the_digits_that_it_needs():
    wide, narrow = Estimate(1_091_000, 1_243_000, 1_478_000), Estimate(15_536_100, 15_541_300, 15_547_900)
    assert (wide.text(), wide.likely()) == ("1.24 million", "1.09–1.48 million")
    assert (narrow.text(), narrow.likely()) == ("15.541 million", "15.536–15.548 million")
    assert Estimate(900_000, 1e6, 1.2e6).likely() == "900,000–1.2 million"
    assert Estimate(-12, 3, 20).likely(signed=True) == "−12 to +20"
