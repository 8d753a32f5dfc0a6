"""The lessons' widgets. Each keeps its value when the visitor goes elsewhere."""

from typing import Any

import streamlit as st


def slider(label: str, options: Any, value: Any, help: str, text: str = "{:g}") -> Any:
    key = f"lesson {label}"
    return st.select_slider(label, options, value, text.format, key, help, width=520, persist_state="session")


def choice(label: str, options: Any, default: Any, help: str, **more: Any) -> Any:
    key = f"lesson {label}"
    return st.pills(
        label,
        options,
        default=default,
        required=True,
        wrap=True,
        key=key,
        help=help,
        persist_state="session",
        **more,
    )
