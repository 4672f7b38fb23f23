"""What a plain instruction is for and against. Anything with a condition or an exception has no stance."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.language.stems import stem

CONDITION = re.compile(
    r"(?i)\b(?:if|unless|except|without|until|when|whenever|while|only (?:for|in|on)|other than|but|may|can)\b|[❌🚫?]"
)
_LABEL = re.compile(r"^\W*(?:(?i:important|note|critical|rule|remember)\W+|[\w ]{1,24}: )")
_CHOICE = re.compile(r"(?i)^(?:the )?(?:package manager|test runner|indentation)(?::| is) ")
_SUBJECT = re.compile(
    r"(?i)^(?:(?:we|i|you|agents?|(?:this|the) (?:project|repo|repository|monorepo|codebase|user|agent|team))"
    r" (?:wants? (?:you )?to )?)?(?:please )?(?:(?:must|should)(?: |(?=n)))?"
)
_FORBIDS = re.compile(r"(?i)(?:never|(?:do|does) ?not|(?:do|does)?n['’]?t|not|avoid|no) (?:ever )?")
_ORDERS = re.compile(
    r"(?i)always |only |(?:use|prefer|run|install|write|add|commit|push|include|indent|squash|rebase|merge|amend"
    r"|create|put|keep|mock|edit|sign|format)s?\b"
)
_INSTEAD = re.compile(r"(?i),? \(?(?:and )?(?:not|never|instead of|rather than) |(?<=\w) over (?=\S+$)")
_CLAUSES = re.compile(r"(?i); | [-–—] |—|,? (?:because|since) |, (?=use|always|do not|don['’]t)")
_FILLER = {
    *map(stem, "always only ever use using prefer run a an the any directly instead here exclusively please".split())  # noqa: SIM905
}


class Stance(NamedTuple):
    is_for: bool
    words: tuple[str, ...]  # Stems, in order: "push to main".


def stances(sentence: str) -> Iterator[Stance]:
    if CONDITION.search(sentence):
        return
    sentence = _CHOICE.sub("use ", sentence.replace("`", "").rstrip(".! "))
    label = _LABEL.match(sentence)
    if label and not re.search(r"(?i)important|note|critical|rule|remember|manager", label[0]):
        return  # "Frontend: use yarn" is about the frontend.
    for clause in _CLAUSES.split(sentence[label.end() :] if label else sentence):
        yield from _of_clause(_SUBJECT.sub("", clause.strip()))


def words_of(text: str) -> tuple[str, ...]:
    words = (stem(word) for word in re.findall(r"[\w+#@-]+(?:[./:][\w-]+)*", text.lower()))
    return tuple(word for word in words if word not in _FILLER)


def _of_clause(clause: str) -> Iterator[Stance]:
    if forbids := _FORBIDS.match(clause):
        yield from _against(clause[forbids.end() :])
    elif _ORDERS.match(clause):
        wanted, *unwanted = _INSTEAD.split(clause, maxsplit=1)
        yield Stance(True, words_of(wanted))
        if unwanted and not re.search(r" (?:for|in|on|to) (?!(?:package|dep|install|indent|this|all))", wanted):
            yield from _against(unwanted[0])


def _against(text: str) -> Iterator[Stance]:
    """ "npm or yarn" is two things."""
    items = [words_of(item) for item in re.split(r",? (?:or|nor) |, |(?<=npm)/|(?<=yarn)/", text)]
    yield from (Stance(False, words) for words in (items if all(len(i) == 1 for i in items) else [words_of(text)]))
