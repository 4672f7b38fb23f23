"""Prompts that one program wrote for another: a role for the model, then material or a format for the reply."""

import re

LONG_BRIEF = 1500  # People open with "You are…" too, but do not go on typing for this long.

_PERSONA = re.compile(
    r"(?:#[^\n]{0,200}\n\s*){0,3}(?:Hello [\w -]{1,30}, y|Y)ou(?: are|'re) "
    r"(?:(?P<role>an?|the|[A-Z][\w-]+,)|working|running|operating|acting|\w+ing an?) "
)
_OTHER_SESSION = re.compile(r"(?m)^</(?:observed\w*|(?:\w+_)?(?:transcript|conversation)\w*)>$")
_SPEAKER = r"(?im)^[\[*#@ ]{0,5}(?:%s)(?: ?#?\d{1,5})?[\]*]{0,2}:"
_ASSISTANT, _USER = re.compile(_SPEAKER % "assistant|ai"), re.compile(_SPEAKER % "user|human")
_REPLY_FORMAT = re.compile(
    r"(?i)\b(?:respond|reply|answer|return|output)\b[^.\n]{0,20}"
    r"\b(?:(?:only|exactly)\b[^.\n]{0,30}\b(?:json|xml|title)|(?:json|xml) only)\b"
)
_REQUEST = re.compile(
    r"(?im)^(?:#{1,3} |\*\*|\[|-{3} )?(?:the )?user(?:'s)? (?:request|message|prompt|query)"
    r"(?::\*\*|\*\*:?|\]:?| -{3}|:|$)\s*"
)


def is_brief(text: str, headless: bool) -> bool:
    """`headless` is the client's word that no terminal was attached, after which one sign is enough."""
    persona = _PERSONA.match(text)
    if not (persona or headless):
        return False
    scripted = bool(_ASSISTANT.search(text) or _REPLY_FORMAT.search(text) or _OTHER_SESSION.search(text))
    return scripted or bool(persona and (len(text) >= LONG_BRIEF or (headless and persona["role"] and "\n" in text)))


def reports_on_another(text: str) -> bool:
    """Whether an observer or a summariser is being handed another session."""
    persona = _PERSONA.match(text)
    if persona and persona["role"] and _OTHER_SESSION.search(text):
        return True
    return bool(_REPLY_FORMAT.search(text, max(len(text) - LONG_BRIEF, 0)) and forwarded_from(text) is not None)


def forwarded_from(text: str) -> int | None:
    """Where a conversation starts that is written out with its speakers' names."""
    reply = _ASSISTANT.search(text)
    asked = reply and _USER.search(text)
    return min(asked.start(), reply.start()) if reply and asked else None


def request_in(text: str) -> int:
    """Where the person's words start, in a brief that hands them on under a heading. Else 0."""
    found = _PERSONA.match(text) and not _ASSISTANT.search(text) and _REQUEST.search(text)
    return found.end() if found else 0
