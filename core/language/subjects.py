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
_HOLDS_MANY = re.compile(r"(?i)\b(?:uses?|has|have|needs?|requires?|supports?|depends?|talks?|ships?|serves?)\b")
_ORDER = re.compile(r"(?i)(?:(?:always|please|only|you|we|must|should|now),? )*")
# At the start of a sentence, "also" only changes the subject.
_ADDS = re.compile(r"(?i)\w,? (?:also|additionally)\b|\b(?:too|as well)\W*$|\b(?:in addition|as well as|alongside)\b")
_LISTS = re.compile(r"(?i)\b(?:supports?|accepts?|allows?)\b")
_ONLY = re.compile(r"(?i)\b(?:only|just|least|most|up to|down to|minimum|maximum)\b|\d\+")
_SOMEWHERE = re.compile(r"\b(?:in|on|at|to|under|behind)\b")
_WHERE = frozenset({"in", "for", "under", "inside", "within"})
_CHANGE = re.compile(r"(?i)\b(?:now|moved|changed|switched|migrated|anymore|these days)\b")
_FILLER = terms(
    "now moved changed switched migrated anymore actually currently runs running use listens lives set always never"
    " go goes going called named new upgraded downgraded also too well additionally"
)


@dataclass(frozen=True)
class Subject:
    about: frozenset[str]
    numbers: frozenset[str]
    names: frozenset[str]
    negative: bool
    one_name_only: bool  # A licence or a host has one value at a time. What a project "uses" has many.
    replaces: str  # The old value, if the speaker named it.
    adds: bool  # Its value stands beside others: "We also support Node 20".
    changed: bool
    is_a: bool  # Its name says what the thing is, and not where: "The cache is Redis".

    @property
    def values(self) -> frozenset[str]:
        return self.numbers | self.names


def subject_of(text: str, quote: str, project_terms: frozenset[str]) -> Subject:
    text, quote = (_PREFERS.sub(r"\1, not ", said) for said in (text, quote))
    old = OLD_VALUE.search(quote)
    text = OLD_VALUE.sub("", text)
    verb = _VERB.search(text)
    start = verb.end() if verb else len(text.split(" ", 1)[0])
    about, numbers, names, previous = set(terms(text[:start])), set[str](), set[str](), ""
    where = False  # After the value, "in packages/web" says which thing is meant.
    for token in _TOKEN.findall(text, start):
        where = where or (token.lower() in _WHERE and bool(numbers or names))
        if where and previous != "port":
            about |= terms(token)
        elif token.lstrip("v")[:1].isdigit():
            numbers.add(token.lower())
        elif (_NAME.fullmatch(token) or previous in ("called", "named")) and not terms(token) <= project_terms:
            names.add(token.lower())
        else:
            about |= terms(token)
        previous = token
    negative = is_negative(text)
    changed = bool(_CHANGE.search(quote))
    many = _HOLDS_MANY.search(text) or (verb and verb[0].lower() == "run" and _ORDER.fullmatch(text, 0, verb.start()))
    single = bool(verb) and not negative and (changed or not many)
    adds = any(map(_ADDS.search, (text, quote))) or bool(_LISTS.search(text) and not _ONLY.search(text))
    is_a = bool(verb and verb[0] in ("is", "are")) and not _SOMEWHERE.search(text, start)
    own = frozenset(about - _FILLER)
    replaces = old["old"].lower() if old else ""
    values = frozenset(numbers), frozenset(names)
    return Subject(own - project_terms, *values, negative, single, replaces, adds, changed, is_a)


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
    if first.adds or second.adds:
        return None
    if first.negative or second.negative or not (first.about or first.names & second.names):
        return None
    if first.names == second.names:
        return "conflict" if first.numbers and second.numbers else None
    if first.is_a != second.is_a and not (first.changed or second.changed):
        return None
    swapped = first.names - second.names and second.names - first.names
    return "conflict" if swapped and first.about and (first.one_name_only or second.one_name_only) else None


def _replaces(new: Subject, old: Subject) -> bool:
    """As with "Use pnpm, not npm" and "Use npm": the old value is named, and its sentence says little else."""
    named = terms(new.replaces)
    if not named or old.negative or not (new.replaces in old.values or named <= old.about):
        return False
    if new.replaces in old.numbers and new.names and old.names and not new.names & old.names:
        return False  # "Postgres 16, not 14" says nothing of Node 14.
    rest = old.about - named - terms(old.replaces)
    return len(rest & new.about) * 2 >= len(rest) and not (new.values and new.values <= old.values)
