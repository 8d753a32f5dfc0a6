"""The words in dates, in the languages that the platforms export in."""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale

LANGUAGES = (
    "en es pt de fr it nl ru uk pl cs sk hr sl sr bg ro hu el tr sv da nb fi et lv lt ca id ms fil sw "
    "ar he hi bn th vi ja ko zh"
).split()  # fmt: skip
_FILLERS = frozenset(
    "st nd rd th of at de del er r г р року года m d den t z utc gmt am pm thg tháng năm ngày 年 月 日 년 월 일".split()
)  # fmt: skip
WORD = re.compile(r"[^\d\s.,/\-:()'،、]+")


class Language(NamedTuple):
    months: dict[str, int]
    weekdays: frozenset[str]

    def month(self, words: list[str]) -> int | None:
        """The month that `words` name, 0 if they name none, and None if they cannot be part of a date."""
        if any(word not in self.months and word not in self.weekdays and word not in _FILLERS for word in words):
            return None
        # Spanish "mar" is both Tuesday and March.
        named = sorted((word for word in words if word in self.months), key=self.weekdays.__contains__)
        return self.months[named[0]] if named else 0


@cache
def language(code: str) -> Language:
    locale = Locale(code)

    def words(names: dict, widths: tuple[str, ...]) -> list[tuple[str, int]]:
        forms = [names[context][width] for context in ("format", "stand-alone") for width in widths]
        pairs = [(name.casefold(), key) for form in forms for key, name in form.items()]
        return [(word, key) for name, key in pairs if not re.search(r"\d", name) for word in WORD.findall(name)]

    months = {word: key for word, key in words(locale.months, ("wide", "abbreviated")) if word not in _FILLERS}
    # Spreadsheets cut names to three letters where the standard has four, and the other way round.
    for word, key in list(months.items()):
        for short in (word[:3], word[:4]):
            if all(other == key for name, other in months.items() if name.startswith(short)):
                months[short] = key
    if code == "de":
        months["mrz"] = 3
    return Language(months, frozenset(word for word, _ in words(locale.days, ("wide", "abbreviated", "short"))))
