"""hook: what an agent runs when a session starts or ends. Whatever happens, it returns at once with exit 0."""

import os
import sys

from core import locate
from core.hook_events import ALLOW, BEFORE_TOOL, END, EVENTS, START
from engine.cli.hook_payload import parse
from engine.recall.hooks import prebuilt, wire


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
    if agent == "claude-code" and os.environ.get("COPILOT_CLI"):  # Copilot runs the plugin as it is.
        agent = "copilot-cli"
    kind = EVENTS[event][0]
    payload = wire.read_payload()
    root, origin = locate.find_home(named_home)
    call = parse(agent, event, payload)
    if kind == BEFORE_TOOL and wire.text_at(payload, "agent_type").endswith("memory-tasks"):
        from engine.compile.models.task_guard import verdict

        return verdict(root, payload)
    if kind == ALLOW:
        from engine.connect.install import skill_commands

        return skill_commands.verdict(payload)
    if agent == "claude-code" and _installed_twice():
        return ""
    if kind not in (START, END):
        return ""
    if locate.has_new_settings(locate.CODE):
        from engine.store.clone.settling import take_new_settings

        take_new_settings(root, origin)
    cwd = call.cwd
    if kind == END:
        from engine.cycle.session_end import session_ended

        session_ended(root, origin, agent, cwd, wire.text_at(payload, "transcript_path"))
        return ""
    output = prebuilt.read(root, origin, agent, cwd)
    if output is None:
        from engine.recall.hooks.rebuild import session_started

        output = session_started(root, origin, agent, cwd)
    return output


def _installed_twice() -> bool:
    """The plugin's hook gives way to one that `install` put in the user's settings."""
    if not (os.environ.get("CLAUDE_PLUGIN_ROOT") and os.environ.get("CLAUDECODE")):
        return False
    folder = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude")
    hooks = wire.read_object(os.path.join(folder, "settings.json")).get("hooks")
    return " hook claude-code session-start" in str(hooks)
