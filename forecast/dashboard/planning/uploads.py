"""The forecast with more uploads, fewer or a break, beside that of the present habit."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from forecast.channel import periods, plans
from forecast.channel.notebook import FIRST_DAY, LAST_DAY, MOST_PER_WEEK, Plan
from forecast.charts import outlook as charts
from forecast.dashboard.drawing import draw
from forecast.dashboard.parts import card, cards, dates_field, note
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import showing, visitor
from forecast.errors import SettingsError
from forecast.outlook.bands import Outlook
from forecast.phrases import counted, day_text, rough

_KINDS = {"weekly": "Uploads per week", "dates": "Dates", "break": "A break"}
_NO_UPLOADS = (
    "To tell what an upload is worth, Viewcast needs the dates of your past ones. In YouTube Studio's "
    "**Advanced mode**, choose **Content** and **Lifetime**, export, and add the zip. Or type them here."
)
_OF_PART = "Go back to the whole channel to plan its uploads, or type the dates of this part's own here."
_PLAN_DAYS = 90


def upload_plan(results: Results, habit: Outlook) -> plans.Planned | None:
    """Returns the plan, if its effect can be told."""
    st.subheader("What if I upload more, or take a break?", anchor=False)
    planned, uploads = None, results.covariates.uploads
    if not uploads:
        st.markdown(_OF_PART if results.group else _NO_UPLOADS)
    elif habit.upload_worth is None:
        st.markdown(
            f"**Your past gives too little to tell.** With {counted(len(uploads), 'upload')} on record, no "
            "clear lift from one shows, so a plan would only be a guess. A longer export may settle it."
        )
    else:
        planned = _compared(results, habit, habit.upload_worth)
    with st.expander("Past upload dates", expanded=not uploads, type="compact"):
        published = results.channel.reading.videos["published"].dropna().tolist()
        if published and not results.group:
            st.caption(
                f"Your export has {counted(len(published), 'publish date')}, the latest on "
                f"{day_text(max(published))}. Add any that it lacks."
            )
        dates_field(
            "Days when you uploaded, one to a line",
            "past_uploads",
            visitor().notebook.uploads,
            lambda days: note(uploads=days),
            placeholder="2024-01-31\n2024-02-14",
        )
    return planned


def _compared(results: Results, habit: Outlook, worth: float) -> plans.Planned | None:
    label, last = results.channel.label, habit.history.index[-1].date()
    pace = plans.present_pace(results.covariates, habit.history)
    st.markdown(
        f"An upload has been worth about **{rough(worth, 2)} {literal(label.lower())}**. "
        f"Your present habit is {plans.pace_text(pace)}."
    )
    plan = plans.completed(visitor().notebook.plan, pace, last)
    choices = [periods.next_days(habit.history, min(_PLAN_DAYS, len(habit.daily))), *periods.calendar(habit)]
    named = {period.title(date.today()): period for period in choices}
    with st.container(horizontal=True, vertical_alignment="top"):
        _controls(plan, last)
        period = named[
            st.selectbox("Compare over", named, key="plan_period", persist_state="session", width=200)
        ]
    try:
        planned = plans.Planned.of(plan, results.covariates, habit)
    except SettingsError as error:
        st.info(literal(error), icon=":material/edit_calendar:")
        return None
    outlook = results.computed("plan", lambda: planned.outlook(results.channel.views), planned)
    for news in outlook.notes:
        if news not in habit.notes:
            st.warning(literal(news), icon=":material/warning:")
    before = periods.project(habit, period._replace(before=None))
    left, right = cards(2)
    with left:
        card("With your present habit", before)
    with right:
        card(planned.words, plans.against(periods.project(outlook, period), before))
    days = max((period.end - last).days, periods.USUAL_DAYS)
    shown = habit.history, habit.daily[:days], outlook.daily[:days], planned.covariates.uploads, label
    draw(results.remember("plan chart", lambda: charts.plan(*shown), planned, days))
    return planned


def _controls(plan: Plan, last: date) -> None:
    def setting(name: str, value: object) -> dict[str, Any]:
        return showing(f"plan_{name}", value, lambda new: change(**{name: new}))

    def change(**changes: Any) -> None:
        note(plan=replace(visitor().notebook.plan, **changes))

    st.segmented_control(
        "Plan", _KINDS, format_func=_KINDS.__getitem__, required=True, **setting("kind", plan.kind)
    )
    if plan.kind == "weekly":
        st.number_input(
            "Uploads per week",
            0.0,
            float(MOST_PER_WEEK),
            step=0.5,
            format="%g",
            width=160,
            help="0.5 is one every other week.",
            **setting("per_week", float(plan.per_week or 0)),
        )
    elif plan.kind == "dates":
        with st.container(width=260):
            dates_field(
                "Upload days, one to a line",
                "plan_dates",
                plan.dates,
                lambda days: change(dates=days),
                placeholder=f"{last + 3 * periods.DAY}\n{last + 10 * periods.DAY}",
                help="After the last one, your present habit goes on.",
            )
    else:
        limits: dict[str, Any] = {"min_value": FIRST_DAY, "max_value": LAST_DAY, "width": 130}
        st.date_input("No uploads from", **limits, **setting("break_from", plan.break_from))
        st.date_input("Until", **limits, **setting("break_until", plan.break_until))
