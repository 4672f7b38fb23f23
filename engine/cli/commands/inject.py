"""inject: what a new session in a folder receives, and with --explain, why."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from adapters.agent import claude_code
from core.files import Json
from core.home import Home
from core.text import shorten
from engine.cli.output import columns, complain, emit, say
from engine.recall.inject.build import BUDGET, build, render
from engine.recall.inject.explain import explain
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cwd", metavar="DIR", default=".", help="the session's folder (default: this one)")
    parser.add_argument("--format", choices=("markdown", "xml", "json"), default="markdown")
    parser.add_argument("--explain", action="store_true", help="list each fact with its score, and why any is left out")


def run(home: Home, args: Namespace) -> int:
    cwd = absolute(args.cwd)
    injection = build(home, cwd, [*claude_code.instruction_files(cwd), Path(cwd, "AGENTS.md")], args.format)
    text = render(injection, args.format) if injection else ""
    if args.json or args.format == "json":
        sections = injection.sections if injection else []
        facts = [item.id for section in sections for item in section.shown if item.id]
        reasons = {"explain": explain(home, injection, cwd) if injection else []} if args.explain else {}
        emit({"project": injection and injection.project, "text": text, "facts": facts, **reasons})
    elif not injection:
        complain(f"Nothing is remembered for {cwd} yet.")
    elif args.explain:
        say(f"{injection.project or 'No project'}: {len(text.encode()):,} of {BUDGET:,} bytes.")
        _show_reasons(explain(home, injection, cwd))
    else:
        print(text, end="")
    return 0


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
