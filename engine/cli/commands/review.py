"""review: accept or reject staged runs and disputes, and see what clashes with an instruction file."""

from argparse import ArgumentParser, Namespace

from core.held_back import Hold
from core.home import Home
from core.notes.knowledge import Knowledge
from core.standing import last_said, order, statements
from core.types import Fact
from engine.cli.diffs import diff_line, show_run
from engine.cli.output import Console, emit, say
from engine.correct import deciding
from engine.correct.review import clashes, disputed_pairs, staged_changes
from engine.cycle.publish import changing
from engine.recall.export import fact_record
from engine.recall.search.wording import day


def arguments(parser: ArgumentParser) -> None:
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--accept", nargs="+", metavar="WHAT", help="run numbers, fact ids, or `all`")
    verdict.add_argument("--reject", nargs="+", metavar="WHAT", help="likewise; what is rejected is not offered again")


def run(home: Home, args: Namespace) -> int:
    if args.accept or args.reject:
        with changing(home, Console()) as workspace:
            for run in deciding.decide_named(workspace, args.accept or args.reject, bool(args.accept)):
                show_run(run, run.changes, args.json)
        return 0
    staged, knowledge = list(staged_changes(home)), Knowledge(home.knowledge)
    for run, changes in staged:
        show_run(run, changes, args.json)
    pairs = disputed_pairs(knowledge)
    for pair in pairs:
        _show_pair(knowledge, pair, args.json)
    overruled = clashes(home, knowledge)
    for fact, hold in overruled:
        _show_clash(knowledge, fact, hold, args.json)
    if overruled and not args.json:
        say("The file wins. Change it, or correct the fact, or `mem pin ID` to hand the fact over anyway.", "dim")
    if not args.json and (staged or pairs or not overruled):
        hint = "Decide with `mem review --accept WHAT` or `--reject WHAT`: a run's number, a fact's id, or all."
        say(hint if staged or pairs else "Nothing is staged, and nothing is disputed.", "dim")
    return 0


def _show_clash(knowledge: Knowledge, fact: Fact, hold: Hold, as_json: bool) -> None:
    if as_json:
        record = fact_record(knowledge.note_of(fact.id), fact)
        return emit({"type": "clash", "fact": record, "scope": hold.scope, "file": hold.clash, "says": hold.line})
    say(f"Held back: it clashes with {hold.clash}, in {hold.scope}", "bold")
    diff_line("-", fact.id, fact.text, day(last_said(fact)), "red")
    diff_line("+", "the file", hold.line, "", "green")
    return say()


def _show_pair(knowledge: Knowledge, pair: tuple[Fact, Fact], as_json: bool) -> None:
    if as_json:
        return emit({"type": "dispute", "facts": [fact_record(knowledge.note_of(fact.id), fact) for fact in pair]})
    say(f"Disputed, in {knowledge.note_of(pair[0].id).path}", "bold")
    for fact, sign, style in zip(pair, "-+", ("red", "green"), strict=True):
        speaker = max(statements(fact), key=order).role
        diff_line(sign, fact.id, fact.text, f"{speaker}, {day(last_said(fact))}", style)
    return say()
