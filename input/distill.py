"""From a path to redacted sessions. Everything that is stored or sent passes through here."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from core import sentinels
from core.errors import MemError, Unreadable
from core.text import clean, digest, one_line
from core.types import Session, Turn
from input import side_files
from input.copies import COPY, copy_ids
from input.folders import SKIPPED_FOLDERS, entries_of, is_folder, tree
from input.handlers import Handler, handler_for, load
from input.redact import redact
from input.source import NotHistory, Source, UnknownLayout

_PACKED = (b"PK\3\4", b"PK\5\6", b"\x1f\x8b", b"\x28\xb5\x2f\xfd")  # ZIP, empty ZIP, gzip and Zstandard.
_PACKAGES = (".docx", ".pptx", ".xlsx", ".odt", ".ods", ".odp", ".epub", ".jar", ".whl", ".apk", ".vsix")
# Some clients escape the angle brackets of the context that they are given. Written rules have a comment in front.
_INJECTION = re.compile(
    r"(?:<|&lt;)!-- (?:Rules kept by [^\n]{0,80}!-- )?memory-agent:begin --(?:>|&gt;)"
    r".*?(?:(?:<|&lt;)!-- memory-agent:end --(?:>|&gt;)|\Z)",
    re.DOTALL,
)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, from files and from folders searched at any depth. A `.git` that is named stands for its log."""
    found: dict[Path, None] = {}
    for path in paths:
        if not path.exists():
            raise MemError(f"{path} does not exist. Name a history file, an archive or a folder.")
        place = path.resolve()
        found.update(dict.fromkeys(_walk(place) if place.is_dir() and place.name != ".git" else [place]))
    return sorted(found, key=reading_order)


def reading_order(path: Path) -> int:
    """Of two forms of one session the first to be read is kept, so those with exact times go first."""
    return {".vscdb": -1, ".md": 1}.get(path.suffix, 0)


def _walk(top: Path) -> Iterator[Path]:
    for folder in tree(str(top)):
        names = sorted(entry.name for entry in entries_of(folder) if not is_folder(entry))
        yield from (Path(folder, name) for name in names if name != ".git")


def distill(source: Source, depth: int = 0) -> Iterator[Session]:
    """The sessions in a file. Raises Unreadable, with the cause, once it has given all that can be read."""
    try:
        if reason := side_files.never_opened(source.path):
            raise NotHistory(reason)
        if source.path.name == ".git" and not source.archive:
            yield from map(_cleaned, load("git_log").read(source))
        elif not source.archive and source.path.exists() and not source.path.is_file():
            raise Unreadable("it is not a regular file")
        elif _is_archive(source):
            yield from _archived(source, depth)
        elif source.head.strip() or source.size > len(source.raw_head):
            yield from map(_cleaned, _wanted(source))
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        # Other people's files can have any value in any place, and one of them must not stop the batch.
        raise Unreadable(f"it has a layout that this version does not know ({type(error).__name__})") from error


def without_injection(text: str) -> str:
    return _INJECTION.sub("", text) if "memory-agent:begin" in text else text


def _wanted(source: Source) -> Iterator[Session]:
    sessions, focus = (session for session in _sessions(source) if not _is_our_own(session, source)), source.focus
    if not focus:
        return sessions
    here = [session for session in sessions if session.cwd and "\0" not in session.cwd and focus.here(session.cwd)]
    return map(focus.trimmed, here[-focus.MOST :])


def _sessions(source: Source) -> Iterator[Session]:
    try:
        yield from _handler(source).read(source)
    except UnknownLayout:
        if source.tool or not source.watched:
            raise
        yield from load("document").read(source)  # Among documents, JSON is just a file to be listed.


def _handler(source: Source) -> Handler:
    if handler := handler_for(source):
        return handler
    if side_files.is_side_file(source):
        raise NotHistory(side_files.SIDE_FILES)
    suffix = source.path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or (source.opener and not load("document").claims(source)):
        return load("generic")
    if side_files.holds_conversations(source.path) or suffix == ".zip":
        raise Unreadable("it is in no history format that this version knows")
    return load("document")


def _is_archive(source: Source) -> bool:
    """Office files and packages are ZIP files too, but each is one thing."""
    head = source.raw_head
    if not (head.startswith(_PACKED) or head[257:263] in (b"ustar\0", b"ustar ")):
        return False
    office = head[30:].startswith((b"[Content_Types].xml", b"_rels/", b"docProps/", b"word/", b"ppt/", b"mimetype"))
    if office or source.path.suffix.lower() in _PACKAGES:
        return False
    return not side_files.is_side_file(source) or side_files.holds_conversations(source.path.with_suffix(""))


def _archived(source: Source, depth: int) -> Iterator[Session]:
    from input import archive

    if depth >= archive.MAX_DEPTH:
        raise Unreadable(f"archives are nested deeper than the limit of {archive.MAX_DEPTH}")
    problems, read = [], 0
    for member in archive.members(source):
        try:
            if SKIPPED_FOLDERS.isdisjoint(member.path.relative_to(source.path).parts):
                yield from distill(member, depth + 1)
                read += 1
        except NotHistory:
            continue
        except (Unreadable, *archive.DAMAGE) as error:
            cause = error if isinstance(error, Unreadable) else archive.DAMAGED
            problems.append(f"in {member.path.relative_to(source.path).as_posix()}, {cause}")
    if problems:
        raise Unreadable("; ".join(problems[:3]) + (f"; and {len(problems) - 3:,} more" if problems[3:] else ""))
    if not read:
        raise Unreadable("the archive holds no conversation or document that this version knows")


def live_turns(session: Session) -> list[Turn]:
    """The turns of a whole session that no rewind took back."""
    position = {turn.id: index for index, turn in enumerate(session.turns)}
    known = (pair for pair in session.rewinds if pair[0] in position and pair[1] in position)
    gone = {index for first, replacement in known for index in range(position[first], position[replacement])}
    return [turn for index, turn in enumerate(session.turns) if index not in gone]


def _is_our_own(session: Session, source: Source) -> bool:
    """A client that we use as a model may save that call as a session."""
    if any(turn.role == "user" and sentinels.TASK in turn.text[:200] for turn in session.turns[:2]):
        source.cursor["ours"] = session.key
    return source.cursor.get("ours") == session.key


def _cleaned(session: Session) -> Session:
    repeats: Counter[str] = Counter()
    turns = []
    for turn in session.turns:
        if text := redact(without_injection(clean(turn.text))).strip():
            name = turn.id or _hashed_id(session, turn, text, repeats)
            turns.append(turn if turn.id and text == turn.text else Turn(turn.role, text, turn.at, name))
    if turns and turns[0].id == COPY:
        turns = [replace(turn, id=name) for turn, name in zip(turns, copy_ids(session.key, turns), strict=True)]
    return replace(
        session,
        id=one_line(session.id) or digest(session.id),
        cwd=None if "\0" in (session.cwd or "") else session.cwd,
        turns=turns,
        title=session.title and redact(one_line(session.title)),
        summary=session.summary and redact(one_line(session.summary)),
        files=_harmless([*map(one_line, dict.fromkeys(session.files))]),
    )


def _harmless(paths: list[str]) -> list[str]:
    together = "\n".join(paths)
    return paths if redact(together) == together else [path for path in paths if redact(path) == path]


def _hashed_id(session: Session, turn: Turn, text: str, repeats: Counter[str]) -> str:
    """Dated copies of a turn share an id across sessions. Without a time, only the session tells turns apart."""
    base = digest(turn.role, turn.at or session.key, text, length=20)
    repeats[base] += 1
    return base if repeats[base] == 1 else f"{base}.{repeats[base]}"
