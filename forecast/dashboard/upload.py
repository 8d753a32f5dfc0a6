"""The visitor's files, or else the sample's: kept packed, read within the host's limits, and merged."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from forecast.channel.file import ChannelFile, open_channel
from forecast.channel.history import ChannelHistory, Export, bare
from forecast.channel.notebook import Notebook
from forecast.covariates import Covariates
from forecast.dashboard.hosting.files import File
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.hosting.limits import file_limits, job_bytes
from forecast.dashboard.hosting.store import Store
from forecast.dashboard.visitor import Channel, Visitor, visitor
from forecast.errors import InputError, TooLargeError
from forecast.intake import Reading
from forecast.resources import SAMPLE_COUNTRY, SAMPLE_FILES

_SMALL_MB = 1


class Files(NamedTuple):
    """`history` reads without error, and `waiting` are yet to join it.

    `unchecked` have just joined it, with no day in common to show that they are of the same channel.
    """

    history: ChannelHistory
    waiting: tuple[Export, ...] = ()
    is_sample: bool = False
    unchecked: tuple[Export, ...] = ()


class Settled(NamedTuple):
    """`channel` is None if no file can be used. `failure` is why the pending corrections cannot."""

    files: Files
    channel: Channel | None
    refused: dict[Export, InputError]
    failure: InputError | None


@cache
def sample() -> Channel:
    return Channel(_sample().history.key, _sample().reading, True, Covariates(SAMPLE_COUNTRY))


def files(guest: Visitor) -> Files | None:
    """None if the server had to let them go."""
    return guest.store.get("files") or (None if guest.uploaded else Files(_sample().history, is_sample=True))


def channel_file(guest: Visitor, history: ChannelHistory) -> ChannelFile:
    return ChannelFile(
        history, guest.covariates, guest.notebook, file_limits(), partial(_read, guest.store), job
    )


def take(arrived: Iterable[File]) -> list[Export]:
    """These take the place of any files that were waiting for an answer."""
    guest = visitor()
    exports = [Export.of(file.name, file.data) for file in arrived]
    now = files(guest)
    if now is None or now.is_sample:
        # A country that was chosen before the first upload is meant for it, and the rest for the sample.
        chosen = now and guest.covariates.country != SAMPLE_COUNTRY
        if not guest.uploaded & {export.id for export in exports}:
            _start_afresh(guest, guest.covariates.country if chosen else None)
        now = Files(ChannelHistory())
    guest.pending, guest.notice = {}, ""
    _keep(guest, Files(now.history, tuple(exports)))
    if {export.id for export in exports} <= {each.id for each in now.history.exports if each.saved is None}:
        guest.notice = "That file is in your history already."
    return exports


def remove() -> None:
    """Erase all that the visitor gave, here and in their browser, and go back to the sample."""
    guest = visitor()
    _start_afresh(guest, SAMPLE_COUNTRY)
    guest.store.clear()
    guest.browser.keep(False)


def take_out(export_id: str) -> None:
    """One file, of the history or of those that wait. Without any, the visitor is back at the sample."""
    guest = visitor()
    if not (now := files(guest)):
        return
    guest.pending.pop(export_id, None)
    waiting = tuple(file for file in now.waiting if file.id != export_id)
    history = now.history if len(waiting) < len(now.waiting) else now.history.without(export_id)
    if not history.exports and not waiting:
        remove()
    elif history is now.history or not history.exports:
        _keep(guest, Files(history, waiting))
    else:
        _keep(guest, Files(channel_file(guest, now.history).without(export_id).history, waiting))


def switch_to(export_id: str) -> None:
    """Start a new channel with this file, and let those that came with it follow."""
    guest = visitor()
    if now := files(guest):
        arrived = [replace(file, corrections={}) for file in (*now.waiting, *now.unchecked)]
        answers = guest.pending | {file.id: dict(file.corrections) for file in now.unchecked}
        _start_afresh(guest, None)
        guest.browser.keep(False)
        guest.pending = {file.id: answers.get(file.id, {}) for file in arrived}
        _keep(guest, Files(ChannelHistory(), tuple(sorted(arrived, key=lambda file: file.id != export_id))))


def confirm() -> None:
    """The unchecked files are of this channel."""
    guest = visitor()
    if now := files(guest):
        _keep(guest, now._replace(unchecked=()))


def settle() -> Settled | None:
    """Let in the files and corrections that fit. None if the server had to let the files go."""
    guest = visitor()
    if (now := files(guest)) is None:
        return None
    now, refused = _admit_files(guest, now)
    if not now.history.exports:
        return Settled(now, None, refused, None)
    now, failure = _admit_corrections(guest, now)
    key = now.history.key
    if key == sample().file_key:
        reading = sample().reading
    else:
        reading = guest.store.remember("reading", key, lambda: channel_file(guest, now.history).reading)
    return Settled(now, Channel(key, reading, now.is_sample, guest.covariates), refused, failure)


def _admit_files(guest: Visitor, now: Files) -> tuple[Files, dict[Export, InputError]]:
    if not now.waiting:
        return now, {}
    answered = tuple(file.corrected(guest.pending.get(file.id, {})) for file in now.waiting)
    errors = guest.store.get("refusals", (now.history.key, tuple(file.key for file in answered)))
    if errors is None:
        before = channel_file(guest, now.history)
        after, refused = before.with_files(answered, now.history.selection)
        errors, answered = list(refused.values()), tuple(refused)
        if after.covariates != guest.covariates:
            guest.use_special_days(after.covariates)
        guest.notebook = after.notebook
        if guest.browser.restoring in {file.id for file in now.waiting} - {file.id for file in answered}:
            guest.browser.keeps, guest.browser.restoring = True, ""
        guest.pending = {file.id: dict(file.corrections) for file in answered}
        waiting = tuple(replace(file, corrections={}) for file in answered)
        now = _keep(guest, Files(after.history, waiting, unchecked=_unchecked(before, after)))
        guest.store.put("refusals", errors, (now.history.key, tuple(file.key for file in answered)))
        if after is not before:
            guest.store.put("reading", after.reading, now.history.key)
    return now, dict(zip(answered, errors, strict=True))


def _unchecked(before: ChannelFile, after: ChannelFile) -> tuple[Export, ...]:
    earlier = {export.id for export in before.history.exports}
    new = [export for export in after.history.exports if export.id not in earlier and export.saved is None]
    return tuple(each for each in new if earlier and not each.companions and after.unrelated(each.id))


def _admit_corrections(guest: Visitor, now: Files) -> tuple[Files, InputError | None]:
    ours = {"", *(export.id for export in now.history.exports)} & guest.pending.keys()
    if not ours:
        return now, None
    wanted = now.history.corrected(guest.pending)
    if failure := guest.store.get("failure", wanted.key):
        return now, failure
    try:
        guest.store.put("reading", channel_file(guest, wanted).reading, wanted.key)
    except InputError as error:
        return now, guest.store.put("failure", bare(error), wanted.key)
    guest.pending = {id: changes for id, changes in guest.pending.items() if id not in ours}
    return guest.store.put("files", now._replace(history=wanted), precious=True), None


def _keep(guest: Visitor, now: Files) -> Files:
    """Keep these files, and drop all that came from others."""
    before = guest.store.get("files")
    if not before or before.history.key != now.history.key or not now.history.exports:
        guest.store.clear(keep=("loaded model", *(f"export {export.id}" for export in now.history.exports)))
    guest.uploaded = {file.id for file in (*now.history.exports, *now.waiting)}
    return guest.store.put("files", now, precious=True)


def _start_afresh(guest: Visitor, country: str | None) -> None:
    guest.store.clear(keep=("loaded model",))
    guest.uploaded, guest.pending, guest.notebook, guest.notice = set(), {}, Notebook(), ""
    guest.use_special_days(Covariates(country))


@cache
def _sample() -> ChannelFile:
    return open_channel(SAMPLE_FILES)


def _read(store: Store, export: Export, metric: str | None) -> Reading:
    if metric is None and export.key in (keys := [each.key for each in _sample().history.exports]):
        return _sample().readings()[keys.index(export.key)]
    found = store.remember(f"export {export.id} {metric}", export.key, partial(_queued, export, metric))
    if isinstance(found, InputError):
        raise copy(found)
    return found


def _queued(export: Export, metric: str | None) -> Reading | InputError:
    try:
        # A small zip can hold a large table, so only trying tells whether a file is quick to read.
        with suppress(TooLargeError), job():
            return export.read(metric, file_limits(_SMALL_MB))
        with job(job_bytes() * 9 // 10):
            return export.read(metric, file_limits())
    except InputError as error:
        return bare(error)
