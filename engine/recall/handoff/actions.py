"""What the agent did, by its tool calls: its list, its plan, its commits and failures, and its files."""

import re

from core.text import shorten
from engine.recall.handoff.requests import Request, task_in
from engine.recall.handoff.work import Work
from input.activity import Command
from input.activity.todos import DONE

LIST_OUTLIVES = 3  # Further tasks, after which an untouched to-do list or plan was abandoned.
_CHECK = re.compile(
    r"\b(?:py|vi|unit)?(test|jest|lint|build|check|tsc|mypy|ruff|clippy|verify|push|deploy|install|make)"
)
_LOOKING = re.compile(r"(?:cd \S+ *(?:&&|;|\n) *)?(?:rg|grep|ls|cat|sed|find|head|tail|which|gh|echo|git (?!push))")
_COMMIT = re.compile(
    r"""git commit[^\n]*? -\w*m ["'](?:\$\(cat <<-?['"]?\w+['"]?\n\s*)?([^\n"]+?)(?:["\n]|'(?:\s|$))"""
)
_NEW_BRANCH = re.compile(r"\bgit (?:switch -[cC]|checkout -[bB]) ['\"]?([\w./-]+)")
_STEP = re.compile(r"(?m)^(?:#{2,4} (?:(?:Step|Phase|Task) )?\d+[.:)]|\d+\.|[-*] \[ \]) +(.+)")


def todos_of(work: Work, requests: list[Request]) -> list[tuple[str, str]]:
    listed, task = work.activity.todos, requests[task_in(requests)]
    is_over = all(state == DONE for _, state in listed.items) and listed.at < task.at
    items = listed.items if _is_current(listed.at, requests) and not is_over else []
    texts = work.safe([text for text, _ in items])
    return [(text, state) for text, (_, state) in zip(texts, items, strict=True) if text]


def plan_of(work: Work, requests: list[Request]) -> list[str]:
    activity = work.activity
    if not activity.plan or activity.plan_at < requests[task_in(requests)].at:
        return []
    [plan] = work.safe([activity.plan])
    steps = list(_STEP.finditer(plan))
    return [step[1].replace("**", "") for step in [step for step in steps if step[0].startswith("#")] or steps]


def failing(work: Work, task: Request, is_cut: bool) -> list[str]:
    """Tests, builds and the like whose last run failed. An agent that has reported back has said what matters."""
    last = {
        found[1]: command
        for command in _commands(work, task)
        if (found := _CHECK.search(command.text[:200])) and not _LOOKING.match(command.text)
    }
    failed = [command for command in last.values() if command.failed]
    if not is_cut:
        failed = [command for command in failed if command in work.activity.commands[-2:]]
    return [f"`{shorten(text, 140)}` failed" for text in work.safe([each.text for each in failed[-2:]]) if text]


def commits(work: Work, task: Request) -> list[str]:
    made = [each.text for each in _commands(work, task) if each.failed is False and "git commit" in each.text]
    return [f"Committed: {found[1]}" for found in map(_COMMIT.search, work.safe(made[-3:])) if found]


def last_action(work: Work, latest: Request) -> str | None:
    [text] = work.safe([work.activity.last_call if work.activity.last_call_at >= latest.at else ""])
    return shorten(text.replace(f"{work.info.cwd}/", ""), 160) or None


def branch_of(work: Work) -> str | None:
    """Only Claude Code records a change of branch."""
    commands = work.activity.commands if work.info.agent != "claude-code" else []
    made = [found[1] for each in commands if not each.failed and (found := _NEW_BRANCH.search(each.text))]
    return next(iter(work.safe(made[-1:])), "") or work.info.branch


def files_of(work: Work) -> list[str]:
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


def _is_current(at: str, requests: list[Request]) -> bool:
    return not at or sum(request.at > at and request.stands_alone for request in requests) < LIST_OUTLIVES


def _commands(work: Work, task: Request) -> list[Command]:
    return [command for command in work.activity.commands if command.at >= task.at]
