"""A setting's or a correction's name on the command line."""

from forecast.errors import InputError
from forecast.phrases import listed


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def explained(error: Exception) -> str:
    """The error's message, and the flag that would settle it if there is one."""
    if not (isinstance(error, InputError) and error.option):
        return str(error)
    choices = f" with {listed(error.choices, 12)}" if error.choices else ""
    return f"{error} Use {flag(error.option)}{choices}."
