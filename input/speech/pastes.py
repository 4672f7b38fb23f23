"""What a person pasted into a prompt. It stays in their turn, but its lines are read with the role `pasted`."""

import re
from collections.abc import Iterator

from input.speech.blocks import blocks_in
from input.speech.briefs import forwarded_from
from input.speech.envelopes import is_material
from input.speech.span import Span

LONG_MESSAGE = 4000  # People do not type this much: what lies between the ends of such a message was pasted.
TYPED_END = 700
REMARK = 300

_OUTPUT = r"(?:errors?|exceptions?|warnings?|traceback|stack ?trace|logs?|output|failures?)"
_WRITING = r"(?:issue|ticket|review|comment|feedback|message|e-?mail|report|reply|response|post|suggestion|finding)s?"
_OTHERS = (
    r"(?:some(?:one|body)|he|she|they|users?|customers?|clients?|colleagues?|co-?workers?|reviewers?|maintainers?"
    r"|bots?|agent|model|chatgpt|gemini|codex|copilot|coderabbit|claude|docs?|readme|@\w+)"
)
_INTRODUCES_OUTPUT = re.compile(
    rf"(?i)\b(?:this|these|following|here(?:'s| is| are)(?: the| my)?|got|get|getting) (?:\w+ ){{0,2}}{_OUTPUT}\b"
    r"|\b(?:get|got|getting|see|seeing|prints?|shows?|throws?|returns?) (?:this|these|the following)\W*$"
    r"|\b(?:fail(?:s|ed|ing)?|crash(?:es|ed)|errors out|dies)(?: with(?: this)?)?\W*$|\bit (?:says|said|prints)\W*$"
    rf"|^\W*(?:the )?{_OUTPUT}(?: message)?(?: is| was| says)?\W*$"
)
_INTRODUCES_WRITING = re.compile(
    r"(?i)(?:^|\b(?:please|you|and|then) )(?:translate|proofread|paraphrase)\b"
    r"|\b(?:summari[sz]e|rephrase|reword) (?:this|these|the following)\b"
    rf"|\b{_OTHERS} (?:\w+ )?(?:said|says|wrote|writes|filed|reported|sent|posted|commented|replied|left)\b"
    rf"|\b{_WRITING} (?:\w+ )?(?:from|by) (?!me\b|now\b)|\b(?:got|received) (?:\w+ ){{1,2}}{_WRITING}\b"
    r"|\b(?:this|the following|here(?:'s| is) (?:the|an?)) (?:\w+ )?(?:issue|ticket|review|e-?mail|report|post)\W*$"
    rf"|\b(?:think (?:of|about)|thoughts on) (?:this|these) {_WRITING}|\bhad this to say\b"
    rf"|\b(?:reviewer|review|bot|pr|coderabbit|copilot)(?:'s)? (?:comments?|feedback)\W*$"
    r"|翻訳|翻译|翻譯|\b(?:übersetze|traduis|traduce|traduza)\b"
)
# A rule can name the same things: "When you get this error:", "Always translate labels:".
_IS_RULE = re.compile(r"(?i)\b(?:always|never|when(?:ever)?(?= you)|if you|from now on|rules?)\b")
_LEAD_IN = re.compile(r"[:：]\\?(?=\s|[\"“「])|：|[?.]\\?[ \t]*(?=\n)")
_SENTENCE_START = re.compile(r"(?s).*(?:\n|[.!?] )")
_QUOTED = re.compile(r'"""[\s\S]*?"""|```[\s\S]*?```|"[^"]*"(?!\w)|“[^“”]*”|「[^「」]*」|(?:>.*\n?)+')
_QUOTATION = re.compile(r'\A["“][^"“”]{60,}["”](?=\s+\S)|^"""\n(?:(?!""")[\s\S])*"""$', re.MULTILINE)
_PRINTED = re.compile(
    r"^[ \t]{0,40}(?:[\w.]{0,80}(?:Error|Exception|Warning)(?:\[\w+\])?:"
    r"|(?:error|fatal|warning|panic|hint)(?:\[\w+\]| TS\d+)?: "
    r"|(?:ERROR|FATAL|FAILED|FAIL|WARN|INFO|DEBUG)\b[:\] ]|npm (?:ERR|WARN)|Traceback \(|File \"|at \S+ \(|E {3}"
    r"|[$%➜] |\S{1,40}@\S{1,60} \S{1,60} [%$] |\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\d{1,6} \| |[✗✖✓⏺⎿─-╬]|\{\"|##\[).*",
    re.MULTILINE,
)
# What a code host or a review bot puts on a comment, and is copied with it.
_REVIEW = re.compile(
    r"(?m)^(?:Comment on lines? [+-]?\d|\S{1,200}, line \d+(?:-\d+)? \(link\)|Suggested change$"
    r"|\W{0,6}Potential issue\b|\W{0,6}Prompt (?:for AI Agents|To Fix With AI)|Verify each finding against"
    r"|This is a comment left during a code review"
    r"|\S{1,60}\[bot\]|\S{1,60} (?:bot )?(?:commented|reviewed) (?:on |\d+ \w+ ago))"
)
_BREAK = re.compile(r"\n[ \t\\]*\n\s*")
_PROSE = re.compile(r"[^\W\d_][^\n{}|=]*\Z")
_TO_THE_AGENT = re.compile(
    r"[a-z]|(?i:please|pls|can you|could you|fix|what|thoughts|let's|from now on|by the way|btw|anyway)\b|.*[?？]\Z"
)
_LAYOUT = re.compile(r"^[ \t]{0,8}(?:```|~~~|>).*", re.MULTILINE)


def pastes(text: str) -> list[Span]:
    """The spans can overlap."""
    found = [match.span() for pattern in (_PRINTED, _QUOTATION) for match in pattern.finditer(text)]
    if "</" in text:
        found += [(b.start, b.end) for b in blocks_in(text) if is_material(b) and text[b.body_start] in "\n\\"]
    if review := _REVIEW.search(text):
        opening = _BREAK.search(text, 0, min(review.start(), REMARK))
        start = opening.end() if opening and _TO_THE_AGENT.match(text[: opening.start()]) else 0
        found.append((start, _end_of_writing(text, review.end())))
    if (forwarded := forwarded_from(text)) is not None:
        found.append((forwarded, _end_of_writing(text, forwarded)))
    if len(text) > LONG_MESSAGE:
        found.append(_middle(text))
    return [Span(start, end, "pasted") for start, end in [*found, *_introduced(text)] if start < end]


def _introduced(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    for mark in _LEAD_IN.finditer(text, 0, LONG_MESSAGE):
        if mark.start() < at:
            continue
        before = text[max(mark.start() - REMARK, at) : mark.start()]
        lead = before[found.end() :] if (found := _SENTENCE_START.match(before)) else before
        output = mark[0][0] in ":：" and _INTRODUCES_OUTPUT.search(lead)
        points = mark[0][0] in ":：" or re.search(r"(?i)\b(?:this|these|following|below)\b", lead)
        if (output or (points and _INTRODUCES_WRITING.search(lead))) and not _IS_RULE.search(lead):
            start = len(text) - len(text[mark.end() :].lstrip())
            quoted = _QUOTED.match(text, start)
            at = quoted.end() if quoted else _end_of_output(text, start) if output else _end_of_writing(text, start)
            yield start, at


def _end_of_output(text: str, start: int) -> int:
    """Where the paragraphs of plain prose that close the message begin."""
    end = len(text)
    for gap in reversed(list(_BREAK.finditer(text, start))):
        if not _PROSE.match(text, gap.end(), end) or _PRINTED.match(text[gap.end() : end]):
            break
        end = gap.start()
    return end


def _end_of_writing(text: str, start: int) -> int:
    """Someone else's prose looks like the person's, so only a last remark to the agent is theirs."""
    gap = max(_BREAK.finditer(text, start), key=re.Match.start, default=None)
    is_remark = gap and len(text) - gap.end() <= REMARK and _TO_THE_AGENT.match(text, gap.end())
    return gap.start() if gap and is_remark else len(text)


def _middle(text: str) -> tuple[int, int]:
    """One stretch, which takes in any code and quotes near the ends, so that the speaker does not change within it."""
    laid_out = [found.span() for found in _LAYOUT.finditer(text)]
    start, end = TYPED_END, len(text) - TYPED_END
    start = text.rfind("\n", 0, start) + 1 or start
    end = text.find("\n", end) + 1 or end
    return (min(start, laid_out[0][0]), max(end, laid_out[-1][1])) if laid_out else (start, end)
