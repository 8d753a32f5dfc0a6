"""Tables as CSV that is safe to open in a spreadsheet."""

import pandas as pd


def inert(text: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if isinstance(text, str) and text.lstrip().startswith(("=", "+", "-", "@")) else text


def to_csv(table: pd.DataFrame, index: bool = True, header: bool = True) -> str:
    safe = table.reset_index() if index else table.copy()
    for column in safe.select_dtypes(exclude=["number", "datetime", "bool"]):
        safe[column] = safe[column].map(inert)
    return safe.rename(columns=inert).to_csv(
        index=False, header=header, lineterminator="\n", float_format="%.15g"
    )
