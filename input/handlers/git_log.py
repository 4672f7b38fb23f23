"""A repository's commit messages, read only when its `.git` is named. Others wrote them, so they are documents."""

import re
from collections.abc import Iterator

from core.clock import parse_time
from core.errors import Unreadable
from core.git import MISSING, run_git
from core.text import count, digest
from core.types import Session, Turn
from input.source import Source

AGENT = "git"
MAX_COMMITS = 5000
LOG_SECONDS = 120

_OPTIONS = ("--no-merges", "--no-show-signature", "--encoding=UTF-8", "-z", "--format=%at%n%an%n%B")
_BOT = re.compile(r"(?i)\[bot\]|\b(?:dependabot|renovate|github-actions|semantic-release)\b")
_NOISE = re.compile(
    r"(?i)(?:fixup|squash|amend)!|merge (?:branch|pull|remote|tag)|(?:style|\w+\((?:deps[\w-]*|release)\))!?:"
    r"|(?:\w+(?:\(.*?\))?: )?(?:wip\b|bump\b|(?:release |version )?v?\d+\.\d+\S*$|initial commit"
    r"|(?:fix(?:e[ds])? )?(?:an? )?"
    r"(?:typos?|lint\w*|format(?:ting)?|whitespace)(?: in \S+| fix\w*| errors?)?\W*$"
    r"|(?:run|apply) (?:prettier|black|\w*fmt)"
    r"|update[ds]? (?:\S+\.\w+|readme|changelog|dependencies|lock ?file)\W*$"
    r"|address(?:ed)? (?:\w+ )?(?:comments|feedback))"
)
_TRAILER = re.compile(r"(?im)^(?:[a-z]+(?:-[a-z]+)+: .*|.{0,4}Generated with \[.*)$")


def claims(source: Source) -> bool:
    return source.path.name == ".git"


def read(source: Source) -> Iterator[Session]:
    turns = []
    for commit in reversed(_log(source).split("\0")[:-1]):
        when, author, message = commit.split("\n", 2)
        message = _TRAILER.sub("", message).strip()
        subject, _, body = message.partition("\n")
        if not (_BOT.search(author) or _NOISE.match(subject) or (len(subject.split()) < 3 and not body.strip())):
            # A rebase or a cherry-pick changes the hash, but neither the author's date nor the words.
            turns.append(Turn("document", message, parse_time(when), digest(AGENT, when, message, length=20)))
    path, folder = source.path.as_posix(), source.path.parent
    yield Session(
        AGENT, folder.as_posix(), turns, str(folder), path=path, summary=f"git log, {count(len(turns), 'commit')}"
    )


def _log(source: Source) -> str:
    code, out, errors = run_git(source.path.parent, ["log", f"-{MAX_COMMITS}", *_OPTIONS], LOG_SECONDS)
    if code == MISSING:
        raise Unreadable("git is not installed, and its log cannot be read without it")
    if code:
        raise Unreadable(f"git log failed ({' '.join(errors.decode('utf-8', 'replace').split())[:200]})")
    return out.decode("utf-8", "replace")
