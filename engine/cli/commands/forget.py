"""forget: erase a fact, a session or some text, for good."""

from argparse import ArgumentParser, Namespace

from core import state_files
from core.errors import MemError, UsageError
from core.home import Home
from core.notes.knowledge import Knowledge
from core.text import count, shorten
from core.tombstones import ANYWHERE
from engine.cli.output import Console, complain, confirm, emit, has_terminal, say
from engine.compile.refresh.ingest import ingest_inbox
from engine.cycle.publish import changing
from engine.recall.search.names import fact_named, session_named
from engine.store.forgetting import erase
from engine.store.forgetting.plan import Plan, for_text, plan_fact, plan_match, plan_session
from engine.store.workspace import Workspace

LISTED = 20


def arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("id", nargs="?", metavar="ID", help="a fact, with its quotes and their echoes")
    what.add_argument("--session", metavar="S", help="a whole session, and the facts that rest only on it")
    what.add_argument("--match", metavar="TEXT", help="this text wherever it stands, and the facts that hold it")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--dry-run", action="store_true", help="show what would go, and change nothing")


def run(home: Home, args: Namespace) -> int:
    interrupted = erase.journal_file(home).exists()
    with changing(home, Console()) as workspace:
        if not args.dry_run:
            ingest_inbox(workspace)  # What is queued may hold the text too.
        knowledge = workspace.reconcile_notes()
        try:
            plan = _plan(workspace, knowledge, args)
        except MemError:
            if not interrupted:
                raise
            complain("Finished the forget that was cut short. Nothing more matches.")
            return 0
        found = erase.preview(workspace, knowledge, plan)
        if not (args.yes or args.dry_run or _agreed(plan, found)):
            return 1
        if not args.dry_run:
            erase.carry_out(workspace, found)
    left = [str(path) for path in erase.leftovers(home, plan.match)] if plan.match and not args.dry_run else []
    if args.json:
        counts = {"facts": [fact.id for fact in found.facts], "turns": len(plan.turns)}
        emit({"erased": not args.dry_run, **counts, "requoted": [fact.id for fact in found.requoted], "left_in": left})
    elif args.dry_run:
        say("\n".join(_description(plan, found)))
    else:
        say(f"Erased {count(len(found.facts), 'fact')}, and text in {count(len(plan.turns), 'turn')}.", "green")
    if not args.dry_run:
        complain("\n".join(_out_of_reach(home, plan, left)))
    return 0


def _plan(workspace: Workspace, knowledge: Knowledge, args: Namespace) -> Plan:
    if args.session is not None:
        quoted = {receipt.session for _, fact in knowledge.facts() for receipt in fact.receipts}
        key = args.session if args.session in quoted else session_named(workspace.evidence, args.session)
        return plan_session(workspace.evidence, key)
    if args.match is None:
        return plan_fact(knowledge, workspace.evidence, fact_named(knowledge, args.id))
    plan = plan_match(knowledge, workspace.evidence, args.match)
    if not (plan.tombstones or erase.leftovers(workspace.home, args.match)):
        raise MemError("Nothing in the home holds that text. If it was said just now, run `mem cycle` first.")
    plan.tombstones.append(for_text(args.match, ANYWHERE, plan.tombstones))
    return plan


def _agreed(plan: Plan, found: erase.Preview) -> bool:
    complain("\n".join(_description(plan, found)))
    if not has_terminal():
        raise UsageError("Nothing was erased. This cannot be undone, so add --yes.")
    return confirm("This cannot be undone. Erase it?")


def _description(plan: Plan, found: erase.Preview) -> list[str]:
    lines = [f"This erases {count(len(found.facts), 'fact')}, and text in {count(len(plan.turns), 'turn')}."]
    lines += [f"  {fact.id}  {shorten(fact.text, 100)}" for fact in found.facts[:LISTED]]
    lines += [f"  and {len(found.facts) - LISTED:,} more"] * (len(found.facts) > LISTED)
    if plan.values:
        lines.append(f"Also erased where they were repeated: {', '.join(plan.values)}.")
    if found.requoted:
        lines.append("These stay, and lose part of their receipts:")
        lines += [f"  {fact.id}  {shorten(fact.text, 100)}" for fact in found.requoted[:LISTED]]
    return lines


def _out_of_reach(home: Home, plan: Plan, left: list[str]) -> list[str]:
    lines = [f"The text is still in the name or the content of {path}: delete or rename it." for path in left[:LISTED]]
    if plan.kept:
        lines.append(f"Other facts or turns still mention {', '.join(plan.kept)}. `forget --match` erases those too.")
    lines.append("Out of reach: the agent's own transcript, and git history or backups of the home that you keep.")
    if home.file(state_files.SHARED).exists():
        lines.append("A fact that you shared with your team also needs `mem share withdraw ID`.")
    return lines
