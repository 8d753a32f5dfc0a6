"""Put a chart or a table on the page."""

import copy
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts.theme import Figure
from forecast.phrases import decimals


def draw(figure: Figure) -> None:
    # Streamlit edits the specification that it is given, and this one may be kept for the next run.
    spec = {name: dict(part) if name == "datasets" else copy.deepcopy(part) for name, part in figure.items()}
    st.vega_lite_chart(spec=spec, width="stretch")


def tabulate(table: pd.DataFrame, **options: Any) -> Any:
    """Each column of fractions gets the decimals that matter at its size."""
    sizes = table.select_dtypes(float).abs().min()
    formats = {
        name: st.column_config.NumberColumn(format=f"%,.{decimals(size)}f") for name, size in sizes.items()
    }
    counts = dict.fromkeys(table.select_dtypes(int), st.column_config.NumberColumn(format="%,d"))
    return st.dataframe(table, column_config=formats | counts, placeholder="–", **options)
