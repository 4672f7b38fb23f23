"""VS Code's Copilot Chat: a JSON document, or a log of patches that builds one."""

import contextlib
import re
from collections.abc import Iterable, Iterator

from core.files import Json
from core.text import digest
from core.types import Session
from input.handlers.common import answered, dig, folder_of, objects, say, string, unknown_layout
from input.source import Source

_BUTTON = re.compile(r'@\w+ (?:Try Again|Continue(?:: ".*")?|Enable: ".*"|Pause)')
_EMPTY_FENCE = re.compile(r"^```+\w*\s*\n```+[ \t]*$", re.MULTILINE)


def claims(source: Source) -> bool:
    if source.keys == {"kind", "v"}:
        return '"requests"' in source.head or '"creationDate"' in source.head
    return "requests" in source.keys and ("responderUsername" in source.keys or '"requestId"' in source.head)


def read(source: Source) -> Iterator[Session]:
    chat = _patched(source.records()) if "v" in source.keys else source.document()
    requests = objects(chat, "requests")
    if not isinstance(dig(chat, "requests"), list) or (requests and not any("message" in r for r in requests)):
        raise unknown_layout("Copilot Chat")
    name = string(chat, "sessionId") or digest(dig(requests, 0, "requestId") or source.path, length=16)
    session = Session("vscode-copilot", name, cwd=_folder(source, requests), title=string(chat, "customTitle") or None)
    for request in requests:
        when = request.get("timestamp") or chat.get("creationDate")
        prompt = string(request, "message", "text") or string(request, "message")
        if not (request.get("confirmation") or request.get("isSystemInitiated") or _BUTTON.fullmatch(prompt)):
            say(session, "user", prompt, when)
        parts = objects(request, "response")
        say(session, "assistant", re.sub(r"\n{3,}", "\n\n", _EMPTY_FENCE.sub("", "".join(map(_prose, parts)))), when)
        for form in filter(_is_persons_form, parts):
            for asked in objects(form, "questions"):
                question = string(asked, "message") or string(asked, "message", "value") or string(asked, "title")
                answered(session, question, dig(form, "data", string(asked, "id")), when)
        session.files += [string(part, "uri", "path") for part in parts if part.get("kind") == "textEditGroup"]
    yield session


def _is_persons_form(part: Json) -> bool:
    """The editor can answer by itself, and what a terminal asks for may be a password."""
    return part.get("kind") == "questionCarousel" and not (part.get("autoReply") or part.get("terminalId"))


def _prose(part: Json) -> str:
    if part.get("kind") == "inlineReference":
        target = part.get("inlineReference")
        path = string(target, "path") or string(target, "uri", "path")
        return f"`{string(part, 'name') or string(target, 'name') or path.rpartition('/')[2]}`"
    if part.get("kind") == "markdownContent":
        return string(part, "content", "value")
    return "\n\n" if "kind" in part else string(part, "value")


def _patched(patches: Iterable[Json]) -> Json:
    state: Json = {}
    for patch in patches:
        if "k" not in patch:
            state = patch["v"]
        else:
            with contextlib.suppress(LookupError, TypeError, ValueError):  # It builds on a line that was lost.
                _apply(state, patch)
    return state


def _apply(state: Json, patch: Json) -> None:
    *above, last = patch["k"]
    holder = dig(state, *above)
    if patch["kind"] == 1 and isinstance(holder, list) and last == len(holder):
        holder.append(patch.get("v"))
    elif patch["kind"] in (1, 3):
        holder[last] = patch.get("v")
    elif patch["kind"] == 2:  # With `i`, the list is first cut there.
        holder[last] = (dig(holder, last) or [])[: patch.get("i")] + (patch.get("v") or [])


def _folder(source: Source, requests: list[Json]) -> str | None:
    workspace = source.json_near("workspace.json", 1)
    if file := folder_of(string(workspace, "workspace")):
        return file.rpartition("/")[0]
    bases = (string(part, "baseUri", "path") for request in requests for part in objects(request, "response"))
    return folder_of(string(workspace, "folder") or next(filter(None, bases), "").rstrip("/"))
