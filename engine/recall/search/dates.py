"""Turns a date as a person gives it, such as `2026-03`, `3d` or `tuesday`, into a bound on stored times."""

import re
from datetime import date, datetime, time, timedelta, timezone

from core.errors import UsageError
from core.text import shorten

_DAYS_IN = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_AGE = r"(\d{1,3}) ?(h|d|w|m|y|(?:hour|day|week|month|year)s?)(?: ago)?"
_IN_FIGURES = r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T\d\d:\d\d(:\d\d)?Z?)?)?)?"

Days = tuple[date, date]  # The first day of a period, and the first that is past it.


def time_bound(text: str | None, end: bool = False) -> str | None:
    """With `end`, a bound that sorts after all of the period.

    Words mean the user's own days. Figures mean UTC, like the dates that are printed beside facts.
    """
    if text is None:
        return None
    if re.fullmatch(_IN_FIGURES, text):
        return text.removesuffix("Z") + "~" * end
    words, now = " ".join(re.split(r"[\s_-]+", text.strip().lower())), datetime.now(timezone.utc)
    if age := re.fullmatch(_AGE, words):
        return (now - timedelta(days=int(age[1]) * _DAYS_IN[age[2][0]])).isoformat()[:19]
    if days := days_named(words, now.astimezone().date()):
        return datetime.combine(days[end], time()).astimezone(timezone.utc).isoformat()[:19]
    raise UsageError(
        f"{shorten(text, 40)} is not a date. Write 2026-03-14, 2026-03, yesterday, tuesday, march, last week, "
        "or an age such as 12h, 3d or 6m."
    )


def days_named(words: str, today: date) -> Days | None:
    """A weekday or a month is the latest that has begun. After `last`, the latest that is over."""
    name = words.removeprefix("last ").removeprefix("this ")
    past = words.startswith("last ")
    if words in ("today", "yesterday"):
        return _days_from(today - timedelta(words == "yesterday"), 1)
    if name != words and name in ("week", "month", "year"):
        return {
            "week": _days_from(today - timedelta(today.weekday() + 7 * past), 7),
            "month": _month(today, past),
            "year": (date(today.year - past, 1, 1), date(today.year - past + 1, 1, 1)),
        }[name]
    for number, weekday in enumerate(_WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            return _days_from(today - timedelta((today.weekday() - number) % 7 or 7 * past), 1)
    for number, month in enumerate(_MONTHS, 1):
        if len(name) >= 3 and month.startswith(name):
            return _month(today, (today.month - number) % 12 or 12 * past)
    return None


def _days_from(first: date, number: int) -> Days:
    return first, first + timedelta(number)


def _month(today: date, back: int) -> Days:
    count = today.year * 12 + today.month - 1 - back
    return date(count // 12, count % 12 + 1, 1), date((count + 1) // 12, (count + 1) % 12 + 1, 1)
