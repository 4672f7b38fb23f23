"""Negation."""

import re

_NEGATION = re.compile(r"(?i)\b(?:not|no|never|without|avoid|stop|dont)\b|n['’]t\b")


def is_negative(text: str) -> bool:
    return bool(_NEGATION.search(text))
