"""Claude.ai's export. Its file has the same name as ChatGPT's."""

from collections.abc import Iterator

from core.errors import Unreadable
from core.files import Json
from core.text import digest
from core.types import Session
from core.vocabulary import Role
from input.handlers.common import branch, dig, objects, say, string, texts, unknown_layout, without_elements
from input.side_files import SIDE_FILES
from input.source import NotHistory, Source

_SPEAKERS: dict[str, Role] = {"human": "user", "user": "user", "assistant": "assistant"}
_PLACEHOLDER = "```\nThis block is not supported on your current device yet.\n```"


def claims(source: Source) -> bool:
    wrapped = source.keys == {"conversations"} and '"chat_messages"' in source.head
    return "chat_messages" in source.keys or wrapped or _is_manifest(source)


def read(source: Source) -> Iterator[Session]:
    if _is_manifest(source):
        if source.near("conversations-000.zip") or source.near("conversations.json"):
            raise NotHistory(SIDE_FILES)
        raise Unreadable("it only links to the parts of a Claude.ai export. Download and name its conversations-*.zip")
    misshapen = understood = 0
    for chat in source.values():
        messages = objects(chat, "chat_messages")
        if any(string(m, "sender") in _SPEAKERS and ("text" in m or "content" in m) for m in messages):
            understood += 1
            yield _session(chat, messages)
        else:
            misshapen += dig(chat, "chat_messages") != []
    if misshapen and not understood:
        raise unknown_layout("Claude.ai")


def _is_manifest(source: Source) -> bool:
    return "data_files" in source.keys and '"export_url"' in source.head


def _session(chat: Json, messages: list[Json]) -> Session:
    name = string(chat, "uuid") or digest(messages[0], length=16)
    session = Session("claude-ai", name, title=string(chat, "name") or None)
    for message in _live(chat, messages):
        if role := _SPEAKERS.get(string(message, "sender")):
            when, blocks = message.get("created_at") or chat.get("created_at"), objects(message, "content")
            # `text` repeats the blocks, thinking included, so it counts only where they hold nothing else.
            plain = all(block.get("type") == "text" for block in blocks)
            text = "\n\n".join(texts(message.get("content"))) or string(message, "text") * plain
            say(session, role, without_elements(text.replace(_PLACEHOLDER, ""), "antThinking", "antArtifact"), when)
            for paste in objects(message, "attachments"):
                if paste.get("file_name") in ("", "paste.txt"):
                    say(session, "pasted", string(paste, "extracted_content"), when)
    return session


def _live(chat: Json, messages: list[Json]) -> list[Json]:
    """Edits and regenerations are siblings. Older exports have no parents, and list only what is live."""
    nodes = {string(message, "uuid"): message for message in messages}
    if not all(string(message, "parent_message_uuid") for message in messages[1:]):
        return messages
    if len(nodes) < len(messages) or not any(message.get("parent_message_uuid") in nodes for message in messages):
        return messages
    leaf = string(chat, "current_leaf_message_uuid")
    parents = {message.get("parent_message_uuid") for message in messages}
    leaves = [name for name in reversed(nodes) if name not in parents] or list(nodes)
    leaf = leaf if leaf in nodes else max(leaves, key=lambda name: string(nodes[name], "created_at"))
    return [nodes[name] for name in branch(nodes, leaf, lambda node: string(node, "parent_message_uuid"))]
