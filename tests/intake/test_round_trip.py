"""A series that is written out in any ordinary form reads back the same."""

import csv
import os

import numpy as np
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.intake.files import assert_reads, channel, text, workbook, zipped

# The words for date, views, total and hours, and the encoding of a spreadsheet on Windows.
LOCALES = {
    "en_US": ("Date", "Views", "Total", "Watch time (hours)", "cp1252"),
    "en_IN": ("Date", "Views", "Total", "Watch time (hours)", "cp1252"),
    "de_DE": ("Datum", "Aufrufe", "Gesamt", "Wiedergabezeit (Stunden)", "cp1252"),
    "de_CH": ("Datum", "Aufrufe", "Gesamt", "Wiedergabezeit (Stunden)", "cp1252"),
    "fr_FR": ("Date", "Vues", "Total", "Durée de visionnage (heures)", "cp1252"),
    "es_ES": ("Fecha", "Vistas", "Total", "Tiempo de reproducción (horas)", "cp1252"),
    "pt_BR": ("Data", "Visualizações", "Total", "Tempo de exibição (horas)", "cp1252"),
    "pl_PL": ("Data", "Wyświetlenia", "Łącznie", "Czas oglądania (godziny)", "cp1250"),
    "tr_TR": ("Tarih", "Görüntüleme", "Toplam", "İzlenme süresi (saat)", "cp1254"),
    "ru_RU": ("Дата", "Просмотры", "Итоговое значение", "Время просмотра (часы)", "cp1251"),
    "ja_JP": ("日付", "視聴回数", "合計", "総再生時間（単位: 時間）", "cp932"),
    "ko_KR": ("날짜", "조회수", "합계", "시청 시간(단위: 시간)", "cp949"),
    "zh_TW": ("日期", "觀看次數", "總計", "觀看時間 (小時)", "cp950"),
}
SEEDED = settings(
    max_examples=int(os.environ.get("EXAMPLES", 100)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@st.composite
def series(draw):
    start = draw(st.dates(np.datetime64("2005-01-01").item(), np.datetime64("2024-01-01").item()))
    level = draw(st.sampled_from([30, 900, 40_000, 20_000_000]))
    views = channel(draw(st.integers(20, 70)), str(start), level, draw(st.integers(0, 99)))
    views.iloc[draw(st.lists(st.integers(1, 18), max_size=3))] = draw(st.sampled_from([0, np.nan]))
    return views


@st.composite
def tables(draw, views, locale):
    date, heading, total, hours, _ = LOCALES[locale]
    style = draw(st.sampled_from(["y-MM-dd", "yMMdd", "y-MM-dd HH:mm:ss", "short", "medium", "long", "full"]))
    grouped = draw(st.booleans())
    views = views.dropna()[:: draw(st.sampled_from([1, -1]))]

    def number(value):
        return format_decimal(value, locale=locale, group_separator=grouped).replace("\u202f", "\u00a0")

    def day(stamp):
        spelled = f"{stamp:%F %T}" if ":" in style else format_date(stamp, style, locale)
        return spelled.replace("\u202f", " ")

    shape = draw(st.sampled_from(["plain", "metrics", "long", "wide", "across"]))
    parts = {"Cats, part 1": views // 3, 'A "dog"': views - views // 3}
    if shape == "across":
        return [[heading, *map(day, views.index)], [heading, *map(number, views)]]
    if shape == "long":
        header = [date, "Video", heading]
        body = [[day(stamp), name, number(v)] for name, part in parts.items() for stamp, v in part.items()]
    else:
        extra = {"plain": {}, "metrics": {hours: views / 64}, "wide": parts}[shape]
        columns = {total if shape == "wide" else heading: views} | extra
        header = [date, *columns]
        body = [[day(stamp), *(number(c[stamp]) for c in columns.values())] for stamp in views.index]
    sums = [[total, *[number(views.sum())] * (len(header) - 1)]]
    table = draw(st.sampled_from([[header, *body], [header, *sums, *body], [header, *body, *sums]]))
    order = draw(st.permutations(range(len(header))))
    titles = [
        [],
        [["My channel"], []],
        [[f"{day(views.index[0])} - {day(views.index[-1])}"]],
        [["# 1, 2; 3"]],
    ]
    return [*draw(st.sampled_from(titles)), *([row[place] for place in order] for row in table)]


@SEEDED
@given(st.data(), series(), st.sampled_from(list(LOCALES)))
def test_text(data, views, locale):
    table = data.draw(tables(views, locale))
    # A legacy code page is only guessed, which does for headings but not always for month names.
    legacy = (
        [LOCALES[locale][-1]] * all(cell.isascii() for row in table[6:-1] for cell in row) * (len(table) > 6)
    )
    file = text(
        table,
        data.draw(st.sampled_from(",;\t|")),
        data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", *legacy])),
        quoting=data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=data.draw(st.sampled_from(["\n", "\r\n", "\r"])),
    )
    assert_reads(zipped({"a/b.csv": file}) if data.draw(st.booleans()) else file, views)


@settings(SEEDED, max_examples=SEEDED.max_examples // 5)
@given(st.data(), series(), st.sampled_from(list(LOCALES)))
def test_workbook(data, views, locale):
    typed = [LOCALES[locale][:2], *([day.date(), count] for day, count in views.dropna().items())]
    table = data.draw(st.just(typed) | tables(views, locale))
    assert_reads(workbook(About=[["Made in 2024"]], Days=table), views)
