"""Scores a compiled scratch home, and names the stage that lost each miss."""

from collections.abc import Callable
from dataclasses import dataclass, field

from core.notes.knowledge import Knowledge
from core.projects import USER, scope_of
from core.types import Fact
from engine.recall.inject.build import build
from engine.store.workspace import Workspace
from engine.upkeep.evals.gold import Item, matches
from engine.upkeep.evals.lookup import Found, Question


@dataclass(frozen=True)
class Miss:
    measure: str
    id: str
    stage: str
    detail: str


@dataclass
class Scores:
    """For each measure: how many items count, out of how many. For stale and junk, fewer is better."""

    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    misses: list[Miss] = field(default_factory=list)


class Scorer:
    def __init__(self, workspace: Workspace, items: list[Item]) -> None:
        self._workspace = workspace
        self._sessions = workspace.evidence.sessions()
        self._atoms, self._fates = workspace.atoms.all(), workspace.atoms.fates()
        self._items = items
        self._durable = [item for item in items if item.expect]
        self.knowledge = Knowledge(workspace.home.knowledge)
        self.scores = Scores()

    def recall(self) -> None:
        self._measure("recall", self._durable, self._why_missing)
        changed = [item for item in self._durable if item.stale]
        self._measure("stale", changed, self._outdated, fewer_is_better=True)
        self._measure("junk", [item for item in self._items if item.junk], self._kept_junk, fewer_is_better=True)

    def inject(self) -> None:
        shown = {folder: self._injected(folder) for item in self._durable for folder in self._folders(item)}

        def missing(item: Item) -> tuple[str, str] | None:
            if any(matches(item.expect, text) for folder in self._folders(item) for text in shown[folder]):
                return None
            return self._why_missing(item) or ("inject", "ranked out of the budget")

        self._measure("inject", self._durable, missing)
        self._measure("instructions", [item for item in self._durable if item.is_instruction], missing)

    def questions(self) -> list[Question]:
        asked = (item for item in self._durable if item.question)
        return [Question(item.id, item.question, tuple(self._paths(item))) for item in asked]

    def lookup(self, found: dict[str, Found]) -> None:
        def missing(item: Item) -> tuple[str, str] | None:
            result = found.get(item.id, Found())
            if any(matches(item.expect, answer) for answer in result.answers):
                return None
            holders = {self.knowledge.note_of(f.id).path for f in self._facts(item) if matches(item.expect, f.text)}
            if result.note in holders:
                return "lookup", f"the answer from {result.note} did not hold it"
            wrong_note = "index", f"picked {result.note or 'no note'}, not {' or '.join(sorted(holders))}"
            return self._why_missing(item) or wrong_note

        self._measure("lookup", [item for item in self._durable if item.question], missing)

    def _measure(
        self,
        name: str,
        items: list[Item],
        fault: Callable[[Item], tuple[str, str] | None],
        fewer_is_better: bool = False,
    ) -> None:
        misses = [Miss(name, item.id, *found) for item in items if (found := fault(item))]
        self.scores.misses += misses
        self.scores.counts[name] = (len(misses) if fewer_is_better else len(items) - len(misses), len(items))

    def _why_missing(self, item: Item) -> tuple[str, str] | None:
        if any(matches(item.expect, fact.text) for fact in self._facts(item)):
            return None
        atom = next((atom for atom in self._atoms.values() if matches(item.expect, atom.text)), None)
        if atom is None:
            known = not item.session or any(item.session in info.key for info in self._sessions)
            return ("extract", item.fact) if known else ("distill", f"no fixture gave session {item.session}")
        fate = self._fates.get(atom.id)
        if fate is None or not (fact := self.knowledge.fact(fate.fact)):
            outcome = f"{fate.fate} ({fate.why})" if fate else "left pending"
            return "receipts" if fate and fate.fate == "rejected" else "merge", f"{outcome}: {atom.text}"
        if fact.live and matches(item.expect, fact.text):
            return "scope", f"filed in {self.knowledge.note_of(fact.id).path}: {fact.text}"
        return "merge", f"{'folded into' if fact.live else 'superseded'}: {fact.text}"

    def _outdated(self, item: Item) -> tuple[str, str] | None:
        stale = (f for f in self._facts(item) if matches(item.stale, f.text) and not matches(item.expect, f.text))
        fact = next(stale, None)
        return ("extract" if self._why_missing(item) else "merge", fact.text) if fact else None

    def _kept_junk(self, item: Item) -> tuple[str, str] | None:
        return next((("extract", fact.text) for fact in self._facts(item) if matches(item.junk, fact.text)), None)

    def _folders(self, item: Item) -> list[str | None]:
        """Where the item's session ran. For an item that names no known session, where any did."""
        own = [info for info in self._sessions if item.session and item.session in info.key]
        return list(dict.fromkeys(map(self._workspace.projects.folder_for, own or self._sessions)))

    def _paths(self, item: Item) -> list[str]:
        scopes = {USER, *(scope_of(self._workspace.projects.resolve(folder)) for folder in self._folders(item))}
        return [path for path, note in sorted(self.knowledge.notes.items()) if note.scope in scopes and note.live]

    def _facts(self, item: Item) -> list[Fact]:
        """Current and disputed facts that a session in the item's project can see."""
        return [fact for path in self._paths(item) for fact in self.knowledge.notes[path].live]

    def _injected(self, folder: str | None) -> list[str]:
        injection = build(self._workspace.home, folder or str(self._workspace.home.root), [])
        return [item.text for section in injection.sections for item in section.shown if item.id] if injection else []
