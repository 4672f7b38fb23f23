"""The speakers and the kinds of fact. They stand apart from `types`, which is slow to import."""

from typing import Literal

Role = Literal["user", "assistant", "pasted", "document"]
ROLES: tuple[Role, ...] = ("user", "assistant", "pasted", "document")
KINDS = ("rule", "preference", "decision", "fact", "gotcha")
INSTRUCTIONS = ("rule", "preference")
EDIT_SESSION = "edit:by-hand"  # In a receipt for words that the user typed into a note.
