"""A telling name, any joiner, and a value that looks like a secret."""

import re
from typing import NamedTuple

from core.language.stop_words import STOP_WORDS
from input.redact import values
from input.redact.names import Name, Tells
from input.redact.patterns import QUOTED, Span, compiled, inside_quotes, is_all

_BARE = r"[^\s\"'`，。、；（）]{1,512}"
_VALUE = rf"(?:(?:[bfru@NL]|\w{{1,20}}\()(?=[\"']))?(?P<value>{QUOTED}|{_BARE})"
_TYPE = r"[ \t]{0,8}:[ \t]?[&\w\[\]<>|?. ]{1,30}?| string|\[\d{0,4}\]"
_SIGNS = (  # Each group names a kind of joiner.
    r"(?:\\?[\"'`]|&quot;|\*{1,2}|\]){0,3}(?:[ \t]?\([^()\n]{1,30}\)\*{0,2})?(?:"
    rf"(?:{_TYPE})?[ \t]{{0,32}}(?P<equals>:=|\?=|=>|=(?![=>])|<-)"
    r"|[ \t]{0,8}(?P<colon>[:：](?!:))\*{0,2}"
    r"|(?:[,;]?\s{0,24}|</\w{1,20}>\s{0,24}<)\\?[\"']?(?P<field>value|string|default)\\?[\"']?[ \t]{0,8}[:=>]"
    r"|(?P<element>>)(?=[^<\s]{1,512}</)|(?<=[\"'])(?P<argument>,)(?= ?[\"'])"
    r")[ \t]{0,32}"
)
_VERBS = (  # In other languages we cannot tell "expired" from a password, so there it takes quotes or digits.
    r"[\"'`*]{0,2}(?i:(?: (?:for|of|to|on|at|in) [\w .@'-]{1,40}?)?(?: (?:is|was|to|will be|should be|lautet)|'s)"
    r"(?: (?:now|still|just|set to|changed to|reset to)){0,2}:? "
    r"|(?:(?: [^\s.,]{1,20}){0,4}? (?:ist|est|es|é|è|är|er|to|je|on|adalah|là|это|[-–—→]) |[是为為は는은]:? ?| )"
    r"(?=[\"“„«「']|\d{6,}(?![0-9A-Za-z])))"
)
_TAKES_A_SPACE = r"(?:\b(?:ENV|setx|setenv|set -\w+|define|connect \S+|login \S+) )\Z"
_AFTER_A_VALUE = r"&[\w.-]+=|;[\w ]+=|;[A-Z][a-z]+$|</|\\n|(?<=[!-~])[\u3040-\ud7af]"
_JOINED = f"(?:{_SIGNS}|{_VERBS}){_VALUE}"
_SPACED = f"(?:{_SIGNS}|(?P<space> {{1,32}})){_VALUE}"


class Given(NamedTuple):
    value: str
    joiner: str  # A group of _SIGNS, "space" or "verb".
    quoted: bool
    found: re.Match[str]


def joined_to(text: str, name: Name) -> Span | None:
    """The secret that a sign, a verb or a flag gives to the name."""
    if not (found := compiled(_SPACED if _is_a_flag(text, name) else _JOINED).match(text, name.end)):
        return None
    (start, end), quoted = inside_quotes(found, "value")
    if not quoted and name.tells == Tells.PASSWORD and (words := _passphrase(text, name, start)):
        return words
    value = (
        text[start:end]
        if quoted
        else _trimmed(text[start:end], in_query=text[name.start - 1 : name.start] in ("?", "&"))
    )
    joiner = next((kind for kind, sign in found.groupdict().items() if sign and kind != "value"), "verb")
    between_strings = quoted and value != value.strip()  # As in `"Password: " + x + "\n"`.
    if value and not between_strings and _is_secret(name, Given(value, joiner, quoted, found)):
        return start, start + len(value)
    return None


def _is_a_flag(text: str, name: Name) -> bool:
    if name.text.startswith(("-", "require")):
        return True
    return bool(compiled(_TAKES_A_SPACE).search(text, max(name.start - 32, 0), name.start))


def _passphrase(text: str, name: Name, start: int) -> Span | None:
    """Several words, with none of the small ones that an English sentence has."""
    found = compiled(r"[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=[.,]?(?:\n|\Z)|[.,] )").match(text, start)
    if not (found and name.text.lower().endswith(("password", "phrase", "mnemonic"))):
        return None
    words = found[0].split()
    is_seed = len(words) in (12, 24) and "pass" not in name.text.lower()
    return found.span() if is_seed or (STOP_WORDS.isdisjoint(words) and not words[0].endswith(("ed", "ly"))) else None


def _trimmed(bare: str, in_query: bool) -> str:
    """Without what follows a value in a sentence, a list, a query or an element."""
    value = compiled(_AFTER_A_VALUE + "|&" * in_query).split(bare, 1)[0].rstrip(".,;:\\")
    return value if compiled(r"[(\[{]").search(value) else value.rstrip(")]}").rstrip(".,;")


def _is_secret(name: Name, given: Given) -> bool:
    value = given.value
    if values.stands_for_one(value):
        return name.tells == Tells.PASSWORD and (given.quoted or name.text.isupper()) and values.is_generated(value)
    if values.is_token(value):
        return not name.is_id_for(value)
    if name.tells == Tells.PIN:
        return is_all(r"\d[\d-]{3,}", value)
    if name.tells == Tells.LITTLE:
        return is_all(r"[A-Z_]+_(?:AUTH|KEY|SALT)|masterauth", name.text) and values.is_password(value)
    if values.is_password(value):
        is_design_token = is_all(r"[a-z]+(?:[-.][a-z]+)*[-.]\d{1,3}", value) and not name.text.isupper()
        return name.tells == Tells.PASSWORD or not is_design_token
    if values.is_ordinary(value) or (given.joiner == "argument" and not (name.text.isupper() or name.text[0] == "-")):
        return False
    return _is_plain_password(name, given) if name.tells == Tells.PASSWORD else _is_plain_token(name, given)


def _is_plain_password(name: Name, given: Given) -> bool:
    value, found = given.value, given.found
    has_other_meanings = name.text.lower() in ("pass", "pwd", "clave")  # A test's result, the working folder.
    if has_other_meanings and not (given.joiner in ("equals", "space") or (given.quoted and given.joiner == "colon")):
        return False
    if compiled(r"[\u0370-\ud7af]").search(value) or len(value) < (6 if has_other_meanings else 4):
        return False
    if given.quoted:
        return not (" " in value and compiled(r"(?i:pass|enter|must|please|required)|^[A-Z]\w+ .*[.:]$").search(value))
    if given.joiner not in ("colon", "verb"):
        is_variable = found.string[found.start("value") - 1] == " " and is_all(r"[a-z]+(?:[A-Z_][a-z]+)+", value)
        return not is_variable
    is_last = found[0][-1] in ".,;}" or bool(compiled(r"[ \t]{0,32}(?:[\n#]|\Z)").match(found.string, found.end()))
    return value.count("-") >= 2 or value.isdigit() or (len(value) >= 6 and is_last)


def _is_plain_token(name: Name, given: Given) -> bool:
    """One that a person made up. A design token's name looks much the same, so the name must leave no doubt."""
    value = given.value
    if value.isdigit():
        return len(value) >= 10 and not name.text.endswith("s")
    is_one_word = value.isascii() and value.isalpha() and value.islower()
    if not compiled(r"(?i:secret(?!s)|api.?key)|^[A-Z_]+$").search(name.text):
        return is_one_word and len(value) >= 18
    if given.joiner == "equals" and (given.quoted or name.text.isupper()):
        return len(value) >= 8
    return (given.quoted and len(value) >= 8 and " " not in value) or (is_one_word and len(value) >= 12)
