import pandas as pd
import pytest

from forecast import InputError
from forecast.intake import read_each
from tests.intake.files import channel, long, text, wide

SERIES = {"b": channel(), "a": channel(40, "2024-01-01", seed=1), "NA": channel(seed=2)}


@pytest.mark.parametrize("write", [long, wide])
def test_each_series_comes_in_the_files_order(write):
    readings = dict(read_each(write(SERIES)))
    assert list(readings) == list(SERIES)
    for name, views in SERIES.items():
        pd.testing.assert_series_equal(readings[name].views, views)


@pytest.mark.parametrize("write", [long, wide])
def test_one_series_notes_and_errors_are_its_own(write):
    series = SERIES | {"total": channel().cumsum(), "old": channel(start="2020-01-01")}
    readings = dict(read_each(write(series), start="2023-01-01"))
    assert isinstance(readings.pop("old"), InputError)
    assert [name for name, each in readings.items() if "running" in " ".join(each.notes)] == ["total"]


def test_a_correction_picks_one_series():
    assert [name for name, _ in read_each(long(SERIES), group="a")] == ["a"]
    assert [name for name, _ in read_each(wide(SERIES), metric="a")] == ["a"]
    with pytest.raises(InputError, match="no group"):
        list(read_each(long(SERIES), group="z"))


def test_series_named_by_numbers_or_alike():
    assert [name for name, _ in read_each(wide(dict(enumerate(SERIES.values()))))] == ["0", "1", "2"]
    twins = text([["Date", "a", "a", "a (2)"], ["2024-01-01", 1, 2, 3], ["2024-01-02", 4, 5, 6]])
    assert len(dict(read_each(twins))) == 3


def test_groups_that_never_share_a_day():
    series = {"a": channel(), "b": channel(start="2020-01-01")}
    assert [name for name, _ in read_each(long(series))] == ["a", "b"]


def test_a_fault_of_the_whole_file_is_raised():
    with pytest.raises(InputError, match="empty"):
        list(read_each(b""))
