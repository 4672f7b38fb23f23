"""hook: what an agent runs at each event of a session. Whatever happens, it returns at once with exit 0."""

import os
import sys

from core import hook_files, locate
from core.hook_events import ALLOW, BEFORE_TOOL, END, EVENTS, START, Call
from engine.cli.hook_payload import Payload, client_of, parse
from engine.recall.hooks import wire

_NO_START_AFTER_COMPACTION = ("copilot-cli", "cursor")


def respond(named_home: str | None, agent: str, event: str) -> int:
    try:
        data = _output(named_home, agent, event).encode("utf-8", "replace")
        while data:  # Unbuffered, or a client that has hung up would fail us again as Python exits.
            data = data[os.write(1, data) :]
    except Exception as error:
        print(ascii(f"memory-agent: the {event} hook failed: {error}")[1:-1], file=sys.stderr)
    return 0


def _output(named_home: str | None, agent: str, event: str) -> str:
    if os.environ.get("MEMORY_AGENT_CALL"):  # This agent is one that we started, as a model.
        return ""
    if event not in EVENTS:
        raise ValueError(f"the events are {', '.join(EVENTS)}")
    payload, kind = wire.read_payload(), EVENTS[event][0]
    if kind == ALLOW:
        from engine.connect.install import skill_commands

        return skill_commands.verdict(payload)
    root, origin = locate.find_home(named_home)
    client = client_of(agent, payload)
    call = parse("copilot-cli" if client == "copilot-cli" else agent, event, payload)  # The others read the envelope.
    if kind != END and wire.text_at(payload, "agent_type").rpartition(":")[2] == "memory-tasks":
        from engine.compile.models.task_guard import verdict

        return verdict(root, payload) if kind == BEFORE_TOOL else ""  # It stands in for a model, so it gets no memory.
    if agent == "claude-code" and _gives_way(client, event):
        return ""
    if kind not in (START, END):
        from engine.cli.hook_mid_session import answer

        return answer(root, origin, client, event, call, payload)
    if locate.has_new_settings(locate.CODE):
        from engine.store.clone.settling import take_new_settings

        take_new_settings(root, origin)
    return _start(root, origin, client, call) if kind == START else _end(root, origin, client, event, call, payload)


def _start(root: str, origin: str, client: str, call: Call) -> str:
    from engine.recall.hooks.start import started

    output = started(root, origin, call)
    if output and client == call.agent and hook_files.has_only_old_hooks(client) and _is_news(root, client):
        from engine.cli.hook_upgrade import with_advice

        return with_advice(root, origin, client, output)
    return output


def _end(root: str, origin: str, client: str, event: str, call: Call, payload: Payload) -> str:
    from engine.cycle.session_end import session_ended
    from engine.guards import reminders
    from engine.recall.hooks.session import Session

    if event == "pre-compact" and (call.subagent or client in _NO_START_AFTER_COMPACTION):
        Session(root, call.session, call.subagent).compacted()
    if event == "session-end":
        reminders.clear(root, call.session)
    session_ended(root, origin, call.agent, call.cwd, wire.text_at(payload, "transcript_path"))
    return ""


def _gives_way(client: str, event: str) -> bool:
    """Claude Code's hook gives way to the client's own, and the plugin's to one that `install` wrote."""
    if client != "claude-code" and hook_files.has_hook(client, event):
        return True
    has_settings = client == "cursor" or (client == "claude-code" and os.environ.get("CLAUDECODE"))
    return bool(os.environ.get("CLAUDE_PLUGIN_ROOT") and has_settings and hook_files.has_hook("claude-code", event))


def _is_news(root: str, agent: str) -> bool:
    """True once for each agent, in a session that someone is watching."""
    if os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0":
        return False
    try:
        os.close(os.open(os.path.join(root, "state", f"told-of-hooks.{agent}"), os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return False
    return True
