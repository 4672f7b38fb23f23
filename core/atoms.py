"""Three append-only logs: the atoms, what became of each, and which turns have been read."""

from collections.abc import Iterable
from dataclasses import dataclass

from core import state_files
from core.files import Json, append_lines, read_log
from core.home import Home
from core.records import atom_from_json, to_json
from core.types import Atom


@dataclass(frozen=True, slots=True)
class Fate:
    atom: str
    fate: str  # docs/formats.md lists them.
    fact: str = ""
    why: str = ""
    by: str = ""  # The backend that decided.
    run: str = ""


class Atoms:
    def __init__(self, home: Home) -> None:
        self.atoms_file = home.file(state_files.ATOMS)
        self.fates_file = home.file(state_files.FATES)
        self.reads_file = home.file(state_files.READS)

    def all(self) -> dict[str, Atom]:
        """A crash can write an atom twice; its id makes that harmless."""
        return {atom.id: atom for atom in read_log(self.atoms_file, atom_from_json)}

    def fates(self) -> dict[str, Fate]:
        """The latest fate of each atom. One that has none is pending."""
        return {fate.atom: fate for fate in read_log(self.fates_file, _fate)}

    def add(self, atoms: Iterable[Atom]) -> None:
        if records := [to_json(atom) for atom in atoms]:
            append_lines(self.atoms_file, records)

    def settle(self, fates: Iterable[Fate]) -> None:
        if records := [{name: value for name in Fate.__slots__ if (value := getattr(fate, name))} for fate in fates]:
            append_lines(self.fates_file, records)

    def mark_read(self, ranges: Iterable[tuple[str, int, int]], by: str) -> None:
        """`by` is "rules" or "model". "parked" marks turns that keep failing, and "unparked" queues them again."""
        if records := [{"session": key, "from": start, "to": stop, "by": by} for key, start, stop in ranges]:
            append_lines(self.reads_file, records)

    def reads(self) -> dict[str, dict[str, set[int]]]:
        """For "rules", "model" and "parked": each session's turn positions."""
        found: dict[str, dict[str, set[int]]] = {"rules": {}, "model": {}, "parked": {}}
        for key, positions, by in read_log(self.reads_file, _read):
            if by in ("model", "unparked") and key in found["parked"]:
                found["parked"][key].difference_update(positions)
            if by in found:
                found[by].setdefault(key, set()).update(positions)
        return found


def _read(record: Json) -> tuple[str, range, str]:
    return record["session"], range(record["from"], record["to"]), record["by"]


def _fate(record: Json) -> Fate:
    return Fate(**{name: record[name] for name in Fate.__slots__ if name in record})


Reads = dict[str, dict[str, set[int]]]
