"""The words in dates, in the languages that the platforms export in.

After a change to LANGUAGES, `python -m forecast.intake.cells.months` writes their names anew.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from forecast.resources import DATE_WORDS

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
Names = dict[str, dict[str, dict[str, int]]]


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
    names = _stored_names()[code]
    named = [(word, key) for name, key in names["months"].items() for word in words_of(name)]
    months = {word: key for word, key in named if word not in _FILLERS} | _EXTRA.get(code, {})
    for word, key in list(months.items()):
        # Spreadsheets cut names to three or four letters, and Hebrew joins "in" to the month.
        for other in (f"ב{word}",) if code == "he" else (word[:3], word[:4]):
            if all(month == key for name, month in months.items() if name.startswith(other)):
                months[other] = key
    weekdays = frozenset(word for name in names["days"] for word in words_of(name))
    return Language(months, weekdays, _FILLERS.union(months, weekdays))


@cache
def _stored_names() -> Names:
    return json.loads(DATE_WORDS.read_bytes())


def standard_names() -> Names:
    """From Unicode's CLDR. Babel takes a second and 40 MB to load them all, so the reader keeps a copy."""
    from babel import Locale

    def numbered(names: Mapping, *widths: str) -> dict[str, int]:
        forms = [names[context][width] for context in ("format", "stand-alone") for width in widths]
        return {name: key for form in forms for key, name in form.items() if not re.search(r"\d", name)}

    return {
        code: {
            "months": numbered(Locale(code).months, "wide", "abbreviated"),
            "days": numbered(Locale(code).days, "wide", "abbreviated", "short"),
        }
        for code in LANGUAGES
    }


if __name__ == "__main__":
    lines = (f'"{code}": {json.dumps(names, ensure_ascii=False)}' for code, names in standard_names().items())
    DATE_WORDS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
