"""Whether code alone can see that two sentences cannot both hold, and what is left of one that is partly wrong."""

import re

from core.language.claims import is_reversed
from core.language.negation import is_negative
from core.language.stems import stem
from core.language.subjects import VERB, Subject, relation, subject_of, tells_of_change
from core.language.words import invented, likeness, terms

# A project uses one of each row.
RIVALS = [
    {*map(stem, row.split())}
    for row in ("npm pnpm yarn bun", "pip uv poetry pipenv pdm", "jest vitest mocha", "tabs spaces")
]

_ORDERING = terms("always never use prefer")  # Any two rules may share these.
_JOINT = re.compile(r";\s+|,?\s+(?:and|but)\s+|,\s+")
_VERB = re.compile(rf"(?i)\b(?:{VERB})\b(?: (?:on|in|to|at)\b)?")
_LEANS = re.compile(r"(?i)(?:it|its|they|this|that|which|so|because|since|as|not|never|then|when|if|unless)\b")


def clash(first: str, second: str) -> bool:
    return relation(_subject(first), _subject(second)) == "conflict" or is_reversed(first, second)


def may_clash(new: str, old: str) -> bool:
    """Looser than `clash`: they share much of their subject, and neither only adds to the other."""
    if _subject(new).adds:
        return False
    mine, theirs = terms(new) - _ORDERING, terms(old) - _ORDERING
    same_sign = is_negative(new) == is_negative(old)
    if any(clash(new, part) for part in _parts(old)[1]) or (same_sign and _name_rivals(mine, theirs)):
        return True
    shared, fewest = len(mine & theirs), min(len(mine), len(theirs))
    if not same_sign or tells_of_change(new) or re.search(r"(?i)\binstead\b", new):
        return shared >= max(min(2, fewest), fewest / 3, 1)
    return shared >= 2 and likeness(mine, theirs) >= 0.4 and not theirs <= mine


def rivals_of(text: str) -> list[str]:
    words = terms(text)
    return sorted(rival for row in RIVALS if row & words for rival in row - words)


def rest_of(old: str, new: str) -> str:
    """Of "We use Postgres 14 and Redis 6", once it is Postgres 16: "We use Redis 6." Empty if unsure."""
    opening, parts = _parts(old)
    kept = [part for part in parts if not clash(new, part)]
    if not kept or len(kept) == len(parts) or not all(_subject(part).values for part in parts):
        return ""
    text = kept[0] + "".join(f" and {part.removeprefix(f'{opening} ')}" for part in kept[1:])
    return f"{text[0].upper()}{text[1:]}." if text.split()[0] in ("the", "we", "our") else f"{text}."


def is_part_of(part: str, whole: str) -> bool:
    """Whether a wording says less than the whole, and nothing else."""
    mine, theirs = terms(part), terms(whole)
    if not theirs - mine or len(mine) < 2 or len(mine - theirs) * 6 > len(mine) or invented(part, whole):
        return False
    # A "never" that is left out, or put in, turns the sense round.
    nearest = max(re.split(r"[;.]\s+|, (?:and|but) ", whole), key=lambda clause: len(terms(clause) & mine))
    opening = " ".join(nearest.split()[:3])
    return is_negative(whole) if is_negative(part) else not is_negative(opening)


def _parts(text: str) -> tuple[str, list[str]]:
    """A sentence's words up to its verb, and each thing that it lists, as a sentence. None of them, if unsure."""
    head, *others = _JOINT.split(text.rstrip("."))
    verb = _VERB.search(head)
    if not verb or any(_LEANS.match(part) for part in others):
        return "", []
    opening = head[: verb.end()]
    return opening, [head, *(part if _VERB.search(part) else f"{opening} {part}" for part in others)]


def _name_rivals(mine: frozenset[str], theirs: frozenset[str]) -> bool:
    """As "Use npm" and "Install with yarn" do. Longer sentences may only mention their tools."""
    short = min(len(mine), len(theirs)) <= 2
    return short and any(row & (mine - theirs) and row & (theirs - mine) for row in RIVALS)


def _subject(text: str) -> Subject:
    return subject_of(text, text, frozenset())
