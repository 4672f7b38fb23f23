"""The words that negate a sentence, and those that set one thing against another."""

import re

# Compiled on first use: every search loads this module, and few need it.
_DENIAL = r"(?i)\b(?:not|never|cannot|without|dont)\b|\b\w{1,6}n['’]t\b"
_NEGATION = rf"{_DENIAL}|\b(?:no longer|no|avoid|stop)\b"
_PIVOT = r"(?i)\b(?:not|never|instead of|rather than|over|before|after)\b"


def is_negative(text: str) -> bool:
    return bool(re.search(_NEGATION, text))


def denies(text: str) -> bool:
    """Narrower than `is_negative`: "no problem" and "to avoid clutter" forbid nothing."""
    return bool(re.search(_DENIAL, text))


def affirmed(text: str) -> str:
    """The text without the words that negate it."""
    return re.sub(_NEGATION, " ", text)


def sides(text: str) -> tuple[str, str, str]:
    """ "Use pnpm, not npm" is ("Use pnpm, ", "not", " npm"). With nothing set against it, the last two are empty."""
    found = re.search(_PIVOT, text)
    return (text[: found.start()], found[0].lower(), text[found.end() :]) if found else (text, "", "")
