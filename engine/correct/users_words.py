"""Looks in the transcripts for the user's own words behind a correction that an agent has reported."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.clock import days_between
from core.evidence import Evidence, SessionInfo
from core.language import corrections
from core.language.words import terms
from core.precedence import is_misdated
from core.standing import is_the_users_word, user_statements
from core.text import one_line
from core.types import Fact, Receipt, Turn

EVERYWHERE, HERE = "user", "project"
PROMPTS_BACK = 3  # An agent may ask a question or two before it acts.
WAITS_DAYS = 1
LONGEST = 400

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_CLAUSE = re.compile(r"\S.*?(?:;|,(?= (?:and|then) )|$)")
_QUOTED = re.compile(r"(?ms)^\s*>[^\n]*|```.*?(?:```|\Z)")


@dataclass(frozen=True)
class Correction:
    at: str
    text: str  # What is to hold. Empty if the old fact is only to end.
    old: Fact | None
    moves: str  # EVERYWHERE, HERE or "".
    others: list[Fact]  # What else the user could have meant.


def users_words(evidence: Evidence, sessions: list[SessionInfo], asked: Correction) -> Receipt | None:
    """The fewest sentences of one prompt that bear it out."""
    stated = user_statements(asked.old) if asked.old else []
    since = max((receipt.at or "" for receipt in stated if not is_misdated(receipt)), default="")
    for info in _around(sessions, asked.at):
        for turn, shown in reversed(_prompts(evidence, info, asked.at)):
            if (turn.at or "") >= since and (span := found_in(turn, shown, asked)):
                return Receipt("user", turn.at, info.key, one_line(turn.text[slice(*span)]), turn.id, *span, turn.n)
    return None


def found_in(prompt: Turn, shown: str, asked: Correction) -> tuple[int, int] | None:
    """Where the prompt bears the correction out. `shown` is the reply that it answered."""
    subject = terms(f"{asked.text} {asked.old.text} {asked.old.id}" if asked.old else asked.text)
    spans = _passages(prompt, subject)
    return next((span for span in spans if _bears_out(one_line(prompt.text[slice(*span)]), shown, asked)), None)


def _bears_out(words: str, shown: str, asked: Correction) -> bool:
    old = asked.old
    if asked.moves and not (corrections.widens if asked.moves == EVERYWHERE else corrections.narrows)(words):
        return False
    if not old:
        return corrections.states(words, asked.text) and corrections.lays_down(words)
    of_memory = corrections.is_of_memory(words) or old.id in words or not corrections.topic_in(words)
    if not asked.text:
        return corrections.ends(words) and of_memory and _means(words, shown, asked, old)
    if corrections.topic_in(asked.text) == corrections.topic_in(old.text) and corrections.states(
        old.text, asked.text, words
    ):
        meant = of_memory or corrections.states(words, old.text)
        return bool(asked.moves) and meant and not corrections.ends(words) and _means(words, shown, asked, old)
    strict = is_the_users_word(old)
    if not corrections.corrects(words, old.text, asked.text, strict):
        return False
    return _means(words, shown, asked, old) or (not strict and _swaps_a_value(words, old.text, asked.text))


def _means(words: str, shown: str, asked: Correction, old: Fact) -> bool:
    """They name it better than any other fact, or name nothing and answer a reply that showed it."""
    if old.id in words:
        return True
    topic = corrections.topic_in(words) - (terms(asked.text) - terms(old.text))
    if shared := len(topic & terms(old.text)):
        best = all(len(topic & terms(other.text)) <= shared for other in asked.others)
        return best and shared * (4 if asked.text or corrections.is_of_memory(words) else 2) >= len(topic)
    own = terms(old.text)
    return len(topic) <= bool(asked.text) and (old.id in shown or len(own & terms(shown)) * 2 >= len(own))


def _swaps_a_value(words: str, old: str, new: str) -> bool:
    """As "that's wrong, it's 9443" does."""
    topic = corrections.topic_in(words)
    alike = any(map(str.isdigit, old)) and any(map(str.isdigit, topic))
    return bool(topic) and topic <= terms(new) and (alike or corrections.objects(words))


def _around(sessions: list[SessionInfo], at: str) -> list[SessionInfo]:
    """The last to be active, and any other that was open about then."""
    begun = [
        info
        for info in sessions
        if info.first and info.last and not info.path and days_between(at, info.first) < WAITS_DAYS
    ]
    ordered = sorted(begun, key=lambda info: info.last or "", reverse=True)
    return ordered[:1] + [info for info in ordered[1:] if days_between(info.last or at, at) < WAITS_DAYS]


def _prompts(evidence: Evidence, info: SessionInfo, at: str) -> list[tuple[Turn, str]]:
    """The last few before the call and those soon after, each with the reply that it answered."""
    prompts: list[tuple[Turn, str]] = []
    shown, answered = "", False
    for turn in evidence.turns(info.key):
        if turn.role == "assistant":
            shown, answered = turn.text if answered else f"{shown} {turn.text}", False
        elif turn.role == "user" and turn.at and days_between(at, turn.at) < WAITS_DAYS:
            prompts.append((turn, shown))
            answered = True
    split = sum((turn.at or "") <= at for turn, _ in prompts)
    return prompts[max(split - PROMPTS_BACK, 0) :]


def _passages(turn: Turn, subject: frozenset[str]) -> Iterator[tuple[int, int]]:
    """Runs of up to three clauses, shortest first. None is quoted, a program's, a question, or about something else."""
    barred = [*turn.disowned, *(found.span() for found in _QUOTED.finditer(turn.text))]
    clauses: list[re.Match[str]] = []
    for sentence in _SENTENCE.finditer(turn.text):
        barred += [sentence.span()] * corrections.wonders(sentence[0])
        clauses += _CLAUSE.finditer(turn.text, *sentence.span())
    for clause in clauses:
        topic = corrections.topic_in(clause[0])
        barred += [clause.span()] * bool(topic and not topic & subject)
    for length in (1, 2, 3):
        for first, last in zip(clauses, clauses[length - 1 :], strict=False):
            start, end = first.start(), last.end()
            if end - start <= LONGEST and not any(start < stop and begin < end for begin, stop in barred):
                yield start, end
