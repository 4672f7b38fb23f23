"""What an agent's own words say is done, is left, or did not work."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from core.text import one_line, shorten
from core.types import Turn
from engine.recall.handoff.requests import requests_in

_BLOCKS = re.compile(
    r"(?ms)^\s*```.*?(?:^\s*```|\Z)|^`?★.*?─{10,}`?\n.*?─{10,}`?|^::[\w-]+\{.*?\}$|<(oai-[\w-]+)>.*?</\1>"
)
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+(?:\[([ xX])\]\s*)?")
_LINK = re.compile(r"\[([^\]\n]+)\]\((?:[^)\n]+)\)")
_SENTENCE = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)\s+(?=[^a-z])|(?<=[。！？])")
_LEFT_HEADING = re.compile(
    r"(?i)\b(?:remain(?:s|ing)|still (?:to|need|open|left|pending|missing)|to[- ]?dos?|next (?:steps?|up)|up next"
    r"|what'?s (?:left|next)|left to|not (?:yet )?done|outstanding|follow-?ups?|open (?:items|questions)|blocked"
    r"|you(?:'ll| will)? need to)\b|^next:?$|残り|残って|次のステップ|未対応|未完了|下一步|待办|剩余"
)
_LEFT = re.compile(
    r"(?i)\b(?:remains?(?: to be \w+| open| undone)?(?=[.;,!]|$)|what remains|remaining (?:work|step|task|item|part)s?"
    r"|still (?:needs?|to do|to be|fails?|failing|open|pending|missing|running|broken|red|tabled|in progress|have to)"
    r"|(?:not|\w+n't) (?:been )?(?:yet|committed|pushed|implemented|wired|started|finished|done)|yet to|left to do"
    r"|(?:is|are) left(?=[.;,]|$)|next steps?|(?:is|are|comes?) next|uncommitted|blocked (?:on|by)|(?<=is )waiting for"
    r"|you(?:'ll| will) need to|(?:i|we) ha(?:ve not|ven't))\b|^(?:next|todo|remaining|left)\b ?[:,]"
    r"|残って|残り|未対応|未実装|まだ|还需要|尚未"
)
_NOTHING_LEFT = re.compile(r"(?i)\b(?:no|nothing|none|zero|0)\b[^.;,]{0,50}\b(?:remain|left|outstanding|uncommitted)")
_FAILED = re.compile(
    r"(?i)\b(?:(?:i|we) (?:first |also |initially )?(?:tried|attempted)|(?<!i )did(?: not|n't) (?:work|help|fix)"
    r"|(?:approach|attempt|that) (?:failed|won't work|doesn't work)|dead end|no luck"
    r"|(?:i|we) (?:could(?: not|n't)|was unable to|reverted|backed out))\b|^(?:tried|could(?: not|n't))\b"
    r"|うまくいきません|失敗しました"
)
_ASKS = re.compile(r"(?i)[?？]\W*$|^(?:let me know|tell me|say the word|please (?:confirm|choose|run|try))\b")
_PLEASANTRY = re.compile(r"(?i)anything else|how can i help|if you (?:need|have) any")
_INTENT = re.compile(
    r"(?i)\b(?:let me(?! know)|let['’]s|i['’]ll (?!leave|keep|remember|stop|use)|i will now|i need to|next,? i"
    r"|i['’]m (?:now |also )?\w+ing)\b|^(?:now|next)\b(?! (?:you|it|when|if|every|all|both)\b|:)"
    r"|^(?:re-?)?(?:runn|check|spawn|start|creat|add|fix|updat|writ|push|commit|dispatch|verify|implement|mak|look)"
    r"t?ing\b(?!.*\b(?:is|are|was|were|will|would)\b)"
    r"|(?:ましょう|てみます|(?<!お願い)(?<!いた)します|[見べめせえきり]ます(?<!あります)(?<!なります)(?<!できます))[。：:]?$"
)
_WAITS = re.compile(r"(?i)\bwait(?:ing)? (?:on|for) (?!you)")
_OFFER = re.compile(r"(?i)\b(?:if|once|when|whenever) you|\b(?:every|in the|any) future|from now on|and i['’]ll")
_REPORTS = re.compile(
    r"(?i)\b(?:done|complete|finished|ready|pass(?:es|ed|ing)?|green|clean|you|your|now|yes|no)\b|https?://"
    r"|(?:^|[.!:] |\b(?:i|i've|is|are|been|and) )\w{2,}ed\b"
)
_FILLER = re.compile(
    r"(?i)\W*(?:all |looks )?(?:done|good|great|perfect|excellent|ok(?:ay)?|sure|got it|noted|summary|yes|no)\W*"
)


@dataclass
class Reply:
    said: list[str] = field(default_factory=list)  # All of it, a sentence or a list's item each.
    done: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    asks: list[str] = field(default_factory=list)
    goes_on: bool = False  # It ends by saying what it is about to do.
    waits: bool = False  # For other agents, or for a job.
    is_report: bool = False  # It reads as the end of a piece of work.


def reply_of(text: str) -> Reply:
    reply, lists_what_is_left = Reply(), False
    for line in _BLOCKS.sub("", text[:20_000]).split("\n"):
        item = _ITEM.match(line)
        plain = one_line(_LINK.sub(r"\1", line[item.end() if item else 0 :]).replace("**", "")).strip("#> ")
        if line.lstrip().startswith("|") or not re.search(r"[^\W_]", plain):
            continue
        is_heading = not item and (line.startswith("#") or bool(re.fullmatch(r"\*\*[^*]+\*\*:?", line.strip())))
        if item and (item[1] == " " or (lists_what_is_left and not item[1])):
            reply.said.append(plain)
            reply.left.append(plain)
        elif not is_heading:
            sentences = _sentences(plain)
            for sentence in sentences:
                _sort(reply, sentence)
            plain = sentences[-1]
        if not item:
            leads_in = is_heading or plain.endswith((":", "："))
            lists_what_is_left = leads_in and bool(_LEFT_HEADING.search(plain)) and not _NOTHING_LEFT.search(plain)
    reply.asks = [each for each in reply.asks if each in reply.said[-6:]]
    if not reply.said and (heading := one_line(text).strip("#* ")) and "\n" not in text:
        return Reply(said=[heading], goes_on=True)  # The title of the step that it is beginning.
    last = " ".join(reply.said[-1:])
    reply.waits = not reply.asks and bool(_WAITS.search(last))
    announces = any(map(_INTENT.search, reply.said[-2 if len(text) < 400 else -1 :])) and not _OFFER.search(last)
    reply.goes_on = reply.waits or text.rstrip().endswith((":", "：")) or (announces and not reply.asks)
    reply.is_report = len(text) > 400 or bool(reply.asks or reply.left or "ました" in text or _REPORTS.search(text))
    return reply


def option_in(text: str, name: str) -> str | None:
    """The line of a reply that a user means by "5" or "option B"."""
    found = re.findall(rf"(?im)^[#*|\s-]*(?:option |#)?{re.escape(name)}\**(?:[.):]| +[|—–-])[*\s]+(.+)", text)
    return f"{name}. {one_line(found[-1].replace('**', '').strip('| '))}" if found else None


def joined(sentences: list[str]) -> str:
    """A list's items have no full stops."""
    return " ".join(each + ";" * (each[-1].isalnum() or each[-1] in "`)") for each in sentences).rstrip(";")


def outcome_of(turns: list[Turn]) -> str | None:
    """What came of a session, in a line, from its last turns."""
    replies = [reply for turn in turns if turn.role == "assistant" and (reply := reply_of(turn.text)).said]
    if not replies:
        return None
    last = replies[-1]
    trailing = [*takewhile(lambda turn: turn.role != "assistant", reversed(turns))]
    is_unanswered = any(request.stands_alone for request in requests_in(trailing[::-1], []))
    if last.goes_on or is_unanswered:
        how = "The last request has no reply. Before it" if is_unanswered else "Stopped at"
        return shorten(f"{how}: {joined(last.said[-2:] if last.goes_on else last.done or last.said)}", 160)
    done = shorten(joined((last.done or last.said)[:3]), 110 if last.left else 160)
    return f"{done} Left: {shorten(last.left[0], 80)}" if last.left and last.done else done


def _sentences(line: str) -> list[str]:
    found: list[str] = []
    for piece in filter(None, map(str.strip, _SENTENCE.split(line))):
        if found and found[-1].count("`") % 2:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def _sort(reply: Reply, sentence: str) -> None:
    reply.said.append(sentence)
    if _FILLER.fullmatch(sentence):
        return
    if _ASKS.search(sentence):
        reply.asks += [] if _PLEASANTRY.search(sentence) else [sentence]
    elif sentence.endswith((":", "：")) and (len(sentence) < 50 or sentence.startswith("Here")):
        return
    elif _FAILED.search(sentence):
        reply.failed.append(sentence)
    elif _LEFT.search(sentence) and not _NOTHING_LEFT.search(sentence):
        reply.left.append(sentence)
    elif not _INTENT.search(sentence):
        reply.done.append(sentence)
