"""sync: keep the notes in step with a git remote."""

from argparse import ArgumentParser, Namespace

from core.home import Home
from core.text import count
from engine.cli.output import Console, emit, has_terminal, say
from engine.cycle.publish import publishing
from engine.exchange.sync.run import Sync, Synced


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="URL", help="a private git repository of your own; it is remembered")
    parser.add_argument("--allow-secrets", action="store_true", help="send text of yours that looks like a secret")


def run(home: Home, args: Namespace) -> int:
    with publishing(home, Console()):
        report = Sync(home, Console(), has_terminal(), args.allow_secrets).run(args.remote)
    counts = _counts(report)
    if args.json:
        emit({"remote": report.remote or None, "pushed": report.pushed, "run": report.run, **counts})
    elif not report.remote:
        say(f"Committed the notes in {home.knowledge}. No remote is set: {home.command} sync --remote URL")
    else:
        if report.run:
            facts = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number and name != "notes")
            say(
                f"Run {report.run} updated {count(len(report.notes), 'note')}"
                + (f". Facts: {facts}." if facts else ".")
            )
        say(f"Pushed to {report.remote}." if report.pushed else f"In step with {report.remote}.", "green")
        if counts["disputed"]:
            say(f"Settle the disputes with: {home.command} review")
    return 0


def _counts(report: Synced) -> dict[str, int]:
    pairs = [(change.before, change.after) for change in report.changes]
    return {
        "notes": len(report.notes),
        "added": sum(not before for before, _ in pairs),
        "changed": sum(bool(before and after) for before, after in pairs),
        "removed": sum(not after for _, after in pairs),
        "disputed": sum(bool(after and after.disputes and not (before and before.disputes)) for before, after in pairs),
    }
