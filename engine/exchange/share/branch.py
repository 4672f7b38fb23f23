"""The shared branch: one JSON file per fact. It is read and written without a checkout."""

import getpass
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from core import clock
from core.errors import MemError
from core.files import parse_line
from core.home import Home
from core.notes.note import FORMAT
from core.repository import find_repository
from core.text import one_line, shorten, slug
from core.vocabulary import KINDS
from engine.exchange.sync.git import Entry, Git, Person
from engine.exchange.sync.store import require_format
from input.redact import redact

BRANCH = "mem-share"
MARKER = ".share-format"  # Not the marker of a synced store, or `sync` could take this branch for one.
MAX_TEXT = 2000
MAX_FILE = 16 << 10
MAX_FACTS = 10_000

_FETCHED = "refs/mem/share/"
_FACT_FILE = re.compile(r"facts/([a-z0-9]{8})\.json")
_README = """# Shared memory

Facts about this repository that team members published with memory-agent, one file each.
`mem share pull` offers them for review. This branch holds no code: do not merge it.
"""


@dataclass(frozen=True, slots=True)
class SharedFact:
    """All that leaves the machine about one fact."""

    id: str
    text: str
    kind: str
    topic: str
    date: str | None

    def render(self) -> bytes:
        return (json.dumps(asdict(self), ensure_ascii=False, indent=2) + "\n").encode()


@dataclass(frozen=True, slots=True)
class Published:
    card: SharedFact
    author: Person
    commit: str
    at: str | None


@dataclass(slots=True)
class Contents:
    tip: str | None
    facts: dict[str, Published] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # Path and reason. One bad file does not stop a team.


def path_of(fact_id: str) -> str:
    return f"facts/{fact_id}.json"


class Branch:
    def __init__(self, home: Home, folder: str, remote: str | None, attended: bool) -> None:
        found = find_repository(folder)
        if not found:
            raise MemError(f"{folder} is not in a git repository. Run this in the project's clone, or give --cwd DIR.")
        self._git = Git(Path(found[0]), attended, home.config["sync.timeoutSeconds"])
        remotes = self._git.run("remote").decode("utf-8", "replace").split()
        if remote and remote not in remotes:
            raise MemError(f"{found[0]} has no remote {remote}. Its remotes: {', '.join(remotes) or 'none'}.")
        self._remote = remote or ("origin" if "origin" in remotes else next(iter(remotes), None))
        self.place = self._git.url(self._remote) if self._remote else found[0]
        self.label = f"branch {BRANCH} of {self.place}"

    @property
    def author(self) -> Person:
        """Git's identity if one is configured. Otherwise the login name, with an address that is nobody's."""
        ident = self._git.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or ""
        if found := re.match(r"(.*) <(.*)> ", ident):
            return Person(found[1], found[2])
        try:
            login = getpass.getuser()
        except (KeyError, OSError, ImportError):
            login = "unknown"
        return Person(self._git.ask("config", "user.name") or login, f"{slug(login)}@memory-agent.invalid")

    def read(self) -> Contents:
        contents = Contents(self._tip())
        if not contents.tip:
            return contents
        entries = self._git.entries(contents.tip)
        self._require_ours(entries)
        for entry in entries:
            if entry.path not in (MARKER, "README.md") and (reason := _unfit(entry)):
                contents.refused[entry.path] = reason
        cards = [entry for entry in entries if _FACT_FILE.fullmatch(entry.path) and entry.path not in contents.refused]
        if len(cards) > MAX_FACTS:
            raise MemError(f"The {self.label} is refused: it holds over {MAX_FACTS:,} facts. Remove some there.")
        writers = self._writers(contents.tip)
        for path, data in self._git.contents(cards).items():
            if (card := _card(path, data)) and path in writers:
                contents.facts[card.id] = Published(card, *writers[path])
            else:
                contents.refused[path] = "it is not a shared fact"
        return contents

    def write(self, tip: str | None, changes: Mapping[str, bytes | None], message: str) -> None:
        first = {} if tip else {MARKER: f"{FORMAT}\n".encode(), "README.md": _README.encode()}
        if not self._remote and f"branch refs/heads/{BRANCH}\n" in f"{self._worktrees()}\n":
            raise MemError(f"The {self.label} is checked out. Switch to another branch there, then run again.")
        commit = self._git.commit([tip] if tip else [], {**first, **changes}, f"{message}\n\n[skip ci]", self.author)
        if self._remote:
            self._git.push(self._remote, commit, BRANCH)
        else:
            self._git.run("update-ref", f"refs/heads/{BRANCH}", commit, tip or "")

    def _worktrees(self) -> str:
        return self._git.ask("worktree", "list", "--porcelain") or ""

    def _tip(self) -> str | None:
        if not self._remote:
            return self._git.resolve(f"refs/heads/{BRANCH}")
        # A pattern, since naming a branch that does not exist yet is an error.
        refspec = f"+refs/heads/{BRANCH}*:{_FETCHED}{BRANCH}*"
        self._git.fetch(self._remote, refspec, "--no-auto-gc", "--no-filter")
        return self._git.resolve(f"{_FETCHED}{BRANCH}")

    def _require_ours(self, entries: list[Entry]) -> None:
        marker = [entry for entry in entries if entry.path == MARKER and entry.is_file and entry.size <= MAX_FILE]
        if not marker:
            raise MemError(f"The {self.label} was not made by `mem share`, so it is left alone. Rename it there.")
        require_format(self._git.contents(marker)[MARKER].decode("utf-8", "replace"), f"The {self.label}")

    def _writers(self, tip: str) -> dict[str, tuple[Person, str, str | None]]:
        """For each file, the last commit to touch it. What a file says about its own author is not asked."""
        options = ("--root", "--no-renames", "--no-show-signature", "--no-follow", "--encoding=UTF-8", "--name-only")
        log = self._git.run("log", *options, "--topo-order", "--format=%x00%H%x00%at%x00%an%x00%ae%x00", tip, "--")
        fields = log.decode("utf-8", "replace").split("\0")[1:]
        writers: dict[str, tuple[Person, str, str | None]] = {}
        for start in range(0, len(fields), 5):
            commit, seconds, name, email, paths = fields[start : start + 5]
            author = Person(shorten(name, 60) or "unknown", shorten(email, 100))
            for path in paths.split("\n"):
                writers.setdefault(path, (author, commit, clock.parse_time(seconds)))
        return writers


def _unfit(entry: Entry) -> str:
    if not entry.is_file:
        return "it is a symlink or a submodule"
    if not _FACT_FILE.fullmatch(entry.path):
        return "it is outside the shared facts"
    return f"it is too large, at {entry.size:,} bytes" if entry.size > MAX_FILE else ""


def _card(path: str, data: bytes) -> SharedFact | None:
    """Someone else's file, so its text is cleaned and redacted again."""
    match parse_line(data):
        case {"id": str(fact_id), "text": str(text), "kind": str(kind), "topic": str(topic), **rest}:
            text, date = one_line(redact(one_line(text))), clock.parse_time(rest.get("date"))
            if path == path_of(fact_id) and 0 < len(text) <= MAX_TEXT:
                return SharedFact(fact_id, text, kind if kind in KINDS else "fact", slug(topic), date and date[:10])
    return None
