"""A setting's or a correction's name on the command line."""

from forecast.errors import InputError


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def explained(error: Exception) -> str:
    """The error's message, and the flag that would settle it if there is one."""
    option = error.option if isinstance(error, InputError) else None
    return f"{error} Use {flag(option)}." if option else str(error)
