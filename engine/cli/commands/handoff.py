"""handoff: where the work in a folder stands."""

import os
from argparse import ArgumentParser, Namespace

from core import sentinels
from core.home import Home
from core.projects import Projects
from engine.cli.output import complain, emit
from engine.cli.prose import say_markdown
from engine.recall.handoff import wording
from engine.recall.handoff.asking import handoff, handoff_of
from engine.recall.search.places import absolute


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--cwd", metavar="DIR", default=".", help="the folder (default: this one)")
    parser.add_argument("--session", metavar="SESSION", help="this session, by the start of its id")


def run(home: Home, args: Namespace) -> int:
    folder, projects = absolute(args.cwd), Projects(home)
    caller = os.environ.get("CODEX_THREAD_ID") or os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    if args.session is not None:
        record = handoff_of(home, args.session, folder)
    elif not (record := handoff(home, projects.resolve(folder), folder, caller) or {}):
        is_excluded = projects.excludes(folder)
        complain(f"`projects.exclude` covers {folder}." if is_excluded else f"No session has worked in {folder} yet.")
        return 0
    text = "\n".join([sentinels.BEGIN, *map(sentinels.defuse, wording.whole(record)), sentinels.END])
    if args.json:
        emit({**record, "text": text})
    else:
        say_markdown(text)
    return 0
