"""The three steps of learning: a function with unknowns, a loss, and the search for its lowest point."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from forecast.lessons.basics.line import POWERS, Line, pairs, repeats_yesterday
from forecast.lessons.findings import Finding, Score, lower, number, verdict
from forecast.lessons.lesson import MOMENT, Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import ACTUAL, YOURS, Working, factor, product, round_step, tex
from forecast.phrases import day_text

BEST = "The best line"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    days: pd.DataFrame
    losses: pd.DataFrame


def biases(study: Study) -> tuple[list[float], float]:
    """The values of b to try, and a first guess, which is the lecture's 500 on a channel of its size."""
    usual_change = study.training.diff().abs().mean()
    step = round_step(max(usual_change / 4, *(abs(_best(study, loss)[1]) / 20 for loss in POWERS)))
    return [step * notch for notch in range(-30, 51)], step * 5


def by_hand(study: Study, w: float, b: float, loss: str) -> Working:
    days = pairs(study).query("split == 'train'")
    predicted = b + w * days["yesterday"]
    errors, last = _errors(days, w, b, loss), days.iloc[-1]
    ours, best = errors.mean(), _errors(days, *_best(study, loss), loss).mean()
    gap = f"{tex(last['actual'])} - {factor(predicted.iloc[-1])}"
    miss = f"|{gap}|" if loss == "mae" else f"({gap})^2"
    formulas = [
        rf"\text{{1. Function: }}\; y = b + w\,x = {tex(b)} + {product(w, last['yesterday'])} = "
        + tex(predicted.iloc[-1]),
        rf"\text{{That day's error: }}\; e = {miss} = {tex(errors.iloc[-1])}",
        rf"\text{{2. Loss: }}\; L = \frac{{1}}{{N}}\sum e = ({tex(errors.iloc[0])} + {tex(errors.iloc[1])} + "
        rf"\dots + {tex(errors.iloc[-1])}) \,/\, {tex(len(days))} = \mathbf{{{tex(ours)}}}",
    ]
    if ours <= 1.02 * best:
        standing = "you are within 2% of the lowest loss that any w and b can give."
    else:
        standing = f"the best w and b give a loss of {number(best)}. Can you get near it?"
    remark = f"The day worked out is {day_text(days.index[-1])}, the last on the chart. Step 3: {standing}"
    return Working(formulas, remark, pd.DataFrame({ACTUAL: days["actual"], YOURS: predicted})[-28:])


def experiment(study: Study, w: float = 1.0, b: float | None = None, loss: str = "mae") -> Iterator[Outcome]:
    """`w` and `b` are a guess to set beside the best line."""
    days, best = pairs(study), _best(study, loss)
    train, later = days[days["split"] == "train"], days[days["split"] != "train"]
    lines = {YOURS: (w, biases(study)[1] if b is None else b), BEST: best}
    losses = pd.DataFrame(
        {
            "w": round(line[0], 2),
            "b": line[1],
            "Training loss": _errors(train, *line, loss).mean(),
            "Later loss": _errors(later, *line, loss).mean(),
        }
        for line in lines.values()
    ).set_axis(list(lines))
    predicted = best[1] + best[0] * later["yesterday"]
    scores = [
        Score(name, _errors(part, *best, loss).to_numpy()[None], part is later, preposition="on")
        for name, part in (("the training days", train), ("the later days", later))
    ]
    findings = (
        repeats_yesterday(*best),
        _shifted(best[0]),
        lower("Is it worse on days that it never saw?", "Its loss", scores[0], scores[1], same_days=False),
    )
    method = (
        f"The best line is solved for exactly on the first {len(train):,} days, and judged on the "
        f"{len(later):,} after them. The next lesson shows the search that works for any model."
    )
    shown = pd.DataFrame({ACTUAL: later["actual"], BEST: predicted})[-28:]
    yield Outcome(shown, losses.T, findings=findings, method=method)


def _best(study: Study, loss: str) -> tuple[float, float]:
    line = Line.of(study, loss)
    w, b = line.lowest()
    return w, b * line.unit


def _errors(days: pd.DataFrame, w: float, b: float, loss: str) -> pd.Series:
    return (days["actual"] - b - w * days["yesterday"]).abs() ** POWERS[loss]


def _shifted(w: float) -> Finding:
    share = round(100 * w)
    copied = f"{share}% of each rise and dip" if share > 0 else "none of a rise or a dip"
    return Finding(
        "Is its forecast the actual curve, a day late?",
        verdict(share >= 50),
        f"It sees only yesterday, so it foresees no turn. It copies {copied} on the day after.",
    )


LESSON = Lesson(
    "Three steps",
    "What does it mean for a machine to learn?",
    "Learning is finding a function, in three steps. **1.** Write a function with unknown parameters: "
    "today's views are *b + w × yesterday's*. **2.** Define a **loss**, one number that says how bad a "
    "choice of *w* and *b* is. **3.** Find the choice with the lowest loss. Every later lesson changes one "
    "of these three, and nothing else.",
    (
        Term("model", "模型", "模型"),
        Term("parameter", "參數", "参数"),
        Term("feature", "特徵", "特征"),
        Term("weight", "權重", "权重"),
        Term("bias", "偏置", "偏置"),
        Term("loss function", "損失函數", "损失函数"),
        Term("MAE", "平均絕對誤差", "平均绝对误差"),
        Term("MSE", "均方誤差", "均方误差"),
        Term("optimization", "最佳化", "优化"),
    ),
    experiment,
    days=14,
    seconds=MOMENT,
)
