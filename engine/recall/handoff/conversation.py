"""A conversation as requests, each with what the agent said before and after it."""

import re

from core import clock
from core.text import shorten
from core.types import Turn
from engine.recall.handoff.replies import Reply, joined, option_in, reply_of
from engine.recall.handoff.requests import Request, requests_in
from engine.recall.handoff.work import Work

_POINTS_BACK = re.compile(r"(?i)^\d|\b(?:that|those|this|these|it|them|both|option|one)\b|#\d\b")
_PICKS = re.compile(r"(?<![\w.-])(\d{1,2}|(?<=ption )[A-Ea-e])\b(?!\.\d)")


def requests_of(work: Work) -> list[Request]:
    given = work.activity.orders
    orders = [*zip((at for at, _ in given), work.safe([text for _, text in given]), strict=True)]
    requests = _with_steering(work, requests_in(work.turns, orders))
    once = [
        each
        for each, following in zip(requests, [*requests[1:], None], strict=False)
        if not following or following.text != each.text
    ]
    return _untyped(work, once) + _within_list(work, once)


def replies_after(work: Work, request: Request) -> list[Reply]:
    turns = [turn for turn in work.turns[request.place + 1 :] if turn.role == "assistant"]
    return [_reply(work, turn) for turn in turns[-20:]]


def reply_before(work: Work, request: Request) -> Reply:
    turn = work.turns[request.place - 1] if request.place > 0 else None
    if turn and work.turns[request.place].role == "assistant":  # The request is no turn of its own.
        turn = work.turns[request.place] if work.turns[request.place].at != request.at else None
    return _reply(work, turn) if turn and turn.role == "assistant" else Reply()


def answered(work: Work, request: Request) -> str | None:
    """A short prompt means little without what the agent had just said."""
    if request.place < 1 or len(request.text) > 160 or request.text.startswith(("/", "Implement the plan")):
        return None
    reply, before = reply_before(work, request), work.turns[max(request.place - 1, 0)]
    picked = (option_in(before.text, name) for name in _PICKS.findall(request.text) if before.role == "assistant")
    if options := [shorten(option, 200) for option in picked if option and work.repeatable(option)]:
        return joined(options[:3])
    if len("".join(reply.asks)) > 50:
        return end_of(reply.asks[-2:], 320)
    is_assent = not (request.stands_alone or re.search(r"(?i)\b(?:commit|push|pr)\b", request.text))
    points_back = len(request.text) < 100 and _POINTS_BACK.search(request.text)
    return end_of(reply.said[-3:], 320) if reply.asks or points_back or is_assent else None


def end_of(sentences: list[str], limit: int) -> str | None:
    while len(sentences) > 1 and len(" ".join(sentences)) > limit:
        sentences = sentences[1:]
    return shorten(joined(sentences), limit) or None


def _within_list(work: Work, requests: list[Request]) -> list[Request]:
    """A question or a short word is no new task, if the agent went on with the to-do list that it had before."""
    listed = work.activity.todos
    within = [each for each in requests[1:] if "" < listed.began < each.at < listed.at]
    asides = [each for each in within if "?" in each.text or len(each.text) < 100] if len(within) <= 3 else []
    return [each._replace(steers=True) if each in asides else each for each in requests]


def _untyped(work: Work, requests: list[Request]) -> list[Request]:
    """A session that began with an attachment or a plan has only the agent's first words to say what it is about."""
    if not work.turns or work.turns[0].role != "assistant" or any(request.stands_alone for request in requests):
        return []
    first = work.turns[0]
    opening = shorten(first.text[:400].strip("# "), 200)
    is_work = (work.info.files or work.activity.at) and work.repeatable(opening)
    return [Request(f"[Nothing was typed. The agent began:] {opening}", first.at or "", -1)] if is_work else []


def _with_steering(work: Work, requests: list[Request]) -> list[Request]:
    """Of the last two, one that broke in on the agent's work adds to the task before it."""
    for number in range(max(len(requests) - 2, 1), len(requests)):
        request, before = requests[number], requests[number - 1]
        is_soon = bool(before.at and request.at) and clock.days_between(before.at, request.at) < 1 / 24
        is_typed = work.turns[request.place].role != "assistant" and not request.text.startswith("/")
        if is_soon and is_typed and len(request.text) < 200 and reply_before(work, request).goes_on:
            requests[number] = request._replace(steers=True)
    return requests


def _reply(work: Work, turn: Turn) -> Reply:
    reply = reply_of(turn.text)
    for part in (reply.said, reply.done, reply.left, reply.failed, reply.asks):
        part[:] = filter(work.repeatable, part)
    return reply
