"""In any language or syntax: a value that could be nothing else, in the sentence of a telling name or just below it."""

import re

from input.redact import values
from input.redact.names import Name, Tells, tells
from input.redact.patterns import Span, compiled, is_all

_WORD = r"[!#-&*+\--9?-Z^_a-z~À-ɏ]{4,}(?:={1,2}(?![\w\"'$]))?"
_SENTENCE_END = r"[.!?] {1,2}[A-Z][a-z]* |[。\n]"
_LINES_BETWEEN = r"\n{1,2}(?:\s{0,24}(?:```\w{0,12}\n|(?:type|description|sensitive) {1,16}=[^\n]{0,80}\n)){0,3}"
_CALLED_SO = r"(?i)(?:\b(?:as|is|als|comme|como|ist|est|es)|<-|←|—|(?-i:TO)) (?:[\w']+ ){0,3}\Z|\((?:the |my )?\Z"
_SOMETHING_ELSE = (
    r"(?i)(?:(?:\b|_)(?:commit|sha\d*|id|sub|hash|user(?:name)?|host|tenant|in|pr|branch|run)\W{1,4}|https?:)\Z"
)
_AFTER, _BEFORE, _LONGEST = 72, 32, 512


def near(text: str, name: Name) -> Span | None:
    reach = _reach(text, name.end)
    for word in compiled(_WORD).finditer(text, name.end, reach + _LONGEST):
        if word.start() >= reach:
            break
        if span := _secret_in(word, name):
            return span
    if link := compiled(_CALLED_SO).search(text, max(name.start - _BEFORE, 0), name.start):  # "Use X as the password."
        for word in compiled(_WORD).finditer(text, max(link.start() - _AFTER * 2, 0), link.start()):
            if word.end() + 3 >= link.start():
                if name.tells == Tells.PASSWORD and is_all(r'".+" as .*', text[word.start() - 1 : name.start]):
                    return None if values.stands_for_one(word[0]) or values.is_ordinary(word[0]) else word.span()
                return _secret_in(word, name)
    return None


def _reach(text: str, start: int) -> int:
    """A name that ends its line, or a line that ends in a colon, announces what stands below."""
    stop = compiled(_SENTENCE_END).search(text, start, start + _AFTER)
    if not stop:
        return start + _AFTER
    announces = stop.start() - start < 8 or text[stop.start() - 1] in ":：{"
    if not (announces and (between := compiled(_LINES_BETWEEN).match(text, stop.start()))):
        return stop.start() + 1
    line_end = text.find("\n", between.end(), between.end() + _BEFORE)
    return line_end if line_end >= 0 else between.end() + _BEFORE


def _secret_in(word: re.Match[str], name: Name) -> Span | None:
    value = word[0].strip("*").rstrip(".?")
    if len(value) < 4 or (value[1:].islower() and value.replace("-", "").isalpha()):
        return None
    text, start = word.string, word.start() + word[0].index(value)
    between = text[name.end : start]
    if text[word.end() : word.end() + 1] in ("(", "=") or not _fits(name, between, value):
        return None
    is_a_commit = len(value) == 40 and text.startswith(" is a ", word.end())
    if is_a_commit or compiled(_SOMETHING_ELSE).search(text, max(start - 24, 0), start):
        return None
    return start, start + len(value)


def _fits(name: Name, between: str, value: str) -> bool:
    word = name.text.lower()
    if values.is_token(value):
        return not (name.is_id_for(value) or tells(value) or name.text == "pin") and (
            name.tells > Tells.LITTLE or len(between) <= 32
        )
    if name.tells == Tells.PIN:
        is_given = len(between) <= 2 or bool(compiled(r"(?:\bis|: )\W*\Z").search(between))
        return is_given and name.text != "pin" and is_all(r"\d{4,10}|(?=.*\d)\w{4,5}(?:-\w{4,5})+", value)
    if name.tells == Tells.PASSWORD:
        is_given = word != "pass" or (len(between) <= 4 and "." not in between)
    elif word.startswith(("cred", "zugang", "identifiant")):
        is_given = between.rstrip().endswith((":", "/")) or values.is_strong(value)
    else:
        is_given = (
            between == " " and (name.text == "AUTH" or "secret" in word) and ("-" not in value or not value.islower())
        )
    is_plainly_one = name.tells == Tells.TOKEN and len(between) <= 32 and values.is_generated(value)
    return (is_given or is_plainly_one) and values.is_password(value)
