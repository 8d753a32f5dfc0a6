"""The errors whose message is meant for the user."""

from collections.abc import Sequence


class ViewcastError(ValueError):
    """Something the user can put right. The message says what, in plain words."""


class InputError(ViewcastError):
    """A file or series cannot be used as it is.

    Where an argument of `forecast.read` would settle the matter, `option` is its name and
    `choices` holds the values that fit.
    """

    def __init__(self, message: str, option: str | None = None, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


class TooLargeError(InputError):
    """A file is past one of its `Limits`."""


class SettingsError(ViewcastError):
    """A setting is out of range, or does not fit the data or the machine."""
