"""distill: show what would be stored from a file, and store nothing."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from core.errors import Unreadable
from core.files import Json
from core.home import Home
from core.projects import Projects
from core.text import count
from core.tombstones import Tombstones
from core.types import Session, Turn
from engine.cli.output import complain, emit_in_pieces, say
from engine.compile.refresh.preview import _joined, _unseen
from engine.compile.refresh.sources import aside_line, open_source, permitted
from input.copies import SAVED_TWICE
from input.distill import find_files, live_turns
from input.source import NotHistory


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, an archive or a folder")


def run(home: Home, args: Namespace) -> int:
    projects, tombstones = Projects(home), Tombstones(home.knowledge)
    files = find_files([path.expanduser() for path in args.paths])
    shown: dict[str, Sequence[int]] = {}
    aside: Counter[str] = Counter()
    held: dict[str, Session] = {}  # Shown last, since a later file can add to them.
    show: Callable[[Json], None] = emit_in_pieces if args.json else _show
    unreadable = quiet = 0
    for path in files:
        before, source = len(shown), open_source(home, path)
        try:
            for session in permitted(source, projects, tombstones):
                if not (unseen := _unseen(session, shown)):
                    continue
                if len(files) > 1 and session.agent in SAVED_TWICE:
                    held[session.key] = _joined(held.get(session.key), unseen)
                else:
                    show(_record(unseen, projects))
            quiet += len(shown) == before
            if source.damage:
                complain(source.damage)
        except NotHistory as kind:
            aside[str(kind)] += 1
        except Unreadable as error:
            unreadable += 1
            complain(f"Skipped {path}: {error}.")
    for session in held.values():
        show(_record(session, projects))
    if aside:
        complain(aside_line(aside))
    if quiet:
        complain(f"{count(quiet, 'file')} added no session: empty, a subagent's, excluded, or a second copy.")
    read = len(files) - unreadable - aside.total()
    complain(f"{count(len(shown), 'session')} from {count(read, 'file')}; {unreadable:,} skipped.")
    return 1 if not shown and (unreadable or (aside and not read)) else 0


def _record(session: Session, projects: Projects) -> Json:
    live = live_turns(session)
    kept = {turn.id for turn in live}
    return {
        "id": session.id,
        "agent": session.agent,
        "project": projects.resolve(session.cwd),
        "turns": [_turn(turn) for turn in live],
        "retracted": [_turn(turn) for turn in session.turns if turn.id not in kept],
        **({"path": session.path, "summary": session.summary} if session.path else {}),
    }


def _turn(turn: Turn) -> Json:
    return {"role": turn.role, "at": turn.at, "text": turn.text}


def _show(record: Json) -> None:
    say(f"{record['agent']}:{record['id']} in {record['project'] or 'no project'}", "bold")
    if record.get("summary"):
        say(record["summary"], "dim")
    for turn in record["turns"]:
        say(f"{turn['role']}, {turn['at'] or 'undated'}", "cyan")
        say("  " + turn["text"].replace("\n", "\n  "))
    say()
