"""From bytes to text."""

import re

import chardet

from forecast.errors import InputError
from forecast.intake.corrections import CODE_PAGES
from forecast.phrases import quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_MARKUP = re.compile(rb"\s*<(!doctype|html|head|meta|table|\?xml)", re.I)
_SAVE = "Upload a CSV, a workbook, JSON, or Studio's zip."


def decoded(data: bytes, wanted: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and its code page if it had one. Only that is a guess, and can be corrected."""
    found = chardet.detect(
        data, max_bytes=len(data) + 1, compat_names=False, include_encodings=(*_UNICODE, *CODE_PAGES)
    )
    if found["encoding"] is None:
        kind = (
            (found["mime_type"] or "").rpartition("/")[2].removeprefix("x-").replace("octet-stream", "binary")
        )
        raise InputError(f"This is a {kind} file, not a table of text. {_SAVE}")
    code_page = "" if found["encoding"] in _UNICODE else wanted or found["encoding"]
    try:
        text = data.decode(code_page or found["encoding"], "replace").encode(errors="replace")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"There is no encoding {quoted(wanted)}.", "encoding", list(CODE_PAGES)) from error
    if b"\0" in text:
        raise InputError(f"This is a binary file, not a table of text. {_SAVE}")
    if _MARKUP.match(text):
        raise InputError(
            "This is a web page or XML, not a table. Open it, and save the table as CSV or xlsx."
        )
    if not text or text.isspace():
        raise InputError("The file is empty. Export it again.")
    return text, code_page
