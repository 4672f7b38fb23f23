"""check: verify receipts, fates, notes and the index."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from core.home import Home
from core.text import count
from engine.cli.output import Console, emit, say
from engine.cycle.publish import publishing
from engine.upkeep import check as verify
from engine.upkeep.repair import repair


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repair", action="store_true", help="first set damaged state files aside, and rebuild them")


def run(home: Home, args: Namespace) -> int:
    repaired = []
    if args.repair and home.state.is_dir():
        with publishing(home, Console()):
            for line in repair(home, Console()):
                repaired.append(line)
                if not args.json:
                    say(line)
    found = verify.check(home)
    if args.json:
        emit({"ok": not found.problems, **asdict(found), "repaired": repaired})
    elif found.problems:
        for problem in found.problems:
            say(problem, "red")
    else:
        verified = count(found.receipts - found.elsewhere, "receipt")
        say(f"All is well: {count(found.notes, 'note')}, {count(found.facts, 'fact')}, {verified} verified.", "green")
        if found.elsewhere:
            say(f"Not verified: {count(found.elsewhere, 'receipt')} from conversations that are not stored here.")
    return 1 if found.problems else 0
