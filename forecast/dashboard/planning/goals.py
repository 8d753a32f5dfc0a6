"""The visitor's goals, each with its dates and its chance."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import pandas as pd
import streamlit as st

from forecast.channel import forecasts, goals
from forecast.channel.amounts import exact
from forecast.channel.notebook import LONGEST_WINDOW, MOST_GOALS, Goal
from forecast.channel.plans import Planned
from forecast.dashboard.parts import amount_field, note
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import showing, visitor
from forecast.errors import InputError, SettingsError
from forecast.outlook.bands import Outlook
from forecast.phrases import counted, day_text
from forecast.series import Kind, kind_of

_OWN = "A goal of my own"
_WINDOWS = (0, 7, 28, 30, 90, LONGEST_WINDOW)


def goals_panel(results: Results, planned: Planned | None) -> None:
    reading, group = results.channel.reading, results.group
    metrics = goals.metrics(reading)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.subheader("When will I reach my goals?", anchor=False, width="stretch")
    if not metrics:
        st.markdown(
            "A rate or an average does not add up to a goal. Add an export of a count, such as views."
        )
        return
    own = Goal(reading.label if reading.label in metrics else next(iter(metrics)), group=group)
    saved = [goals.matched(goal, reading) for goal in visitor().notebook.goals]
    # Until there is a goal, an empty one stands ready. It is saved once something is typed in it.
    shown = saved if any(goal.group == group for goal in saved) else [*saved, own][:MOST_GOALS]

    def add() -> None:
        choice = st.session_state["add_goal"]
        new = (
            [*shown, own]
            if choice == _OWN
            else saved
            + [each for each in goals.presets(choice, group) if goals.matched(each, reading) not in saved]
        )
        note(goals=tuple(new[:MOST_GOALS]))

    def put(place: int, goal: Goal | None) -> None:
        note(goals=(*shown[:place], *filter(None, [goal]), *shown[place + 1 :]))

    row.menu_button(
        "Add a goal",
        [_OWN, *goals.PROGRAM],
        format_func=lambda name: name if name == _OWN else f"Partner Program: {name.lower()}",
        icon=":material/add:",
        key="add_goal",
        on_click=add,
        disabled=len(saved) >= MOST_GOALS,
    )

    @cache
    def outlook(metric: str, plan: Planned | None) -> Outlook:
        if plan:
            return plan.outlook(metrics[metric])
        if metric == reading.label:
            return forecasts.outlook_of(reading, results.covariates)
        return forecasts.farthest(metrics[metric], results.covariates)

    for place, goal in enumerate(shown):
        if goal.group == group:
            with st.container(border=True, gap="xsmall"):
                answer = st.container(gap="xxsmall")
                ready = _form(results, place, goal, metrics, partial(put, place), removable=shown is saved)
                with answer:
                    _answer(results, place, goal, metrics.get(goal.metric), ready, outlook, planned)
    if any(goal.need for goal in shown if goal.group == group):
        st.caption(
            "The Partner Program needs the subscribers, and either the watch hours or the Shorts views. "
            "These are its thresholds in 2026: if YouTube shows you others, change them here."
        )


def _answer(
    results: Results,
    place: int,
    goal: Goal,
    series: pd.Series | None,
    so_far: float | None,
    outlook: Callable[[str, Planned | None], Outlook],
    planned: Planned | None,
) -> None:
    need = goals.NEEDS.get(goal.need)
    if series is None:
        st.markdown(f"**{literal(goals.title(goal))}**")
        st.markdown(f"Your files do not have this metric. {need.export if need else 'Add an export of it.'}")
        return
    if so_far is None:
        st.markdown(f"**{literal(goals.title(goal))}**")
        st.markdown("Type your total so far. An export covers only its own dates, so it may not be all.")
        return

    def compute() -> tuple[goals.Progress, goals.Progress | None]:
        usual = goals.progress(goal, outlook(goal.metric, None), so_far)
        if planned is None or usual.reached or outlook(goal.metric, None).upload_worth is None:
            return usual, None
        return usual, goals.progress(
            replace(goal, target=usual.target), outlook(goal.metric, planned), so_far
        )

    try:
        usual, with_plan = results.computed(f"goal {place}", compute, goal, so_far, planned)
    except InputError as error:
        st.markdown(f"**{literal(goals.title(goal))}**")
        st.markdown(literal(error))
        return
    named = goals.title(replace(goal, target=usual.target))
    st.metric(literal(named if goal.target else f"Your next milestone: {named}"), usual.headline)
    st.progress(min(max(usual.so_far / usual.target, 0.0), 1.0))
    lines = [f"{exact(usual.so_far)} so far. {usual.detail}"]
    if planned and with_plan:
        lines.append(
            f"**{planned.words}: {with_plan.headline[0].lower()}{with_plan.headline[1:]}.** "
            f"{with_plan.detail}"
        )
    st.markdown("  \n".join(lines))
    caveats = [need.caveat] if need else []
    if missing := goals.days_lacking(visitor().notebook, goal, series):
        caveats.append(
            f"Your files lack {counted(missing, 'day')} that would count. If your channel was running then, "
            "you are further on than this: export a longer range."
        )
    if any(caveats):
        st.caption(" ".join(caveats))


def _form(
    results: Results,
    place: int,
    goal: Goal,
    metrics: dict[str, pd.Series],
    put: Callable[[Goal | None], None],
    removable: bool,
) -> float | None:
    """Returns how much there is so far, if that is known."""
    series = metrics.get(goal.metric)
    is_level = series is not None and kind_of(series) == Kind.LEVEL
    so_far = (
        None if series is None else goals.so_far(visitor().notebook, goal, series, results.channel.is_sample)
    )

    def set_metric(metric: str | None) -> None:
        put(replace(goal, metric=metric or goal.metric))

    def set_window(days: int) -> None:
        put(replace(goal, window=days or None))

    def set_target(target: float | None) -> None:
        if target is not None and target <= 0:
            raise SettingsError("A goal must be more than 0.")
        put(replace(goal, target=target))

    # A preset is complete as it is, so its fields are folded away.
    fold = (
        st.expander("Change", expanded=series is not None and so_far is None, type="compact")
        if goal.need
        else st.container()
    )
    with fold, st.container(horizontal=True, vertical_alignment="top"):
        with st.container(width=150):
            amount_field(
                "Goal", f"goal_target_{place}", goal.target, set_target, placeholder="Such as 100,000"
            )
        st.selectbox(
            "Of",
            metrics,
            index=None,
            width=190,
            **showing(f"goal_metric_{place}", None if series is None else goal.metric, set_metric),
        )
        if not is_level:
            st.selectbox(
                "Counted over",
                sorted({*_WINDOWS, goal.window or 0}),
                format_func=lambda days: f"The last {days} days" if days else "All time",
                width=170,
                **showing(f"goal_window_{place}", goal.window or 0, set_window),
            )
        if series is not None and not goal.window and not is_level:
            with st.container(width=190, gap="xxsmall"):
                _lifetime(place, goal, series, so_far)
        if removable:
            st.button(
                "Delete",
                icon=":material/delete:",
                type="tertiary",
                key=f"goal_delete_{place}",
                on_click=put,
                args=[None],
            )
    return so_far


def _lifetime(place: int, goal: Goal, series: pd.Series, so_far: float | None) -> None:
    last = series.index[-1].date()

    def keep(total: float | None) -> None:
        if total is not None and total < 0:
            raise SettingsError("The total so far cannot be below 0.")
        visitor().notebook = goals.with_lifetime(visitor().notebook, goal.metric, goal.group, total, last)

    help = f"Your channel's real total on {day_text(last)}. Later exports add their days to it."
    amount_field("Total so far", f"goal_so_far_{place}", so_far, keep, help=help)
    if so_far is None and (in_files := round(float(series.sum()), 2)) >= 0:
        st.button(
            f"Use my files' sum: {exact(in_files)}",
            key=f"goal_all_{place}",
            on_click=keep,
            args=[in_files],
            help="Only if your export goes back to the channel's first day.",
        )
