"""ChatGPT's export: a list of conversations, each a tree whose other branches are edits and regenerations."""

import json
import re
from collections.abc import Iterator

from core.files import Json
from core.text import digest
from core.types import Session, Turn
from input.dates import any_time
from input.handlers.common import ROLES, branch, dig, string, texts, unknown_layout
from input.source import Source

_SIGNATURE = re.compile(r'"mapping"\s*:\s*\{')
_CITATION = re.compile(r"【[^】\n]{0,200}†[^】\n]{0,200}】|\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]")


def claims(source: Source) -> bool:
    if source.opener == "[" and not source.keys:
        return source.path.name.startswith("conversations") and "{" not in source.head  # An account with no chats.
    in_place = not source.keys.isdisjoint(("mapping", "conversations"))
    return (
        in_place
        and bool(_SIGNATURE.search(source.head))
        and bool(re.search('"(?:parent|author|current_node)"', source.head))
    )


def read(source: Source) -> Iterator[Session]:
    misshapen = understood = 0
    for chat in source.values():
        mapping = dig(chat, "mapping")
        nodes = (
            {name: node for name, node in mapping.items() if isinstance(node, dict)}
            if isinstance(mapping, dict)
            else {}
        )
        if any(dig(node, "message", "author", "role") and dig(node, "message", "content") for node in nodes.values()):
            understood += 1
            yield _session(chat, nodes)
        else:
            misshapen += mapping is None or len(nodes) > 1
    if misshapen and not understood:
        raise unknown_layout("ChatGPT")


def _session(chat: Json, nodes: dict[str, Json]) -> Session:
    leaf = string(chat, "current_node")
    live = branch(nodes, leaf if leaf in nodes else _latest_leaf(nodes), lambda node: string(node, "parent"))
    name = string(chat, "conversation_id") or string(chat, "id") or digest(chat.get("create_time"), live[:2], length=16)
    session = Session("chatgpt", name, title=string(chat, "title") or None)
    at = any_time(chat.get("create_time"))
    prompts = {}
    for node in live:
        at = any_time(dig(nodes[node], "message", "create_time")) or at
        if turn := _turn(node, nodes[node], at, name):
            session.turns.append(turn)
            if turn.role == "user":
                prompts[string(nodes[node], "parent")] = turn.id
    for node in nodes.keys() - set(live):  # An earlier export may have stored a prompt that was since edited.
        if (replacement := prompts.get(string(nodes[node], "parent"))) and (
            turn := _turn(node, nodes[node], None, name)
        ):
            session.rewinds.append((turn.id, replacement))
    return session


def _latest_leaf(nodes: dict[str, Json]) -> str:
    parents = {string(node, "parent") for node in nodes.values()}
    leaves = [name for name in reversed(nodes) if name not in parents] or list(nodes)
    return max(leaves, key=lambda name: any_time(dig(nodes[name], "message", "create_time")) or "")


def _turn(name: str, node: Json, at: str | None, chat: str) -> Turn | None:
    message = node.get("message")
    role = ROLES.get(string(message, "author", "role"))
    hidden = dig(message, "metadata", "is_visually_hidden_from_conversation") or dig(message, "channel") == "analysis"
    if not role or hidden or dig(message, "recipient") not in (None, "all"):
        return None
    if dig(message, "content", "content_type") not in (None, "text", "multimodal_text"):
        return None
    text = _CITATION.sub(_named, "\n".join(texts(dig(message, "content", "parts")))).strip()
    # A branched chat repeats its parent's messages under their UUIDs.
    return Turn(role, text, at, digest("chatgpt", name, len(name) > 30 or chat, text, length=20)) if text else None


def _named(mark: re.Match[str]) -> str:
    """A citation goes, but an entity mark stands for a word of the sentence."""
    kind, _, detail = (mark[1] or "").partition("\ue202")
    try:
        return string(json.loads(detail), 1) if kind.endswith("entity") else ""
    except ValueError:
        return ""
