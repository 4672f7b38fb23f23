"""A telling name, any joiner, and a value that looks like a secret."""

import re
from typing import NamedTuple

from core.language.stop_words import STOP_WORDS
from input.redact import values
from input.redact.names import Name, Tells
from input.redact.patterns import QUOTED, Span, compiled, inside_quotes, is_all

_BARE = r"[^\s\"'`，。、；（）]{1,512}"
_LOOKS_UP = r"(?i:get|read|ask|prompt|require|find|load|fetch|has|is|env|input)"
_WRAPPER = (
    rf"(?:!!str |(?!{_LOOKS_UP})(?:[bfru@NL]|(?:new )?(?:\[\])?\w{{1,20}}(?:::from|\.from|\.of|::new)?\(b?)(?=[\"']))?"
)
_VALUE = rf"{_WRAPPER}(?P<value>{QUOTED}|{_BARE})"
_TYPE = r"[ \t]{0,8}:[ \t]?[&\w\[\]<>|?. ]{1,30}?| string|\[\d{0,4}\]"
_SIGNS = (  # Each group names a kind of joiner.
    r"(?:\\?[\"'`]|&quot;|\*{1,2}|\]){0,3}(?:[ \t]?\([^()\n]{1,30}\)\*{0,2})?(?:"
    rf"(?:{_TYPE})?[ \t]{{0,32}}(?P<equals>:=|\?=|=>|=(?![=>])|<-|={{2,3}}(?= ?[\"']))"
    r"|\)? (?P<fallback>\|\||\?[?:]|or)(?= [\"'])|(?P<call>\()(?=[\"'][^\"'\n]{1,128}[\"']\))"
    r"|[ \t]{1,32}(?P<cell>\|)(?= {1,32}[^\s|]{1,128} {1,32}\|\n(?![ |:]{1,4}-)| {1,32}[^\s|]{1,128} {1,32}\|\Z)"
    r"|(?: for [\w `'@.-]{1,32}|[ \t]{0,8})(?P<colon>[:：](?!:))\*{0,2}"
    r"|(?:(?:[,;]| ?\{)?\s{0,24}|</\w{1,20}>\s{0,24}<)\\?[\"']?(?P<field>value|string|default)\\?[\"']?[ \t]{0,8}[:=>]"
    r"|(?P<element>>)(?=[^<\s]{1,512}</)|(?<=[\"'])(?P<argument>,)(?= ?[\"'])"
    r")[ \t]{0,32}"
)
_IS_ELSEWHERE = (  # "Is" in other languages. Finnish has "on", which after an English name is no verb.
    r"(?: [^\s.,]{1,20}){0,4}? (?:ist|(?:c')?est|es|é|è|är|er|je|adalah|ialah|là|это|este|yra|είναι|היא|هي):? "
    r"|(?: (?:voor|van) [\w ]{1,30} is|(?<=[Ѐ-ӿ])) (?=[!-~])|(?<![a-z]{4}d)(?<!pass)(?<!phrase) on "
    r"|(?: [Ѐ-ӿ]{1,20}){0,4}(?::| [-–—]) | ?(?:[是为為は는은]|คือ)[:：]? ?"
)
_VERBS = (
    r"[\"'`*]{0,2}(?i:(?: (?:for|of|to|on|at|in) [\w .@'-]{1,40}?)?(?: (?:is|was|to|will be|should be|lautet)|'s)"
    r"(?: (?:now|still|just|set to|changed to|reset to)){0,2}:? "
    r"|(?:(?: [^\s.,]{1,20}){0,5}? (?:is|[-–—→]) | |(?=\d))(?=[\"“„«「']|\d{6,}(?![0-9A-Za-z]))"
    rf"|(?P<foreign>{_IS_ELSEWHERE}))"
)
_TAKES_A_SPACE = (
    r"(?:\b(?:ENV|setx|[sS]et[eE]nv|set -\w+|define|connect \S+|(?:login|user(?:name)?) (?!and |to |or )\S+)\s{1,9})\Z"
)
_AFTER_A_VALUE = r"&[\w.-]+=|;[\w ]+=|;[A-Z][a-z]+$|</|\\n|(?<=[!-~])[\u3040-\ud7af]"
_ENDS_A_CLAUSE = r"[.,;})，。]|です|입니다|[ \t]{0,32}(?:[\n#|(]|\Z)| (?:btw|now|yesterday|today|for now)\b"
_DOTTED_PASSWORD = r"[A-Z][a-z]+(?:\.[A-Za-z]+)+\d+!?"  # In quotes, it is no attribute.
_BYTES = (
    r"[^\n=]{0,24}=[^\n{\[]{0,24}(?:\[\d{0,3}\]\w{0,8} ?)?[{\[]\s{0,16}((?:0x[0-9a-fA-F]{2},\s{0,16}){15,255}0x\w\w)"
)
_IN_FOURS = r"(?i:[^\n]{0,32}? )((?:[a-z]{4} ){3}[a-z]{4})(?![^\s.,])"  # As providers show an app password.
_JOINED = f"(?:{_SIGNS}|{_VERBS}){_VALUE}"
_SPACED = f"(?:{_SIGNS}|(?P<space> {{1,32}})){_VALUE}"


class Given(NamedTuple):
    value: str
    joiner: str  # A group of _SIGNS, "space" or "verb".
    quoted: bool
    found: re.Match[str]


def joined_to(text: str, name: Name) -> Span | None:
    """The secret that a sign, a verb or a flag gives to the name."""
    if spelt := _spelt_out(text, name):
        return spelt
    if not (found := compiled(_SPACED if _is_a_flag(text, name) else _JOINED).match(text, name.end)):
        return None
    (start, end), quoted = inside_quotes(found, "value")
    if not quoted and (words := _passphrase(text, name, start)):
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


def _spelt_out(text: str, name: Name) -> Span | None:
    if text.find("0x", name.end, name.end + 80) >= 0 and (found := compiled(_BYTES).match(text, name.end)):
        return found.span(1)
    if text[max(name.start - 4, 0) : name.end].lower().endswith("app password"):
        found = compiled(_IN_FOURS).match(text, name.end)
        return found.span(1) if found and STOP_WORDS.isdisjoint(found[1].split()) else None
    return None


def _is_a_flag(text: str, name: Name) -> bool:
    """Or a directive, which a space is enough for too."""
    if is_all(r"-.*|require\w+|masterauth|(?:bind|root)pw|auth_pass", name.text):
        return True
    opens_a_line = not text[max(name.start - 9, 0) : name.start].rpartition("\n")[2].strip()
    if opens_a_line and is_all(r"\w+(?:_|[a-z](?=[A-Z]))\w+", name.text):
        return bool(compiled(r" {1,32}[^\s=:]\S{0,127}(?:\n|\Z)").match(text, name.end))
    return bool(compiled(_TAKES_A_SPACE).search(text, max(name.start - 32, 0), name.start))


def _passphrase(text: str, name: Name, start: int) -> Span | None:
    """Several words, with none of the small ones that an English sentence has."""
    found = compiled(r"[a-z]{3,12}(?: [a-z]{3,12}){3,23}(?=[.,]?(?:\n|\Z)|[.,] )").match(text, start)
    if not (found and name.text.lower().endswith(("password", "phrase", "mnemonic", "seed"))):
        return None
    words = found[0].split()
    is_seed = len(words) in (12, 24) and "pass" not in name.text.lower()
    is_phrase = name.tells == Tells.PASSWORD and STOP_WORDS.isdisjoint(words) and not words[0].endswith(("ed", "ly"))
    return found.span() if is_seed or is_phrase else None


def _trimmed(bare: str, in_query: bool) -> str:
    """Without what follows a value in a sentence, a list, a query or an element."""
    value = compiled(_AFTER_A_VALUE + "|&" * in_query).split(bare, 1)[0].rstrip(".,;:\\")
    return value if compiled(r"[(\[{]").search(value) else value.rstrip(")]}").rstrip(".,;")


def _is_secret(name: Name, given: Given) -> bool:
    value = given.value
    if values.stands_for_one(value):
        is_named = name.tells == Tells.PASSWORD or (name.tells == Tells.TOKEN and given.quoted)
        is_chosen = values.is_generated(value) or (given.quoted and is_all(_DOTTED_PASSWORD, value))
        return is_named and (given.quoted or name.text.isupper()) and is_chosen
    if values.is_token(value):
        return not name.is_id_for(value)
    if name.tells == Tells.PIN:
        return is_all(r"\d{3,4}" if name.text.lower().startswith("cv") else r"\d[\d-]{3,}", value)
    if name.tells == Tells.LITTLE:
        return _is_key(name, given)
    if values.is_password(value):
        is_design_token = is_all(r"[a-z]+(?:[-.][a-z]+)*[-.]\d{1,3}", value) and not name.text.isupper()
        return name.tells == Tells.PASSWORD or not is_design_token
    if values.is_ordinary(value) or (given.joiner in ("argument", "call") and not _is_set(name, given)):
        return False
    return _is_plain_password(name, given) if name.tells == Tells.PASSWORD else _is_plain_token(name, given)


def _is_key(name: Name, given: Given) -> bool:
    """For a name with other meanings, it takes a setting in capitals or a value that is plainly a password."""
    value = given.value
    if is_all(r"\w+_(?:AUTH|KEY|SALT)|HMAC|masterauth", name.text):
        after_the_user = compiled(r"[:/]").split(value, 1)[-1]
        return values.is_password(after_the_user) or (given.quoted and values.is_generated(value.replace(" ", "")))
    return given.joiner in ("equals", "colon") and values.is_strong(value) and not name.text.endswith("s")


def _is_set(name: Name, given: Given) -> bool:
    """Whether a call gives the name this value, where a list or a look-up only has the two side by side."""
    if given.joiner == "call":
        return not compiled(rf"(?:^|\.){_LOOKS_UP}\w*$").search(name.text)
    before = given.found.string[max(name.start - 24, 0) : name.start]
    return name.text.isupper() or name.text[0] == "-" or is_all(r"(?is).*(?:put|set|add|fill)\w*\(.{1,2}", before)


def _is_plain_password(name: Name, given: Given) -> bool:
    value, found = given.value, given.found
    has_other_meanings = name.text.lower() in ("pass", "pwd", "clave")  # A test's result, the working folder.
    follows_a_user = compiled(r"(?i:user|login|@)").search(found.string, max(name.start - 40, 0), name.start)
    is_a_field = given.joiner == "colon" and (given.quoted or follows_a_user)
    if has_other_meanings and not (given.joiner in ("equals", "space", "element") or is_a_field):
        return False
    if compiled(r"[\u0370-\ud7af]").search(value) or len(value) < (6 if has_other_meanings else 4):
        return False
    if given.quoted:
        return not (" " in value and compiled(r"(?i:pass|enter|must|please|required)|^[A-Z]\w+ .*[.:]$").search(value))
    if given.joiner not in ("colon", "verb", "foreign", "cell"):
        is_variable = found.string[found.start("value") - 1] == " " and is_all(r"[a-z]+(?:[A-Z_][a-z]+)+", value)
        return not is_variable
    if given.joiner == "foreign" and (values.describes(value) or not value.isascii()):
        return False
    is_last = compiled(_ENDS_A_CLAUSE).match(found.string, found.start("value") + len(value)) is not None
    return value.count("-") >= 2 or value.isdigit() or (len(value) >= 6 and is_last)


def _is_plain_token(name: Name, given: Given) -> bool:
    """One that a person made up. A design token's name looks much the same, so the name must leave no doubt."""
    value = given.value
    if is_all(r"\d+|\d{4,6}(?:-\d{4,6}){2,}", value):
        return len(value) >= 10 and not name.text.endswith("s")
    is_one_word = value.isascii() and value.isalpha() and value[1:].islower()
    if not compiled(r"(?i:secret(?!s)|api.?key)|^[A-Z_]+$").search(name.text):
        return is_one_word and len(value) >= 18
    if given.joiner in ("equals", "fallback") and (given.quoted or name.text.isupper()):
        return len(value) >= 8
    if given.quoted:
        return len(value) >= 8 and " " not in value
    ends_its_line = compiled(r"\n|\Z").match(given.found.string, given.found.end())
    is_a_setting = given.joiner in ("equals", "colon") and ends_its_line
    return is_one_word and len(value) >= (8 if is_a_setting else 12)
