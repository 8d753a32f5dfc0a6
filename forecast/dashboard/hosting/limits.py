"""The size of file and of job that the host accepts, and that its owner can change."""

import os

import streamlit as st

from forecast.errors import SettingsError
from forecast.intake.limits import MB, Limits

# When the app is shared, and when only this computer can connect.
_DEFAULTS = {
    "MAX_SECONDS": (120, 3600),
    "MAX_MB": (50, 4000),
    "KEEP_MB": (30, 2000),
    "KEEP_MINUTES": (60, 7 * 24 * 60),
    "JOBS": (2, 2),
}
_ADVICE = "Choose a smaller network or fewer epochs or runs."


def limit(name: str) -> int:
    shared, private = _DEFAULTS[name]
    local = st.get_option("server.address") in ("localhost", "127.0.0.1", "::1")
    local = local and not os.environ.get("VIEWCAST_SHARED")
    return int(os.environ.get(f"VIEWCAST_{name}", private if local else shared))


def job_bytes() -> int:
    """The memory of the largest job, which is also that of all the long jobs that run at once."""
    return limit("MAX_MB") * MB


def file_limits(megabytes: int | None = None) -> Limits:
    """For a file of this size, or else of the largest that can be uploaded."""
    megabytes = megabytes or int(st.get_option("server.maxUploadSize"))
    size = megabytes * 2**20
    return Limits(bytes=size, unzipped=size, cells=min(100_000 * megabytes, Limits.cells))


def admit(seconds: float, memory: int = 0, advice: str = _ADVICE) -> None:
    """Refuse a job that would take about `seconds` on one core, or `memory` bytes, if that is too much."""
    for need, name, unit in ((seconds, "MAX_SECONDS", "seconds"), (memory / MB, "MAX_MB", "MB")):
        if need > (most := limit(name)):
            raise SettingsError(
                f"This job would need about {need:,.0f} {unit}, and this server allows {most:,}. "
                f"{advice} The app's owner can raise VIEWCAST_{name}."
            )
