"""After a merge has tripped a bug: finds the claims that cause it, so that the others go on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from core.notes.knowledge import Knowledge
from core.runs import Operation
from core.set_aside import CLAIM, STEP, SetAside, sift
from core.types import Atom
from engine.store.apply.operations import apply


@dataclass
class Sifter:
    aside: SetAside
    read: Callable[[], Knowledge]  # A failure leaves a scratch copy half changed, so each try needs a new one.
    threshold: int

    def atoms(self, atoms: list[Atom], attempt: Callable[[list[Atom]], object]) -> list[Atom]:
        sound, failed = sift(atoms, attempt)
        for atom, error in failed:
            self.aside.add(CLAIM, atom.id, error)
        return sound

    def operations(self, operations: list[Operation], after: list[Operation]) -> list[Operation]:
        """Those that can be applied and written. An atom's operations stay or go together."""
        units: dict[tuple[str, str], list[Operation]] = defaultdict(list)
        for op in operations:
            units[(CLAIM, op.atom) if op.atom else (STEP, f"{op.op} {op.target or op.scope}")].append(op)
        sound, failed = sift(list(units), lambda keys: self.applied(after, [op for k in keys for op in units[k]]))
        for (kind, name), error in failed:
            self.aside.add(kind, name, error)
        return [operation for key in sound for operation in units[key]]

    def applied(self, *batches: list[Operation]) -> Knowledge:
        knowledge = self.read()
        for operations in batches:
            apply(knowledge, operations, self.threshold)
        knowledge.rendered()
        return knowledge
