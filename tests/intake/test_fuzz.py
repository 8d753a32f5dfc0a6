"""A damaged file gives a daily series or an InputError, and nothing else."""

import contextlib
import os
import random

import numpy as np
import pytest

from forecast import InputError
from tests.intake.files import (
    channel,
    long,
    ods,
    read,
    rows,
    text,
    totals,
    unzipped,
    wide,
    workbook,
    xls,
    zipped,
)

VIEWS = channel(30)
SAMPLES = {
    "plain": totals(VIEWS) + b"Total,9\r\nShowing top 30",
    "yearless": totals(VIEWS.cumsum(), spelling="%d %b"),
    "long": long({"a": VIEWS, "Total": VIEWS + 1}),
    "wide": wide({"a": VIEWS, "b": VIEWS / 8, "c": VIEWS * 9 / 8}),
    "across": text(zip(["Title", "a"], *rows(VIEWS, "%d/%m/%y"), strict=True)),
    "numbered": text([["# 20240101-20240130"], ["Nth day", "Views"], *enumerate(VIEWS)]),
    "hourly": text([[f"2024-01-0{1 + n // 6} 0{n % 6}:00", count] for n, count in enumerate(VIEWS)]),
    "zip": zipped({"a.csv": totals(VIEWS), "b.csv": long({"a": VIEWS, "b": VIEWS})}),
    "workbook": workbook(Sheet=[["Date", "Views"], *VIEWS.items()]),
    "xls": xls([["Date", "Views"], *rows(VIEWS)]),
    "ods": ods([["Date", "Views"], *rows(VIEWS)]),
    "json": VIEWS.reset_index().to_json(orient="table", date_format="iso").encode(),
    "parts": text(
        [["Year", "Month", "Day", "Views"], *([d.year, f"{d:%B}", d.day, v] for d, v in VIEWS.items())]
    ),
    "metrics": wide(
        {"Views": VIEWS, "Subscribers gained": VIEWS % 9, "Subscribers lost": VIEWS % 4, "CTR": VIEWS / 9e3}
    ),
    "named": long({"Views": VIEWS, "Likes": VIEWS // 9}, "Metric"),
    "videos": text(
        [
            ["Date", "Content", "Video title", "Video publish time", "Views"],
            *rows(VIEWS, before=["a1", "My cat", "Dec 1, 2023"]),
            *rows(VIEWS[9:] % 9, before=["b2", "My dog", "Dec 20, 2023"]),
        ]
    ),
}
SCRAPS = [
    *(bytes([byte]) for byte in b',;\t"\n\r -./:09e%#\0\xff'),
    b"",
    b"1e99",
    b"20240229",
    b"Feb",
    b"\n\n",
]


def mutated(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        files = unzipped(data)
        name = chance.choice(sorted(files, key=lambda name: ("sheet1" not in name, name))[:3])
        return zipped(files | {name: mutated(files[name], chance)})
    for _ in range(chance.choice([1, 1, 3, 10])):
        start, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        scrap = chance.choice([chance.choice(SCRAPS), data[other : other + chance.choice([5, 50, 500])]])
        if chance.random() < 0.1:
            data = data.replace(data[start : start + 1] or b",", scrap[:8])
        else:
            data = data[:start] + scrap + data[start + chance.choice([0, 1, 1, 9, 400]) :]
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_raises_nothing_but_input_errors(name):
    assert len(read(SAMPLES[name]).views) > 3
    for seed in range(int(os.environ.get("EXAMPLES", 40))):
        with contextlib.suppress(InputError):
            reading = read(mutated(SAMPLES[name], random.Random(seed)))
            views = reading.views
            assert read([reading, reading]).views.equals(views), seed
            assert views.index.freq == "D", seed
            assert not np.isinf(views).any(), seed
            assert reading.kind != "count" or not (views < 0).any(), seed
