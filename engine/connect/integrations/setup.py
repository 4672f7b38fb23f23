"""Sets a tool up, checks it, and removes it. state/integrations.json records what was written, and what was made."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from adapters import agent
from adapters.agent.wiring import Launcher, Part
from core.agents import AGENTS
from core.errors import UsageError
from core.files import Json, read_cache, write_json
from core.home import Home
from core.lock import locked
from engine.compile import capture
from engine.connect import edits
from engine.connect.install.program import lasting_command, launcher
from engine.connect.integrations import tool_files
from engine.connect.integrations.blocks import block_for, generic_parts, record_file

TOOLS = tuple(name for name in AGENTS if name != "claude-code")  # That one is `install`'s.
_TROUBLE = (OSError, UnicodeError, edits.Refused)


@dataclass(frozen=True)
class Outcome:
    channel: str
    file: str | None
    state: str  # "written", "unchanged", "removed", "ok", "manual" or "failed".
    detail: str = ""

    def __str__(self) -> str:
        return (
            self.detail
            if not self.file
            else f"{self.channel}: {self.file} ({self.state}){self.detail and ': '}{self.detail}"
        )


def canonical(name: str) -> str:
    name = next((known for known, each in AGENTS.items() if name.lower() in each.aliases), name.lower())
    if name == "claude-code":
        raise UsageError("Claude Code is set up by its plugin, or by `mem install`.")
    if name not in TOOLS:
        raise UsageError(f"There is no agent named {name}. The agents are {', '.join(TOOLS)}.")
    return name


def detected(home: Home) -> list[str]:
    """The tools that have left their traces on this machine, and that the config does not turn off."""
    off = {entry["adapter"] for entry in home.config["agents"] if not entry["enabled"]}
    return [name for name in TOOLS if name not in off and any(map(os.path.exists, agent.load_wired(name).traces()))]


def set_up_tools(home: Home) -> list[str]:
    return [name for name in read_cache(record_file(home)) if name in TOOLS]


def wiring(home: Home, name: str) -> list[Part]:
    return agent.load_wired(name).wiring(_launcher(home))


def set_up(home: Home, name: str, tracked: bool = False) -> list[Outcome]:
    """`tracked` allows writing to files that git tracks."""
    capture.ensure_baseline(home)  # Or the tool's first session would be taken for old history.
    for apply in filter(None, (change.apply for change in launcher())):
        apply()
    with _records(home) as records:
        record = records.setdefault(name, {"parts": [], "made": [], "keys": {}})
        parts = [{**part, "tracked": tracked} for part in wiring(home, name)]
        files = {part.get("file") for part in parts}
        elsewhere = [part for part in record["parts"] if part.get("file") not in files]
        record.update(launcher=_launcher(home), parts=[part for part in parts if "file" in part] + elsewhere)
        return [_put(home, part, record) for part in parts]


def remove(home: Home, name: str) -> list[Outcome]:
    with _records(home) as records:
        record = records.get(name) or _assumed(home, name)
        outcomes = [_take(part, record) for part in reversed(record["parts"])]
        if all(outcome.state != "failed" for outcome in outcomes):
            records.pop(name, None)
            for folder in sorted(record["made"], reverse=True):
                with contextlib.suppress(OSError):  # Not empty, so the tool has moved in.
                    os.rmdir(folder)
            for other in records.values():  # Tools share folders such as ~/.config, and the last one out takes them.
                other["made"] += [folder for folder in record["made"] if os.path.isdir(folder)]
    return [outcome for outcome in outcomes if outcome.state != "unchanged"]


def check(home: Home, name: str) -> list[Outcome]:
    record = read_cache(record_file(home)).get(name)
    fix = f"Run `{home.command} integrations setup {name}`"
    if not record:
        return [Outcome("setup", None, "failed", f"It is not set up. {fix}.")]
    gone = [word for word in record["launcher"][:2] if not os.path.exists(word)]
    moved = [Outcome("program", word, "failed", f"it is gone. {fix}") for word in gone]
    return moved + [_checked(home, part, fix) for part in record["parts"]]


def check_named_files(home: Home) -> list[tuple[str, Outcome]]:
    parts = ({**part, "kind": "memory", "channel": "instructions"} for part in generic_parts(home))
    return [(part["name"], _checked(home, part, f"Run `{home.command} cycle`")) for part in parts]


def _launcher(home: Home) -> Launcher:
    """Every path is absolute: a tool starts its hooks with a PATH and an environment of its own."""
    return [*lasting_command(), "--home", str(home.root.absolute())]


@contextlib.contextmanager
def _records(home: Home) -> Iterator[Json]:
    with locked(home, name="integrations.lock"):
        records = read_cache(record_file(home))
        try:
            yield records
        finally:
            write_json(record_file(home), records)


def _assumed(home: Home, name: str) -> Json:
    """With no record, whatever is empty once our parts are out counts as made by us."""
    parts = [part for part in wiring(home, name) if "file" in part]
    keys: Json = {}
    for part in parts:
        keys.setdefault(part["file"], []).extend(edits.missing_keys("", part))
    return {"parts": parts, "made": [part["file"] for part in parts], "keys": keys}


def _put(home: Home, part: Part, record: Json) -> Outcome:
    if part["kind"] == "step":
        return Outcome(part["channel"], None, "manual", part["text"])
    file = Path(part["file"])
    try:
        text = tool_files.read(file)
        fresh = edits.put(text, {**part, "text": block_for(home, part, text)} if part["kind"] == "memory" else part)
        if fresh != text and not part["tracked"] and tool_files.is_tracked(file):
            raise edits.Refused("git tracks it, and only --tracked allows writing to it")
        record["made"] += [str(path) for path in (file, *file.parents) if not os.path.lexists(path)]
        record["keys"].setdefault(part["file"], []).extend(edits.missing_keys(text, part))
        return Outcome(part["channel"], part["file"], "written" if tool_files.write(file, fresh) else "unchanged")
    except _TROUBLE as error:
        return Outcome(part["channel"], part["file"], "failed", f"{_cause(error)}. It was left alone.{_by_hand(part)}")


def _take(part: Part, record: Json) -> Outcome:
    file = Path(part["file"])
    try:
        text = tool_files.read(file)
        rest = edits.take(text, part, record["keys"].get(part["file"], []))
        is_bare = "".join(rest.split()) in ("", "{}", "".join(part.get("opening", "").split()))
        if rest != text and is_bare and (part["file"] in record["made"] or part["kind"] == "file"):
            file.unlink()
        elif rest != text:
            tool_files.write(file, rest)
    except _TROUBLE as error:
        return Outcome(part["channel"], part["file"], "failed", f"{_cause(error)}. Mend that, then remove it again")
    return Outcome(part["channel"], part["file"], "unchanged" if rest == text else "removed")


def _checked(home: Home, part: Part, fix: str) -> Outcome:
    try:
        text = tool_files.read(Path(part["file"]))
        if not edits.is_in(text, part):
            return Outcome(part["channel"], part["file"], "failed", f"our part is missing or was changed. {fix}")
        if part["kind"] == "memory" and edits.with_block(text, block_for(home, part, text)) != text:
            return Outcome(part["channel"], part["file"], "ok", "it is behind the notes until the next cycle")
    except _TROUBLE as error:
        return Outcome(part["channel"], part["file"], "failed", _cause(error))
    return Outcome(part["channel"], part["file"], "ok")


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)


def _by_hand(part: Part) -> str:
    if "keys" in part:
        return f" By hand, add under {'.'.join(part['keys'])}: {json.dumps(part['value'], ensure_ascii=False)}"
    return f" By hand, merge in:\n{part['text']}" if part["kind"] == "lines" else ""
