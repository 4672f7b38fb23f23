"""Runs git: within a time limit, with none of the repository's hooks, and with no prompt unless one is allowed."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

TIMED_OUT, MISSING = 124, 127  # Exit codes, as a shell gives them.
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
# A partial clone fetches what it lacks, unless no protocol is allowed.
_ONLY_READS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def run_git(
    folder: str | Path, args: Sequence[str], seconds: float | None, stdin: bytes = b"", only_reads: bool = False
) -> tuple[int, bytes, bytes]:
    """The exit code, stdout and stderr. With `seconds` None someone is watching, so git may prompt and may wait."""
    program = shutil.which("git")
    if not program:
        return MISSING, b"", b"git is not installed"
    env = {name: value for name, value in os.environ.items() if not _LOCATIONS.fullmatch(name)}
    env.update({"LC_ALL": "C", **({} if seconds is None else {**_NO_PROMPTS, "SSH_ASKPASS": ""})})
    env.update(_ONLY_READS if only_reads else {})
    command = [program, *(word for setting in _SETTINGS for word in ("-c", setting)), *args]
    pipe = subprocess.PIPE
    process = subprocess.Popen(  # A session of its own leaves ssh no terminal.
        command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=env, start_new_session=seconds is not None
    )
    try:
        out, errors = process.communicate(stdin, seconds)
    except subprocess.TimeoutExpired:
        _stop(process)
        return TIMED_OUT, b"", f"no answer in {seconds} s".encode()
    except BaseException:
        _stop(process)
        raise
    return process.returncode, out, errors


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
