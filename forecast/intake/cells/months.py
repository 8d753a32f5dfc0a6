"""The words in dates, in the languages that the platforms export in."""

import re
from functools import cache
from typing import NamedTuple

LANGUAGES = re.findall(
    r"\w+",
    "en es pt de fr it nl ru uk pl cs sk hr sl sr bg ro hu el tr sv da nb fi et lv lt ca id ms fil sw "
    "ar he hi bn ur ta te mr th vi ja ko zh",
)
WORD = re.compile(r"(?<=\d)[年月日]|[^\d\s.,/\-:()'،、]+")
_FILLERS = frozenset(
    WORD.findall(
        "st nd rd th of at de del d er º r г р року года m den gada t z utc gmt am pm thg tháng năm ngày "
        "พศ คศ 年 月 日 년 월 일 上午 下午 午前 午後 오전 오후"
    )
)
# Spellings of spreadsheets that the standard lacks.
_EXTRA = {"de": {"mrz": 3, "jänner": 1, "jän": 1}, "nl": {"mrt": 3}, "es": {"set": 9, "setiembre": 9}}


class Language(NamedTuple):
    months: dict[str, int]
    weekdays: frozenset[str]
    words: frozenset[str]

    def month(self, words: list[str]) -> int | None:
        """The month that `words` name, 0 if they name none, and None if they are not those of one date."""
        if not self.words.issuperset(words):
            return None
        named = [word for word in words if word in self.months]
        # Spanish "mar" is both Tuesday and March.
        certain = [word for word in named if word not in self.weekdays] or named[-1:]
        return None if len(certain) > 1 else self.months[certain[0]] if certain else 0


def words_of(text: str) -> list[str]:
    """The words of a date. Thai writes a month as two initials, which belong together."""
    return WORD.findall(re.sub(r"(?<=[ก-๛])\.(?=[ก-๛])|ที่", "", text.casefold()))


def named_months(texts: list[str]) -> list[int]:
    """The month that each text names, or zeros if no language knows them all. Some write "3月"."""
    if all(numbered := [re.fullmatch(r"(?:tháng )?(\d\d?) ?[月월]?", text, re.I) for text in texts]):
        return [int(match[1]) for match in numbered if match]
    words = list(map(words_of, texts))
    for code in LANGUAGES:
        if all(found := [language(code).month(each) or 0 for each in words]):
            return found
    return [0] * len(texts)


@cache
def language(code: str) -> Language:
    from babel import Locale, localedata

    locale = Locale(code)

    def words(names: dict, widths: tuple[str, ...]) -> list[tuple[str, int]]:
        forms = [names[context][width] for context in ("format", "stand-alone") for width in widths]
        pairs = [(name, key) for form in forms for key, name in form.items() if not re.search(r"\d", name)]
        return [(word, key) for name, key in pairs for word in words_of(name)]

    named = words(dict(locale.months), ("wide", "abbreviated"))
    months = {word: key for word, key in named if word not in _FILLERS} | _EXTRA.get(code, {})
    for word, key in list(months.items()):
        # Spreadsheets cut names to three or four letters, and Hebrew joins "in" to the month.
        for other in (f"ב{word}",) if code == "he" else (word[:3], word[:4]):
            if all(month == key for name, month in months.items() if name.startswith(other)):
                months[other] = key
    weekdays = frozenset(word for word, _ in words(dict(locale.days), ("wide", "abbreviated", "short")))
    localedata.clear_caches()  # Babel would keep all that it knows of these languages, 50 MB in all.
    return Language(months, weekdays, _FILLERS.union(months, weekdays))
