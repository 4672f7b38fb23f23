"""Holds the agent that answers `session` tasks to the task files. The text that it reads is untrusted."""

import json
import os

from engine.recall.hooks.wire import text_at

AGENT = "memory-tasks"


def verdict(root: str, payload: dict[str, object]) -> str:
    """It may read a task, and write the answer to one. Other agents are none of our business."""
    if text_at(payload, "agent_type").rpartition(":")[2] != AGENT:
        return ""
    arguments, tool = payload.get("tool_input"), payload.get("tool_name")
    path = os.path.realpath(text_at(arguments, "file_path") if isinstance(arguments, dict) else "")
    folder = os.path.realpath(os.path.join(root, "state", "tasks"))
    answers = path.endswith(".answer.json")
    task = path.removesuffix(".answer.json") + ".md" if answers else path
    is_task = os.path.dirname(path) == folder and task.endswith(".md") and os.path.isfile(task)
    allowed = is_task and (tool == "Read" or (tool == "Write" and answers))
    decision = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow" if allowed else "deny",
        "permissionDecisionReason": f"This agent reads the tasks in {folder}, writes their answers, and does no more.",
    }
    return json.dumps({"hookSpecificOutput": decision})
