"""Writes changed notes. All of it goes in a journal first, so whoever holds the lock next can finish the job."""

import contextlib
import shutil
import time
from collections.abc import Sequence
from dataclasses import asdict

from core import clock, state_files
from core.atoms import Atoms, Fate
from core.errors import BadNote, MemError
from core.evidence import SessionInfo
from core.files import Json, read_json, write_atomic, write_if, write_json
from core.home import Home
from core.notes.body import REFERENCE
from core.notes.carry import carry
from core.notes.index import INDEX, render_index
from core.notes.knowledge import Knowledge
from core.notes.note import Note
from core.notes.parse import parse_note
from core.notes.receipt_files import set_receipts_aside, sweep_receipts
from core.notes.shelf import read_whole_note
from core.notes.written import last_written, read_last_written
from core.notes.written import read_ledger as read_ledger
from core.runs import Run, Runs, run_to_json
from core.text import text_hash

DELETE = "delete"  # The kind of run that records what the user deleted from the notes.
BACKUPS_KEPT = 30  # Undo works from each run's own record, so these copies are only a second safety net.
SAVING_SECONDS = 0.1  # How long an editor may take to save, during which the note can be empty, cut short or missing.


def promote(
    home: Home,
    knowledge: Knowledge,
    documents: list[SessionInfo],
    run: Run | None = None,
    fates: Sequence[Fate] = (),
    known: Json | None = None,
) -> None:
    """Needs the lock. `known` is the ledger, if the caller has just read it."""
    files = knowledge.rendered()
    index = render_index(knowledge, documents)
    if index != _on_disk(home, INDEX) and (knowledge.notes or documents or (home.knowledge / INDEX).exists()):
        files[INDEX] = index
    known = read_ledger(home) if known is None else known
    ledger = _ledger(knowledge, known)
    written = _to_keep(home, knowledge, files, known, ledger)
    if not (files or run or fates or written) and ledger == known:
        return
    if run:
        run.status, run.changes = "promoted", knowledge.changes()
        texts = {path: knowledge.as_read[path] for path in files if path in knowledge.as_read}
        back_up(home, run, {} if run.kind == DELETE else texts)  # A deletion's notes were backed up as they had been.
    journal = {
        "files": {path: [knowledge.as_read.get(path), text] for path, text in files.items()},
        "ledger": ledger,
        "written": written,
        "fates": [asdict(fate) for fate in fates],
        "run": run and run_to_json(run),
    }
    home.file(state_files.JOURNAL_DONE).unlink(missing_ok=True)
    write_json(home.file(state_files.JOURNAL), journal)
    _carry_out(home, journal)
    knowledge.mark_saved(files)


def finish_promotion(home: Home) -> None:
    """Complete a promotion that was cut short. This must come before any search for hand edits."""
    if journal := read_json(home.file(state_files.JOURNAL)):
        _carry_out(home, journal)


def _carry_out(home: Home, journal: Json) -> None:
    """A byte in `journal.done` stands for each file that is written: whatever happened to it since is the user's."""
    # Deletions go last, so a reader meanwhile may see a moved fact twice but never misses it.
    files = sorted(journal["files"].items(), key=lambda item: item[1][1] is None)
    with open(home.file(state_files.JOURNAL_DONE), "ab", buffering=0) as done:
        for path, (before, after) in files[done.tell() :]:
            while not _written(home, path, before, after):
                continue
            done.write(b".")
    sweep_receipts(home.knowledge, _ids_concerned(home, journal))
    for path, text in journal.get("written", {}).items():
        if text is None:
            last_written(home, path).unlink(missing_ok=True)
        else:
            write_atomic(last_written(home, path), text)
    write_json(home.file(state_files.LEDGER), journal["ledger"])
    Atoms(home).settle(Fate(**fate) for fate in journal["fates"])
    if journal["run"]:
        Runs(home).close(journal["run"])
    home.file(state_files.JOURNAL).unlink()
    home.file(state_files.JOURNAL_DONE).unlink()


def _written(home: Home, path: str, before: str | None, after: str | None) -> bool:
    """False if an editor saved the note meanwhile."""
    current, target = _on_disk(home, path), home.knowledge / path
    if current not in (before, after) and path.endswith(".md") and path != INDEX:
        time.sleep(SAVING_SECONDS)
        if is_being_saved(home, path, current):
            return False
        after = _with_their_edit(home, path, before, after, current)
    if after is None:
        target.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            target.parent.rmdir()
        return True
    if after == current:
        return True
    thin = set_receipts_aside(home.knowledge, after) if path.endswith(".md") else after
    return write_if(target, thin, lambda: _on_disk(home, path) == current)


def _ids_concerned(home: Home, journal: Json) -> set[str]:
    """The facts that the changed notes hold or held."""
    texts = [text for pair in journal["files"].values() for text in pair]
    texts += [read_last_written(home, path) for path in journal.get("written", {})]
    return {fact_id for text in texts for fact_id in REFERENCE.findall(text or "")}


def _with_their_edit(home: Home, path: str, before: str | None, after: str | None, current: str | None) -> str | None:
    now = clock.now()
    base, changed = (parse_note(path, text, now) if text else Note(path, "") for text in (before, after))
    try:
        theirs = Note.new(path, changed.title, changed.project) if current is None else parse_note(path, current, now)
    except BadNote as error:
        raise MemError(f"{home.knowledge / path} changed during a merge, and now {error}. Then run again.") from error
    if (changed.facts.keys() - base.facts.keys()) & (theirs.orphans.keys() | theirs.facts.keys() - theirs.edited):
        return current  # They edited what we had written just before a crash.
    carry(base, changed, theirs)
    is_older = theirs.revision not in ("", base.revision)
    return None if theirs.is_empty else theirs.render(theirs.revision if is_older else changed.revision)


def is_being_saved(home: Home, path: str, seen: str | None) -> bool:
    """Ask after a pause. An editor empties a file before it writes, so a newly empty note is given more time."""
    with contextlib.suppress(FileNotFoundError):
        if seen == "" and abs(time.time() - (home.knowledge / path).stat().st_mtime) < 20 * SAVING_SECONDS:
            return True
    return _on_disk(home, path) != seen


def _on_disk(home: Home, path: str) -> str | None:
    try:
        return read_whole_note(home.knowledge, path)
    except FileNotFoundError:
        return None


def ids_out_of_reach(knowledge: Knowledge, ledger: Json) -> set[str]:
    """Facts that were written to a note which cannot be read now, or that such a note names."""
    named = (name for path in knowledge.unreadable for name in REFERENCE.findall(knowledge.as_read.get(path, "")))
    listed = (name for path in knowledge.unreadable for name in ledger.get(path, ()))
    return {name for name in (*named, *listed) if not (knowledge.fact(name) or name in knowledge.tombstones.by_id)}


def _to_keep(home: Home, knowledge: Knowledge, files: Json, known: Json, ledger: Json) -> dict[str, str | None]:
    """The texts that differ from those kept as last written."""
    texts = {path: files.get(path) or knowledge.as_read.get(path) for path in ledger if path in knowledge.notes}
    changed = {path: text for path, text in texts.items() if text != read_last_written(home, path)}
    return changed | dict.fromkeys(known.keys() - ledger.keys())


def _ledger(knowledge: Knowledge, known: Json) -> Json:
    """What a note that cannot be read may hold stays listed where it was."""
    unsure = ids_out_of_reach(knowledge, known)
    ledger = {path: {name: facts[name] for name in facts if name in unsure} for path, facts in known.items()}
    ledger = {path: facts for path, facts in ledger.items() if facts}
    for note, fact in knowledge.facts():
        spans = [[anchor.turn, anchor.start, anchor.end] for anchor in fact.anchors]
        ledger.setdefault(note.path, {})[fact.id] = [text_hash(fact.text), spans]
    return ledger


def back_up(home: Home, run: Run, texts: dict[str, str]) -> None:
    for path, text in texts.items():
        write_atomic(home.backups / f"{run.id:06}" / path, text)
    for folder in sorted(path for path in home.backups.glob("*") if path.name.isdecimal())[:-BACKUPS_KEPT]:
        shutil.rmtree(folder)
