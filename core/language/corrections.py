"""Whether what a person wrote bears out a correction that an agent reports.

The agent may have been misled by text that it read, so its wording counts only as far as it is the person's.
"""

import re

from core.language import cues
from core.language.claims import is_reversed
from core.language.kinds import LASTING
from core.language.negation import affirmed, is_negative
from core.language.subjects import OLD_VALUE
from core.language.words import invented, terms

_OTHER_LANGUAGES = (
    r"\b(?:falsch|stattdessen|nicht mehr|faux|plutôt|désormais|incorrect[oa]|errad[oa]|en vez de|ya no|sbagliato)\b"
    r"|違|ちが|ではなく|じゃなく|やめ|不对|不是|错了|改成|아니|неверно|больше не"
)
_OBJECTS = re.compile(
    r"(?i)^(?:no|nope)\b|\b(?:wrong|incorrect|mistaken?|outdated|out of date|actually|correction|instead|rather than"
    r"|no longer|any ?more|from now on|going forward|changed|switched|moved|stop|should be|the rule"
    rf"|not (?:true|right|correct))\b|, not \w|\b(?:we|is|are|it['’]s)\b.*\bnow\b|{_OTHER_LANGUAGES}"
)
_ENDS = re.compile(
    r"(?i)(?<!n['’]t )(?<!dont )(?<!not )(?<!never )(?<!\bI )\b(?:forget|unlearn|stop remembering)\b(?! to\b)"
    r"|(?<!n['’]t )(?<!not )(?<!never )\b(?:drop|remove|delete|scrap|retire|cancel|get rid of)\b(?: \S+){0,5}?"
    r" (?:rule|memory|fact|preference|instruction)\b"
    r"|\b(?:no longer (?:true|appl|hold|need|relevant|the case)|(?:\w+n['’]t|not) (?:true|apply|hold|the case)"
    r"|\w+n['’]t (?:want|need) .{0,40}\brule|obsolete|outdated|out of date|(?:that|this|rule|fact)(?:['’]s| is) wrong)"
    r"|\b(?:vergiss|oublie|olvida|esque[cç][ae]|dimentica|забудь)\b|忘れて(?!い)|(?<![别要])忘[记掉]|잊어"
)
_EVERYWHERE = re.compile(
    r"(?i)\b(?:globally|across (?:all |my )*(?:projects|repos)|(?:all|every|any) (?:\w+ ){0,2}(?:project|repo)\w*"
    r"|allen projekten|tous (?:les|mes) projets|todos (?:los|mis) proyectos)\b|(?:すべて|全て?)の?プロジェクト|所有项目"
)
# "Forget the plan" is about the work. "Forget the rule about plans" is about memory.
_OF_MEMORY = re.compile(
    r"(?i)\b(?:rules?|memory|fact|preference|instruction|remember\w*|(?:I|you) (?:said|told)|forget that|no longer"
    r"|any ?more|appl(?:y|ies)|holds?|goes for|true|regel|règle|regla|regra|regola|правил\w+)\b|ルール|规则|규칙"
)
_ONLY_HERE = re.compile(r"(?i)\b(?:only|just|not) (?:\w+ ){0,2}(?:here|this (?:project|repo|codebase)\w*)")
# These object to what was said, and negate nothing in what follows.
_ASIDE = re.compile(r"(?i)\b(?:no|nope|not (?:true|right|correct|quite))\s*[,.;:!—-]")
# These are stop words or nearly so, yet each can take the force out of a rule.
_HEDGES = re.compile(r"(?i)\b(?:unless|except|only|if|until|when|while|may|can|might|but|or|before|after)\b")
_TALK = terms(
    "forget rule memory fact preference instruction wrong incorrect actually remove drop delete scrap retire longer"
    " true apply applies make every project projects repo everywhere one thing always never use outdated obsolete"
    " anymore go hold way good thanks globally across ok yes nope hmm want need said told"
)
_FREE = terms("always never instead rather longer use")


def corrects(words: str, old: str, new: str, strict: bool) -> bool:
    """Whether `words` ask for `new` in the place of `old`. `strict` is for a rule of the user's."""
    said = _ASIDE.sub("", words)
    new = OLD_VALUE.sub(lambda found: "" if terms(found["old"]) <= terms(old) else found[0], new)
    fresh = terms(new) - terms(old) - _FREE
    if any(terms(found["old"]) & fresh for found in OLD_VALUE.finditer(said)) and not is_negative(new):
        return False  # "It's not 9443".
    flips = is_negative(new) != is_negative(old)
    if not (fresh & terms(words) or flips or is_reversed(new, old)) or not _is_worded_from(new, words, old, strict):
        return False
    if flips and is_negative(new) != is_negative(said) and not (is_negative(old) and ends(words)):
        return False
    if is_reversed(new, old) and not flips and not is_reversed(said, old):
        return False
    if strict and not flips and is_negative(new) != is_negative(said) and _repeats_its_verb(said, old):
        return False  # "Push to staging" is no new value for "Never push to main".
    if strict and flips and is_negative(old) and not (terms(new) - _FREE <= terms(words) and _lasts(words)):
        return False  # Leave to do a thing once lifts no ban.
    keeps = len(terms(old) & terms(new)) * 2 >= len(terms(old)) or terms(new) - _FREE <= terms(words)
    return not strict or (keeps and objects(words))


def states(words: str, text: str, more: str = "") -> bool:
    """Whether `text` says what `words` do, with no word that is not theirs or in `more`."""
    return _is_worded_from(text, words, more, True) and is_negative(text) == is_negative(_ASIDE.sub("", words))


def lays_down(words: str) -> bool:
    """Whether they are meant to last, where "list the files in every project" is a task."""
    return (
        _lasts(words)
        or is_of_memory(words)
        or bool(re.search(r"(?i)^\W*(?:in|for|across)\b|\b(?:never|prefer)", words))
    )


def is_of_memory(words: str) -> bool:
    return bool(_OF_MEMORY.search(words))


def objects(words: str) -> bool:
    return bool(_OBJECTS.search(words) or ends(words))


def ends(words: str) -> bool:
    return bool(_ENDS.search(words))


def wonders(sentence: str) -> bool:
    """ "Is that wrong?" corrects nothing, though "could you forget that?" does."""
    return sentence.rstrip().endswith(("?", "？")) and not re.match(r"(?i)(?:can|could|would|will) you\b", sentence)


def widens(words: str) -> bool:
    found = _EVERYWHERE.search(words) or re.search(r"(?i)\beverywhere\b", words)
    return bool(found) and not re.search(r"(?i)(?:\bnot|n['’]t)(?: \w+){0,3} (?:all|every|any|globally)", words)


def narrows(words: str) -> bool:
    return bool(_ONLY_HERE.search(words) or cues.THIS_PROJECT.search(words))


def topic_in(words: str) -> frozenset[str]:
    """What they are about, apart from being a correction. Little or nothing for "that's wrong"."""
    return terms(words) - _TALK


def _lasts(words: str) -> bool:
    return ends(words) or bool(re.search(rf"(?i){LASTING}|\b(?:always|rule|instead)\b", words))


def _repeats_its_verb(said: str, rule: str) -> bool:
    verb = next(filter(None, (terms(word) - _FREE for word in affirmed(rule).split())), frozenset())
    return is_negative(rule) and bool(verb & terms(said)) and "rule" not in said.lower()


def _is_worded_from(text: str, words: str, old: str, strict: bool) -> bool:
    sources = f"{words} {old}"
    hedges = set(_HEDGES.findall(text.lower())) - set(_HEDGES.findall(sources.lower()))
    foreign = terms(text) - terms(sources) - _FREE
    turned = is_reversed(text, _ASIDE.sub("", words)) and not re.search(r"(?i)instead of|rather than", text)
    if turned or invented(text, sources):
        return False
    return not (hedges or foreign) if strict else len(foreign) * 4 <= len(terms(text))
