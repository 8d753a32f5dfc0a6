"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from forecast.cli import main
from forecast.resources import ROOT, SAMPLE

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(SAMPLE, tmp_path / "Totals.csv")
    shutil.copy(ROOT / "data" / "simulated_content.zip", tmp_path / "content.zip")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page):
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    assert "forecast" in names


def test_command_examples_run(capsys):
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if re.match("viewcast (?!app)", line)]
    assert commands
    for arguments in commands:
        assert main(arguments) == 0, arguments
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
