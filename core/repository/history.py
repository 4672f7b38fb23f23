"""What a repository's git folder shows of its past: enough to know it again under another name."""

import os
import re
import time

from core.repository.remotes import read_small

_COMMIT = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_FAN_OUT = 256 * 4  # A pack index opens with 8 bytes, then a count of its objects up to each first byte.


def stamp_of(git_folder: str) -> str:
    """It outlives a rename, but not a new `git init` or clone. Git writes `description` only once."""
    try:
        status = os.stat(os.path.join(git_folder, "description"))
    except OSError:
        return str(os.stat(git_folder).st_ino)
    return f"{status.st_ino}:{status.st_mtime_ns}"


def made_at(git_folder: str) -> float:
    """When it was created or cloned here. Now, if that cannot be told."""
    description = os.path.join(git_folder, "description")
    return os.path.getmtime(description) if os.path.exists(description) else time.time()


def head_commit(git_folder: str) -> str:
    """Empty before the first commit."""
    head = read_small(os.path.join(git_folder, "HEAD")).strip()
    if head.startswith("ref:"):
        ref = head[4:].strip()
        head = read_small(os.path.join(git_folder, ref)).strip()
        head = head or read_small(os.path.join(git_folder, "packed-refs")).partition(f" {ref}\n")[0].split("\n")[-1]
    return head if re.fullmatch(_COMMIT, head) else ""


def has_commit(git_folder: str, commit: str) -> bool:
    if not re.fullmatch(_COMMIT, commit):
        return False
    objects = os.path.join(git_folder, "objects")
    if os.path.exists(os.path.join(objects, commit[:2], commit[2:])):
        return True
    try:
        packs = [entry.path for entry in os.scandir(os.path.join(objects, "pack")) if entry.name.endswith(".idx")]
        return any(_is_packed(index, bytes.fromhex(commit)) for index in packs)
    except OSError:
        return False


def was_cloned(git_folder: str) -> bool:
    return "\tclone: from " in read_small(os.path.join(git_folder, "logs", "HEAD")).partition("\n")[0]


def branches_of(git_folder: str) -> set[str]:
    """Those that it has or tracks, and deleted ones that its log still names."""
    refs = re.findall(r"(?m) (refs/.+)$", read_small(os.path.join(git_folder, "packed-refs")))
    for folder, _, names in os.walk(os.path.join(git_folder, "refs")):
        refs += [os.path.join(folder[len(git_folder) + 1 :], name).replace(os.sep, "/") for name in names]
    left = re.findall(r"\tcheckout: moving from (\S+)", read_small(os.path.join(git_folder, "logs", "HEAD")))
    return {*left, *(re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", ref) for ref in refs)}


def _is_packed(index: str, name: bytes) -> bool:
    with open(index, "rb") as file:
        counts = bytes(4) + file.read(8 + _FAN_OUT)[8:]
        start, stop = (int.from_bytes(counts[n * 4 : n * 4 + 4], "big") for n in (name[0], name[0] + 1))
        file.seek(8 + _FAN_OUT + start * len(name))
        return name in file.read(min(max(stop - start, 0) * len(name), 1 << 24))
