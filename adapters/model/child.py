"""Finds a client, runs it without our secrets and with a time limit, and ends all that it started."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys

_PRIVATE = re.compile(r"(?i)key|token|secret|passw|credential|^(?:old)?pwd$|^claude_project_dir$")
_running: set["subprocess.Popen[bytes]"] = set()


def find(command: str, usual_folders: tuple[str, ...]) -> str | None:
    folders = [*os.get_exec_path(), *map(os.path.expanduser, usual_folders)]
    found = shutil.which(os.path.expanduser(command), path=os.pathsep.join(filter(os.path.isabs, folders)))
    return os.path.abspath(found) if found else None


def environment(withheld: re.Pattern[str], needed: re.Pattern[str]) -> dict[str, str]:
    """Ours, without keys, and without the traces of a session that we may be running in."""
    kept = (
        name for name in os.environ if needed.fullmatch(name) or not (_PRIVATE.search(name) or withheld.match(name))
    )
    return {**{name: os.environ[name] for name in kept}, "MEMORY_AGENT_CALL": "1"}  # Our hooks then do nothing.


def run(command: list[str], stdin: str, cwd: str, env: dict[str, str], timeout: float) -> tuple[int, str, str]:
    """The exit code, stdout and stderr. Raises subprocess.TimeoutExpired or OSError."""
    pipe = subprocess.PIPE
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env, start_new_session=True, creationflags=flags
    ) as child:
        _running.add(child)
        try:
            out, err = child.communicate(stdin.encode("utf-8", "replace"), timeout)
        except BaseException:
            _end(child)
            raise
        finally:
            _running.discard(child)
    return child.returncode, out.decode("utf-8", "replace"), err.decode("utf-8", "replace")


def end_all() -> None:
    for child in list(_running):
        _end(child)


def _end(child: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True, check=False)
        else:
            os.killpg(child.pid, signal.SIGKILL)
