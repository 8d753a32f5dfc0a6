"""What was read: the series to forecast, and the other metrics, groups and videos beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.corrections import distinct
from forecast.phrases import counted, listed, quoted
from forecast.series import Kind, kind_of

VIDEO = "Video"
_VIEWS = pd.Index(["Views"])
_NO_DAYS = pd.DataFrame(index=pd.DatetimeIndex([], name="date"))


def video_table(ids: Sequence[str] = (), titles: Sequence[str] = (), published: Any = ()) -> pd.DataFrame:
    columns = {"title": pd.array(titles, str), "published": np.array(published, "datetime64[us]")}
    return pd.DataFrame(columns, pd.Index(ids, str, name="id"))


_NO_VIDEOS = video_table()


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """`views` has every day, NaN where missing. `label` says what they count, and `subject` whose they are.

    `choices` has the values that each correction could take, and `chosen` the ones in use.
    `metrics` has a column per daily measure, `label` among them, and `kinds` the kind of each.
    `breakdowns` splits the chosen metric in each way that the files do: by "Video", country, source and
    so on. `videos` has each video's title and publish date by id. Choosing a group changes neither of
    these two, and leaves the series without that choice in `ungrouped`.
    """

    views: pd.Series
    notes: list[str] = field(default_factory=list)
    label: str = "Views"
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chosen: dict[str, str] = field(default_factory=dict)
    subject: str = ""
    metrics: pd.DataFrame = field(default_factory=lambda: _NO_DAYS)
    kinds: dict[str, Kind] = field(default_factory=dict)
    breakdowns: dict[str, pd.DataFrame] = field(default_factory=dict)
    videos: pd.DataFrame = field(default_factory=lambda: _NO_VIDEOS.copy(deep=False))
    ungrouped: pd.Series | None = None

    def __post_init__(self) -> None:
        kinds = {name: Kind(kind) for name, kind in self.kinds.items()}
        self.views.attrs["kind"] = kinds.get(self.label) or kind_of(self.views)
        self.views.attrs["label"] = self.label
        object.__setattr__(self, "kinds", kinds | {self.label: self.kind})
        if self.metrics is _NO_DAYS or self.label not in self.metrics:
            columns = _VIEWS.view() if self.label == "Views" else [self.label]  # An index is slow to make.
            alone = pd.DataFrame(self.views.to_numpy(), self.views.index, columns)
            whole = pd.concat([alone, self.metrics], axis=1, sort=True) if self.metrics.size else alone
            object.__setattr__(self, "metrics", whole)

    @property
    def kind(self) -> Kind:
        return kind_of(self.views)

    @property
    def whole(self) -> pd.Series:
        """The views with no group chosen."""
        return self.views if self.ungrouped is None else self.ungrouped

    @property
    def grouped_by(self) -> str:
        return next(iter(self.breakdowns), "")

    @property
    def groups(self) -> pd.DataFrame:
        """The first of `breakdowns`: a column per country, source, channel or video id."""
        return self.breakdowns[self.grouped_by] if self.breakdowns else _NO_DAYS.copy()

    @property
    def group_names(self) -> dict[str, tuple[str, str]]:
        """Each group's breakdown and column, by the name that it is chosen by. A video's is its title."""
        titles = self.videos["title"].to_dict()
        keys = [(by, key) for by, groups in self.breakdowns.items() for key in groups]
        names = distinct(titles.get(key) or key if by == VIDEO else key for by, key in keys)
        return dict(zip(names, keys, strict=True))

    @property
    def group(self) -> tuple[str, str] | None:
        """The breakdown and the column of the chosen group, if one is chosen."""
        return self.group_names.get(self.chosen["group"]) if "group" in self.chosen else None

    def series(self, name: str) -> pd.Series:
        """One of `metrics`, from its first known day to its last, carrying its kind."""
        if name == self.label:
            return self.views
        if name not in self.metrics:
            offered = list(self.metrics)
            raise InputError(f"There is no metric {quoted(name)}, only {listed(offered)}.", "metric", offered)
        column = self.metrics[name]
        result = column.loc[column.first_valid_index() : column.last_valid_index()].copy()
        result.attrs = {"kind": self.kinds.get(name) or kind_of(result), "label": name}
        return result

    def __repr__(self) -> str:
        facts = [f"  {name}: {text}" for name, text in self._facts()]
        return "\n".join([f"Reading of {self._heading()}", *facts])

    def _repr_html_(self) -> str:
        left = 'style="text-align:left"'
        facts = (
            f"<tr><th {left}>{name}</th><td {left}>{escape(text)}</td></tr>" for name, text in self._facts()
        )
        days = self.metrics.to_html(max_rows=6, max_cols=8, border=0)
        return f"<p><b>Reading of {escape(self._heading())}</b></p><table>{''.join(facts)}</table>{days}"

    def _heading(self) -> str:
        days = self.views.index
        about = f"{self.label}, {self.subject}" if self.subject else self.label
        return (
            f"{about} ({self.kind}): {counted(len(days), 'day')}, {days[0]:%Y-%m-%d} to {days[-1]:%Y-%m-%d}"
        )

    def _facts(self) -> list[tuple[str, str]]:
        splits = [f"{days.shape[1]:,} by {by}" for by, days in self.breakdowns.items()]
        facts = [
            ("metrics", listed(list(self.metrics), 8)),
            ("groups", ", ".join(splits)),
            ("videos", f"{len(self.videos):,}" if len(self.videos) else ""),
            *(("note", note) for note in self.notes),
        ]
        return [fact for fact in facts if fact[1]]
