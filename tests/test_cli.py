import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.cli import main
from forecast.commands import sources
from forecast.resources import ROOT, SAMPLE


@pytest.fixture
def viewcast(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        out, err = capsys.readouterr()
        return pd.read_csv(io.StringIO(out)) if out else None, err

    return run


def test_inspect_prints_the_series(viewcast, sample):
    table, err = viewcast("inspect", SAMPLE, "--start", "2021-01-01")
    assert table["views"].tolist() == sample["2021":].tolist()
    assert "45 days, 2021-01-01 to 2021-02-14" in err


@pytest.mark.parametrize(
    "arguments", [["--help"], ["inspect", str(SAMPLE)], ["predict", str(SAMPLE), "--country", "TW"]]
)
def test_light_commands_import_no_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "forecast", *arguments]
    imported = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    assert "forecast.cli" in imported
    assert "torch" not in imported


def test_predict_and_backtest_give_the_api_numbers(viewcast, sample):
    table, _ = viewcast(
        "predict", SAMPLE, "--days", 30, "--country", "TW", "--events", "2021-01-04,2021-02-20"
    )
    outlook = forecast.predict(sample, 30, country="TW", events=["2021-01-04", "2021-02-20"])
    np.testing.assert_array_equal(table.iloc[:, 1:], outlook.table())
    assert table["date"][0] == "2021-02-15"
    scores, _ = viewcast("backtest", SAMPLE, "--end", "2017-05-01")
    np.testing.assert_allclose(scores.iloc[:, 1:], forecast.backtest(sample[:"2017-05-01"]))


def test_a_saved_model_forecasts(viewcast, sample, tmp_path):
    table, err = viewcast("train", SAMPLE, "--depth", 0, "--epochs", 5, "--save", tmp_path / "m")
    assert list(table) == ["date", "actual", "predicted", "split"]
    assert "test days" in err
    run = forecast.train(sample, forecast.Config(depth=0, epochs=5))
    table, _ = viewcast("predict", SAMPLE, "--model", tmp_path / "m")
    np.testing.assert_array_equal(table.iloc[:, 1:], forecast.predict(sample, model=run).table())


def test_sweep_takes_lists(viewcast):
    table, _ = viewcast("sweep", SAMPLE, "--depth", "0,1", "--seed", "0,1", "--epochs", 2)
    assert table[["depth", "seed"]].to_numpy().tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("per_task", [100, 1])
def test_one_bad_file_does_not_stop_the_rest(viewcast, tmp_path, monkeypatch, per_task):
    monkeypatch.setattr(sources, "_FILES_PER_TASK", per_task)
    (tmp_path / "empty.csv").touch()
    table, err = viewcast("predict", SAMPLE, tmp_path / "empty.csv", *[SAMPLE] * 3, status=1)
    assert len(table) == 4 * 28
    assert "empty.csv: The file is empty" in err


def test_each_series_of_a_file_keeps_its_name_as_text(viewcast, sample, tmp_path):
    parts = {"=SUM(A1)": sample[:60], "tiny": sample[:5], "b": sample[:50] * 2}
    pd.concat(parts, names=["channel", "date"]).to_csv(tmp_path / "long.csv")
    table, err = viewcast("predict", tmp_path / "long.csv", "--each", "--days", 7, status=1)
    assert table["series"].unique().tolist() == ["'=SUM(A1)", "b"]
    assert "tiny: This forecast needs 14 days" in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["inspect", "absent.csv"], "cannot be opened"),
        (["inspect", SAMPLE, "--metric", "Likes"], "Use --metric"),
        (["train", SAMPLE, "--depth", "deep"], "depth must be"),
        (["predict", SAMPLE, "--model", SAMPLE], "model"),
    ],
)
def test_errors_are_one_plain_line(viewcast, arguments, words):
    table, err = viewcast(*arguments, status=1)
    assert table is None
    assert words in err
    assert err.count("\n") == 1


def test_only_a_model_is_overwritten(viewcast, tmp_path):
    export = tmp_path / "Totals.csv"
    export.write_bytes(SAMPLE.read_bytes())
    _, err = viewcast("train", export, "--save", export, status=1)
    assert "will not be overwritten" in err and export.read_bytes() == SAMPLE.read_bytes()
    for epochs in (1, 2):
        viewcast("train", export, "--depth", 0, "--epochs", epochs, "--save", tmp_path / "m")
    assert forecast.load(tmp_path / "m").config.epochs == 2


def test_dates_with_spaces_and_a_pattern_of_files(viewcast, sample, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_bytes(SAMPLE.read_bytes())
    table, _ = viewcast(
        "predict", tmp_path / "*.csv", "--uploads", "2021-01-04 2021-02-20", "--uploads", "2020-12-01"
    )
    outlook = forecast.predict(sample, uploads=["2020-12-01", "2021-01-04", "2021-02-20"])
    np.testing.assert_allclose(table.iloc[:, 2:], np.tile(outlook.table(), (2, 1)), rtol=1e-5)


def test_a_channel_file_grows_week_by_week(viewcast, sample, tmp_path):
    saved, week = tmp_path / "mine.viewcast.zip", tmp_path / "week.csv"
    viewcast("merge", SAMPLE, "--country", "TW", "--save", saved)
    later = pd.concat([sample[-21:], sample[-7:].shift(7, freq="D")]).rename("Views")
    later.to_csv(week)
    table, _ = viewcast("merge", week, "--save", saved)
    assert table["Views"].tolist() == [*sample, *later[-7:]]
    outlook = forecast.predict(forecast.read(saved).views, 365, country="TW")
    table, _ = viewcast("predict", saved)
    np.testing.assert_allclose(table.iloc[:, 1:], outlook.table()[:28], rtol=1e-4)
    table, err = viewcast("periods", saved, "--period", "2021-02-01", "2021-02-28", "--reach", "1")
    assert tuple(table.loc[0, ["low", "median", "high"]]) == outlook.total(
        start="2021-02-01", end="2021-02-28"
    )
    assert "already reached" in err
    (later * 5).to_csv(week)
    before = saved.read_bytes()
    assert "channel" in viewcast("merge", week, "--save", saved, status=1)[1]
    assert saved.read_bytes() == before


@pytest.mark.parametrize("command", ["merge", "report"])
def test_an_export_is_never_saved_over(viewcast, tmp_path, command):
    (export := tmp_path / "Totals.csv").write_bytes(SAMPLE.read_bytes())
    assert "will not be overwritten" in viewcast(command, export, "--save", export, status=1)[1]


def test_the_report_is_written_and_written_again(viewcast, tmp_path):
    for name in ("First", "<Second>"):
        viewcast("report", SAMPLE, "--name", name, "--save", tmp_path / "report.html")
    assert "&lt;Second&gt;" in (tmp_path / "report.html").read_text(encoding="utf-8")
