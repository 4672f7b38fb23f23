"""A session's hand-off, as a record. Every text in it is cut from the session, never reworded."""

import re

from core import clock
from core.files import Json
from core.text import shorten
from core.tombstones import erased
from core.types import Turn
from engine.recall.handoff.replies import Reply, joined, option_in, reply_of
from engine.recall.handoff.requests import Request, requests_in, task_in
from engine.recall.handoff.wording import both_ends
from engine.recall.handoff.work import Work
from input.activity import WORKING, Activity, Command
from input.activity.todos import DONE, STARTED

UNANSWERED, WAITING, UNFINISHED, FINISHED = "unanswered", "waiting", "unfinished", "finished"
LIST_OUTLIVES = 3  # Further tasks, after which an untouched to-do list or plan was abandoned.
MOST = 12

_CHECK = re.compile(
    r"\b(?:py|vi|unit)?(test|jest|lint|build|check|tsc|mypy|ruff|clippy|verify|push|deploy|install|make)"
)
_LOOKING = re.compile(r"(?:cd \S+ *(?:&&|;|\n) *)?(?:rg|grep|ls|cat|sed|find|head|tail|which|gh|echo|git (?!push))")
_COMMIT = re.compile(
    r"""git commit[^\n]*? -\w*m ["'](?:\$\(cat <<-?['"]?\w+['"]?\n\s*)?([^\n"]+?)(?:["\n]|'(?:\s|$))"""
)
_POINTS_BACK = re.compile(r"(?i)^\d|\b(?:that|those|this|these|it|them|both|option|one)\b|#\d\b")
_PICKS = re.compile(r"(?<![\w.-])(\d{1,2}|(?<=ption )[A-Ea-e])\b(?!\.\d)")
_STEP = re.compile(r"(?m)^(?:#{2,4} (?:(?:Step|Phase|Task) )?\d+[.:)]|\d+\.|[-*] \[ \]) +(.+)")


def report_of(work: Work) -> Json | None:
    """None for a session in which nothing was asked."""
    activity, info = work.activity, work.info
    orders = list(zip((at for at, _ in activity.orders), work.safe([text for _, text in activity.orders]), strict=True))
    requests = _with_steering(work, requests_in(work.turns, orders))
    if not (requests := _untyped(work, requests) + requests):
        return None
    number = task_in(requests)
    task, latest = requests[number], requests[-1]
    since_task, since_latest = (_replies(work, request) for request in (task, latest))
    final = since_latest[-1] if since_latest else Reply()
    is_cut = not since_latest or _is_cut(activity, final, latest)
    closed = _closing(work, task, latest) if is_cut else final
    todos = _todos(work, requests)
    remaining = [f"{text} (in progress)" if state == STARTED else text for text, state in todos if state != DONE]
    remaining += [] if remaining else closed.left
    failed = [each for reply in since_task for each in reply.failed][-3:] + _failing(work, task, is_cut)
    state = activity.ending or (UNANSWERED if not since_latest else WORKING if is_cut else "")
    done = [text for text, state in todos if state == DONE] + _commits(work, task)
    return {
        "session": info.key,
        "agent": info.agent,
        "at": info.last,
        "cwd": info.cwd,
        "branch": info.branch,
        "state": state or (UNFINISHED if remaining else WAITING if final.asks else FINISHED),
        "earlier": _earlier(requests[:number]),
        "task": both_ends(task.text, 900),
        "continues": None,  # The session whose task it took up.
        "names_its_task": task.stands_alone,
        "task_answers": _answered(work, task),
        "between": [shorten(request.text, 200) for request in requests[number + 1 : -1][-3:]],
        "latest": both_ends(latest.text, 400) if latest is not task else None,
        "latest_answers": _answered(work, latest) if latest is not task else None,
        "done": _short(done[-MOST:] + (closed.done or _findings(since_task[:-1]))[:5]),
        "outcome": shorten(joined(closed.done[:2] or done[-2:]), 240) or None,
        "stopped_at": _stopped_at(since_latest) if is_cut else None,
        "ended_with": None if is_cut else _ended_with(final),
        "last_action": _last_action(work),
        "question": shorten(" ".join(final.asks[-3:]), 500) or None,
        "remaining": _short(remaining[:MOST]),
        "plan": _short(_plan(work, requests)[:MOST]) if is_cut and not todos else [],
        "failed": _short(failed),
        "files": _files(work),
        "commands": len(activity.commands),
    }


def is_all_facts(work: Work) -> bool:
    """Whether the user only told the agent things, which the notes now say."""

    def beside_facts(turn: Turn) -> str:
        spans = [(a.start, a.end) for a in work.facts if a.turn == turn.id]
        return erased(turn.text, spans)

    return not any(re.search(r"[^\W_]", beside_facts(turn)) for turn in work.turns if turn.role == "user")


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
        if is_soon and is_typed and len(request.text) < 200 and _before(work, request).goes_on:
            requests[number] = request._replace(steers=True)
    return requests


def _is_cut(activity: Activity, final: Reply, latest: Request) -> bool:
    """Where the client does not say whether the agent had finished, its last words have to."""
    if activity.ending or activity.handed_back:
        return bool(activity.ending) or final.waits
    is_ticked_off = {state for _, state in activity.todos.items} == {DONE} and activity.todos.at == activity.at
    return final.goes_on or (activity.at > latest.at and not (final.is_report or is_ticked_off))


def _replies(work: Work, request: Request) -> list[Reply]:
    turns = [turn for turn in work.turns[request.place + 1 :] if turn.role == "assistant"]
    return [_reply(work, turn) for turn in turns[-20:]]


def _reply(work: Work, turn: Turn) -> Reply:
    reply = reply_of(turn.text)
    for part in (reply.said, reply.done, reply.left, reply.failed, reply.asks):
        part[:] = filter(work.repeatable, part)
    return reply


def _before(work: Work, request: Request) -> Reply:
    turn = work.turns[request.place - 1] if request.place > 0 else None
    if turn and work.turns[request.place].role == "assistant":  # The request is no turn of its own.
        turn = work.turns[request.place] if work.turns[request.place].at != request.at else None
    return _reply(work, turn) if turn and turn.role == "assistant" else Reply()


def _closing(work: Work, task: Request, latest: Request) -> Reply:
    """The agent's last full report on this task, in a session that went on after it."""
    reply = _before(work, latest) if latest is not task else Reply()
    return Reply() if reply.goes_on else reply


def _answered(work: Work, request: Request) -> str | None:
    """A short prompt means little without what the agent had just said."""
    if request.place < 1 or len(request.text) > 160 or request.text.startswith(("/", "Implement the plan")):
        return None
    reply, before = _before(work, request), work.turns[max(request.place - 1, 0)]
    picked = (option_in(before.text, name) for name in _PICKS.findall(request.text) if before.role == "assistant")
    if options := [shorten(option, 200) for option in picked if option and work.repeatable(option)]:
        return joined(options[:3])
    if len("".join(reply.asks)) > 50:
        return _end_of(reply.asks[-2:], 320)
    points_back = len(request.text) < 100 and _POINTS_BACK.search(request.text)
    return _end_of(reply.said[-3:], 320) if reply.asks or points_back or not request.stands_alone else None


def _earlier(requests: list[Request]) -> list[str]:
    """The first, the last two, and the fullest of those just before them."""
    telling = [*dict.fromkeys(shorten(request.text, 300) for request in requests if request.stands_alone)]
    fullest = max(telling[1:-2][-6:], key=len, default="")
    return [text for text in telling if text in (telling[0], fullest, *telling[-2:])]


def _stopped_at(replies: list[Reply]) -> str | None:
    """A remark such as "Now the tests:" needs the one before it."""
    said = replies[-1].said if replies else []
    if len(" ".join(said)) < 80 and len(replies) > 1:
        said = [*replies[-2].said[-2:], *said]
    return _end_of(said, 450)


def _ended_with(reply: Reply) -> str | None:
    """A long answer keeps its conclusion for the end."""
    shown = (*reply.done[:5], *reply.left, *reply.asks, *reply.failed)
    return _end_of([each for each in reply.said[-3:] if each not in shown], 400) if len(reply.said) > 5 else None


def _end_of(sentences: list[str], limit: int) -> str | None:
    while len(sentences) > 1 and len(" ".join(sentences)) > limit:
        sentences = sentences[1:]
    return shorten(joined(sentences), limit) or None


def _findings(replies: list[Reply]) -> list[str]:
    """What it reported along the way."""
    openings = (
        next((each for each in reply.said[:2] if each in reply.done and len(each) > 30), "") for reply in replies
    )
    return [each for each in openings if each and not each.endswith(":")][-3:]


def _is_current(at: str, requests: list[Request]) -> bool:
    return not at or sum(request.at > at and request.stands_alone for request in requests) < LIST_OUTLIVES


def _todos(work: Work, requests: list[Request]) -> list[tuple[str, str]]:
    listed, task = work.activity.todos, requests[task_in(requests)]
    is_over = all(state == DONE for _, state in listed.items) and listed.at < task.at
    items = listed.items if _is_current(listed.at, requests) and not is_over else []
    texts = work.safe([text for text, _ in items])
    return [(text, state) for text, (_, state) in zip(texts, items, strict=True) if text]


def _plan(work: Work, requests: list[Request]) -> list[str]:
    activity = work.activity
    if not activity.plan or activity.plan_at < requests[task_in(requests)].at:
        return []
    [plan] = work.safe([activity.plan])
    steps = list(_STEP.finditer(plan))
    return [step[1].replace("**", "") for step in [step for step in steps if step[0].startswith("#")] or steps]


def _commands(work: Work, task: Request) -> list[Command]:
    return [command for command in work.activity.commands if command.at >= task.at]


def _failing(work: Work, task: Request, is_cut: bool) -> list[str]:
    """Tests, builds and the like whose last run failed. An agent that has reported back has said what matters."""
    last = {
        found[1]: command
        for command in _commands(work, task)
        if (found := _CHECK.search(command.text[:200])) and not _LOOKING.match(command.text)
    }
    failing = [command for command in last.values() if command.failed]
    if not is_cut:
        failing = [command for command in failing if command in work.activity.commands[-2:]]
    return [f"`{shorten(text, 140)}` failed" for text in work.safe([each.text for each in failing[-2:]]) if text]


def _commits(work: Work, task: Request) -> list[str]:
    made = [each.text for each in _commands(work, task) if each.failed is False and "git commit" in each.text]
    return [f"Committed: {found[1]}" for found in map(_COMMIT.search, work.safe(made[-3:])) if found]


def _last_action(work: Work) -> str | None:
    [text] = work.safe([work.activity.last_call if work.activity.ending else ""])
    return shorten(text.replace(f"{work.info.cwd}/", ""), 160) or None


def _files(work: Work) -> list[str]:
    """The latest first. Plans and scratch files outside the folder are left out."""
    inside = (work.info.cwd or "").replace("\\", "/").rstrip("/") + "/"
    paths = [path.replace("\\", "/") for path in reversed(work.info.files)]
    own = [path.removeprefix(inside) for path in paths if path.startswith(inside) or not re.match(r"/|\w:", path)]
    others = [
        path
        for path in paths
        if not re.search(r"/\.(?:claude|codex)/(?:plans|projects|memories)|^(?:/private)?/tmp/", path)
    ]
    return [*dict.fromkeys(own or others)]


def _short(texts: list[str]) -> list[str]:
    return [*dict.fromkeys(shorten(text, 240) for text in texts)]
