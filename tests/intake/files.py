"""Makes the files that the reader's tests read."""

import csv
import io
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

import forecast
from forecast import intake

TODAY = date(2024, 6, 15)


def channel(days=60, start="2023-12-10", level=3000, seed=0):
    counts = np.ceil(level * np.random.default_rng(seed).lognormal(0, 0.4, days))
    return pd.Series(counts, pd.date_range(start, periods=days, name="date"), name="views")


def rows(views, spelling="%Y-%m-%d", before=(), after=()):
    return [[day.strftime(spelling), *before, int(count), *after] for day, count in views.items()]


def text(table, separator=",", encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **dialect).writerows(table)
    return out.getvalue().encode(encoding)


def totals(views, heading="Views", spelling="%Y-%m-%d"):
    return text([["Date", heading], *rows(views, spelling)])


def long(groups, heading="Video"):
    body = [row for name, views in groups.items() for row in rows(views, before=[name])]
    return text([["Date", heading, "Views"], *body])


def wide(columns):
    return pd.DataFrame(columns).rename_axis("Date").to_csv(float_format="%.15g").encode()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return out.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def workbook(**sheets):
    book, out = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def xls(table):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet, dated = book.add_sheet("Days"), xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for row, cells in table.items() if isinstance(table, dict) else enumerate(table):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, *[dated] * isinstance(cell, date))
    book.save(out)
    return out.getvalue()


def ods(table, more="", manifest=""):
    """`more` is XML to follow the rows."""

    def cell(value):
        if isinstance(value, str):
            words = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{words}</table:table-cell>'
        kind, name = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)
    sheet = (
        f'<office:spreadsheet><table:table table:name="Days">{body}{more}</table:table></office:spreadsheet>'
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content>{sheet}</office:document-content>",
        }
    )


def question(data, option, **options):
    """The choices that the reader offers for this correction, in place of a guess."""
    error = refusal(data, None, **options)
    assert error.option == option, error
    return error.choices


def read(data, **options):
    return intake.read(data, **{"today": TODAY, **options})


def assert_reads(data, views, *notes, **options):
    """The file gives these views, and each of `notes` is part of a note."""
    reading = read(data, **options)
    pd.testing.assert_series_equal(reading.views, views, check_names=False, check_freq=False)
    for note in notes:
        assert note in " ".join(reading.notes)
    return reading


def refusal(data, match, **options):
    with pytest.raises(forecast.InputError, match=match) as raised:
        read(data, **options)
    return raised.value
