"""Whose fault an error is. An outage can come with any status, so the input is blamed only when the words say so."""

import re

from core.errors import BadReply, TooLong, Unavailable

_OUTAGE = re.compile(
    r"(?i)(?:failed|unable) to (?:load|initiali[sz]e|allocate|create)|(?:not|no models?) loaded|loading model"
    r"|out of memory|insufficient|requires more|api[ _-]?key|model.{0,80}(?:not found|not exist|crashed)|invalid model"
)
_OVERFLOW = re.compile(
    r"(?i)context[ _](?:size|length|window|overflow)|maximum context|tokens to keep|input token count"
    r"|(?:prompt|input|request|message|string)s? (?:is |was |are )?too (?:long|large)"
)
_BLIND = re.compile(
    r"(?i)image input is not supported|not support (?:images|image input|vision|multimodal)|image_url is only supported"
    r"|not a multimodal model|support image input"
)
_CROWDED = re.compile(r"(?i)context size has been exceeded|space in the KV cache")
_MODERATED = re.compile(r"(?i)flagged|content[ _](?:filter|policy|management policy)")


class Unexplained(Unavailable):
    """It may be this task or the server. Other tasks are still tried, and none of them loses a try."""


def is_outage(error: str) -> bool:
    return bool(_OUTAGE.search(error))


def is_crowded(status: int, error: str) -> bool:
    """The requests that llama.cpp serves share one context. It refuses a prompt that is itself too long with 400."""
    return status >= 500 and bool(_CROWDED.search(error))


def cannot_see(error: str) -> bool:
    return bool(_BLIND.search(error))


def fault_of_input(error: str) -> BadReply | None:
    if is_outage(error):
        return None
    if _OVERFLOW.search(error):
        return TooLong(f"the prompt does not fit the model's context ({error})")
    return BadReply(f"the provider's moderation refused the text ({error})") if _MODERATED.search(error) else None
