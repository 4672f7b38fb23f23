"""Which characters of a `user` turn are not the person's, and the parts that the turn is therefore stored as."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from core.types import Anchor, Session, Turn
from input.speech.briefs import is_brief, reports_on_another
from input.speech.echoes import echoes
from input.speech.envelopes import envelopes
from input.speech.notices import notices
from input.speech.pastes import LONG_MESSAGE, pastes
from input.speech.span import Span, gaps, shifted, trimmed
from input.speech.templates import Sighting, Templates


def attributed(
    session: Session, templates: Templates, stored_as: Callable[[str], str | None] = lambda _: None
) -> tuple[Session, list[Sighting]]:
    """The session with each prompt cut into its speakers' parts, and earlier prompts that prove to hold a template.

    A prompt that is stored already keeps the id that it has there, however it would be cut today.
    """
    turns: list[Turn] = []
    earlier, first_parts = [], {}
    for turn in session.turns:
        if turn.role != "user":
            turns.append(turn)
            continue
        if stored := stored_as(turn.id):
            cut = [replace(turn, id=stored)]
        else:
            cut = []
            for part, is_prompt in _prompts(turn, session.headless):
                earlier += templates.learn(session, part) if is_prompt else []
                cut += without_template(part, templates) if is_prompt else [part]
            cut = [piece for part in cut for piece in _without_echoes(part, turns)]
        turns += cut
        first_parts[turn.id] = cut[0].id if cut else turn.id
    names = {name: first_parts.get(name) or stored_as(name) or name for pair in session.rewinds for name in pair}
    return replace(session, turns=turns, rewinds=[(names[a], names[b]) for a, b in session.rewinds]), earlier


def without_template(prompt: Turn, templates: Templates, keep: bool = False) -> list[Turn]:
    """With `keep`, the template stays as pasted. Its first copies do, in case it is a person's own boilerplate."""
    spans = [span._replace(role="pasted" if keep else None) for span in templates.spans(prompt.text)]
    return _parts(replace(prompt, role="user"), _with_middle(prompt.text, spans)) if spans else [prompt]


def foreign_spans(text: str) -> list[Span]:
    """All that the person did not type, pastes included. Release 0.1.0 stored turns with their envelopes on."""
    spans = _machine_spans(text, headless=False)
    for start, end in list(gaps(text, spans)):
        own = text[start:end]
        spans += shifted([Span(0, len(own), "pasted")] if is_brief(own, headless=False) else pastes(own), start)
    return spans


def foreign_in_history(sessions: Iterable[Session]) -> dict[str, list[Span]]:
    """By turn id, the spans of stored `user` turns that are not the person's, with text that many sessions share."""
    templates, prompts = Templates(), []
    for session in sessions:
        for turn in (turn for turn in session.turns if turn.role == "user"):
            prompts.append(turn)
            for part, is_prompt in _prompts(turn, headless=False):
                if is_prompt:
                    templates.learn(session, part)
    return {turn.id: spans for turn in prompts if (spans := _with_templates(turn.text, templates))}


def _without_echoes(part: Turn, before: list[Turn]) -> list[Turn]:
    return _parts(part, _with_middle(part.text, echoes(part.text, before))) if part.role == "user" else [part]


def _with_middle(text: str, spans: list[Span]) -> list[Span]:
    """Cutting a long message into short pieces must not make its middle pass for typing."""
    left = list(gaps(text, spans))
    if sum(end - start for start, end in left) <= LONG_MESSAGE:
        return spans
    return spans + [Span(start, end, "pasted") for start, end in left[1:-1]]


def _with_templates(text: str, templates: Templates) -> list[Span]:
    shared = templates.spans(text)
    if not shared:
        return foreign_spans(text)
    spans = _machine_spans(text, headless=False) + shared
    return spans + [span for start, end in gaps(text, spans) for span in shifted(pastes(text[start:end]), start)]


def _machine_spans(text: str, headless: bool) -> list[Span]:
    if reports_on_another(text):
        return [Span(0, len(text), None if headless else "pasted")]
    spans = envelopes(text)
    return spans + [span for start, end in gaps(text, spans) for span in shifted(notices(text[start:end]), start)]


def _prompts(turn: Turn, headless: bool) -> list[tuple[Turn, bool]]:
    """Each part, and whether it is the prompt itself. One that reads as a program's brief is kept as pasted."""
    spans = _machine_spans(turn.text, headless)
    found = []
    for part in _parts(turn, spans):
        # An app that puts an envelope on prompts has a person behind it.
        briefs = part.role == "user" and is_brief(part.text, headless and not spans)
        found.append((_part(part, Span(0, len(part.text), "pasted")) if briefs else part, part.role == "user"))
    return found


def _parts(turn: Turn, spans: list[Span]) -> list[Turn]:
    if not spans:
        return [turn]
    kept = [Span(*trimmed(turn.text, start, end), role) for start, end, role in spans if role]
    kept += [Span(start, end, turn.role) for start, end in gaps(turn.text, spans)]
    return [_part(turn, span) for span in sorted(kept) if turn.text[span.start : span.end].strip("-=#*: \n")]


def _part(turn: Turn, span: Span) -> Turn:
    """Its id says where it lay in the whole message, so a tombstone on either covers the same words."""
    place, role = Anchor(turn.id, span.start, span.end).whole, span.role or turn.role
    name = f"{place.turn}~{place.start}-{place.end}{role[0]}"
    return replace(turn, role=role, text=turn.text[span.start : span.end], id=name)
