"""A session's hand-off, as a record. Every text in it is cut from the session, never reworded."""

import re

from core.files import Json
from core.text import shorten
from core.tombstones import erased
from core.types import Turn
from engine.recall.handoff.actions import branch_of, commits, failing, files_of, last_action, plan_of, todos_of
from engine.recall.handoff.conversation import answered, end_of, replies_after, reply_before, requests_of
from engine.recall.handoff.replies import Reply, joined
from engine.recall.handoff.requests import Request, task_in
from engine.recall.handoff.wording import both_ends
from engine.recall.handoff.work import Work
from input.activity import WORKING, Activity
from input.activity.todos import DONE, STARTED

UNANSWERED, WAITING, UNFINISHED, FINISHED = "unanswered", "waiting", "unfinished", "finished"
MOST = 12


def report_of(work: Work) -> Json | None:
    """None for a session in which nothing was asked."""
    activity, info = work.activity, work.info
    if not (requests := requests_of(work)):
        return None
    number = task_in(requests)
    task, latest = requests[number], requests[-1]
    since_task, since_latest = (replies_after(work, request) for request in (task, latest))
    final = since_latest[-1] if since_latest else Reply()
    is_cut = not since_latest or _is_cut(activity, since_latest, latest)
    closed = _closing(work, task, latest) if is_cut else final
    todos = todos_of(work, requests)
    remaining = [f"{text} (in progress)" if state == STARTED else text for text, state in todos if state != DONE]
    is_older = bool(todos) and "" < activity.todos.at < task.at  # The list may be that of an earlier task.
    if is_older:
        remaining, todos = [*closed.left, *(f"{text} (listed before this task)" for text in remaining)], []
    remaining = remaining or closed.left
    failed = [each for reply in since_task for each in reply.failed][-3:] + failing(work, task, is_cut)
    state = activity.ending or (UNANSWERED if not since_latest else WORKING if is_cut else "")
    done = [text for text, state in todos if state == DONE] + commits(work, task)
    return {
        "session": info.key,
        "agent": info.agent,
        "at": info.last,
        "cwd": info.cwd,
        "branch": branch_of(work),
        "state": state or (UNFINISHED if remaining else WAITING if final.asks else FINISHED),
        "earlier": _earlier(requests[:number]),
        "task": both_ends(task.text, 900),
        "continues": None,  # The session whose task it took up.
        "names_its_task": task.stands_alone,
        "task_answers": answered(work, task),
        "between": [shorten(request.text, 200) for request in requests[number + 1 : -1][-3:]],
        "latest": both_ends(latest.text, 400) if latest is not task else None,
        "latest_answers": answered(work, latest) if latest is not task else None,
        "done": _short(done[-MOST:] + (closed.done or _findings(since_task[:-1]))[:5]),
        "outcome": shorten(joined(closed.done[:2] or done[-2:]), 240) or None,
        "stopped_at": end_of(final.said, 450) if is_cut else None,
        "before_that": _before_that(since_latest) if is_cut else None,
        "ended_with": None if is_cut else _ended_with(final),
        "last_action": last_action(work, latest) if is_cut else None,
        "question": shorten(" ".join(final.asks[-3:]), 500) or None,
        "remaining": _short(remaining[:MOST]),
        "plan": _short(plan_of(work, requests)[:MOST]) if is_cut and not todos else [],
        "failed": _short(failed),
        "files": files_of(work),
        "commands": len(activity.commands),
    }


def is_all_facts(work: Work) -> bool:
    """Whether the user only told the agent things, which the notes now say."""

    def beside_facts(turn: Turn) -> str:
        spans = [(a.start, a.end) for a in work.facts if a.turn == turn.id]
        return erased(turn.text, spans)

    return bool(work.facts) and not any(
        re.search(r"[^\W_]", beside_facts(turn)) for turn in work.turns if turn.role == "user"
    )


def _is_cut(activity: Activity, replies: list[Reply], latest: Request) -> bool:
    """Where the client does not say whether the agent had finished, its last words have to."""
    final = replies[-1]
    if activity.ending or activity.handed_back:
        return bool(activity.ending) or final.waits
    is_ticked_off = {state for _, state in activity.todos.items} == {DONE} and activity.todos.at == activity.at
    is_answer = latest.text.endswith(("?", "？")) and len(replies) == 1
    return final.goes_on or (activity.at > latest.at and not (final.is_report or is_ticked_off or is_answer))


def _closing(work: Work, task: Request, latest: Request) -> Reply:
    """The agent's last full report on this task, in a session that went on after it."""
    reply = reply_before(work, latest) if latest is not task else Reply()
    return Reply() if reply.goes_on else reply


def _earlier(requests: list[Request]) -> list[str]:
    """The first, the last two, and the fullest of those just before them."""
    telling = [*dict.fromkeys(shorten(request.text, 300) for request in requests if request.stands_alone)]
    fullest = max(telling[1:-2][-6:], key=len, default="")
    return [text for text in telling if text in (telling[0], fullest, *telling[-2:])]


def _before_that(replies: list[Reply]) -> str | None:
    """A remark such as "Now the tests:" needs those before it, back to one that says what they are about."""
    said: list[str] = []
    for number in range(len(replies) - 1, max(len(replies) - 9, 0), -1):
        if len(" ".join(replies[number].said)) >= 70:
            break
        said = [*replies[number - 1].said[-2:], *said]
    return end_of([shorten(each, 200) for each in said], 450)


def _ended_with(reply: Reply) -> str | None:
    """A long answer keeps its conclusion for the end."""
    shown = (*reply.done[:5], *reply.left, *reply.asks, *reply.failed)
    return end_of([each for each in reply.said[-3:] if each not in shown], 400) if len(reply.said) > 5 else None


def _findings(replies: list[Reply]) -> list[str]:
    """What it reported along the way."""
    openings = (
        next((each for each in reply.said[:2] if each in reply.done and len(each) > 30), "") for reply in replies
    )
    return [each for each in openings if each and not each.endswith(":")][-3:]


def _short(texts: list[str]) -> list[str]:
    return [*dict.fromkeys(shorten(text, 240) for text in texts)]
