"""Splits a sentence into what it is about and the value that it gives."""

import re
from dataclasses import dataclass

from core.language.negation import is_negative
from core.language.words import terms

VERB = (
    r"is|are|runs?|uses?|listens?|lives?|go(?:es)?|deploys?|stores?|needs?|requires?|targets?|supports?|ships?"
    r"|points?|defaults?|serves?|talks?|depends?|expires?|has|(?:has |have )?(?:moved|changed|switched)"
)
OLD_VALUE = re.compile(
    r"(?i)(?:,? \(?(?:not|instead of|no longer|rather than|previously|was)(?: on| in)?(?: port| version)?"
    r"| from(?: port| version)?(?= \S+ to )) (?P<old>[\w/@+-]+(?:\.[\w/@+-]+)*)"
    # A value ends its phrase. In "instead of silently dropping it", "silently" is none.
    r"(?!\.?[\w/@+-]| (?!(?:in|for|on|to|at|as|here|any|anymore|because|since|and|when)\b)[a-z])\)?"
)

_PREFERS = re.compile(r"(?i)(\bprefers? .{1,60}) (?:over|to) (?=\S+(?: (?:for|in) |$))")
_VERB = re.compile(rf"(?i)\b(?:{VERB})\b")
_TOKEN = re.compile(r"[\w/@+~-]+(?:[.:][\w/@+-]+)*")
_NAME = re.compile(r"[A-Z].+|.*\w[./_]\w.*")
_HOLDS_MANY = re.compile(r"(?i)\b(?:uses?|has|have|needs?|requires?|supports?|depends?|talks?|also|too)\b")
_CHANGE = re.compile(r"(?i)\b(?:now|moved|changed|switched|migrated|anymore|these days)\b")
_FILLER = terms(
    "now moved changed switched migrated anymore actually currently runs running use listens lives set always never"
    " go goes going called named new upgraded downgraded"
)


@dataclass(frozen=True)
class Subject:
    about: frozenset[str]
    numbers: frozenset[str]
    names: frozenset[str]
    negative: bool
    one_name_only: bool  # A licence or a host has one value at a time. What a project "uses" has many.
    replaces: str  # The old value, if the speaker named it.

    @property
    def values(self) -> frozenset[str]:
        return self.numbers | self.names


def subject_of(text: str, quote: str, project_terms: frozenset[str]) -> Subject:
    text, quote = (_PREFERS.sub(r"\1, not ", said) for said in (text, quote))
    old = OLD_VALUE.search(quote)
    text = OLD_VALUE.sub("", text)
    verb = _VERB.search(text)
    start = verb.end() if verb else len(text.split(" ", 1)[0])
    about, numbers, names, previous = set(terms(text[:start])), set(), set(), ""
    for token in _TOKEN.findall(text, start):
        if token.lstrip("v")[:1].isdigit():
            numbers.add(token.lower())
        elif (_NAME.fullmatch(token) or previous in ("called", "named")) and not terms(token) <= project_terms:
            names.add(token.lower())
        else:
            about |= terms(token)
        previous = token
    negative = is_negative(text)
    single = bool(verb) and not negative and (not _HOLDS_MANY.search(text) or bool(_CHANGE.search(quote)))
    own = frozenset(about - _FILLER)
    replaces = old["old"].lower() if old else ""
    return Subject(own - project_terms, frozenset(numbers), frozenset(names), negative, single, replaces)


def tells_of_change(text: str) -> bool:
    return bool(_CHANGE.search(text) or OLD_VALUE.search(text))


def relation(first: Subject, second: Subject) -> str | None:
    """Either "same", "conflict" or None. Only a new value for the very same subject is a conflict."""
    if _replaces(first, second) or _replaces(second, first):
        return "conflict"
    if first.about != second.about:
        return None
    if first.values == second.values:
        return ("same" if first.negative == second.negative else "conflict") if first.about or first.values else None
    if first.negative or second.negative or not (first.about or first.names & second.names):
        return None
    if first.names == second.names:
        return "conflict" if first.numbers and second.numbers else None
    swapped = first.names - second.names and second.names - first.names
    return "conflict" if swapped and first.about and (first.one_name_only or second.one_name_only) else None


def _replaces(new: Subject, old: Subject) -> bool:
    """As with "Use pnpm, not npm" and "Use npm": the old value is named, and its sentence says little else."""
    named = terms(new.replaces)
    if not named or old.negative or not (new.replaces in old.values or named <= old.about):
        return False
    rest = old.about - named - terms(old.replaces)
    return len(rest & new.about) * 2 >= len(rest) and not (new.values and new.values <= old.values)
