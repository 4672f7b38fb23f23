"""Verifies receipts, fates, notes and the index. It changes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core import state_files
from core.atoms import Atoms
from core.errors import Damaged, MemError
from core.evidence import Evidence
from core.files import read_json, read_text
from core.home import Home
from core.language.words import invented
from core.notes import marks, receipt_files
from core.notes.index import INDEX, render_index
from core.notes.knowledge import Knowledge
from core.notes.thinning import file_name
from core.promotion import read_ledger
from core.set_aside import describe_bug
from core.text import one_line
from core.tombstones import ERASED, Tombstones
from core.types import Fact, Receipt
from engine.store.damage.finding import find_damage
from engine.store.hand_edits import require_notes

_UNDER_WAY = (
    (state_files.JOURNAL, "promotion", "merge"),
    (state_files.FORGETTING, "forget", "merge"),
    (state_files.REPAIRING, "repair", "check --repair"),
)


@dataclass(frozen=True)
class CheckReport:
    problems: list[str]
    notes: int
    facts: int
    receipts: int
    elsewhere: int  # Receipts whose conversation is not on this machine.


def check(home: Home) -> CheckReport:
    if damaged := [str(Damaged(f"state/{damage.name}")) for damage in find_damage(home)]:
        return CheckReport(damaged, 0, 0, 0, 0)  # Every other check reads those files.
    require_notes(home, read_ledger(home))
    knowledge = Knowledge(home.knowledge)
    problems = [f"knowledge/{path}: {cause}." for path, cause in knowledge.unreadable.items()]
    try:
        Tombstones(home.knowledge)
    except MemError as error:
        problems.append(str(error))
    for journal, what, fix in _UNDER_WAY:
        if home.file(journal).exists():
            problems.append(f"A {what} was cut short. Run `{fix}` to finish it.")
    receipts = elsewhere = 0
    is_expected = _expected_here(home)
    with Evidence(home) as evidence:
        retracted = evidence.retracted()
        for note, fact in knowledge.facts():
            cited = [receipt for receipt in fact.receipts if receipt.turn and receipt.turn not in retracted]
            here = [receipt for receipt in cited if evidence.locate(receipt.turn) or is_expected(receipt)]
            receipts, elsewhere = receipts + len(cited), elsewhere + len(cited) - len(here)
            problems += _found(
                f"knowledge/{note.path}, fact {fact.id}", _fact_problems(evidence, fact, here), "{}: {}."
            )
        problems += _found("knowledge/index.md", _index_problems(home, knowledge, evidence), "{} {}.")
    problems += _fate_problems(home)
    return CheckReport(problems, len(knowledge.notes), sum(1 for _ in knowledge.facts()), receipts, elsewhere)


def lost_turns(home: Home) -> set[str]:
    """Those of which a repair found no copy."""
    return set(read_json(home.file(state_files.LOST)).get("turns", ()))


def receipts_without_turns(home: Home, knowledge: Knowledge, evidence: Evidence) -> list[Receipt]:
    is_expected, receipts = _expected_here(home), (r for _, fact in knowledge.facts() for r in fact.receipts)
    return [receipt for receipt in receipts if is_expected(receipt) and not evidence.locate(receipt.turn)]


def _expected_here(home: Home) -> Callable[[Receipt], bool]:
    read_here, lost = {key for sessions in Atoms(home).reads().values() for key in sessions}, lost_turns(home)
    return lambda receipt: bool(receipt.turn) and receipt.session in read_here and receipt.turn not in lost


def _found(where: str, problems: Iterator[str], form: str) -> list[str]:
    """A bug in checking one thing is a problem with that thing, and the rest is still checked."""
    try:
        return [form.format(where, problem) for problem in problems]
    except Exception as error:
        return [f"{where} could not be checked: {describe_bug(error)}. That is a bug: please report it."]


def _fact_problems(evidence: Evidence, fact: Fact, receipts: list[Receipt]) -> Iterator[str]:
    yield from filter(None, (_receipt_problem(evidence, receipt) for receipt in receipts))
    quotes = " ".join(receipt.quote for receipt in fact.receipts)
    if more := marks.mark(fact, marks.MORE):
        name = f"knowledge/{receipt_files.FOLDER}/{file_name(fact.id, more.partition('-')[2])}"
        yield f"{name} is missing or damaged. Restore it, or run `merge`. If this stays, delete `more={more}`"
    elif fact.by in ("model", "rules") and ERASED not in quotes and (missing := invented(fact.text, quotes)):
        yield f"no receipt holds {', '.join(missing)}"


def _receipt_problem(evidence: Evidence, receipt: Receipt) -> str | None:
    turn = evidence.turn(receipt.turn)
    if turn is None:
        return f"its turn is missing from the evidence of {receipt.session}. Run `check --repair`"
    if one_line(turn.text[receipt.start : receipt.end]) != receipt.quote:
        return f"the quote is not what {evidence.path(receipt.session)} holds"
    if receipt.at != turn.at or (receipt.role != turn.role and (receipt.role, turn.role) != ("pasted", "user")):
        return f"the speaker or time is not what {evidence.path(receipt.session)} holds"
    return None


def _index_problems(home: Home, knowledge: Knowledge, evidence: Evidence) -> Iterator[str]:
    index = home.knowledge / INDEX
    if not knowledge.notes:
        return
    if not index.exists():
        yield "is missing. Run `merge` to write it again"
        return
    # The index lags behind a hand edit until the next merge, and that is no fault.
    ledger = home.file(state_files.LEDGER)  # Each promotion writes it after the notes.
    promoted = (ledger if ledger.exists() else index).stat().st_mtime_ns
    edited = any((home.knowledge / path).stat().st_mtime_ns > promoted for path in knowledge.notes)
    deleted = any(path not in knowledge.notes for path in read_ledger(home))
    if not (edited or deleted) and read_text(index).replace("\r\n", "\n") != render_index(
        knowledge, evidence.documents()
    ):
        yield "does not match the notes. Run `merge` to write it again"


def _fate_problems(home: Home) -> Iterator[str]:
    atoms = Atoms(home)
    known = atoms.all()
    for fate in atoms.fates().values():
        if fate.fact and fate.atom not in known:
            yield f"Atom {fate.atom} has a fate but is missing from {atoms.atoms_file}. Run `check --repair`."
