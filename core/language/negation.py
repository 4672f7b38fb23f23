"""The words that negate a sentence, and those that set one thing against another."""

import re

_DENIALS = r"\b(?:not|never|cannot|without|dont)\b|\b\w{1,6}n['’]t\b"
_DENIAL = re.compile(_DENIALS, re.IGNORECASE)
_NEGATION = re.compile(rf"{_DENIALS}|\b(?:no longer|no|avoid|stop)\b", re.IGNORECASE)
_PIVOT = re.compile(r"(?i)\b(?:not|never|instead of|rather than|over|before|after)\b")


def is_negative(text: str) -> bool:
    return bool(_NEGATION.search(text))


def denies(text: str) -> bool:
    """Narrower than `is_negative`: "no problem" and "to avoid clutter" forbid nothing."""
    return bool(_DENIAL.search(text))


def affirmed(text: str) -> str:
    """The text without the words that negate it."""
    return _NEGATION.sub(" ", text)


def sides(text: str) -> tuple[str, str, str]:
    """ "Use pnpm, not npm" is ("Use pnpm, ", "not", " npm"). With nothing set against it, the last two are empty."""
    found = _PIVOT.search(text)
    return (text[: found.start()], found[0].lower(), text[found.end() :]) if found else (text, "", "")
