"""The visitor's file, or else the sample: kept packed, and read within the host's limits."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cache, partial

import pyarrow as pa

from forecast.channel.notebook import Notebook
from forecast.covariates import Covariates
from forecast.dashboard.hosting.files import File
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.hosting.limits import file_limits, job_bytes
from forecast.dashboard.visitor import Channel, Upload, Visitor, visitor
from forecast.errors import InputError, TooLargeError
from forecast.intake import Reading, read
from forecast.resources import SAMPLE, SAMPLE_COUNTRY

_SMALL_MB = 1
_GONE = "The server no longer holds this file: it was unused for long, or memory ran short. Upload it again."


@cache
def sample() -> Channel:
    return Channel(("sample",), read(SAMPLE), True, Covariates(SAMPLE_COUNTRY))


def switch_to(file: File | None) -> None:
    """Forget all that came from the file before. With None, go back to the sample."""
    guest = visitor()
    chosen = guest.upload is None and guest.covariates.country != SAMPLE_COUNTRY
    country = SAMPLE_COUNTRY if not file else guest.covariates.country if chosen else None
    guest.store.clear(keep="loaded model" if file else None)
    guest.upload, guest.corrections = None, {}
    guest.covariates, guest.typed_events, guest.notebook = Covariates(country), "", Notebook()
    if file:
        guest.upload = Upload(file.id, file.name, len(file.data))
        guest.store.put("file", pa.compress(file.data, "zstd", asbytes=True))


def reading() -> tuple[Hashable, Reading | InputError]:
    """What the file holds or why it is refused, and a key that changes whenever that does."""
    guest = visitor()
    key = (guest.upload, tuple(guest.corrections.items()))
    # The bytes count as in use for as long as their reading is, since a correction needs them.
    packed = guest.store.get("file")
    return key, guest.store.remember("reading", key, lambda: _read(guest, packed))


def _read(guest: Visitor, packed: bytes | None) -> Reading | InputError:
    try:
        if guest.upload is None:
            return read(SAMPLE, **guest.corrections) if guest.corrections else sample().reading
        if packed is None:
            return InputError(_GONE)
        unpacked = partial(pa.decompress, packed, guest.upload.size, "zstd", asbytes=True)
        # A small zip can hold a large table, so only trying tells whether a file is quick to read.
        with suppress(TooLargeError), job():
            small = file_limits(_SMALL_MB)
            small.check("bytes", guest.upload.size)
            return read(unpacked(), limits=small, **guest.corrections)
        with job(job_bytes() * 9 // 10):
            return read(unpacked(), limits=file_limits(), **guest.corrections)
    except InputError as error:
        # A fresh error, since the raised one holds the whole parsed file through its traceback.
        return InputError(str(error), error.option, error.choices)
