"""The rows about hooks: a session's start, a prompt and a tool call."""

import json
import re
import subprocess
import time
from itertools import count

from core.projects import scope_of
from speed.measure import MEM, in_turns, ratio, require, wall
from speed.prose import Prose
from speed.recalling import with_pending_atoms
from speed.transcripts import project

OURS = b"memory-agent:begin"


def hook(bench):
    for facts in (200, bench.scaled(40_000, 300)):
        machine = with_pending_atoms(bench, facts)
        unindexed = _start_session(machine)
        ours, idle = in_turns(bench.scaled(100, 3), lambda m=machine: _start_session(m), machine.idle)
        yield ratio(f"session start, {facts:,} facts", wall(ours), wall(idle), 2.5)
        yield ratio("  with no index, as before the first cycle", unindexed.wall, wall(idle), None)
        yield _during_a_merge(machine)
        yield from _starts_that_build(bench, machine)
        yield from _in_mid_session(bench, machine)


def _during_a_merge(machine):
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    merge, ours, idle = machine.start(MEM, "merge", "--backend", "stub", **quiet), [], []
    while merge.poll() is None:
        ours.append(_start_session(machine))
        idle.append(machine.idle())
        time.sleep(0.01)
    require(not merge.returncode, "the merge failed")
    slowest = max(cost.wall for cost in ours)
    return ratio("  during a merge", wall(ours), wall(idle), 2.5, f"; slowest of {len(ours)}: {slowest * 1000:.0f} ms")


def _starts_that_build(bench, machine):
    note = _a_note(machine)

    def with_no_text():
        for path in (machine.home / "state/cache/start").iterdir():
            path.unlink()
        return _start_session(machine)

    def after_an_edit():
        note.write_bytes(note.read_bytes() + b"\n")
        return with_no_text()

    for work, start in (("  whose text has to be built", with_no_text), ("  and after a hand edit", after_an_edit)):
        ours, idle = in_turns(bench.scaled(15, 2), start, machine.idle)
        yield ratio(work, wall(ours), wall(idle), 20)


def _in_mid_session(bench, machine):
    """Each call is a session's first, so that no budget is spent. A guard is on, which none of them meets."""
    prose, turns = Prose(f"{bench.seed}/moments"), count()
    rule = machine.mem("remember", "Never force-push to main.", "--user").records[0]["id"]
    machine.mem("guard", "add", rule, "--command", "git push --force")
    _start_session(machine)

    facts = re.findall(r"(?m)^- (.*) \[\^", _a_note(machine).read_text("utf-8"))
    named = [fact.split()[2] for fact in facts if fact.startswith("Never edit")]

    def prompt():
        return {"prompt": prose.prompt() if next(turns) % 2 else f"Is this still so? {prose.random.choice(facts)}"}

    def tool():
        read = {
            "tool_name": "Read",
            "tool_input": {"file_path": f"{project(0)}/{prose.random.choice([*named, prose.path()])}"},
        }
        line = f"grep -rn {prose.nouns(1)[0]} src | head && pytest {prose.path()}"
        return prose.random.choice([read, {"tool_name": "Bash", "tool_input": {"command": line}}])

    def call(event, fields):
        return _hook(machine, event, {"session_id": f"s{time.time_ns()}", **fields})

    for event, fields, reach in (
        ("user-prompt-submit", prompt, 3),
        ("pre-tool-use", tool, 2),
        ("post-tool-use", tool, 2),
    ):
        ours, idle = in_turns(bench.scaled(100, 20), lambda e=event, f=fields: call(e, f()), machine.idle)
        spoke = sum(OURS in cost.output for cost in ours)
        require(spoke or event != "user-prompt-submit", "no prompt brought a fact")
        yield ratio(f"  {event}", wall(ours), wall(idle), reach, f"; {spoke} of {len(ours)} spoke")


def _a_note(machine):
    return min((machine.home / "knowledge" / scope_of(project(0))).glob("*-0.md"))


def _start_session(machine):
    cost = _hook(machine, "session-start", {"session_id": "0", "source": "startup"})
    require(OURS in cost.output, f"the hook injected nothing: {cost.output[:300]}")
    return cost


def _hook(machine, event, fields):
    """With the flags that every installed hook has."""
    payload = json.dumps({"cwd": project(0), **fields}).encode()
    return machine.python("-IS", MEM, "hook", "claude-code", event, stdin=payload)
