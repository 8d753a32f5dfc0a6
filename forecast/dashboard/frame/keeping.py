"""Save the channel as a file, or keep the same bytes in the visitor's own browser."""

import base64
import hashlib
import re
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import streamlit as st

from forecast.channel.file import SUFFIX
from forecast.dashboard import upload
from forecast.dashboard.download import download
from forecast.dashboard.hosting.files import File
from forecast.dashboard.hosting.limits import file_limits
from forecast.dashboard.visitor import Visitor, showing, visitor

_SCRIPT = Path(__file__).with_name("browser.js").read_text("utf-8")
_KEPT_NAME = "The channel kept on this browser"
_NOTICES = {
    "gone": "Your file is gone, as the server keeps nothing from one visit to the next. Upload it again, or "
    "your saved channel. **Keep on this browser** brings it back by itself.",
    "large": "The channel kept on this browser is larger than this server accepts, so it was not opened.",
    "conflict": "Another tab has changed or removed the channel kept on this browser, so this tab no longer "
    "keeps it. Reload to see that one, or turn **Keep on this browser** on again to keep this one.",
    "failed": "This browser would not keep your channel: its storage is full or turned off. Use **Save**.",
}


def controls() -> None:
    guest = visitor()
    name = re.sub(r"\W+", "-", guest.notebook.name).strip("-") or "channel"
    help = "One file to upload next time: your history, corrections, events, plan, goals and forecasts."
    download("Save", partial(_saved, guest), name + SUFFIX, "application/zip", type="tertiary", help=help)
    st.toggle(
        "Keep on this browser",
        help="Stores your channel in this browser alone, so that a reload or your next visit opens on it. "
        "Anyone who uses this browser can see it.",
        **showing("keep", guest.browser.keeps, _choose),
    )


def listen() -> None:
    """Ask the browser for the channel that it keeps, once a visit and whenever the server has lost it."""
    guest = visitor()
    browser = guest.browser
    if browser.keeps and upload.files(guest) is None:
        browser.keeps, browser.visit = False, uuid4().hex
    told = {"visit": browser.visit, "erasures": browser.erasures, "uploaded": bool(guest.uploaded)}
    _tell("browser", told | {"most": file_limits().bytes})


def keep(before: bytes | None = None) -> bytes | None:
    """Have the browser store the channel, if that is chosen and it differs from `before`."""
    guest = visitor()
    browser, files = guest.browser, upload.files(guest)
    if not files or files.is_sample or not files.history.exports:
        return None
    if not browser.keeps or (data := _saved(guest)) == before:
        return None
    told = {"file": base64.b64encode(data).decode(), "revision": hashlib.sha256(data).hexdigest()}
    _tell("browser_after" if before else "browser_before", told | {"claims": browser.claims})
    return data


def _choose(keeps: bool) -> None:
    visitor().browser.keep(keeps)
    visitor().notice = ""


def _saved(guest: Visitor) -> bytes:
    if not (files := upload.files(guest)):
        raise LookupError("The server no longer holds the files.")
    key = (files.history.key, guest.covariates, hashlib.sha256(msgspec.json.encode(guest.notebook)).digest())
    return guest.store.remember("saved", key, upload.channel_file(guest, files.history).to_bytes)


def _tell(key: str, data: dict[str, Any]) -> None:
    mount = st.components.v2.component("browser", js=_SCRIPT)
    mount(key=key, data=data, on_kept_change=partial(_restore, key), on_notice_change=partial(_notice, key))


def _restore(key: str) -> None:
    try:
        data = base64.b64decode(str(st.session_state[key].get("kept")), validate=True)
    except ValueError:
        return
    guest = visitor()
    [kept] = upload.take([File("", _KEPT_NAME, data)])
    guest.browser.restoring = kept.id


def _notice(key: str) -> None:
    guest = visitor()
    if notice := _NOTICES.get(str(st.session_state[key].get("notice"))):
        guest.notice, guest.browser.keeps = notice, False
