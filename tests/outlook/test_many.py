import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.outlook import many, panel
from forecast.outlook.bands import TABLE_COLUMNS


@pytest.fixture(scope="module")
def series(sample):
    found = {f"s{n}": sample[10 * n : 20 + 45 * n] * (n + 1) for n in range(33)}
    found["s3"].iloc[-2:] = 0
    return found | {"net": sample[:90].diff().dropna(), "cents": sample[:70] // 300 / 100}


def long(series):
    return pd.concat(series, names=["unique_id", "ds"]).rename("y").reset_index()


SHAPES = {
    "long": long,
    "by date": lambda series: long(series).sort_values("ds", kind="stable"),
    "text dates": lambda series: long(series).astype({"ds": str, "unique_id": "category"}),
    "two levels": pd.concat,
    "wide": pd.DataFrame,
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_each_result_equals_predicts(series, shape, monkeypatch):
    monkeypatch.setattr(many, "_BATCH_DAYS", 1)
    monkeypatch.setattr(panel, "_ROWS_AT_ONCE", 5000)
    shares = []
    table = forecast.predict_many(shape(series), 10, workers=2, on_progress=shares.append)
    assert list(table) == ["series", "date", *TABLE_COLUMNS] and len(table) == 10 * len(series)
    for name in ("s0", "s3", "s32", "net", "cents"):
        rows = table[table["series"] == name].set_index("date")[TABLE_COLUMNS]
        pd.testing.assert_frame_equal(
            rows, forecast.predict(series[name], 10).table(), check_freq=False, rtol=1e-5
        )
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) == 3


def test_a_bad_series_is_reported_and_stops_no_other(sample):
    parts = {
        "good": sample[:60],
        "short": sample[:5],
        "weekly": sample[::7],
        "twice": pd.concat([sample[:30]] * 2),
    }
    frame = long(parts | {"words": pd.Series("lots", sample.index[:30]), "last": sample[:40]})
    with pytest.warns(UserWarning, match="4 series could not be forecast"):
        table = forecast.predict_many(frame, 7, quantiles=[0.05])
    assert table["series"].unique().tolist() == ["good", "last"]
    causes = {"short": "needs 14 days", "weekly": "per week", "twice": "more than one", "words": "numbers"}
    assert all(cause in table.attrs["failed"][name] for name, cause in causes.items())
    np.testing.assert_allclose(
        table["total_q0.05"][:7], forecast.predict(sample[:60], 7).quantiles(0.05, totals=True)[0.05]
    )


@pytest.mark.parametrize("given", [[1, 2], "Totals.csv", pd.DataFrame({"a": [1.0], "b": [2.0]})])
def test_what_is_no_frame_of_series_says_what_to_pass(given):
    with pytest.raises(forecast.InputError, match="Pass a"):
        forecast.predict_many(given)


def test_a_country_code_is_no_column_of_names(sample):
    wide = pd.DataFrame({"ID": sample[:30], "US": sample[:30]})
    assert forecast.predict_many(wide, 1)["series"].tolist() == ["ID", "US"]
