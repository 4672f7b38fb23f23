"""projects: list them, join or link two, or end that."""

from argparse import ArgumentParser, Namespace

from core.errors import UsageError
from core.home import Home
from core.text import count
from engine.cli.diffs import show_run
from engine.cli.output import Console, complain, emit, say
from engine.correct.links import set_link
from engine.correct.projects import join, split
from engine.cycle.publish import changing
from engine.upkeep.projects import Listed, list_projects

_NAMES = {"list": 0, "join": 2, "split": 1, "link": 2, "unlink": 2}
_SHOWN = 3


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=tuple(_NAMES), default="list")
    parser.add_argument(
        "names",
        nargs="*",
        metavar="PROJECT",
        help="`join A B` makes A part of B, and `split A` ends that. After `link A B` each sees the other's decisions",
    )


def run(home: Home, args: Namespace) -> int:
    if len(args.names) != _NAMES[args.action]:
        raise UsageError("Write `projects`, `projects join A B`, `split A`, `link A B` or `unlink A B`.")
    if args.action == "list":
        return _list(home, args.json)
    if args.action in ("link", "unlink"):
        return _link(home, args, args.action == "link")
    with changing(home, Console()) as workspace:
        done = join(workspace, *args.names) if args.action == "join" else split(workspace, *args.names)
    show_run(done, done.changes, args.json)
    return 0


def _link(home: Home, args: Namespace, linked: bool) -> int:
    with changing(home, Console()) as workspace:
        one, other = set_link(workspace, args.names[0], args.names[1], linked)
    if args.json:
        emit({"projects": [one, other], "linked": linked})
    else:
        say(f"{one} and {other} {'now' if linked else 'no longer'} see each other's decisions.", "green")
        if linked:
            say("`projects unlink` with the same names ends that.", "dim")
    return 0


def _list(home: Home, as_json: bool) -> int:
    listed = list_projects(home)
    for each in listed:
        if as_json:
            emit({"type": "project", **each._asdict()})
        else:
            _show(each)
    if not (listed or as_json):
        complain("There is no project yet. `backfill` reads your history.")
    return 0


def _show(each: Listed) -> None:
    say(f"{each.project}: {count(each.sessions, 'session')}, {count(each.facts, 'fact')}", "bold")
    for folder in each.folders:
        say(f"  {folder}")
    for label, names in (("gone", each.gone), ("joined", [name for name in each.joined if name not in each.gone])):
        more = f" and {len(names) - _SHOWN:,} more" * (len(names) > _SHOWN)
        if names:
            say(f"  {label}: {', '.join(names[:_SHOWN])}{more}", "dim")
    if each.linked:
        say(f"  linked: {', '.join(each.linked)}")
    if each.likely:
        say(f"  It may be part of {each.likely}, since {each.why}: {each.command}", "yellow")
