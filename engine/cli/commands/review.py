"""review, log, undo and tidy."""

from argparse import ArgumentParser, Namespace
from itertools import islice

from core.home import Home
from core.notes.knowledge import Change, Knowledge
from core.runs import Run, Runs
from core.standing import last_said, order, statements
from core.text import count
from core.types import Fact
from engine.cli.commands.search import positive
from engine.cli.diffs import diff_line, show_changes
from engine.cli.output import columns, complain, emit, say
from engine.correct import deciding
from engine.correct import tidy as tidying
from engine.correct import undo as undoing
from engine.correct.changes import change_records, run_record, tally
from engine.correct.review import disputed_pairs, staged_changes
from engine.cycle.publish import changing
from engine.recall.export import fact_record
from engine.recall.search.wording import day, moment


def review_arguments(parser: ArgumentParser) -> None:
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--accept", nargs="+", metavar="WHAT", help="run numbers, fact ids, or `all`")
    verdict.add_argument("--reject", nargs="+", metavar="WHAT", help="likewise; what is rejected is not offered again")


def review(home: Home, args: Namespace) -> int:
    if args.accept or args.reject:
        with changing(home) as workspace:
            for run in deciding.decide_named(workspace, args.accept or args.reject, bool(args.accept)):
                _show_run(run, run.changes, args.json)
        return 0
    staged, knowledge = list(staged_changes(home)), Knowledge(home.knowledge)
    for run, changes in staged:
        _show_run(run, changes, args.json)
    pairs = disputed_pairs(knowledge)
    for pair in pairs:
        _show_pair(knowledge, pair, args.json)
    if not args.json:
        hint = "Decide with `mem review --accept WHAT` or `--reject WHAT`: a run's number, a fact's id, or all."
        say(hint if staged or pairs else "Nothing is staged, and nothing is disputed.", "dim")
    return 0


def log_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", type=int, metavar="RUN", help="show this run's changes")
    parser.add_argument("--limit", type=positive, metavar="N", help="default: the latest 30, or all with --json")


def log(home: Home, args: Namespace) -> int:
    runs, staged = Runs(home), {run.id: changes for run, changes in staged_changes(home)}
    if args.run is not None:
        run = undoing.run_numbered(runs, args.run)
        _show_run(run, staged.get(run.id, run.changes), args.json)
        return 0
    latest = islice(filter(None, map(runs.get, reversed(runs.ids()))), args.limit or (None if args.json else 30))
    records = [run_record(run, staged.get(run.id, run.changes)) for run in latest]
    if args.json:
        for record in records:
            emit({"type": "run", **record})
    elif records:
        rows = [
            (str(r["id"]), moment(r["at"]), f"{r['kind']} {r['undoes'] or ''}".strip(), r["status"], tally(r["counts"]))
            for r in records
        ]
        columns(rows, ["cyan", "dim", "", "dim", ""])
    else:
        complain("No run has changed the notes yet.")
    return 0


def undo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", type=int, metavar="RUN", help="default: the latest; an undo can be undone too"
    )
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; undo asks nothing")


def undo(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        done = undoing.undo(workspace, undoing.run_to_undo(workspace.runs, args.run))
    _show_run(done.run, done.run.changes, args.json)
    if done.kept:
        kept = ", ".join(fact.id for fact in done.kept)
        complain(f"Kept {count(len(done.kept), 'fact')} that you edited, pinned or said again since: {kept}.")
    return 0


def tidy(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        proposed = tidying.tidy(workspace)
    for run, changes in staged_changes(home):
        if run.kind == "tidy":
            proposed = run
            _show_run(run, changes, args.json)
    if not args.json:
        hint = "Nothing has changed yet. Decide with `mem review --accept WHAT` or `--reject WHAT`."
        say(hint if proposed else "There is nothing to tidy.", "dim")
    return 0


def _show_run(run: Run, changes: list[Change], as_json: bool) -> None:
    record = run_record(run, changes)
    if as_json:
        return emit({"type": "run", **record, "changes": change_records(changes)})
    what = f"undo of run {record['undoes']}" if record["undoes"] else run.kind
    held = f", because {run.held}" if run.held and run.status == "staged" else ""
    say(f"Run {run.id} ({what}, {run.status}{held}): {tally(record['counts']) or 'no fact changed'}", "bold")
    show_changes(change_records(changes))
    return say()


def _show_pair(knowledge: Knowledge, pair: tuple[Fact, Fact], as_json: bool) -> None:
    if as_json:
        return emit({"type": "dispute", "facts": [fact_record(knowledge.note_of(fact.id), fact) for fact in pair]})
    say(f"Disputed, in {knowledge.note_of(pair[0].id).path}", "bold")
    for fact, sign, style in zip(pair, "-+", ("red", "green"), strict=True):
        speaker = max(statements(fact), key=order).role
        diff_line(sign, fact.id, fact.text, f"{speaker}, {day(last_said(fact))}", style)
    return say()
