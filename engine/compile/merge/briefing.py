"""What a model is shown when it routes or merges: the claims, and only the nearest notes and facts."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from adapters.model import Model, Task
from core.language.nearest import Nearest
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.notes.note import UNFILED
from core.notes.packages import package_in
from core.projects import USER, scope_of
from core.prompts import addendum, fenced, prompt
from core.standing import last_said, user_statements
from core.text import shorten
from core.types import Atom, Fact
from core.vocabulary import INSTRUCTIONS
from engine.compile.merge.proposal import fact_id_for, scope_for
from engine.compile.merge.quoting import quotes_for
from engine.compile.models.schemas import ENDED, merge_schema, route_schema

FACTS_PER_CLAIM = 5
FEW_FACTS = 30  # A scope this small is shown whole: a reversal need not share a word with what it reverses.
NOTES_SHOWN = 24
FEW_CLAIMS = 20  # So few are not routed, so their twins may be in any note, and more facts are shown.
CLAIM_SHARE = 0.65  # Of a task's input. Facts and notes get the rest.
PACKAGES = (
    '"Said in" names a package of a monorepo. What was said in one package neither repeats nor contradicts what was '
    "said in another: add it."
)


@dataclass(frozen=True)
class Briefing:
    task: Task
    atoms: dict[str, Atom]  # By label: A1, A2...
    targets: dict[str, str]  # Every label, and the id of its fact.


class Briefer:
    """For one scope, as its notes are when this is made."""

    def __init__(self, knowledge: Knowledge, scope: str, atoms: list[Atom]) -> None:
        self._knowledge, self._scope = knowledge, scope
        others = sorted({scope_of(atom.project) for atom in atoms}) if scope == USER else [USER]
        self._facts = {fact.id: fact for name in (scope, *others) for _, fact in knowledge.facts(name)}
        self._nearest_facts = Nearest((fact.id, fact.text) for fact in self._facts.values())
        self._topics = self._describe_topics(scope)
        if scope != USER and any(scope_for(atom) == USER for atom in atoms):
            self._topics = self._describe_topics(USER) | self._topics
        self._nearest_topics = Nearest((topic, words) for topic, (_, words) in self._topics.items())

    def route(self, atoms: list[Atom], model: Model) -> Briefing:
        labelled = _labelled(atoms)
        claims = "\n".join(f"{label} {atom.text}" for label, atom in labelled.items())
        text = f"{self._notes(atoms, [], model.input_budget // 4)}\n{fenced('claims', claims)}"
        return Briefing(Task("route", prompt("route"), text, route_schema()), labelled, {})

    def merge(self, atoms: list[Atom], topics: dict[str, str], model: Model) -> Briefing:
        labelled = _labelled(atoms)
        room = max(model.input_budget - len(_claims(labelled, topics, model, {}).encode()), model.input_budget // 4)
        named = list(dict.fromkeys(topics[atom.id] for atom in atoms if atom.id in topics))
        files_nothing = model.small or all(atom.kind == ENDED for atom in atoms)
        notes = "" if files_nothing else self._notes([] if named else atoms, named, room // 3)
        shown = _within(self._near(atoms, model.small), room - len(notes.encode()))
        facts = {f"F{number}": fact for number, fact in enumerate(shown, 1)}
        listing = "\n".join(self._fact_entry(label, fact) for label, fact in facts.items())
        claims = _claims(labelled, topics, model, {fact.id: label for label, fact in facts.items()})
        text = f"{notes}\n{fenced('facts', listing)}\n{fenced('claims', claims)}"
        if any(atom.package for atom in atoms) or any(package_in(self._knowledge, fact) for fact in shown):
            text += f"\n{PACKAGES}"
        if not model.small and any(atom.about or atom.kind == ENDED for atom in atoms):
            text += f"\n{addendum('merge-endings')}"
        if not model.small and any(atom.kind in INSTRUCTIONS for atom in atoms):
            text += f"\n{addendum('merge-guards')}"
        targets = {label: fact.id for label, fact in facts.items()}
        targets.update({label: fact_id_for(atom) for label, atom in labelled.items()})
        task = Task("merge", prompt("merge", model.small), text, merge_schema(model.small, list(targets)))
        return Briefing(task, labelled, targets)

    def _near(self, atoms: list[Atom], small: bool) -> list[Fact]:
        """Every claim's nearest fact comes before any claim's second nearest, and what its reader named before that."""
        ranked = [self._nearest_facts.to(atom.text, 2 if small else FACTS_PER_CLAIM) for atom in atoms]
        ids = [fact_id for atom in atoms for fact_id in atom.about.split(",") if fact_id in self._facts]
        ids += [fact_id for rank in zip_longest(*ranked) for fact_id in rank if fact_id]
        if len(atoms) <= FEW_CLAIMS and not small:
            ids += self._in_other_words(atoms)
        if len(self._facts) <= FEW_FACTS and not small:
            ids += self._facts
        return [self._facts[fact_id] for fact_id in dict.fromkeys(ids)]

    def _in_other_words(self, atoms: list[Atom]) -> list[str]:
        """A twin that shares few words with a claim often shares its quotes' words, or has them as search words."""
        wordings = Nearest(
            (fact.id, " ".join([fact.text, marks.mark(fact, marks.WORDS), *(r.quote for r in fact.receipts[:2])]))
            for fact in self._facts.values()
            if fact.live
        )
        said = (" ".join([atom.text, *(receipt.quote for receipt in atom.receipts)]) for atom in atoms)
        return [fact_id for text in said for fact_id in wordings.to(text, 3)]

    def _fact_entry(self, label: str, fact: Fact) -> str:
        scope = self._knowledge.note_of(fact.id).scope
        about = ["user" if user_statements(fact) else "agent", (last_said(fact) or "undated")[:10]]
        about += ["past"] * (not fact.live) + ["all projects" if scope == USER else "one project"] * (
            scope != self._scope
        )
        about += [f"said in {package}"] if (package := package_in(self._knowledge, fact)) else []
        return f"{label} ({', '.join(about)}) {shorten(fact.text, 600)}"

    def _notes(self, atoms: list[Atom], named: list[str], room: int) -> str:
        ranked = zip_longest(*(self._nearest_topics.to(atom.text, 2) for atom in atoms))
        topics = [*named, *(topic for rank in ranked for topic in rank if topic)]
        if not named and len(self._topics) <= NOTES_SHOWN:
            topics += self._topics
        lines: list[str] = []
        for topic in list(dict.fromkeys(topic for topic in topics if topic in self._topics))[:NOTES_SHOWN]:
            line = f"{topic}: {self._topics[topic][0]}"
            room -= len(line.encode())
            lines.append(line if room > 0 else topic)
        return fenced("notes", "\n".join(lines))

    def _describe_topics(self, scope: str) -> dict[str, tuple[str, str]]:
        """Each topic's line for the model, and the words by which it is found."""
        topics, unfiled = {}, defaultdict(list)
        for note in self._knowledge.notes_in(scope):
            if note.topic == UNFILED:
                for fact in note.live:
                    unfiled[fact.topic].append(fact.text)
                continue
            sections = ", ".join(filter(None, note.sections()))
            parts = [note.summary or note.title, sections and f"Sections: {sections}.", ", ".join(note.keywords)]
            line = shorten(" ".join(filter(None, parts)), 400)
            topics[note.topic] = (line, " ".join([note.topic, line, *(fact.text for fact in note.live)]))
        for topic, texts in unfiled.items():
            if topic:
                topics.setdefault(topic, (shorten(texts[0], 100), " ".join([topic, *texts])))
        return topics


def _claims(atoms: dict[str, Atom], topics: dict[str, str], model: Model, labels: dict[str, str]) -> str:
    """`labels` are those of the facts that are shown, by id."""
    changed = {atom.id: " ".join(filter(None, map(labels.get, atom.about.split(",")))) for atom in atoms.values()}
    return "\n".join(claim_entry(key, a, topics.get(a.id), model.small, changed[a.id]) for key, a in atoms.items())


def claim_entry(label: str, atom: Atom, topic: str | None, small: bool, changes: str = "") -> str:
    stated = [receipt for receipt in atom.receipts if not receipt.context]
    at = max((receipt.at or "" for receipt in stated), default="")[:16].replace("T", " ") or "undated"
    about = [atom.kind, at, topic and f"topic {topic}", atom.package and f"said in {atom.package}"]
    about += [] if small else ["all projects" * atom.general, changes and f"changes {changes}"]
    lines = [f"{label} ({', '.join(filter(None, about))}) {atom.text}"]
    lines += [] if small else [f"  {quote}" for quote in quotes_for(atom)]
    return "\n".join(lines)


def _labelled(atoms: list[Atom]) -> dict[str, Atom]:
    return {f"A{number}": atom for number, atom in enumerate(atoms, 1)}


def _within(facts: list[Fact], room: int) -> list[Fact]:
    kept = []
    for fact in facts:
        room -= len(fact.text[:600].encode()) + 30
        if room < 0:
            break
        kept.append(fact)
    return kept
