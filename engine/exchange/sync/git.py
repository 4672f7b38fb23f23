"""Git's plumbing on one named repository. It runs no hook, checks nothing out, and never forces a push."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import MemError
from core.text import shorten

LOCAL_SECONDS = 600
_BAD_USAGE = 129

# Set inside a git hook, these would point every command at someone else's repository.
_LOCATIONS = re.compile(
    r"GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|CONFIG"
    r"|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)"
)
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "fetch.pruneTags=false",
)
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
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
        self._program = shutil.which("git") or ""
        if not self._program:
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
        may_prompt = remote and self._attended
        limit = None if may_prompt else self._patience if remote else LOCAL_SECONDS
        env = {name: value for name, value in os.environ.items() if not _LOCATIONS.fullmatch(name)}
        env.update({"LC_ALL": "C", **({} if may_prompt else {**_NO_PROMPTS, "SSH_ASKPASS": ""})})
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        # Naming the repository stops git from searching upwards. A session of its own leaves ssh no terminal.
        command = [self._program, *settings, "--git-dir=.git", "--work-tree=.", *args]
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self.folder, env=env, start_new_session=not may_prompt
        )
        try:
            out, errors = process.communicate(stdin, limit)
        except subprocess.TimeoutExpired:
            _stop(process)
            return 1, b"", f"no answer in {limit} s"
        except BaseException:
            _stop(process)
            raise
        if process.returncode == _BAD_USAGE and b"unknown option" in errors:
            raise MemError("This needs git 2.29 or later. Update git and run again.")
        lines = (line for line in errors.decode("utf-8", "replace").splitlines() if not line.startswith("hint:"))
        return process.returncode, out, shorten(public(" ".join(lines)), 300).rstrip(".") or "git gave no reason"


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """With the ssh or credential helper that it started. Git removes its lock files on SIGTERM."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGTERM)
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
