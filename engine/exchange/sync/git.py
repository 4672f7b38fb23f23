"""Git's plumbing on one named repository. It runs no hook, checks nothing out, and never forces a push."""

import re
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import MemError
from core.git import run_git
from core.text import shorten

LOCAL_SECONDS = 600
_BAD_USAGE = 129

_NO_CREDENTIALS = re.compile(
    r"could not read (?:Username|Password)|Authentication failed|Permission denied \(|Host key verification"
    r"|error: 40[13]|/dev/tty"
)
_USER_INFO = re.compile(r"(?i)(https?://)[^/\s]+@")


class Rejected(MemError):
    """The remote was reached, and did not take the push."""


@dataclass(frozen=True, slots=True)
class Entry:
    path: str
    mode: str
    oid: str
    size: int

    @property
    def is_file(self) -> bool:
        return self.mode in ("100644", "100755")


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    email: str


def public(text: str) -> str:
    """Without the token that a URL may hold."""
    return _USER_INFO.sub(r"\1", text)


class Git:
    def __init__(self, folder: Path, attended: bool = False, patience: int = 120) -> None:
        """`folder` holds `.git`. Unattended, nothing can prompt, and a remote has `patience` seconds to finish."""
        if not shutil.which("git"):
            raise MemError("This needs git, which is not on the PATH. Install it and run again. Nothing was changed.")
        self.folder, self._attended, self._patience = folder, attended, patience

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        code, out, said = self._call(args, stdin)
        if code:
            raise MemError(f"`git {args[0]}` failed in {self.folder}: {said}. Fix that and run again.")
        return out

    def ask(self, *args: str) -> str | None:
        """The answer to a question that git may have none for."""
        code, out, _ = self._call(args)
        return None if code else out.decode("utf-8", "replace").strip()

    def resolve(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")

    def entries(self, commit: str | None) -> list[Entry]:
        found = []
        for line in self.run("ls-tree", "-r", "-l", "-z", "--full-tree", commit).split(b"\0")[:-1] if commit else ():
            about, _, path = line.decode("utf-8", "surrogateescape").partition("\t")
            mode, _, oid, size = about.split()
            found.append(Entry(path, mode, oid, int(size) if size.isdecimal() else 0))
        return found

    def contents(self, entries: Sequence[Entry]) -> dict[str, bytes]:
        wanted = "".join(f"{entry.oid}\n" for entry in entries).encode()
        data = self.run("cat-file", "--batch", stdin=wanted) if entries else b""
        found, position = {}, 0
        for entry in entries:
            start = data.index(b"\n", position) + 1
            # A missing object must never read as an empty note.
            if data[position:start].split()[1:] != [b"blob", str(entry.size).encode()]:
                raise MemError(f"The git repository in {self.folder} is damaged. Run `git fsck` there.")
            found[entry.path], position = data[start : start + entry.size], start + entry.size + 1
        return found

    def commit(self, parents: Sequence[str], changes: Mapping[str, bytes | None], message: str, by: Person) -> str:
        """The first parent's tree with these files written or deleted. No ref moves, and no index is used."""
        name, email = (re.sub(r"[<>\n]", "", part) for part in (by.name, by.email))
        head = f"commit refs/mem/scratch\nmark :1\ncommitter {name} <{email}> {int(time.time())} +0000\n"
        stream = [head.encode("utf-8", "replace"), _data(f"{message}\n".encode())]
        stream += [f"{'merge' if index else 'from'} {parent}\n".encode() for index, parent in enumerate(parents)]
        for path, content in sorted(changes.items()):
            quoted = b'"' + b"".join(b"\\%03o" % byte for byte in path.encode("utf-8", "surrogateescape")) + b'"\n'
            stream.append(b"D " + quoted if content is None else b"M 100644 inline " + quoted + _data(content))
        stream.append(b"\nget-mark :1\nreset refs/mem/scratch\n\ndone\n")
        return self.run("fast-import", "--quiet", "--done", stdin=b"".join(stream)).decode().strip()

    def fetch(self, remote: str, refspec: str, *options: str) -> None:
        quietly = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=")
        code, _, said = self._call(("fetch", *quietly, *options, "--", remote, refspec), remote=True)
        if code:
            raise self._unreachable(remote, said)

    def push(self, remote: str, commit: str, branch: str) -> None:
        plainly = ("--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        code, out, said = self._call(("push", *plainly, "--", remote, f"{commit}:refs/heads/{branch}"), remote=True)
        if refusal := re.search(r"(?m)^!\t.*\t(.*)", out.decode("utf-8", "replace")):
            raise Rejected(
                f"{self.url(remote)} rejected the push: {shorten(refusal[1], 200)}; {said}. "
                f"Check that you may push to its branch {branch}, then run again."
            )
        if code:
            raise self._unreachable(remote, said)

    def url(self, remote: str) -> str:
        return public(self.ask("config", "--get", f"remote.{remote}.url") or "")

    def _unreachable(self, remote: str, said: str) -> MemError:
        if _NO_CREDENTIALS.search(said):
            return MemError(
                f"{self.url(remote)} wants credentials that git does not have: {said}. Run again in a terminal, "
                "or set up a credential helper or an SSH key that needs no prompt."
            )
        return MemError(f"{self.url(remote)} could not be reached: {said}. Check the network and the URL; run again.")

    def _call(self, args: Sequence[str], stdin: bytes = b"", remote: bool = False) -> tuple[int, bytes, str]:
        limit = (None if self._attended else self._patience) if remote else LOCAL_SECONDS
        # Naming the repository stops git from searching upwards.
        code, out, errors = run_git(self.folder, ["--git-dir=.git", "--work-tree=.", *args], limit, stdin)
        if code == _BAD_USAGE and b"unknown option" in errors:
            raise MemError("This needs git 2.29 or later. Update git and run again.")
        lines = (line for line in errors.decode("utf-8", "replace").splitlines() if not line.startswith("hint:"))
        return code, out, shorten(public(" ".join(lines)), 300).rstrip(".") or "git gave no reason"


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
