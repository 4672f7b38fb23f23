"""Erases from the atoms and the runs, keeping the rest of each usable."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from core.atoms import Atoms
from core.files import Json, dumps, read_lines, write_atomic, write_json
from core.notes.knowledge import Change
from core.records import atom_from_json, to_json
from core.runs import Operation, Run, Runs, run_to_json
from core.types import Atom, Fact
from engine.store.forgetting.scrubber import Scrubber


def facts_in_runs(runs: Runs) -> Iterator[Fact]:
    """Earlier wordings are here, and facts that have left the notes."""
    for run in filter(None, map(runs.get, runs.ids())):
        yield from filter(None, (fact for change in run.changes for fact in (change.before, change.after)))
        yield from filter(None, (operation.fact for operation in run.operations))


def doomed_atoms(atoms: Atoms, scrubber: Scrubber, kept: set[str]) -> list[Atom]:
    """`kept` are the facts that stay. An atom that became one of those only loses its quotes."""
    fates = atoms.fates()

    def is_doomed(atom: Atom) -> bool:
        became = fates[atom.id].fact if atom.id in fates else ""
        if became in scrubber.ids or scrubber.residue.holds(atom.text):
            return True
        touched = [r for r in atom.receipts if not r.context and scrubber.touches(r)]
        return bool(touched) and (became not in kept or len(scrubber.receipts(atom.receipts)) < len(atom.receipts))

    return list(filter(is_doomed, atoms.all().values()))


def erase_from_atoms(atoms: Atoms, scrubber: Scrubber, doomed: set[str], sessions: set[str]) -> None:
    def atom(record: Json) -> Json | None:
        if record.get("id") in doomed:
            return None
        found = atom_from_json(record)
        receipts = scrubber.receipts(found.receipts)
        return to_json(replace(found, text=scrubber.residue.scrub(found.text), receipts=receipts)) if receipts else None

    def fate(record: Json) -> Json | None:
        why = {"why": scrubber.residue.scrub(record["why"])} if "why" in record else {}
        return None if record.get("atom") in doomed else record | why

    _rewrite(atoms.fates_file, fate)
    _rewrite(atoms.atoms_file, atom)
    _rewrite(atoms.reads_file, lambda record: None if record.get("session") in sessions else record)


def erase_from_runs(runs: Runs, scrubber: Scrubber, doomed: set[str]) -> None:
    for run in filter(None, map(runs.get, runs.ids())):
        folder, cleaned = runs.folder(run.id), _run(run, scrubber, doomed)
        if run.status != "staged":
            (folder / "staged.json").unlink(missing_ok=True)
        if cleaned != run:
            shutil.rmtree(folder / "notes", ignore_errors=True)  # `review` works out the changes afresh.
            write_json(folder / ("staged.json" if run.status == "staged" else "run.json"), run_to_json(cleaned))


def _run(run: Run, scrubber: Scrubber, doomed: set[str]) -> Run:
    operations = (_operation(operation, scrubber) for operation in run.operations if operation.atom not in doomed)
    changes = (_change(change, scrubber) for change in run.changes)
    return replace(run, operations=list(filter(None, operations)), changes=list(filter(None, changes)))


def _operation(operation: Operation, scrubber: Scrubber) -> Operation | None:
    fact = operation.fact and _fact(operation.fact, scrubber)
    if operation.fact and not fact:
        return None
    holds = scrubber.residue.holds
    return replace(
        operation,
        fact=fact,
        text="" if holds(operation.text, words=True) else operation.text,
        keywords=tuple(keyword for keyword in operation.keywords if not holds(keyword, words=True)),
        topic=scrubber.name(operation.topic),
        section=scrubber.name(operation.section),
        title=scrubber.name(operation.title),
    )


def _change(change: Change, scrubber: Scrubber) -> Change | None:
    before, after = (fact and _fact(fact, scrubber) for fact in (change.before, change.after))
    if change.after and not after:
        return None
    old, new = (path and _path(path, scrubber) for path in (change.path_before, change.path_after))
    return Change(before, after, old if before else None, new) if before or after else None


def _fact(fact: Fact, scrubber: Scrubber) -> Fact | None:
    """The receipt of a hand edit has no anchor, so only its words show what it is."""
    left, scrub = scrubber.fact(fact), scrubber.residue.scrub
    if left is None:
        return None
    receipts = tuple(r if r.turn else replace(r, quote=scrub(r.quote)) for r in left.receipts)
    return replace(left, text=scrub(left.text), receipts=receipts)


def _path(path: str, scrubber: Scrubber) -> str:
    folder, _, name = path.rpartition("/")
    return f"{folder}/{scrubber.name(name.removesuffix('.md'))}.md"


def _rewrite(path: Path, change: Callable[[Json], Json | None]) -> None:
    """Half a line that a crash left goes too."""
    if path.exists():
        text = "".join(dumps(record) + "\n" for record in map(change, read_lines(path)) if record)
        if text.encode("utf-8", "replace") != path.read_bytes():
            write_atomic(path, text)
