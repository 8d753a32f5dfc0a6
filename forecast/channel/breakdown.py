"""The channels, countries, sources or videos that make up a forecast."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from forecast.channel.amounts import exact
from forecast.channel.forecasts import JUDGED_DAYS
from forecast.channel.periods import Projection, next_days, project
from forecast.channel.videos import Videos, titles
from forecast.covariates import Covariates
from forecast.errors import InputError
from forecast.intake import VIDEO, Reading
from forecast.outlook.bands import Outlook
from forecast.outlook.history import History
from forecast.outlook.many import predict_many
from forecast.outlook.prediction import horizon
from forecast.outlook.unusual import judge_last_days
from forecast.phrases import day_text, quoted, rough
from forecast.series import Kind

# The key of the row for what the groups leave out. No group has an empty name.
REST = ""
# Judging a day takes a forecast, and learning holidays a fit, so in a long list only this many get one.
_MOST_JUDGED, _MOST_WITH_HOLIDAYS = 60, 50
_CHART_POINTS = 30


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`parts` has a row per group, largest first and REST last: name, recent, forecast, change, share,
    trend and unusual.

    The recent days run from `since` to `until`. To add up to `whole`, the groups' own forecasts were
    moved by the share `adjustment`.
    """

    whole: Projection
    parts: pd.DataFrame
    since: date
    until: date
    adjustment: float

    def words(self) -> str:
        """The largest part, and the one that is expected to move most."""
        named = self.parts.drop(index=REST, errors="ignore")
        if not named["forecast"].any():
            return ""
        top, rise = named.iloc[0], (named["forecast"] - named["recent"]).where(named["change"].notna())
        amount = exact(top["forecast"]) if np.isnan(top["share"]) else f"{top['share']:.1%}"
        largest = "The largest named part" if REST in self.parts.index else "The largest part"
        words = f"{largest} is {quoted(top['name'])}, with {amount}."
        if len(named) > 1 and rise.abs().max() > 0:
            most = rise.abs().idxmax()
            move = f"{'up' if rise[most] > 0 else 'down'} {rough(abs(rise[most]), 2)}"
            words += f" The biggest change ahead is in {quoted(named.loc[most, 'name'])}: {move}."
        return words

    def footnote(self, by: str) -> str:
        sentences = [
            f"The last days are {day_text(self.since)} to {day_text(self.until)}.",
            f"The rows add up to {exact(self.parts['forecast'].sum())}.",
        ]
        if abs(self.adjustment) >= 0.0005:
            way = "raised" if self.adjustment > 0 else "lowered"
            sentences.append(f"To do so, each part's own forecast is {way} by {abs(self.adjustment):.1%}.")
        if REST in self.parts.index:
            rest = "other videos, and those yet to come" if by == VIDEO else "what the export does not split"
            sentences.append(f"{quoted(self.parts['name'][REST])} is {rest}.")
        return " ".join(sentences)


def breakdown(reading: Reading, by: str, outlook: Outlook, days: int, covariates: Covariates) -> Breakdown:
    """The next `days` days of `outlook`, which is the whole's, split by one of `reading.breakdowns`."""
    if outlook.kind not in (Kind.COUNT, Kind.NET):
        raise InputError(
            f"{quoted(reading.label)} is not counted day by day, so its parts do not add up to a total. "
            "Choose a metric such as views on the Data page."
        )
    history, is_count = outlook.history, outlook.kind == Kind.COUNT
    whole, groups = project(outlook, next_days(history, days)), _groups(reading, by, history, days)
    lag = len(history) - len(groups)
    covariates = replace(covariates, uploads=(), planned_until=None)
    own = _own_forecasts(reading, by, groups, range(lag, lag + days), covariates)
    if by == VIDEO and own.drop(REST).sum() < whole.estimate.median:
        # Videos that are yet to come belong with the rest, and must not swell the ones that are out.
        own[REST] = whole.estimate.median - own.drop(REST).sum()
    forecast = _added_up(own, whole.estimate.median, in_units=(history.dropna() % 1 == 0).all())
    window = groups.iloc[-days:]
    recent = window.sum().round(2)
    comparable = is_count and window.notna().any(axis=1).sum() == days
    names = titles(reading, groups.columns) if by == VIDEO else groups.columns.to_series()
    parts = pd.DataFrame(
        {
            "name": names.mask(names.index == REST, "Everything else" if "Other" in set(names) else "Other"),
            "recent": recent,
            "forecast": forecast,
            "change": (forecast / recent - 1).where((recent > 0) & comparable),
            "share": forecast / (forecast.sum() if is_count and forecast.any() else np.nan),
            "trend": _trends(groups.iloc[-3 * days :]),
            "unusual": _unusual(groups.drop(columns=REST, errors="ignore"), reading.kind, covariates),
        },
        groups.columns,
    )
    order = np.lexsort((-recent, -forecast, parts.index == REST))
    adjustment = (whole.estimate.median - own.sum()) / (own.abs().sum() or np.inf)
    return Breakdown(whole, parts.iloc[order], window.index[0].date(), window.index[-1].date(), adjustment)


def _groups(reading: Reading, by: str, history: pd.Series, days: int) -> pd.DataFrame:
    """The groups' days and the REST's. They end before the whole's if they come from an earlier export."""
    groups = reading.breakdowns[by].reindex(history.index)
    known = groups.notna().any(axis=1).to_numpy()
    lag = int(np.argmax(known[::-1])) if known.any() else len(known)
    groups = groups.iloc[: len(known) - lag]
    if days + lag > horizon(history.to_numpy()[: len(groups)]):
        raise InputError(f"The export by {quoted(by)} is too old to split this forecast. Add a fresh one.")
    # A group that the latest export lacks has no recent figures of its own.
    groups = groups.loc[:, groups.iloc[-1].notna()]
    rest = (history.iloc[: len(groups)] - groups.sum(axis=1, min_count=1)).round(2)
    rest = rest.clip(lower=0) if reading.kind == Kind.COUNT else rest
    if by == VIDEO or rest.iloc[-days:].abs().sum() > 0:
        return pd.concat([groups, rest.rename(REST)], axis=1)
    return groups


def _own_forecasts(
    reading: Reading, by: str, groups: pd.DataFrame, ahead: range, covariates: Covariates
) -> pd.Series:
    """Each group's median total between two numbers of days after the groups' last one."""
    # With too few days for a forecast, the latest ones are all that there is to go by.
    own, young = groups.iloc[-7:].mean() * len(ahead), []
    if by == VIDEO:
        videos = Videos.of(reading)
        young = [video for video in videos.young() if videos.days[video].index[-1] == groups.index[-1]]
        own.update(videos.coming(young, ahead))
    started = _started(groups.drop(columns=young))
    started = started.loc[:, [horizon(days) >= ahead.stop for days in started.to_numpy().T]]
    by_size = own[started.columns].abs().sort_values(ascending=False).index
    largest, others = by_size[:_MOST_WITH_HOLIDAYS], by_size[_MOST_WITH_HOLIDAYS:]
    for names, known in ((largest, covariates), (others, Covariates())):
        if len(names):
            # Numbers, as a name such as "date" would mean something in a frame of series.
            days = started[names].set_axis(range(len(names)), axis=1)
            days.attrs = {"counted": True, "kind": reading.kind}
            table = predict_many(days, ahead.stop, workers=1, on_progress=lambda _: None, **known.keywords)
            totals = np.pad(table["total_median"].to_numpy().reshape(-1, ahead.stop), ((0, 0), (1, 0)))
            own.update(pd.Series(totals[:, -1] - totals[:, ahead.start], names[table["series"].unique()]))
    return own


def _started(groups: pd.DataFrame) -> pd.DataFrame:
    """Without each group's days before its first view, as when it is read by itself."""
    return groups.where(np.logical_or.accumulate(np.abs(groups.to_numpy()) > 0))


def _added_up(own: pd.Series, total: float, in_units: bool) -> pd.Series:
    """Medians do not add up, so each part takes a share of the difference in proportion to its size."""
    weights = own.abs() if own.any() else pd.Series(1.0, own.index)
    moved = own + (total - own.sum()) * weights / weights.sum()
    # Rounding the running sum keeps the total, which rounding each part would not.
    running = moved.cumsum().round(0 if in_units else 2)
    return (running - running.shift(fill_value=0)).round(2)


def _unusual(groups: pd.DataFrame, kind: Kind, covariates: Covariates) -> pd.Series:
    """Each group's latest unusual day, among the days that stand out most from the week before them."""
    started = _started(groups)
    roots = np.sign(recent := started.iloc[-3 * JUDGED_DAYS :]) * np.sqrt(recent.abs())
    jumps = np.fmin((roots - roots.ffill().rolling(7, 1).median().shift()).abs(), roots.diff(7).abs())
    scores = (jumps.iloc[-JUDGED_DAYS:] / (jumps.mean() + 0.25)).stack()
    judged = sorted(scores[scores > 1.5].nlargest(_MOST_JUDGED).index)
    _, sides = judge_last_days(
        [History.of(started.loc[:day, name], covariates, kind) for day, name in judged]
    )
    found = {
        name: f"{'High' if side > 0 else 'Low'} on {day_text(day)}"
        for (day, name), side in zip(judged, sides, strict=True)
        if side
    }
    return pd.Series([found.get(name) for name in groups.columns], groups.columns, object)


def _trends(days: pd.DataFrame) -> pd.Series:
    """Each column as a short list of means, for a small chart."""
    size = max(1, len(days) // _CHART_POINTS)
    days = days.fillna(0).where(days.notna().any(axis=1), axis=0)
    means = days.groupby((np.arange(len(days)) - len(days)) // size).mean().to_numpy().T
    return pd.Series([column[np.isfinite(column)].round(2).tolist() for column in means], days.columns)
