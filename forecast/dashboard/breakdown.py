"""The panels of the Breakdown page."""

import streamlit as st

from forecast.channel import forecasts
from forecast.channel.breakdown import REST, Breakdown, breakdown
from forecast.channel.periods import next_days
from forecast.dashboard.download import download
from forecast.dashboard.parts import NUMBER_PIXELS, name_pixels
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, showing, visitor
from forecast.tables import to_csv

_STEPS = """
**Your files have one series, with nothing to split it by.**

1. In YouTube Studio, open **Analytics**, then **Advanced mode**.
2. Break the table down by **Traffic source**, **Geography** or **Content**, and tick the rows that you want.
3. Choose **Export**, then **.csv**, and add the zip above. It joins the files that you have.

Any sheet with a date, a name and a count on each row works too.
"""
_MOST_ROWS_SHOWN, _ROW_PIXELS = 14, 35


def what_to_export() -> None:
    st.container(border=True).markdown(_STEPS)


def parts(channel: Channel) -> None:
    results, reading = Results(channel), channel.reading
    covariates = forecasts.with_uploads(channel.covariates, reading, visitor().notebook, whole=True)
    outlook = (
        results.computed("whole", lambda: forecasts.farthest(reading.whole, covariates))
        if results.group
        else results.outlook()
    )
    usual = next_days(outlook.history)
    spans = sorted({7, (usual.end - usual.start).days + 1, 90})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # A selectbox keeps a file's heading as text, where buttons would take it for Markdown.
        by = st.selectbox(
            "Split by", reading.breakdowns, width=220, **_choice("split", [*reading.breakdowns], 0)
        )
        days = st.segmented_control("Days ahead", spans, required=True, **_choice("split_days", spans, -2))
        corner = st.container(horizontal=True, horizontal_alignment="right")
    found = results.computed("breakdown", lambda: breakdown(reading, by, outlook, days, covariates), by, days)
    with corner:
        table = found.parts.drop(columns="trend")
        download("Download", lambda: to_csv(table, index=False), "breakdown.csv", "text/csv", type="tertiary")
    st.subheader(f"{found.whole.period.name}: {found.whole.words()}", anchor=False)
    st.markdown(literal(found.words()))
    _table(found, by, days)
    st.caption(
        f"Click a row to open it on Forecast. On a phone, swipe for more columns. {found.footnote(by)}"
    )


def _choice(key: str, options: list, usual: int) -> dict:
    chosen = st.session_state.get(key)
    return showing(
        f"{key}_shown",
        chosen if chosen in options else options[usual],
        lambda new: st.session_state.update({key: new}),
    )


def _table(found: Breakdown, by: str, days: int) -> None:
    columns, parts = st.column_config, found.parts
    config = {
        "name": columns.TextColumn(by, width=name_pixels(parts["name"])),
        "forecast": columns.NumberColumn(f"Next {days} days", format="localized", width=NUMBER_PIXELS),
        "recent": columns.NumberColumn(
            f"Last {(found.until - found.since).days + 1} days", format="localized", width=NUMBER_PIXELS
        ),
        "change": columns.NumberColumn("Change", format="%+,.0f%%"),
        "share": columns.ProgressColumn("Share", format="%.1f%%", min_value=0, max_value=100, width=130),
        "trend": columns.AreaChartColumn("Lately", y_min=None if found.whole.signed else 0, width=130),
        "unusual": columns.TextColumn(
            "Unusual day",
            help=f"The latest of the last {forecasts.JUDGED_DAYS} days that was far from what was expected. "
            "Only the days that stand out most are checked here.",
        ),
    }
    shown = parts.assign(change=(100 * parts["change"]).round() + 0, share=100 * parts["share"])[list(config)]
    event = st.dataframe(
        shown.drop(columns=[name for name in ("change", "share") if shown[name].isna().all()]),
        hide_index=True,
        column_config=config,
        placeholder="–",
        height=_ROW_PIXELS * (min(len(shown), _MOST_ROWS_SHOWN) + 1) + 3,
        key=f"parts {by} {days} {len(parts)}",
        on_select="rerun",
        selection_mode="single-cell",
    )
    if (cells := event.selection.cells) and (name := parts.index[cells[0][0]]) != REST:
        visitor().show_group(name)
        st.switch_page("pages/home.py")
