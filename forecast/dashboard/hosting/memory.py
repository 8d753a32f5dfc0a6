"""Hand freed memory back to the system, which a host counts until then."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Each run has its own thread, and glibc would keep spare memory for every one."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
