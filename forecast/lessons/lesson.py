"""What a lesson is, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import pandas as pd

from forecast.errors import InputError
from forecast.learning.config import Config
from forecast.learning.splits import fits
from forecast.lessons.findings import Finding
from forecast.lessons.study import Study

# The seconds of a lesson that is too quick to watch, or to wait behind long jobs.
MOMENT = 0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """Each lesson's `Outcome` adds its tables as fields. The last one has `done` at 1, and the findings."""

    done: float = 1.0
    findings: tuple[Finding, ...] = ()
    method: str = ""

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables so far, by name."""
        return {name: value for name, value in vars(self).items() if isinstance(value, pd.DataFrame)}


R = TypeVar("R", bound=Result)


class Term(NamedTuple):
    """A key term, and its Chinese as written in Taiwan and on the mainland."""

    english: str
    traditional: str
    simplified: str


@dataclass(frozen=True)
class Lesson(Generic[R]):
    """`days` is the least data that will do, and 0 for a lesson that makes its own. `lacks` says what else
    a study is missing, if anything.

    `seconds` on one core and `memory` in bytes bound a run, as a lesson sets its own networks and days.
    """

    title: str
    question: str
    idea: str
    terms: tuple[Term, ...]
    experiment: Callable[..., Iterator[R]]
    days: int = 84
    seconds: float = 5
    memory: int = 20_000_000
    lacks: Callable[[Study], str | None] | None = None

    @property
    def quick(self) -> bool:
        return self.seconds <= MOMENT

    def obstacle(self, study: Study) -> str | None:
        """Why the lesson cannot run on these days, in plain words, or None."""
        if not self.days:
            return None
        if (known := study.views.count()) < self.days:
            return f"This lesson needs at least {self.days} days of data, and this file has {known}."
        if len(study.training) < self.days / 2 or not fits(study.views, Config(window=1)):
            return "This lesson needs days to train on and later days to test on, and too many are missing."
        if study.training.iloc[1:-1].nunique() == 1:
            return "This lesson needs numbers that change from day to day, and these stay the same."
        return self.lacks(study) if self.lacks else None

    def run(self, study: Study, **controls: Any) -> Iterator[R]:
        """Partial results as they come, then the finished one."""
        if obstacle := self.obstacle(study):
            raise InputError(obstacle)
        return self.experiment(study, **controls)
