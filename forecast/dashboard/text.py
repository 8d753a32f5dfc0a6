"""Keep text from a file or a URL as text, where Streamlit would render Markdown."""

import re

_JOINER = "\u2060"


def literal(text: object) -> str:
    # Escapes do not stop bare addresses, icons or emoji codes from being found; an invisible joiner does.
    broken = re.sub(
        r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", _JOINER, " ".join(str(text).split()), flags=re.IGNORECASE
    )
    return re.sub(r"([\\`*_\[\]<>#|~$&!]|^[-+]|(?<=\d)[.)](?= ))", r"\\\1", broken)
