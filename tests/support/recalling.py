"""A memory too large for a session's start, and a client's hooks called in this process."""

import json
import os
from unittest import mock

from engine.cli import hook
from support.sandbox import InProcess

BACKUPS = "The nightly kelp backups are stored in the bucket tidepool-archive, in the northern region."
TARIFFS = "Prices are rounded before they are written to billing/tariffs.csv, so they cannot be summed."
SEEDING = (
    "Running `yarn seed` empties the local database first, without any question, and that takes with it the accounts "
    "that were made by hand for the demonstration."
)
RULE = "Never create folders named scratch."
ASKED = "Find out why the nightly kelp backups fail"


class Recalling(InProcess):
    def setUp(self):
        super().setUp()
        self.configure(background={"enabled": False})
        self.mem("remember", RULE)
        self.notes_folder = self.note_holding(RULE).parent
        self.write_note("ports", *(f"Service s{number}x is on {7000 + number}." for number in range(120)))
        self.write_note("misc", BACKUPS, TARIFFS, SEEDING)
        self.mem("merge", "--backend", "rules")

    def write_note(self, name, *facts):
        (self.notes_folder / f"{name}.md").write_text("".join(f"- {fact}\n" for fact in facts), "utf-8")

    def id_of(self, text):
        return next(fact["id"] for fact in self.facts() if fact["text"] == text)

    def printed(self, event, agent="claude-code", **fields):
        payload = {"session_id": "one", "cwd": str(self.project), **fields}
        with mock.patch.dict(os.environ, self.env, clear=True), mock.patch.object(hook.wire, "read_payload") as read:
            read.return_value = payload
            return hook._output(None, agent, event)

    def told(self, event, agent="claude-code", **fields):
        output = json.loads(self.printed(event, agent, **fields) or "{}")
        output = output.get("hookSpecificOutput", output)
        return output.get("additionalContext") or output.get("additional_context") or ""

    def prompted(self, text=ASKED, **fields):
        return self.told("user-prompt-submit", prompt=text, **fields)

    def ran(self, command, **fields):
        return self.told("post-tool-use", tool_name="Bash", tool_input={"command": command}, **fields)

    def read(self, path, **fields):
        return self.told(
            "post-tool-use", tool_name="Read", tool_input={"file_path": str(self.project / path)}, **fields
        )
