"""install: the hooks, commands and schedule, for those who do not use the plugin."""

from argparse import ArgumentParser, Namespace

from core.errors import UsageError
from core.home import Home
from engine.cli.output import confirm, has_terminal, say
from engine.cli.plans import apply_changes, schedule_argument, show_changes
from engine.connect.install import plan


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="list the changes, and make none")
    parser.add_argument("--yes", action="store_true", help="ask nothing")
    parser.add_argument("--uninstall", action="store_true", help="take it all out again; the memory stays")
    schedule_argument(parser)


def run(home: Home, args: Namespace) -> int:
    changes = plan.removal(home) if args.uninstall else plan.installation(home, args.schedule)
    show_changes(changes, args.json)
    pending = any(change.apply for change in changes)
    if args.dry_run:
        return 0
    if pending and not args.yes:
        if not has_terminal():
            raise UsageError("Nothing was changed. Add --yes to make these changes.")
        if not confirm("Make these changes?"):
            return 0
    failed = apply_changes(changes)
    if not (failed or args.json):
        done = ("Uninstalled." if args.uninstall else "Installed.") if pending else "Nothing to change."
        after = f"Your memory stays in {home.root}" if args.uninstall else "Next: /memory-setup in Claude Code, or"
        say(f"{done} {after}" + ("" if args.uninstall else f" {home.command} setup"))
    return int(failed)
