"""Which of the user's prompts is the task. The last one is often "yes", "go on" or "commit it"."""

import re
from dataclasses import replace
from typing import NamedTuple

from core.language.stop_words import STOP_WORDS
from core.text import one_line
from core.tombstones import ERASED, erased
from core.types import Turn

SUBSTANCE = 2  # Words that say what the work is about.
LONGEST = 3000

_STEERING = """yes yeah yep yup sure okay alright fine good great nice perfect cool thanks thank please pls lgtm looks
sounds right correct agree agreed approved continue proceed ahead going keep carry resume again retry try next done
finish rest remaining lets let make work works worked working fix fixes fixed change changes everything things thing
commit commits committed push pushed merge merged open create draft rebase pull request branch main master latest ship
update apply implement start run first second third option recommended both these those now then still just hello hey
check left pick stop wait tests test dont new what's whats it's that's"""
_EMPTY = STOP_WORDS | frozenset(_STEERING.split())
_WORD = re.compile(r"[^\W\d_][\w'’]{2,}|\d{2,}")
_UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]"  # Slow to compile, so only on first use.
_UNSPACED_STEERING = re.compile(
    r"お願い(?:します|いたします)?|(?:して)?ください|続けて|続き|進めて|コミット|プッシュ|マージ|ありがとう(?:ございます)?|はい|作成|继续|好的|谢谢|提交"
)
_GREETING = re.compile(r"(?i)\W*(?:hi|hello|hey|test|ping|thanks?|thank you|ok(?:ay)?|exit|quit)(?: there)?\W*")
_LEANS_BACK = re.compile(
    r"(?i)(?:(?:ok|okay|sure|oh|hm+)\W+)*(?:(?:let'?s |please )?(?:do|try|go with) (?:that|it|this|both|them|option)\b"
    r"|(?:but|i meant|go ahead|go(?= ?[-,.])|yes|yeah|yep|no|nope|sorry)\b)"
)
_PICKING_UP = re.compile(r"(?i)\b(?:hand-?off|(?:pick|take) (?:it |this )?(?:up where|over)|where .{0,30}left off)\b")


class Request(NamedTuple):
    text: str
    at: str
    place: int  # Among the turns.
    steers: bool = False  # It came while the agent was at work on an earlier one.

    @property
    def stands_alone(self) -> bool:
        """Whether it says what the work is, without the conversation before it."""
        if self.text.startswith("/"):
            return not re.match(r"/(?:commit|push|pr)\b", self.text)
        is_short = len(self.text) < 140
        if (
            self.steers
            or self.text[:2] == '{"'
            or (is_short and (_PICKING_UP.search(self.text) or _LEANS_BACK.match(self.text)))
        ):
            return False
        text, unspaced = self.text[:600].lower(), 0
        if not text.isascii():
            text, unspaced = re.subn(_UNSPACED, " ", _UNSPACED_STEERING.sub(" ", text))
        return len(set(_WORD.findall(text)) - _EMPTY) + unspaced // 4 >= SUBSTANCE


def requests_in(turns: list[Turn], orders: list[tuple[str, str]]) -> list[Request]:
    """In order. What was pasted counts only where nothing was typed beside it."""
    found: list[Request] = []
    for place, turn in enumerate(turns):
        text = one_line(re.sub(f"{ERASED}+", " ", _both_ends(turn.text))) if turn.role != "assistant" else ""
        follows = bool(found) and turns[place - 1].role != "assistant" and found[-1].at == (turn.at or "")
        if not text or _GREETING.fullmatch(text):
            continue
        if not follows:
            found.append(
                Request(text, turn.at or "", place, steers=place > 0 and _answers_a_form(turns[place - 1], turn))
            )
        elif turn.role == "user" and turns[found[-1].place].role == "pasted":
            found[-1] = Request(f"{text} [pasted: {found[-1].text}]", turn.at or "", place)
        else:
            added = text if turn.role == "user" else f"[pasted: {text}]"
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {added}")
    for at, text in orders:
        if text and not re.search(r"memory-(?:setup|refresh)|handoff", text):
            found.append(Request(text, at, sum((turn.at or "") <= at for turn in turns) - 1))
    return sorted(found, key=lambda request: (request.place, request.at))


def opening_of(turns: list[Turn]) -> str:
    """What a session was begun for, from its first turns. One that carries out a plan has only that plan's title."""
    if turns and turns[0].role == "assistant" and turns[0].text.startswith("# "):
        return turns[0].text.partition("\n")[0].strip("# ")
    requests = requests_in([*map(as_typed, turns)], [])
    said = (turn.text for turn in turns if turn.role == "user" and "</" not in turn.text)
    return next((each.text for each in [*(r for r in requests if r.stands_alone), *requests]), next(said, ""))


def as_typed(turn: Turn) -> Turn:
    """Release 0.1.0 stored prompts with a host app's text around them."""
    if turn.role != "user" or not (turn.disowned or "</" in turn.text):
        return turn
    from input.speech.attribution import foreign_spans  # Slow to load, and seldom needed.

    spans = [(span.start, span.end) for span in foreign_spans(turn.text) if not span.role]
    return replace(turn, text=erased(turn.text, [*spans, *turn.disowned]))


def _answers_a_form(before: Turn, turn: Turn) -> bool:
    """A form's question is stored alone, with the time of its answer."""
    is_question = before.role == "assistant" and before.text.endswith(("?", "？")) and "\n" not in before.text
    return is_question and bool(turn.at) and before.at == turn.at


def _both_ends(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]} … {text[-LONGEST // 2 :]}"


def task_in(requests: list[Request]) -> int:
    """The place of the last request that stands alone, or else of the first."""
    return next((number for number in reversed(range(len(requests))) if requests[number].stands_alone), 0)
