"""Whether a sentence leans on the moment in which it was said, and so cannot be kept alone."""

import re

from core.language.words import terms
from engine.compile.rules.grammar import AUXILIARY, PREPOSITION, REQUEST, Form, either, framed

_CODE = re.compile(r"`[^`]*`")
_OWN_PLACE = Form(r"\bthis (?:project|repo|repository|codebase|machine)\b", r"^we \w+ \S+ here\W*$")
_POINTS = Form(
    r"\b" + either("this these those here there above following attached aforementioned former latter yours"),
    r"\bthe " + either("same others? current existing previous new old first second third last next rest two ones?"),
    r"\b(?:all other|below\W*$|do so\b|as well\b|your (?:\w+ )?(?:idea|suggestion|approach|plan|version|way))",
    r"\b(?:option|approach|solution|plan|phase|step|task|item|point|wave|line|pr|issue|ticket)s? #?(?:\d+|[a-d])\b",
    # "That" points, unless it opens a clause.
    rf"(?:^|[,;-] |\b(?!as )(?:{PREPOSITION}|do|use|and|but|so|because|since) )that\b|\bthat(?:'s|\W*$|,| again| way)",
    r"^(?:\S+ ){1,2}(?<!decided )(?<!agreed )that\b",
)
# An issue's number, a line of a file, a commit, a scratch file or a picture.
_OF_THE_DAY = Form(r"#\d|\w\.[a-z]+:\d{1,3}\b|\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b|(?<!\w)/tmp/|\[image")
_LONE_FLAG = Form(r"^(?:always |never |don't )?(?:use |pass |add )?`?-[a-z]\b")  # Of which command?
_REFERS_BACK = Form(r"\b(?:it|its|they|them|their|both)\b")
_PASSING = Form(
    r"\b(?:for now|right now|(?:at|for) the moment|for the time being|so far|at some point|never ?mind)\b",
    r"\b" + either("today tonight tomorrow yesterday yet still currently temporarily already recently anyways?"),
    r"\b" + either("maybe perhaps probably might theoretically presumably apparently seems? suppose somehow lol"),
    r"\b(?:i (?:think|guess|wonder|thought|believe|assume|mean)|not sure|likely|or something|right\W*$)",
    r"\b(?:can|could|would) (?:you|we)\b|\?|\.\.|…|\betc\b| [-=]> |[{}|]",
)
# A standing order means any such thing, and another sentence the one in hand.
_WORK_IN_HAND = Form(
    r"^(?!always |never |whenever ).*\b(?:the|my|your) (?:pr|branch|ticket|task|plan|session|fix)\b(?! \w{3,}s\b)",
    r"^(?!always |never |whenever ).*\b(?:each|every|all|between) (?:phase|step|wave|stage)s?\b",
    r"^we (?:need|have) to\b|\bprefer (?:#?\d+|[a-d])\W*$",
    r"\(recommended\)",  # The agent's own wording of an option in a form.
)
# A statement that goes on in one of these ways is a step in an argument, or reports a fault.
_ARGUES = Form(
    r"\b" + either("but so though although however whereas if when which why should shouldn'?t would even just too"),
    r"\b" + either(r"fail\w* errors? broken breaks wrong\w* incorrect\w* missing crash\w* bugs? again please let'?s"),
    rf"(?:, |\band )(?:{REQUEST}|i |we need|you |{AUXILIARY}(?<=n't))",
    r"[;—]| - |(?:\S+ ){16}",  # A value takes few words, and one clause.
)
# How a function or a class works is in the code, and changes with the work in hand.
_INSIDE_THE_CODE = Form(r"\w\(\)|(?-i:(?:[A-Z][a-z]{2,}){3}|\b[a-z]+(?:[A-Z][a-z]+){2})|^all \d|\bactual\b")
_ASKS = Form(rf"(?:{REQUEST}|{AUXILIARY} (?:you|we)\b|let'?s\b|(?:i|we) (?:need|want)\b|/\w)", r".*\?")


def stands_alone(sentence: str) -> bool:
    prose = _OWN_PLACE.pattern.sub("project", _CODE.sub("name", sentence))
    if _OF_THE_DAY.occurs_in(sentence) or _LONE_FLAG.occurs_in(sentence):
        return False
    if any(form.occurs_in(prose) for form in (_POINTS, _PASSING, _WORK_IN_HAND)) or _is_cut_off(prose):
        return False
    back = _REFERS_BACK.pattern.search(prose)
    # A pronoun needs a noun before it, and the first word with a meaning is the verb.
    return not back or len(terms(prose[: back.start()]) - terms("always never use please make sure")) >= 2


def is_plain_statement(sentence: str) -> bool:
    return not (_ARGUES.occurs_in(_CODE.sub("name", sentence)) or _INSIDE_THE_CODE.occurs_in(sentence))


def is_request(sentence: str) -> bool:
    return _ASKS.opens(framed(sentence))


def _is_cut_off(prose: str) -> bool:
    return prose.endswith((":", ",", "\\")) or bool(prose.count('"') % 2) or prose.count("(") != prose.count(")")
