"""When the main line last took each name out. History is read once, a little at a time, and a later cycle goes on."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from posixpath import basename

from engine.compile.codecheck.definitions import (
    SCRIPT_FILES,
    SOURCE_FILES,
    command_defined,
    script_defined,
    symbol_defined,
)
from engine.compile.codecheck.main_line import MainLine, OutOfTime, Step, Unreadable
from engine.compile.codecheck.names import MEANT, PATH, SCRIPT, SYMBOL, recipe

BATCH = 40
JUMPS_KEPT = 30
HOPELESS_SECONDS = 5  # A commit that takes longer than this alone is passed over.

_DIFF = ("diff-tree", "--stdin", "-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_NOT_OURS = [f":(exclude,glob)**/{folder}/**" for folder in ("node_modules", "vendor", "third_party")]
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


@dataclass
class Removals:
    tip: str = ""
    seen_at: int = 0  # When `tip` was last found to be the tip.
    asked: dict[str, int] = field(default_factory=dict)  # Each name, and from when on it has been looked for.
    removed: dict[str, int] = field(default_factory=dict)
    read: list[str] = field(default_factory=list)  # The steps that need not be read again.
    # From one tip that we saw to the next. A commit can reach the main line long after its date.
    jumps: list[tuple[int, str]] = field(default_factory=list)
    batch: int = BATCH

    def catch_up(self, line: MainLine, tip: str, wanted: dict[str, int]) -> None:
        """Raises OutOfTime with what it has learnt so far in place."""
        if self.tip not in ("", tip):
            self.jumps = [(self.seen_at, f"{tip} {self.tip}"), *self.jumps][:JUMPS_KEPT]
        self.tip, self.seen_at = tip, int(time.time())
        since = min(wanted.values())
        steps = [*line.steps(tip, since), *(Step(*jump) for jump in self.jumps if jump[0] >= since)]
        new = min((at for name, at in wanted.items() if at < self.asked.get(name, at + 1)), default=float("inf"))
        read = set(self.read)
        self.asked, self.removed = wanted, {name: at for name, at in self.removed.items() if name in wanted}
        self.read = [step.commits for step in steps if step.commits in read and step.at < new]
        waiting = [step for step in steps if step.commits not in read or step.at >= new]
        while waiting:
            batch, waiting = waiting[: self.batch], waiting[self.batch :]
            self._read_in_time(line, batch)
        self.batch = BATCH

    def _read_in_time(self, line: MainLine, steps: list[Step]) -> None:
        began = time.monotonic()
        try:
            self._read(line, steps)
        except OutOfTime:
            if time.monotonic() - began > HOPELESS_SECONDS:
                self.read += [steps[0].commits] * (len(steps) == 1)
                self.batch = max(len(steps) // 4, 1)
            raise

    def _read(self, line: MainLine, steps: list[Step]) -> None:
        """Files first, since a partial clone can say that much without their contents."""
        times = {step.commits.split()[0]: step.at for step in sorted(steps)}
        pairs = [step.commits for step in steps]
        try:
            self._note(_deleted_paths(line.git(*_DIFF, "--name-status", "--diff-filter=AD", lines=pairs)), times)
            patch = line.git(*_DIFF, "-U0", "--", *SOURCE_FILES, *SCRIPT_FILES, *_NOT_OURS, lines=pairs)
            self._note(_deleted_definitions(patch), times)
        except OutOfTime:
            raise
        except Unreadable:
            for step in steps if len(steps) > 1 else ():
                self._read(line, [step])
        self.read += pairs

    def _note(self, found: Iterator[tuple[str, str]], times: dict[str, int]) -> None:
        for commit, name in found:
            if name in self.asked:
                self.removed[name] = max(self.removed.get(name, 0), times[commit])


def spellings(path: str) -> Iterator[str]:
    """What a fact may call a file or a folder above it: `src/a/b.py`, `a/b.py`, `b.py`, `src/a` and so on."""
    parts = path.split("/")
    return ("/".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end))


def _deleted_paths(listing: str) -> Iterator[tuple[str, str]]:
    """A file that has only moved is still the one that its bare name means."""
    commit, deleted, added = "", [], set()
    for line in listing.split("\n"):
        if line.startswith("D\t"):
            deleted.append((commit, line[2:]))
        elif line.startswith("A\t"):
            added.add((commit, basename(line[2:])))
        else:
            commit = line
    for commit, path in deleted:
        kinds = (PATH,) if (commit, basename(path)) in added else (PATH, MEANT)
        yield from ((commit, f"{kind}:{name}") for kind in kinds for name in spellings(path))


def _deleted_definitions(patch: str) -> Iterator[tuple[str, str]]:
    commit, holds_scripts = "", False
    for line in patch.split("\n"):
        if line.startswith("--- a/"):
            holds_scripts = any(fnmatchcase(line.rstrip(), pattern) for pattern in SCRIPT_FILES)
        elif line.startswith("-"):
            if name := (script_defined if holds_scripts else symbol_defined)(line[1:]):
                yield commit, f"{SCRIPT if holds_scripts else SYMBOL}:{name}"
                if holds_scripts and (command := command_defined(line[1:])):
                    yield commit, recipe(name, command)
        elif _COMMIT.fullmatch(line):
            commit = line
