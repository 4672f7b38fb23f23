"""When a session ends: queue it, and start the one background cycle."""

import os
import subprocess
import sys
from pathlib import Path

from core.home import Home, is_enabled, is_missing
from core.inbox import Inbox
from core.locate import CODE
from core.projects import Projects


def session_ended(root: str, origin: str, agent: str, cwd: str, transcript: str) -> None:
    home = Home(Path(root), origin)
    home.check_format()
    if is_missing(home) or not is_enabled(home, agent) or Projects(home).excludes(cwd):
        return
    if transcript and not os.path.isfile(transcript):  # Nothing was said, or the session was not saved.
        return
    home.create()
    if transcript:
        Inbox(home).put(Path(transcript).resolve())
    if home.config["background.enabled"]:
        _start_cycle(home)


def _start_cycle(home: Home) -> None:
    command = [sys.executable, os.path.join(CODE, "mem.py"), "--home", str(home.root), "cycle", "--background"]
    null = subprocess.DEVNULL
    if sys.platform == "win32":  # Here any extra cycle ends as soon as it finds the first at work.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(command, stdin=null, stdout=null, stderr=null, cwd=home.root, creationflags=flags)
    else:
        import fcntl

        with open(home.state / "started.lock", "ab") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return  # The cycle that is running looks at the queue again before it ends.
            kept = [lock.fileno()]  # The child holds the lock for as long as it lives.
            subprocess.Popen(
                command, stdin=null, stdout=null, stderr=null, cwd=home.root, start_new_session=True, pass_fds=kept
            )
