"""Merges two machines' notes by fact id, in memory. The result is promoted like any other change."""

from dataclasses import replace
from itertools import pairwise

from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Change, Knowledge
from core.notes.lineage import chain_from, dispute, successor, united
from core.notes.markdown import unescape
from core.notes.note import UNFILED, Bullet, Note, scope_of_path
from core.notes.packages import package_of
from core.projects import USER
from core.text import text_hash
from engine.exchange.sync import tombstones
from engine.exchange.sync.facts import Placed, merge_fact, placed_in, was_edited
from engine.exchange.sync.layout import emptied, merge_layout
from engine.exchange.sync.store import Files, NotesVersion, is_note, read_stones

Facts = dict[str, Placed]


class MergedNotes(Knowledge):
    """What this machine's notes become. Making it uses up the three sides."""

    def __init__(self, local: Knowledge, base: NotesVersion, ours: NotesVersion, theirs: NotesVersion) -> None:
        super().__init__(local.root, ())
        self.as_read = dict(local.as_read)
        self._local, self._sides = local, (base, ours, theirs)
        self._texts = [_up_to_date(side) for side in (ours, theirs)]
        self._stone_files = tombstones.merge_stones(base, ours, theirs)
        stones = read_stones(self._stone_files)
        for side, opposite in ((ours, theirs), (theirs, ours)):
            self._stone_files.update(tombstones.apply_stones(base, side, opposite, stones))
        rivals = _fork_double_edits(base, ours, theirs)
        old, mine, other = placed_in(base), placed_in(ours), placed_in(theirs)
        found = (merge_fact(old.get(name), mine.get(name), other.get(name)) for name in {**other, **mine})
        facts = {placed.fact.id: placed for placed in found if placed}
        _join_twins(facts, mine.keys() - other.keys() - old.keys(), other.keys() - mine.keys() - old.keys())
        _file_waiting(facts, mine, other)
        self._lay_out(facts)
        self._keep_edits_live(rivals)
        self._revive_unreplaced({stone.id for stone in stones.values()})
        self._settle_disputes(rivals)
        self._mark_strangers()

    def changes(self) -> list[Change]:
        before, after = ({fact.id: (fact, note.path) for note, fact in side.facts()} for side in (self._local, self))
        pairs = ((before.get(name, (None, None)), after.get(name, (None, None))) for name in {**before, **after})
        return [Change(old[0], new[0], old[1], new[1]) for old, new in pairs if old != new]

    def rendered(self) -> dict[str, str | None]:
        ours = self._sides[1]
        files: Files = dict(self._stone_files)
        files.update({path: self._text(note) for path, note in self.notes.items() if not note.is_empty})
        paths = {*files, *ours.stones, *filter(is_note, ours.files)}
        return {path: files.get(path) for path in sorted(paths) if files.get(path) != ours.files.get(path)}

    def _text(self, note: Note) -> str:
        """A note that the merge did not change keeps its very bytes, however they were formatted."""
        base, ours, theirs = self._sides
        text, path = note.render(), note.path
        order = [(ours, self._texts[0]), (theirs, self._texts[1])]
        if ours.files.get(path) == base.files.get(path):
            order.reverse()
        return next((s.files[path] for s, texts in order if texts.get(path) == text), text)

    def _lay_out(self, facts: Facts) -> None:
        by_path: dict[str, list[Placed]] = {path: [] for side in self._sides[1:] for path in side.notes}
        for placed in facts.values():
            by_path[placed.path].append(placed)
        for path, here in sorted(by_path.items()):
            base, ours, theirs = (side.layout(path) for side in self._sides)
            blank = emptied(base or theirs or self._sides[1].notes[path])
            bullets = {x.fact.id: x.bullet or Bullet(x.fact.id) for x in here if x.fact.live}
            start = base or (Note(path, "") if ours and theirs else blank)
            note = self.notes[path] = merge_layout(start, ours or blank, theirs or blank, bullets)
            note.facts = {line.id: facts[line.id].fact for line in note.body if isinstance(line, Bullet)}
            for placed in here:
                self.put(placed.fact, note, unescape(placed.section))
        self.touched = set(self.notes)

    def _keep_edits_live(self, rivals: list[tuple[str, str]]) -> None:
        """A fact that was edited on one machine and superseded on the other is for the user to settle."""
        base, *sides = self._sides
        for _, fact in self.facts():
            versions = (side.fact(fact.id) for side in sides)
            if not fact.live and any(v and v.live and was_edited(v, base.fact(fact.id)) for v in versions):
                if (winner := successor(self, fact.id)) is not None:
                    rivals.append((fact.id, winner.id))
                self._revive(fact.id)

    def _revive_unreplaced(self, deleted: set[str]) -> None:
        """For what replaced a fact, the other machine may have taken it back, or have decided the other way."""
        for _, fact in self.facts():
            winner = fact.superseded_by
            if winner and not self.fact(winner) and winner not in deleted and self._only_beside(fact.id, winner):
                self._revive(fact.id)
        for _, fact in self.facts():
            ring = self._ring(fact.id)
            for name in ring:
                self._revive(name)
            for first, second in pairwise(ring):
                self._dispute(first, second)

    def _only_beside(self, fact_id: str, winner: str) -> bool:
        """Whether each side that calls the fact superseded by this one also holds this one."""
        sides = (side for side in self._sides[1:] if (fact := side.fact(fact_id)) and fact.superseded_by == winner)
        return all(side.fact(winner) for side in sides)

    def _ring(self, fact_id: str) -> list[str]:
        """The facts that supersede each other in a circle, if this is one of them."""
        chain = chain_from(self, fact_id)
        last = self.fact(chain[-1])
        return chain if last and last.superseded_by == fact_id else []

    def _settle_disputes(self, rivals: list[tuple[str, str]]) -> None:
        """A dispute has two live sides, each naming the other."""
        for _, fact in self.facts():
            rivals += [(fact.id, name) for name in fact.disputes]
            if fact.disputes:
                self.put(replace(fact, disputes=()))
        for first, second in rivals:
            self._dispute(first, second)

    def _dispute(self, first_id: str, second_id: str) -> None:
        first, second = self.fact(first_id), self.fact(second_id)
        if first and second and first.live and second.live and first_id != second_id:
            dispute(self, first, second)

    def _revive(self, fact_id: str) -> None:
        fact = self.fact(fact_id)
        assert fact
        self.put(replace(fact, superseded_by="", superseded_on=""))

    def _mark_strangers(self) -> None:
        """Our news that has never been compared with their news, for the next merge on any machine."""
        _, ours, theirs = self._sides
        scopes = {note.scope for note, fact in self.facts() if fact.live and _is_news(fact.id, theirs, ours, self)}
        for note, fact in self.facts() if scopes else ():
            meets = note.scope in scopes or USER in scopes or note.scope == USER
            if meets and fact.live and _is_news(fact.id, ours, theirs, self):
                self.put(marks.marked(fact, marks.COMPARE, marks.NEW))


def _up_to_date(side: NotesVersion) -> Files:
    """Not a note with an unrecorded hand edit, nor one whose facts 0.1.0 has changed without a new revision."""
    texts = {path: note.render() for path, note in side.notes.items() if path not in side.touched}
    revised = (path for path, note in side.notes.items() if not note.facts or note.is_as_revised)
    return {path: texts[path] for path in revised if path in texts}


def _is_news(fact_id: str, side: NotesVersion, other: NotesVersion, merged: Knowledge) -> bool:
    text = merged.note_of(fact_id).facts[fact_id].text
    mine, theirs = side.fact(fact_id), other.fact(fact_id)
    return bool(mine and mine.live and mine.text == text and not (theirs and theirs.live and theirs.text == text))


def _fork_double_edits(base: NotesVersion, ours: NotesVersion, theirs: NotesVersion) -> list[tuple[str, str]]:
    """Of two edits of one bullet, the one that was pushed first keeps the id."""
    pairs = []
    for _, mine in ours.facts():
        known, other = base.fact(mine.id), theirs.fact(mine.id)
        if other and other.text != mine.text and was_edited(mine, known) and was_edited(other, known):
            pairs.append((mine.id, tombstones.fork(ours, mine)))
    return pairs


def _join_twins(facts: Facts, only_ours: set[str], only_theirs: set[str]) -> None:
    """The same words learned on both machines are one fact. Ours gives way, since no other machine knows its id."""

    def words(placed: Placed) -> tuple[str, str, str]:
        scope = scope_of_path(placed.path)
        return scope, package_of(placed.fact, scope), text_hash(placed.fact.text)

    theirs = {words(facts[name]): name for name in sorted(only_theirs) if facts[name].fact.live}
    became = {}
    for name in sorted(only_ours):
        if facts[name].fact.live and (twin := theirs.get(words(facts[name]))):
            mine, kept = facts.pop(name).fact, facts[twin].fact
            lead = max(kept, mine, key=lambda fact: (fact.by == "edit", fact.by != "team", fact.by != "rules"))
            receipts = joined((mine if lead is kept else kept).receipts, lead.receipts)  # Its last is an edit's own.
            kept = replace(united(kept, mine), by=lead.by, kind=lead.kind, receipts=receipts)
            facts[twin], became[name] = replace(facts[twin], fact=kept), twin
    for name, placed in facts.items():
        if placed.fact.superseded_by in became:
            facts[name] = replace(placed, fact=replace(placed.fact, superseded_by=became[placed.fact.superseded_by]))


def _file_waiting(facts: Facts, *sides: Facts) -> None:
    """An unfiled fact joins its topic's note, if the topic has earned one on the other machine."""
    paths = {placed.path for placed in facts.values()}
    paths_of = [{placed.path for placed in side.values()} for side in sides]
    for name, placed in facts.items():
        fact, scope = placed.fact, scope_of_path(placed.path)
        note = f"{scope}/{fact.topic}.md"
        left_there = any(name in side and note in had for side, had in zip(sides, paths_of, strict=True))
        if placed.path == f"{scope}/{UNFILED}.md" and note in paths and not left_there:
            facts[name] = Placed(replace(fact, topic="", section=""), note, fact.section, placed.bullet)
