"""Asks models to route and merge atoms, and reads their answers as operations."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from adapters.model import Model
from core.errors import BadReply
from core.files import Json
from core.language.words import likeness, terms
from core.notes import marks
from core.notes.knowledge import Knowledge
from core.projects import USER
from core.runs import Operation
from core.standing import is_the_users_word
from core.text import shorten, slug
from core.types import Atom, Fact
from engine.compile.merge.briefing import CLAIM_SHARE, FEW_CLAIMS, Briefer, Briefing, claim_entry
from engine.compile.merge.by_rules import propose_by_rules
from engine.compile.merge.endings import is_ending, unmatched
from engine.compile.merge.proposal import addition, scope_for
from engine.compile.models.gateway import Gateway
from engine.compile.models.replies import objects, text_at, texts_at
from engine.compile.rules.topics import topic_of

MAX_WORDS = 10
SMALL_BATCH = 6
MAX_GUARD = 200
ENDING_SHARE = 0.3  # Of a task's input. What endings might end matters more than they do.
ROUTE_ABOVE = FEW_CLAIMS  # Fewer claims than this are given their topics by the merge call itself, which saves a call.


@dataclass
class ModelMerge:
    gateway: Gateway
    router: Model | None
    merger: Model
    failures: list[str]

    def waves(self, atoms: list[Atom]) -> Iterator[dict[str, list[Atom]]]:
        """Batches, one per scope, that can be asked at once. `user/` goes first, since every project sees it."""
        by_scope = defaultdict(list)
        for atom in atoms:
            by_scope[scope_for(atom)].append(atom)
        if len(by_scope) == 2 and USER in by_scope and self._is_one_session(atoms):
            yield {min(by_scope.keys() - {USER}): atoms}
            return
        batches = {scope: self._batches(found) for scope, found in by_scope.items()}
        yield from ({USER: batch} for batch in batches.pop(USER, []))
        for index in range(max(map(len, batches.values()), default=0)):
            yield {scope: found[index] for scope, found in sorted(batches.items()) if index < len(found)}

    def propose(self, knowledge: Knowledge, wave: dict[str, list[Atom]], operations: list[Operation]) -> None:
        """Appends as answers arrive, so that a stop in mid-wave keeps what was paid for."""
        briefers = {scope: Briefer(knowledge, scope, atoms) for scope, atoms in wave.items()}
        topics = self._route(briefers, wave, operations)
        discarded = {operation.atom for operation in operations}
        briefings = [
            briefers[scope].merge(group, topics, self.merger)
            for scope, atoms in wave.items()
            for group in self._groups([atom for atom in atoms if atom.id not in discarded], topics)
        ]
        tasks = [briefing.task for briefing in briefings]
        for index, answer in self.gateway.ask_all(self.merger, tasks, _require_operations, "Merging"):
            if isinstance(answer, BadReply):
                self.failures.append(f"A merge task failed, and its atoms are still pending: {answer}.")
            else:
                operations += _operations(briefings[index], answer, topics, self.merger)
        if self.merger.small:
            _second_opinion(knowledge, [atom for atoms in wave.values() for atom in atoms], operations)

    def rehearse(self, knowledge: Knowledge, scope: str, atoms: list[Atom]) -> None:
        """What `propose` does with the claims' words, but with no call."""
        Briefer(knowledge, scope, atoms).merge(atoms, {atom.id: topic_of(atom.text) for atom in atoms}, self.merger)
        if self.merger.small:
            list(propose_by_rules(knowledge, atoms))

    def _is_one_session(self, atoms: list[Atom]) -> bool:
        """What a day in one project gives takes one call, even if some of it holds in all projects."""
        return not self.merger.small and len(atoms) <= ROUTE_ABOVE and len({atom.project for atom in atoms}) == 1

    def _route(self, briefers: dict[str, Briefer], wave: dict[str, list[Atom]], out: list[Operation]) -> dict[str, str]:
        """Each atom's topic. An atom without one is given it by the merge."""
        large = {scope: atoms for scope, atoms in wave.items() if len(atoms) > ROUTE_ABOVE and not is_ending(atoms[0])}
        if not self.router or self.router.small:
            return {atom.id: topic_of(atom.text) for atoms in large.values() for atom in atoms}
        briefings = [briefers[scope].route(atoms, self.router) for scope, atoms in large.items()]
        topics = {}
        for index, answer in self.gateway.ask_all(self.router, [b.task for b in briefings], lambda _: None, "Routing"):
            if isinstance(answer, BadReply):
                continue
            atoms = briefings[index].atoms
            for item in objects(answer, "topics"):
                topics.update(
                    {atoms[a].id: slug(text_at(item, "topic")) for a in texts_at(item, "atoms") if a in atoms}
                )
            for item in objects(answer, "discard"):
                if (atom := atoms.get(text_at(item, "atom"))) and atom.id not in topics and not atom.about:
                    out.append(_discard(atom, item, self.router))
        return topics

    def _batches(self, atoms: list[Atom]) -> list[list[Atom]]:
        if self.merger.small:
            return [atoms[start : start + SMALL_BATCH] for start in range(0, len(atoms), SMALL_BATCH)]
        # Among many claims an ending might not meet the one that it ends, so endings wait until all are filed.
        last = [atom for atom in atoms if is_ending(atom) and len(atoms) > ROUTE_ABOVE]
        units = [[atom] for atom in atoms if not (last and is_ending(atom))]
        return _filled(units, lambda atom: len(atom.text) + 6, self.merger.input_budget * 5 // 4) + [last] * bool(last)

    def _groups(self, atoms: list[Atom], topics: dict[str, str]) -> list[list[Atom]]:
        """One call each. A topic's claims stay together, since only then can they be compared."""
        by_topic = defaultdict(list)
        for atom in atoms:
            by_topic[topics.get(atom.id, "")].append(atom)
        room = int(self.merger.input_budget * CLAIM_SHARE)
        units = [by_topic[topic] for topic in sorted(by_topic)]
        if all(map(is_ending, atoms)):
            room, units = int(self.merger.input_budget * ENDING_SHARE), [[atom] for atom in atoms]
        return _filled(units, lambda atom: len(claim_entry("A00", atom, "topic", self.merger.small).encode()), room)


def _second_opinion(knowledge: Knowledge, atoms: list[Atom], operations: list[Operation]) -> None:
    """A small model misses most changed values and sees conflicts where there are none. The rules are surer."""
    for index, operation in enumerate(operations):
        if operation.target and not _near_twins(knowledge, operation, operations):
            operations[index] = replace(operation, op="add", target="", how="")
    kept = {operation.atom for operation in operations if operation.fact}
    proposed = propose_by_rules(knowledge, [atom for atom in atoms if atom.id in kept])
    operations += [operation for operation in proposed if operation.op in ("contradict", "describe")]


def _near_twins(knowledge: Knowledge, operation: Operation, operations: list[Operation]) -> bool:
    proposed = (other.fact for other in operations if other.fact and other.fact.id == operation.target)
    target = knowledge.fact(operation.target) or next(proposed, None)
    return bool(target and operation.fact and likeness(terms(target.text), terms(operation.fact.text)) >= 0.5)


def _filled(units: list[list[Atom]], size: Callable[[Atom], int], room: int) -> list[list[Atom]]:
    groups: list[list[Atom]] = []
    used = 0
    for unit in units:
        needed = sum(map(size, unit))
        if not groups or used + needed > room:
            groups.append([])
            used = 0
        groups[-1] += unit
        used += needed
    return groups


def _require_operations(answer: Json) -> None:
    if not any(text_at(item, "atom") and text_at(item, "op") for item in objects(answer, "operations")):
        raise BadReply("the reply holds no operation")


def _name(model: Model) -> str:
    return f"{model.backend}-small" if model.small else model.backend


def _discard(atom: Atom, item: Json, model: Model) -> Operation:
    return Operation("discard", atom.id, text=shorten(text_at(item, "why"), 200), by=_name(model))


def _with_words(fact: Fact, proposed: str) -> Fact:
    """Other words by which search finds the fact. Only plain ones, so that they carry no value and no markup."""
    words = [word for word in re.split(r"[\s,;]+", proposed.lower()) if word.isalpha() and len(word) <= 24]
    fresh = [word for word in dict.fromkeys(words) if terms(word) - terms(fact.text)][:MAX_WORDS]
    return marks.marked(fact, marks.WORDS, ",".join(fresh))


def _with_guard(fact: Fact, guard: object) -> Fact:
    """Only a suggestion, and only for what the user laid down."""
    if not (isinstance(guard, dict) and is_the_users_word(fact)):
        return fact
    named = [f"{key}:{value}" for key in ("command", "path") if 0 < len(value := text_at(guard, key)) <= MAX_GUARD]
    return marks.marked(fact, marks.GUARD, "once:" * (guard.get("once") is True) + named[0]) if named else fact


def _operations(briefing: Briefing, answer: Json, topics: dict[str, str], model: Model) -> Iterator[Operation]:
    """Labels that were never shown mean nothing. An atom that is not mentioned stays pending."""
    placed: dict[str, Operation] = {}
    for item in objects(answer, "operations"):
        atom, op = briefing.atoms.get(text_at(item, "atom")), text_at(item, "op")
        target = briefing.targets.get(text_at(item, "target"), "")
        if atom and is_ending(atom):
            op = "end" if target and op in ("end", "contradict") else "discard"
        elif op == "end":  # A claim that tells what holds now is kept.
            op, item = "contradict", {**item, "how": "changed"}
        if atom and op == "discard":
            yield unmatched(atom, _name(model)) if is_ending(atom) else _discard(atom, item, model)
        elif atom and op in ("add", "confirm", "refine", "contradict", "end"):
            topic = slug(text_at(item, "topic"), topics.get(atom.id) or topic_of(atom.text))
            added = addition(atom, _name(model))
            placed[topic] = replace(
                added,
                fact=added.fact and _with_guard(_with_words(added.fact, text_at(item, "words")), item.get("guard")),
                op=op if target else "add",
                target=target if op != "add" else "",
                topic=topic,
                section=shorten(text_at(item, "section"), 40),
                text=text_at(item, "text"),
                how=text_at(item, "how") or "differs" if op == "contradict" else "",
            )
            yield placed[topic]
    for item in objects(answer, "notes"):
        if found := placed.get(slug(text_at(item, "topic"))):
            yield Operation(
                "describe",
                scope=found.scope,
                project=found.project,
                topic=found.topic,
                title=shorten(text_at(item, "title"), 60),
                text=shorten(text_at(item, "summary"), 240),
                keywords=tuple(word for word in texts_at(item, "keywords") if 0 < len(word) <= 40),
            )
