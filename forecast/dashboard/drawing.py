"""Put a chart or a table on the page."""

import copy
import math
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts.theme import Figure
from forecast.phrases import decimals

_SMALL_TABLE = """
.vc-table {overflow-x: auto}
.vc-table table {width: 100%; border-collapse: collapse; font-size: min(0.9rem, 3.5vw)}
.vc-table :is(th, td) {padding: 0.3rem 0 0.3rem 0.5rem; border-bottom: 1px solid #8884; text-align: right}
.vc-table tbody th {font-weight: inherit}
.vc-table tr > :first-child {padding-left: 0; text-align: left}
"""


def draw(figure: Figure) -> None:
    # Streamlit edits the specification that it is given, and this one may be kept for the next run.
    spec = {name: dict(part) if name == "datasets" else copy.deepcopy(part) for name, part in figure.items()}
    st.vega_lite_chart(spec=spec, width="stretch")


def small_table(table: pd.DataFrame, index: bool = True) -> None:
    """A few rows of text, which stays text. It fits a phone, where a grid would cut its numbers."""
    rows = table.rename_axis(index=None, columns=None).to_html(index=index, border=0)
    st.html(f'<style>{_SMALL_TABLE}</style><div class="vc-table">{rows}</div>')


def _decimals(size: float) -> int:
    return min(1 - math.floor(math.log10(size)), 6) if 0 < size < 0.1 else decimals(size)


def tabulate(table: pd.DataFrame, **options: Any) -> Any:
    """Each column of fractions gets the decimals that matter at its size."""
    sizes = table.select_dtypes(float).abs().min()
    formats = {
        name: st.column_config.NumberColumn(format=f"%,.{_decimals(size)}f") for name, size in sizes.items()
    }
    counts = dict.fromkeys(table.select_dtypes(int), st.column_config.NumberColumn(format="%,d"))
    return st.dataframe(table, column_config=formats | counts, placeholder="–", **options)
