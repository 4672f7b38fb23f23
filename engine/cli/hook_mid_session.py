"""The hooks between a session's start and its end: guards before a tool, and recall for all else."""

from core.hook_events import BEFORE_TOOL, DELEGATE, SUBAGENT, Call
from engine.cli import hook_output

_USERS_CHOICE = "Only the user turns one of memory-agent's guards on or off."
_CAN_ASK = ("claude-code", "copilot-cli")  # Codex and Cursor would run the tool, and headless Gemini would hang.


def answer(root: str, origin: str, client: str, event: str, call: Call, payload: dict[str, object]) -> str:
    if call.event == BEFORE_TOOL:
        return _guarded(root, origin, client, call)
    from engine.recall.hooks.moment import told

    if call.event == DELEGATE and call.agent == "gemini-cli":
        call.event = SUBAGENT
        text = told(root, origin, call)
        return hook_output.new_task(payload.get("tool_input"), f"{call.text}\n\n{text}") if text else ""
    return hook_output.context(call.agent, event, told(root, origin, call))


def _guarded(root: str, origin: str, client: str, call: Call) -> str:
    from engine.guards import screen

    if reason := screen.refusal(root, origin, call):
        return hook_output.decision(call.agent, "deny", reason)
    if not screen.switches_a_guard(call):
        return ""
    if client in _CAN_ASK:
        return hook_output.decision(call.agent, "ask", _USERS_CHOICE)
    return hook_output.decision(call.agent, "deny", f"{_USERS_CHOICE} Give them the command to run themselves.")
