"""Plain text in which each turn opens with its speaker. Outside a generic adapter's folder it is a document."""

import re
from collections.abc import Iterator

from core.text import digest, slug
from core.types import Session, Turn
from core.vocabulary import Role
from input.dates import any_time
from input.source import Source

_LABEL = re.compile(
    r"(?im)^(?:\[([^\]\n]{8,40})\] ?)?(?:#{1,4} |\*\*)?"
    r"(?:(user|human|you|me)|(assistant|ai|bot|agent|model)|system|tool)"
    r"(?:\*\*:|:\*\*|:|\*\*$|$)"
)


def claims(source: Source) -> bool:
    labels = _LABEL.findall(source.head.replace("\r", "")) if source.tool else []
    return (
        any(user for _, user, _ in labels)
        and any(agent for _, _, agent in labels)
        and "<user_query>" not in source.head
    )


def read(source: Source) -> Iterator[Session]:
    _, *pieces = _LABEL.split(source.text())
    turns = []
    for when, user, agent, text in zip(pieces[::4], pieces[1::4], pieces[2::4], pieces[3::4], strict=True):
        role: Role = "user" if user else "assistant"
        turns += [Turn(role, text, any_time(when))] if user or agent else []
    yield Session(slug(source.tool or "generic"), f"{source.path.stem}-{digest(turns[0].text.strip())}", turns)
