"""Removes secrets from text before it is stored or sent.

A secret shows by its own shape, by a telling name beside it, or by its place in a URL, a command or a call. Every
search starts from a literal and looks a bounded way from it, so the time is linear, and prose meets almost no pattern.
"""

from input.redact import named, names, nearby, places, shapes
from input.redact.hints import Hints, positions
from input.redact.patterns import MARK, Span, compiled
from input.redact.values import is_distinctive

__all__ = ["MARK", "redact", "secret_spans"]

_HINTS = Hints([*names.HINTS, *places.HINTS])
_NOT_PROSE = r"[\d!@#$%^&=A-Z](?<![\s(`*][A-Z\d])(?:(?<![A-Z])|(?![a-z]{3}))"  # No plain word has this.
_ECHOED = 20  # Of a text's secrets, so many are also looked for where nothing announces them.


def redact(text: str) -> str:
    kept, position = [], 0
    for start, end in secret_spans(text):
        kept += [text[position:start], MARK]
        position = end
    return "".join(kept) + text[position:] if kept else text


def secret_spans(text: str) -> list[Span]:
    """In order, and apart from each other."""
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    hints = _HINTS.in_text(lowered)
    spans = [*shapes.spans(text, lowered), *places.spans(text, lowered, hints)]
    if hints:
        spans += filter(None, (_value_of(name, text) for name in names.names_in(text, lowered, hints)))
    return _joined(spans + _echoes(text, spans)) if spans else spans


def _value_of(name: names.Name, text: str) -> Span | None:
    odd = compiled(_NOT_PROSE).search(text, max(name.start - 32, 0), name.end + 120)
    if not odd and name.tells == names.Tells.LITTLE and name.text.lower() != "seed":
        return None
    may_be_near = odd or text.endswith('" as the ', 0, name.start)
    return named.joined_to(text, name) or (nearby.near(text, name) if may_be_near else None)


def _echoes(text: str, spans: list[Span]) -> list[Span]:
    values = dict.fromkeys(text[start:end] for start, end in spans[:_ECHOED])
    return [(at, at + len(value)) for value in filter(is_distinctive, values) for at in positions(value, text)]


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
