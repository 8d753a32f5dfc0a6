"""A model that sees only past views misses a holiday. The calendar is the fix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.covariates import EVENT
from forecast.learning.splits import default_splits
from forecast.lessons.findings import Finding, Verdict, lower, number, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import SEEDS, Repeats, repeat, seed_range
from forecast.lessons.study import Study
from forecast.lessons.working import ACTUAL, YOURS, Working, product, round_step, tex
from forecast.phrases import day_text

BLIND, TOLD = "Past days only", "With the calendar"
KINDS = ("Special days", "Other days")
FEWEST_TO_LEARN, FEWEST_TO_JUDGE = 3, 2
BEFORE, AFTER = pd.Timedelta(days=10), pd.Timedelta(days=7)


def unseen_days(study: Study) -> pd.Series:
    """The special days after the training days, by date, with the holiday that stands out most first."""
    names = _names(study).iloc[default_splits(len(study.views)).validation :]
    # Like a logarithm, but also for a day of net losses.
    logs = np.arcsinh(study.views / 2)
    unusual = (logs - logs.shift(1).rolling(7, min_periods=1).median()).abs()
    names = names[names != ""]
    size = unusual[names.index]
    size = size.groupby(names).transform("mean").where(names != EVENT, size)
    return names[size[::-1].sort_values(ascending=False, kind="stable").index]


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    days: pd.DataFrame
    errors: pd.DataFrame


def around(days: pd.DataFrame, day: pd.Timestamp) -> pd.DataFrame:
    return days.loc[day - BEFORE : day + AFTER]


def weights_to_try(study: Study, day: pd.Timestamp) -> list[float]:
    """They reach past any change from one day to the next, around this one."""
    near = around(study.lagged(1), day)
    step = round_step((near["actual"] - near[1]).abs().max() / 8 or 1)
    return [step * notch for notch in range(-20, 21)]


def by_hand(study: Study, day: pd.Timestamp, weight: float) -> Working:
    """Yesterday's views, and an input h that is 1 on the day and otherwise 0."""
    near = around(study.lagged(1), day)
    predicted = near[1] + weight * (near.index == day)
    formulas = [
        rf"y = x + w_h h = {tex(near[1][day])} + {product(weight, 1)} = \mathbf{{{tex(predicted[day])}}}"
    ]
    actual = near["actual"][day]
    remark = f"The day came to {number(actual)}, so you miss it by {number(abs(actual - predicted[day]))}."
    remark += "" if weight else " With no weight on h, the model can only copy the day afterwards."
    return Working(formulas, remark, pd.DataFrame({ACTUAL: near["actual"], YOURS: predicted}))


def experiment(study: Study, day: pd.Timestamp | None = None) -> Iterator[Outcome]:
    """`day` is the special day to judge, by default the one that stands out most."""
    config = study.config(28, depth=1, inputs="log", learning_rate=0.002, epochs=25)
    special, models = unseen_days(study), {}
    for name in (BLIND, TOLD):
        models[name] = repeat(study, config, special_days=name == TOLD)
        days = models[BLIND].days
        unseen, marked = (days["split"] != "train").to_numpy(), days.index.isin(special.index)
        groups = dict(zip(KINDS, (unseen & marked, unseen & ~marked), strict=True))
        predicted = {model: each.days["predicted"] for model, each in models.items()}
        errors = pd.DataFrame(
            {"model": model, "days": kind, **seed_range(each.score_on(model, chosen).by_seed)}
            for model, each in models.items()
            for kind, chosen in groups.items()
        )
        table = pd.DataFrame({ACTUAL: days["actual"], **predicted, "holiday": _names(study)[days.index]})
        yield Outcome(table, errors, done=len(models) / 3)
    method = (
        f"Two networks of one hidden layer see {config.window} days, and train from {len(SEEDS)} seeds for "
        f"{config.epochs} epochs. The second is also told whether today, yesterday, the day before and the "
        "day a week ago are special, and how that holiday moved the views in the training days. Both are "
        f"judged on the last {unseen.sum():,} days, of which {len(special)} are special."
    )
    day = special.index[0] if day is None else day
    yield Outcome(table, errors, findings=_findings(models, table, day, *groups.values()), method=method)


def _names(study: Study) -> pd.Series:
    """Each day's holiday or event. It is "" on an ordinary day and on a missing one."""
    return study.covariates.occasions(study.views.index).where(study.views.notna(), "")


def _lacks(study: Study) -> str | None:
    advice = "Choose your audience's country, or list your own events, under “Holidays and events” above."
    if not study.covariates.country and not study.covariates.events:
        return f"This lesson needs to know which days are special. {advice}"
    learned, judged = int((_names(study)[study.training.index] != "").sum()), len(unseen_days(study))
    ordinary = study.views.count() - len(study.training) - judged
    if learned < FEWEST_TO_LEARN or judged < FEWEST_TO_JUDGE:
        return (
            f"This lesson needs {FEWEST_TO_LEARN} holidays or events among the training days and "
            f"{FEWEST_TO_JUDGE} among the later days, and this file has {learned} and {judged}."
        )
    if ordinary < FEWEST_TO_JUDGE:
        return "This lesson needs ordinary days to compare with, and nearly every day is marked as special."
    return None


def _findings(
    models: dict[str, Repeats], days: pd.DataFrame, day: pd.Timestamp, marked: np.ndarray, others: np.ndarray
) -> tuple[Finding, ...]:
    blind, told = models[BLIND], models[TOLD]
    ordinary = replace(blind.score_on("ordinary days", others), preposition="on")
    return (
        *_on_the_day(days, day, ordinary.mean),
        lower(
            "Are special days harder to predict?",
            "From past days alone, the error",
            ordinary,
            replace(blind.score_on("special days", marked), preposition="on"),
            same_days=False,
        ),
        lower(
            "Is it the missing input that is to blame?",
            "On the special days, the error",
            told.score_on("the calendar", marked),
            blind.score_on("past days only", marked),
        ),
    )


def _on_the_day(days: pd.DataFrame, day: pd.Timestamp, usual_miss: float) -> list[Finding]:
    on, after = (row for _, row in days.reindex(pd.date_range(day, periods=2)).iterrows())
    surprise = on[ACTUAL] - on[BLIND]
    missed = Finding(
        "Does the model miss the day?",
        verdict(abs(surprise) > 2 * usual_miss),
        f"{on['holiday']}, {day_text(day)}, came to {number(on['Actual'])}. From past days alone the model "
        f"expected {number(on[BLIND])}. On an ordinary day it is off by {number(usual_miss)}.",
    )
    question, turn = "Does it react a day late?", "rise" if surprise > 0 else "dip"
    if missed.verdict is Verdict.DISAGREES:
        return [missed, Finding(question, Verdict.SEEN, "The day was no surprise, so there is none to copy.")]
    if np.isnan(after[BLIND]):
        return [missed, Finding(question, Verdict.SEEN, "The next day is not in the data.")]
    followed = (after[BLIND] - on[BLIND]) * np.sign(surprise) > usual_miss
    evidence = (
        f"For the next day it expected {number(after[BLIND])}, so it "
        f"{'copies' if followed else 'does not copy'} the {turn}. That day came to {number(after['Actual'])}."
    )
    return [missed, Finding(question, verdict(followed), evidence)]


LESSON = Lesson(
    "Holiday miss",
    "Why does a good model miss a holiday?",
    "The lecture's best model missed the dip on Lunar New Year's Eve, and then predicted it for the day "
    "after. More layers cannot help, since nothing in the past views announces a holiday. The fix is to "
    "**give the model what you know**: here, the calendar.",
    (Term("domain knowledge", "領域知識", "领域知识"), Term("prediction", "預測", "预测")),
    experiment,
    seconds=2,
    lacks=_lacks,
)
