"""What `setup` shows first, and the questions that it asks at a terminal."""

import sys
from argparse import Namespace

from core.backends import BACKENDS, PLANS
from core.errors import UsageError
from core.home import Home
from core.projects import project_name
from core.text import count, shorten
from engine.cli.output import complain, confirm, emit, say, table
from engine.connect.choices import obstacle
from engine.connect.install import plan
from engine.connect.survey import Survey

PREVIEWED = 8

_MODELS = {name: backend.offer for name, backend in BACKENDS.items() if backend.offer}


def show_overview(home: Home, found: Survey, as_json: bool) -> dict[str, str | None]:
    """Returns each backend, with what keeps it from being used."""
    models = {backend: obstacle(home, backend) for backend in _MODELS}
    (last, preview), agents = found.preview(), plan.other_agents(home)
    sessions = {which: found.count(which) for which in ("project", "all")}
    if as_json:
        emit(
            {"project": found.project, "preview": preview, "sessions": sessions, "obstacles": models, "agents": agents}
        )
        return models
    if last:
        where = f" in {project_name(last.project)}" if last.project else ""
        say(f"From your session{where} ({last.at[:10]}), cue phrases alone would remember:", "bold")
        for text in preview[:PREVIEWED]:
            say(f"  - {shorten(text, 160)}")
        say()
    elif any(each.turns for each in found.history.sessions):
        say("Cue phrases alone find nothing to remember in your latest sessions. A model reads more closely.\n")
    rows = [("History", f"{count(sessions['project'], 'session')} in this project, {sessions['all']:,} in all")]
    rows += [(name, f"not available. {why}" if why else "available") for name, why in models.items() if name != "rules"]
    table([*rows, *([("Other agents", ", ".join(agents))] if agents else [])])
    return models


def ask(home: Home, args: Namespace, found: Survey, models: dict[str, str | None]) -> None:
    """Fills in whatever the flags left open."""
    first = "this project" if found.first == found.project else project_name(found.first or "")
    histories = {
        "project": f"This project's ({count(found.count('project'), 'session')})",
        "all": f"All of it ({count(found.count('all'), 'session')}), {first} first",
        "none": "None: only sessions from now on",
    }
    usable = {name: label for name, label in _MODELS.items() if not models[name]}
    # A bare Enter never sends text off the machine.
    private = "local" if "local" in usable else "rules"
    args.history = args.history or pick("Which history?", histories, "project" if found.count("project") else "all")
    args.backend = args.backend or pick("Which model may read it?", usable, private)
    if args.background is None:
        answers = {"yes": "Yes: when a session ends, and every hour", "no": "No: only when I ask"}
        args.background = pick("Keep it fresh in the background?", answers, "yes") == "yes"
    while args.cap is None and args.backend in (*PLANS, "cloud"):
        typed = _typed("At most how many calls a day?", str(home.config["budget.callsPerDay"]))
        args.cap = int(typed) if typed.isdecimal() else None
    if args.agents is None and not args.no_install:
        args.agents = [name for name in plan.other_agents(home) if confirm(f"Hand memory to {name}?", default=True)]


def pick(question: str, options: dict[str, str], default: str) -> str:
    names = list(options)
    complain("\n".join([f"\n{question}", *(f"  {n}. {options[name]}" for n, name in enumerate(names, 1))]))
    answers = {**{str(n): name for n, name in enumerate(names, 1)}, **{name: name for name in names}}
    answers |= {"y": names[0], "yes": names[0], "n": names[-1], "no": names[-1]}  # Each list ends with declining.
    while (typed := _typed("Choose", str(names.index(default) + 1))) not in answers:
        complain(f"Type a number from 1 to {len(names)}.")
    return answers[typed]


def _typed(prompt: str, default: str) -> str:
    print(f"{prompt} [{default}] ", end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise UsageError("\nThe input ended. Nothing was changed.")
    return line.strip().lower() or default
