"""What came from conversations is redacted already. What the user typed into a note is not."""

from core.errors import MemError
from core.notes.knowledge import Knowledge
from core.notes.markdown import escape
from engine.exchange.sync.store import Files
from input.redact import redact


def refuse_secrets(knowledge: Knowledge, *committed: Files) -> None:
    """Rewriting the user's words is not ours to do, so the sync stops. What is committed was accepted before."""
    for path, note in sorted(knowledge.notes.items()):
        if any(files.get(path) == knowledge.as_read.get(path) for files in committed):
            continue
        typed = [*note.user_keys, *(line for line in note.body if isinstance(line, str))]
        typed += [fact.text for fact in note.facts.values() if fact.by == "edit"]
        if not _holds_secret(typed):
            continue
        old = "\n".join(text for files in committed for text in files.values())
        if _holds_secret([line for line in typed if line not in old and escape(line) not in old]):
            raise MemError(
                f"{knowledge.root / path} holds what looks like a secret or <private> text, so nothing was committed "
                "or pushed. Take it out, or run `sync --allow-secrets` once to send it."
            )


def _holds_secret(lines: list[str]) -> bool:
    text = "\n".join(lines)
    return redact(text) != text
