"""What an agent's own words say is done, is left, or did not work."""

import re
from dataclasses import dataclass, field

from core.text import one_line, shorten
from core.types import Turn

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
    r"(?i)\b(?:(?:i|we) (?:first |also |initially )?(?:tried|attempted)|did(?: not|n't) (?:work|help|fix)"
    r"|(?:approach|attempt|that) (?:failed|won't work|doesn't work)|dead end|no luck"
    r"|(?:i|we) (?:could(?: not|n't)|was unable to|reverted|backed out))\b|^(?:tried|could(?: not|n't))\b"
    r"|うまくいきません|失敗しました"
)
_ASKS = re.compile(r"(?i)[?？]\W*$|^(?:let me know|tell me|say the word|please (?:confirm|choose|run|try))\b")
_PLEASANTRY = re.compile(r"(?i)anything else|how can i help|if you (?:need|have) any")
_INTENT = re.compile(
    r"(?i)\b(?:let me(?! know)|let['’]s|i['’]ll (?!leave|keep|remember|stop|use)|i will now|i need to|next,? i"
    r"|i['’]m (?:now |also )?\w+ing)\b|^now\b.*:$|^(?:now )?(?:running|checking|spawning|starting|waiting|creating)\b"
    r"|(?:ましょう|てみます|(?:確認|修正|実行|追加|作成|実装|更新)します)[。：:]?$"
)
_FILLER = re.compile(
    r"(?i)\W*(?:all )?(?:done|good|great|perfect|excellent|ok(?:ay)?|sure|got it|noted|summary|yes|no)\W*"
)


@dataclass
class Reply:
    said: list[str] = field(default_factory=list)  # All of it, a sentence or a list's item each.
    done: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    asks: list[str] = field(default_factory=list)
    goes_on: bool = False  # It ends by saying what it is about to do.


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
            sentences = [*filter(None, (each.strip() for each in _SENTENCE.split(plain)))]
            for sentence in sentences:
                _sort(reply, sentence)
            plain = sentences[-1]
        if not item:
            leads_in = is_heading or plain.endswith((":", "："))
            lists_what_is_left = leads_in and bool(_LEFT_HEADING.search(plain)) and not _NOTHING_LEFT.search(plain)
    ending = reply.said[-2:]
    reply.asks = [each for each in reply.asks if each in reply.said[-6:]]
    reply.goes_on = len(text) < 700 and not reply.asks and any(map(_INTENT.search, ending))
    return reply


def outcome_of(turns: list[Turn]) -> str | None:
    """What came of a session, in a line, from its last turns."""
    replies = [reply for turn in turns if turn.role == "assistant" and (reply := reply_of(turn.text)).said]
    if not replies:
        return None
    last = replies[-1]
    if last.goes_on or turns[-1].role != "assistant":
        how = "Stopped at" if turns[-1].role == "assistant" else "The last request has no reply. Before it"
        return shorten(f"{how}: {' '.join(last.said[-2:] if last.goes_on else last.done or last.said)}", 160)
    done = shorten(" ".join((last.done or last.said)[:3]), 110 if last.left else 160)
    return f"{done} Left: {shorten(last.left[0], 80)}" if last.left and last.done else done


def _sort(reply: Reply, sentence: str) -> None:
    if _FILLER.fullmatch(sentence):
        return
    reply.said.append(sentence)
    if _ASKS.search(sentence):
        reply.asks += [] if _PLEASANTRY.search(sentence) else [sentence]
    elif sentence.endswith((":", "：")) and len(sentence) < 50:
        return
    elif _FAILED.search(sentence):
        reply.failed.append(sentence)
    elif _LEFT.search(sentence) and not _NOTHING_LEFT.search(sentence):
        reply.left.append(sentence)
    elif not _INTENT.search(sentence):
        reply.done.append(sentence)
