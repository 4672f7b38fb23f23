"""Blocks that a host app or a client put before, after or around a prompt.

Hosts are too many to list, so a block is judged by its place, the words in its name, and its voice. One that is
plainly a program's is dropped. One that may be either's is kept as pasted, and so gives no orders.
"""

import re

from input.speech.blocks import Block, blocks_in
from input.speech.span import Span, gaps

_PROGRAMS = re.compile(
    "system|sys|reminder|reminders|notification|notice|hook|environment|env|ide|editor|automation|heartbeat"
    "|teammate|agent|subagent|harness|host|session|observed|metadata|meta|skill|skills|command|workspace|preamble"
    "|orchestrator|scheduled|cron|timer|runtime|injected|internal|sandbox|monitor|event|platform|attached|attachment"
    "|attachments|compaction|memories|datetime|timestamp|developer|relay"
)
# Alone, each is a name that people give to a part of their own prompt. Beside an unknown word it may be a host's.
_PROMPT_PARTS = re.compile(
    "task|tasks|goal|goals|context|background|instruction|instructions|rule|rules|constraint|constraints"
    "|requirement|requirements|spec|plan|note|notes|important|role|question|questions|format|steps|guidelines"
    "|objective|request|prompt|message|query|idea|problem|summary|description|preferences|conventions|standards"
    "|criteria|acceptance|success|style|coding|project|my|our|team|answer|feedback|todo|scope|input|expected|actual"
)
_MATERIAL = re.compile(
    "log|logs|error|errors|output|trace|traceback|stack|stdout|stderr|code|snippet|diff|example|examples|data|file"
    "|text|quote|document|doc|issue|review|comment|email|json|xml|yaml|sql|config|test|result|results|response|html"
    "|head|body|div|span|p|a|b|i|em|strong|ul|ol|li|table|tr|td|pre|script|template|button|form|label|select|details"
    "|section|header|footer|nav|main|svg|h|img|title|dependency|plugin|component"
)
_PERSON = re.compile(
    r"(?i)(?:current|latest|original)?(?:user|human)s?(?:query|input|request|message|prompt|task|text)"
)
_ABOUT_THE_USER = re.compile(
    r"(?i)\bthe user(?:'s (?:message|request|prompt)| (?:has|is|was) (?:currently |just )?"
    r"(?:attached|opened|selected|viewing|working|using))|\b(?:to|tell|ask) the user\b"
    r"|\b(?:you are|you're|this (?:session|conversation|agent)(?: is)?) (?:currently )?"
    r"(?:running|working|operating|runs|hosted) (?:in|inside|within|under|by)\b"
)
_COMMENT = re.compile(r'(?m)^User comment: "((?:(?!\nUser comment: )[\s\S])*?)"\n\nComment metadata:\n((?:.+\n){0,9})')
_HOSTS_OWN_LENGTH = 200  # Less than this beside a `<user_query>` is someone asking about that markup.


def envelopes(text: str) -> list[Span]:
    blocks = _standing_apart(text)
    if not blocks:
        return []
    loose = list(gaps(text, (Span(block.start, block.end) for block in blocks)))
    first, last = (loose[0][0], loose[-1][1]) if loose else (len(text), 0)
    if any(block.words[:1] == ["assistant"] for block in blocks):  # Another conversation, forwarded.
        return [Span(blocks[0].start, blocks[-1].end, "pasted")]
    own = [block for block in blocks if _PERSON.fullmatch("".join(block.words))]
    if len(own) == 1 and (not loose or sum(end - start for start, end in loose) >= _HOSTS_OWN_LENGTH):
        return _around(own[0], blocks, loose)
    judged = (_judged(text, block, block.end <= first or block.start >= last, not loose) for block in blocks)
    return [part for span in judged if span for part in _without_comments(text, span)]


def is_material(block: Block) -> bool:
    """Whether its name is one that people give to what they paste, or is HTML's."""
    return bool(_MATERIAL.fullmatch(block.words[-1]))


def _standing_apart(text: str) -> list[Block]:
    """Markup in the middle of a sentence is being talked about, unless a program's block was joined on at an end."""
    kept: list[Block] = []
    for block in blocks_in(text) if "</" in text or "[/" in text or "end" in text.lower() else ():
        chained = not text[kept[-1].end if kept else 0 : block.start][-200:].strip()
        opens = chained or text[max(block.start - 9, 0) : block.start].rstrip(" \t").endswith("\n")
        after = text[block.end : block.end + 9].lstrip(" \t")
        closes = after[:1] in ("", "\n", "<")
        joined_on = (chained or not after) and len(block.words) > 1 and _is_programs(text, block)
        if (opens and closes) or joined_on:
            kept.append(block)
    return kept


def _is_programs(text: str, block: Block) -> bool:
    if is_material(block) and not _PROGRAMS.fullmatch(block.words[0]):
        return False
    named = any(map(_PROGRAMS.fullmatch, block.words))
    return named or bool(_ABOUT_THE_USER.search(text, block.body_start, block.body_end))


def _judged(text: str, block: Block, at_an_end: bool, alone: bool) -> Span | None:
    introduced = text[max(block.start - 9, 0) : block.start].rstrip().endswith(":")
    if _is_programs(text, block):
        sure = at_an_end and not introduced and (alone or len(block.words) > 1)
        return Span(block.start, block.end, None if sure else "pasted")
    if not at_an_end or all(map(_PROMPT_PARTS.fullmatch, block.words)) or block.words[0] == "my":
        return None
    if is_material(block) and (len(block.words) == 1 or not alone):
        return None  # The chunker reads it as pasted.
    return Span(block.start, block.end, None if alone and re.search("[-_]", block.name) else "pasted")


def _without_comments(text: str, span: Span) -> list[Span]:
    """A host hands on the comments that the person left on a diff, and among them other people's."""
    spans, at = [], span.start
    for found in _COMMENT.finditer(text, span.start, span.end) if span.role is None else ():
        spans += [Span(at, found.start(1))] + [Span(*found.span(1), "pasted")] * (" by @" in found[2])
        at = found.end(1)
    return [*spans, span._replace(start=at)]


def _around(own: Block, blocks: list[Block], loose: list[tuple[int, int]]) -> list[Span]:
    """The host has marked the person's words, so the rest is its own."""
    others = [Span(block.start, block.end) for block in blocks if block != own]
    marks = [Span(own.start, own.body_start), Span(own.body_end, own.end)]
    return others + marks + [Span(start, end, "pasted") for start, end in loose]
