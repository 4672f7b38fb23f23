"""inject: what a new session in a folder receives, what a prompt would bring, and with --explain, why."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from adapters.agent import claude_code
from core.files import Json
from core.home import Home
from core.projects import Projects
from core.text import shorten
from engine.cli.output import columns, complain, emit, say
from engine.recall.inject.build import BUDGET, compose, render
from engine.recall.inject.explain import explain, explain_prompt
from engine.recall.inject.holdings import Holdings, with_holdings
from engine.recall.inject.last_session import last_session
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("prompt", nargs="?", help="show what this first prompt would bring, and not the start")
    parser.add_argument("--prompt", dest="named_prompt", metavar="TEXT", help="the same")
    parser.add_argument("--cwd", metavar="DIR", default=".", help="the session's folder (default: this one)")
    parser.add_argument("--format", choices=("markdown", "xml", "json"), default="markdown")
    parser.add_argument("--full", action="store_true", help="fill the whole budget, for a tool that has no hooks")
    parser.add_argument("--explain", action="store_true", help="list each fact with its score, and why any is left out")


def run(home: Home, args: Namespace) -> int:
    cwd, prompt = absolute(args.cwd), args.prompt or args.named_prompt
    files = [*claude_code.instruction_files(cwd), Path(cwd, "AGENTS.md")]
    found: Json = {"project": None, "text": "", "facts": [], "explain": []}
    if not Projects(home).excludes(cwd):
        found |= with_holdings(
            home, cwd, files, lambda held: explain_prompt(held, prompt) if prompt else _start(held, args)
        )
    if args.json or args.format == "json":
        emit({key: value for key, value in found.items() if args.explain or key != "explain"})
    elif args.explain and found["explain"]:
        size = f"{len(found['text'].encode()):,}" + ("" if prompt else f" of {BUDGET:,}")
        say(f"{found['project'] or 'No project'}: {size} bytes.")
        _show_reasons(found["explain"])
    elif found["text"]:
        print(found["text"], end="")
    elif not prompt:
        complain(f"Nothing is remembered for {cwd} yet.")
    else:
        complain("That prompt would bring nothing." if home.config["recall.enabled"] else "recall.enabled is false.")
    return 0


def _start(holdings: Holdings, args: Namespace) -> Json:
    recalling = holdings.home.config["recall.enabled"] and not args.full
    last = last_session(holdings, absolute(args.cwd)).lines
    if not (injection := compose(holdings, args.format, recalling, last)):
        return {}
    reasons = explain(holdings, injection, recalling) if args.explain else []
    text = render(injection, args.format)
    return {"project": injection.project, "text": text, "facts": injection.facts, "explain": reasons}


def _show_reasons(reasons: list[Json]) -> None:
    for heading in dict.fromkeys(reason["heading"] for reason in reasons):
        say(f"\n{heading}", "bold")
        rows = [
            (
                "shown" if reason["shown"] else "left out",
                "" if reason["score"] is None else f"{reason['score']:6.2f}",
                reason["id"],
                shorten(reason["text"], 60),
                reason["why"],
            )
            for reason in reasons
            if reason["heading"] == heading
        ]
        columns(rows, ["", "dim", "cyan", "", "dim"])
