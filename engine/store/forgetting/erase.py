"""Carries out a plan. It is journalled, so whoever holds the lock next finishes one that was cut short."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from core import state_files
from core.files import Json, read_cache, read_json, read_lines, write_atomic, write_json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.promotion import read_ledger
from core.runs import run_to_json
from core.text import one_line
from core.tombstones import ERASED, FOLDER, KEPT, Tombstone, Tombstones, parse_tombstone
from core.types import Fact
from engine.store.forgetting.arrivals import plan_here, texts_found_here
from engine.store.forgetting.files import erase_from_files, files_that_hold
from engine.store.forgetting.notes import erase_from_notes
from engine.store.forgetting.plan import Plan, stored_texts
from engine.store.forgetting.records import doomed_atoms, erase_from_atoms, erase_from_runs, facts_in_runs
from engine.store.forgetting.residue import Residue, is_telling, sentence_spans, tokens
from engine.store.forgetting.scrubber import Scrubber, message_of
from engine.store.hand_edits import notes_are_missing
from engine.store.workspace import Workspace

SHORTEST_PHRASE = 12


@dataclass
class Preview:
    """All that an erasure needs, gathered while the text can still be read."""

    journal: Json
    facts: list[Fact]
    requoted: list[Fact] = field(default_factory=list)  # They stay, but lose some of their quotes.


def journal_file(home: Home) -> Path:
    """It holds the text to erase, and is the last thing to go."""
    return home.file(state_files.FORGETTING)


def finish_forgetting(workspace: Workspace) -> None:
    """Needs the lock. Finishes a forget that was cut short, and erases what tombstones from elsewhere cover."""
    home = workspace.home
    if journal := read_json(journal_file(home)):
        _carry_out(workspace, journal)
    present, applied = _tombstone_sizes(home), read_cache(_applied_file(home))
    kept = applied.pop(KEPT, None)
    if present == applied and (kept is not None if present else not kept):
        return
    tombstones = Tombstones(home.knowledge)
    names = {name for name, size in present.items() if applied.get(name) != size}
    if tombstones.missing and not notes_are_missing(home, read_ledger(home)):
        for stone in tombstones.missing:
            write_atomic(home.knowledge / stone.path, stone.render())
    if arrived := [s for s in tombstones.by_id.values() if s.why == "forgotten" and f"{s.id}.json" in names]:
        _apply(workspace, arrived)
    else:
        _record_applied(home, _tombstone_sizes(home))


def _apply(workspace: Workspace, arrived: list[Tombstone]) -> None:
    texts = texts_found_here(_notes(workspace), workspace.evidence, arrived)
    if rest := [stone for stone in arrived if stone not in texts]:
        carry_out(workspace, preview(workspace, _notes(workspace), Plan(rest)))
    for stone, text in texts.items():
        knowledge = _notes(workspace)
        carry_out(workspace, preview(workspace, knowledge, plan_here(knowledge, workspace.evidence, stone, text)))


def _notes(workspace: Workspace) -> Knowledge:
    """Reconciling may record a run, so it comes before ours takes a number."""
    home = workspace.home
    return Knowledge(home.knowledge) if notes_are_missing(home, read_ledger(home)) else workspace.reconcile_notes()


def preview(workspace: Workspace, knowledge: Knowledge, plan: Plan) -> Preview:
    tombstones = Tombstones(workspace.home.knowledge)
    for stone in plan.tombstones:
        tombstones.add(stone)
    ids = {stone.id for stone in plan.tombstones}
    scrubber = Scrubber(tombstones, workspace.evidence, ids, Residue(plan.match, (), ()))
    pairs = [(fact, scrubber.fact(fact)) for _, fact in knowledge.facts()]
    gone, kept = [fact for fact, left in pairs if not left], [left for _, left in pairs if left]
    past = [fact for fact in facts_in_runs(workspace.runs) if _is_past(fact, knowledge, scrubber)]
    ids |= {fact.id for fact in past if not knowledge.fact(fact.id)} | {fact.id for fact in gone}
    atoms = doomed_atoms(workspace.atoms, scrubber, {fact.id for fact in kept})
    doomed = [text for fact in gone + past for text in (fact.text, *(r.quote for r in fact.receipts if not r.context))]
    doomed += [atom.text for atom in atoms] + [fact.text for fact, left in pairs if left and left.text != fact.text]
    journal = {
        "tombstones": [json.loads(stone.render()) for stone in plan.tombstones],
        "facts": sorted(ids),
        "atoms": [atom.id for atom in atoms],
        "residue": _residue(workspace, scrubber, plan, doomed, kept).to_json(),
        "run": run_to_json(workspace.runs.new("forget", [])) | {"status": "promoted"},
    }
    return Preview(journal, gone, [left for fact, left in pairs if left and left.receipts != fact.receipts])


def carry_out(workspace: Workspace, found: Preview) -> None:
    write_json(journal_file(workspace.home), found.journal)
    _carry_out(workspace, found.journal)


def leftovers(home: Home, match: str) -> list[Path]:
    """Files that hold the text in their name or in a form that cannot be edited, such as an archive."""
    return files_that_hold(home, Residue(match, (), ()))


def _carry_out(workspace: Workspace, journal: Json) -> None:
    """Each step can be repeated."""
    home, stones = workspace.home, [parse_tombstone(record) for record in journal["tombstones"]]
    for stone in stones:
        if (
            not (home.knowledge / stone.path).exists()
            or read_cache(home.knowledge / stone.path).get("why") != stone.why
        ):
            write_atomic(home.knowledge / stone.path, stone.render())
    residue = Residue(**journal["residue"])
    scrubber = Scrubber(Tombstones(home.knowledge), workspace.evidence, set(journal["facts"]), residue)
    _erase_from_evidence(workspace, scrubber, stones)
    erase_from_notes(workspace, scrubber)
    sessions = {stone.session for stone in stones}
    erase_from_atoms(workspace.atoms, scrubber, set(journal["atoms"]), sessions)
    erase_from_runs(workspace.runs, scrubber, set(journal["atoms"]))
    erase_from_files(home, scrubber)
    workspace.runs.close(journal["run"])
    applied = read_cache(_applied_file(home))
    sizes = _tombstone_sizes(home)
    _record_applied(home, applied | {f"{stone.id}.json": sizes[f"{stone.id}.json"] for stone in stones})
    journal_file(home).unlink()


def _is_past(fact: Fact, knowledge: Knowledge, scrubber: Scrubber) -> bool:
    """Another reading of forgotten words, which is in no note, goes with them."""
    sources = [receipt for receipt in fact.receipts if receipt.turn and not receipt.context]
    only_those = bool(sources) and all(map(scrubber.touches, sources))
    return not scrubber.fact(fact) or (only_those and not knowledge.fact(fact.id))


def _erase_from_evidence(workspace: Workspace, scrubber: Scrubber, stones: list[Tombstone]) -> None:
    evidence, sessions = workspace.evidence, {stone.session for stone in stones if stone.session}
    named = {anchor.whole.turn for stone in stones for anchor in stone.anchors}
    named |= {turn for turn, _ in stored_texts(evidence) if message_of(turn) in named}
    places = {place[0] for place in map(evidence.locate, named) if place} | set(filter(evidence.session, named))
    for key in sorted(places | set(filter(evidence.session, sessions))):
        evidence.rewrite(key, (lambda _: None) if key in sessions else scrubber.record)


def _residue(workspace: Workspace, scrubber: Scrubber, plan: Plan, doomed: list[str], kept: list[Fact]) -> Residue:
    """Only what nothing that stays also holds."""
    staying = " \n".join(text for fact in kept for text in (fact.text, *(r.quote for r in fact.receipts)))
    held = tokens(staying)
    for turn, text in stored_texts(workspace.evidence):
        after = scrubber.spoken(turn, text)
        held |= tokens(after)
        doomed += _erased_parts(text, after) if after != text else ()
    doomed += _descriptions(workspace, plan.tombstones)
    phrases = {one_line(text).rstrip(".!?。 ") for text in doomed if ERASED not in text}
    words = {word for text in doomed for word in tokens(text) if is_telling(word)} - held
    long_enough = (phrase for phrase in phrases if len(phrase.encode()) >= SHORTEST_PHRASE)
    return Residue(plan.match, (phrase for phrase in long_enough if phrase not in staying), words)


def _erased_parts(before: str, after: str) -> Iterator[str]:
    lost = "".join(old if old != new else "\n" for old, new in zip(before, after, strict=True))
    return (lost[start:end] for start, end in sentence_spans(lost))


def _descriptions(workspace: Workspace, stones: Iterable[Tombstone]) -> Iterator[str]:
    keys = {
        key
        for stone in stones
        for key in (stone.session, *(anchor.turn for anchor in stone.anchors if anchor.end == 1))
    }
    for key in filter(workspace.evidence.session, keys):
        for record in read_lines(workspace.evidence.path(key)):
            yield from filter(None, (record.get("title"), record.get("summary")))


def _record_applied(home: Home, sizes: Json) -> None:
    stones = sorted(Tombstones(home.knowledge).by_id.items())
    kept = [json.loads(stone.render()) for _, stone in stones if stone.why == "forgotten"]
    write_json(_applied_file(home), sizes | {KEPT: kept})


def _applied_file(home: Home) -> Path:
    return home.file(state_files.FORGOTTEN)


def _tombstone_sizes(home: Home) -> dict[str, int]:
    """A size tells when a deletion has become a forgetting."""
    with contextlib.suppress(OSError), os.scandir(home.knowledge / FOLDER) as entries:
        return {entry.name: entry.stat().st_size for entry in entries if entry.name.endswith(".json")}
    return {}
