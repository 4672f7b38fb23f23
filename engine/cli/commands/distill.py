"""distill: show what would be stored from a file, and store nothing."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from adapters.sources import aside_line
from core.files import Json
from core.home import Home
from core.projects import Projects
from core.projects.placing import place_session
from core.text import count
from core.types import Session, Turn
from engine.cli.output import Console, complain, emit_in_pieces, say
from engine.compile.refresh.preview import Preview
from input.distill import find_files, live_turns


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, an archive or a folder")


def run(home: Home, args: Namespace) -> int:
    projects, files = Projects(home), find_files([path.expanduser() for path in args.paths])
    preview = Preview(home, projects, Console())
    show: Callable[[Json], None] = emit_in_pieces if args.json else _show
    for session in preview.sessions(files):
        show(_record(session, projects))
    if preview.aside:
        complain(aside_line(preview.aside))
    if preview.quiet:
        complain(f"{count(preview.quiet, 'file')} added no session: empty, a subagent's, excluded, or a second copy.")
    read = len(files) - preview.unreadable - preview.aside.total()
    complain(f"{count(len(preview.shown), 'session')} from {count(read, 'file')}; {preview.unreadable:,} skipped.")
    return 1 if not preview.shown and (preview.unreadable or (preview.aside and not read)) else 0


def _record(session: Session, projects: Projects) -> Json:
    live = live_turns(session)
    kept = {turn.id for turn in live}
    return {
        "id": session.id,
        "agent": session.agent,
        "project": projects.current(place_session(projects, session)),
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
