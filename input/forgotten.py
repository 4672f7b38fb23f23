"""Holds a forget against conversation that is read after it: the same transcript again, or one that it never saw."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from core import clock, fingerprints
from core.tombstones import ERASED, ITS_VALUE, Tombstone, Tombstones, erased
from core.types import Anchor, Session, Turn

SETTLED_DAYS = 1  # Until then, whoever names a forgotten text is likely to be asking whether it is gone.
SHORTEST_VALUE = 6  # A shorter number or code is too likely to mean something else.

_ASKS_TO_FORGET = (
    r"(?i)forg[eo]t|eras|delet|remov|wipe|purg|scrub|redact|memor|remember|mention|verg[ei]s|lösch|oubli|effac|supprim"
    r"|olvid|borr[ae]|elimin|esque[cç]|apag[au]|dimentic|cancell|vergeet|verwijder|glöm|zapomn|usuń|unut|забу[дт]|забы"
    r"|удал|сотри|忘|删|刪|消して|削除|잊|삭제|지워"
)
_REDACTION_MAY_DIFFER = r"(?i)\[redacted\]|pass|token|key|secret|/\.|/etc/"


def without_forgotten(session: Session, tombstones: Tombstones) -> Session:
    if tombstones.covers([Anchor(session.key, 0, 1)]):  # Its title was forgotten.
        session = _undescribed(session)
    turns = [_without_spans(turn, tombstones) for turn in session.turns]
    said = "\n".join([_description(session), *(turn.text for turn in turns)]) if tombstones.of_texts else ""
    for stone in tombstones.of_texts:
        if text := fingerprints.find(stone.hash, said):
            turns = _without_text(turns, stone, text)
            session = _undescribed(session) if pattern_for(text).search(_description(session)) else session
    return replace(session, turns=turns)


def is_said_anew(stone: Tombstone, at: str | None, words: Iterable[str]) -> bool:
    """Whether someone has a new use for a forgotten text, and is not speaking of forgetting it."""
    if not (at and clock.parse_time(at) and clock.parse_time(stone.at)):
        return False
    settled = clock.days_between(stone.at, at) > (0 if stone.scope == ITS_VALUE else SETTLED_DAYS)
    return settled and not _asks_to_forget(words)


def pattern_for(text: str) -> re.Pattern[str]:
    """The text in any case, spacing or composition of accents, and with any markdown escapes."""
    forms = {unicodedata.normalize(form, text) for form in ("NFC", "NFD")}
    spelt = (r"\s+".join("".join(map(_escapable, word)) for word in form.split()) for form in sorted(forms))
    return re.compile("|".join(spelt), re.IGNORECASE)


def is_coded(token: str) -> bool:
    """A number, an identifier, a host or a path, as opposed to a word of the language."""
    return not token.replace("-", "").isalpha() or token.count("-") > 1


def _escapable(char: str) -> str:
    return re.escape(char) if char.isalnum() else rf"\\?{re.escape(char)}"


def _asks_to_forget(words: Iterable[str]) -> bool:
    return any(re.search(_ASKS_TO_FORGET, text) for text in words)


def _without_text(turns: list[Turn], stone: Tombstone, text: str) -> list[Turn]:
    pattern = pattern_for(text)
    holding = [turn for turn in turns if pattern.search(turn.text)]
    asked = _asks_to_forget(turn.text for turn in holding)
    if stone.scope == ITS_VALUE and not (asked or (is_coded(text) and len(text) >= SHORTEST_VALUE)):
        return turns
    doomed = {turn for turn in holding if asked or not is_said_anew(stone, turn.at, ())}
    return [
        replace(turn, text=erased(turn.text, (found.span() for found in pattern.finditer(turn.text))))
        if turn in doomed
        else turn
        for turn in turns
    ]


def _without_spans(turn: Turn, tombstones: Tombstones) -> Turn:
    """Spans count characters as the release that stored the turn redacted it. If they no longer fit, it all goes."""
    spans = tombstones.erased_in(turn)
    if not spans or all(_fits(turn.text, *span) for span in spans):
        return tombstones.scrub(turn)
    return replace(turn, text=ERASED * len(turn.text))


def _fits(text: str, start: int, end: int) -> bool:
    if not re.search(_REDACTION_MAY_DIFFER, text):
        return True
    cuts_a_word = any(re.fullmatch("[A-Za-z]{2}", text[max(edge - 1, 0) : edge + 1]) for edge in (start, end))
    return end <= len(text) and not cuts_a_word and text[start:end] == text[start:end].strip()


def _description(session: Session) -> str:
    return "\n".join(filter(None, [session.title, session.summary, session.branch, *session.files]))


def _undescribed(session: Session) -> Session:
    return replace(session, title=None, summary=None, branch=None, files=[])
