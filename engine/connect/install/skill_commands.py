"""Lets /memory-refresh and /memory-setup go on with their command once the task agents have finished.

The client forgets a skill's `allowed-tools` when the turn ends, and each agent that finishes starts a new turn. It
would then ask on every round, and offer to allow all of `python3`. A skill's hooks last for the rest of the session.
"""

import json
import re
import sys

from engine.connect.install.claude_code import program_line

_REFRESH = " cycle --yes --fallback session --answering"
# Only what the agent itself answers: nothing here can send text to another model.
_SETUP = (
    r" setup(?=.* --backend session)(?: --backend session| --history \w+| --(?:no-)?background| --cap \d+"
    r"| --agents(?: [a-z][a-z-]*)+| --no-allow-reading| --yes| --answering)+"
)


def verdict(payload: dict[str, object]) -> str:
    """Allows the whole command or says nothing, which leaves it to the user's own permissions."""
    programs = "|".join(map(re.escape, (f'python3 "{sys.argv[0]}"', program_line())))  # The plugin's, and install's.
    match payload:
        case {"tool_name": "Bash", "tool_input": {"command": str(command)}}:
            if re.fullmatch(f"(?:{programs})(?:{_REFRESH}|{_SETUP})(?: 2>&1)?", command.strip()):
                return json.dumps(
                    {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
                )
    return ""
