"""Claude Code transcripts: JSON lines in which most `user` records are not the user."""

import copy
import re
from collections import Counter
from collections.abc import Iterator

from core.clock import parse_time
from core.errors import Unreadable
from core.files import Json
from core.text import digest
from core.types import Session, Turn
from input.handlers.claude_code_lines import EDITING_TOOLS, edited_path, silent_kind
from input.handlers.claude_code_queue import Queue, queued_text
from input.handlers.claude_code_speech import Speech, form_speech, is_prompt, prompt_speech, record_speech, text_of
from input.source import Source

AGENT = "claude-code"
REWIND_DEPTH = 500  # How many prompts back the cursor can still recognise a rewind.
MISSHAPEN_LIMIT = 5  # Fewer unreadable messages than this, among readable ones, are damage and not a new layout.
QUEUE_PATIENCE = 20  # A queued message that this many later messages have passed was abandoned.

_SIGNATURE = re.compile(
    r'(?<!\\)"(?:parentUuid|leafUuid|isSidechain)"\s*:'
    r'|"type"\s*:\s*"(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|api-request[\w-]*)"'
    r'|^\{(?=.*"sessionId")(?=.*"uuid")(?=.*"message").*"type"\s*:\s*"(?:user|assistant)"',
    re.MULTILINE,
)
_UNSURE = "unsure"
_SILENT_KINDS = ("system", "attachment", "progress", "api-request")
_OUR_COMMAND = re.compile(r"<command-name>/?(?:[\w-]+:)?memory-(?:setup|refresh)</command-name>")


def claims(source: Source) -> bool:
    first = next((line for line in source.head.split("\n", 20) if line.strip() and not line.startswith("//")), "")
    return first.lstrip().startswith('{"') and bool(_SIGNATURE.search(source.head))


def read(source: Source) -> Iterator[Session]:
    records = source.new_records(lambda line: reader.wants(line))  # This may clear the cursor, so it comes first.
    before = copy.deepcopy(source.cursor)
    reader = _Reader(source.cursor, source.path.stem)
    for record in records:
        reader.take(record)
    if reader.cursor.get("id") or reader.session.turns:
        yield reader.session
    # What was understood is kept. The file is read again from the same place, in case an upgrade knows the rest.
    if reader.misshapen >= MISSHAPEN_LIMIT or ((reader.misshapen or reader.foreign) and not reader.understood):
        raise Unreadable("its Claude Code messages have a layout that this version does not know")
    source.damaged_lines += ["a message in an unknown layout"] * reader.misshapen
    if reader.awaits_queue:  # A cursor holds no text, so the next read has to see the queued message again.
        source.cursor.clear()
        source.cursor.update(before)


class _Reader:
    def __init__(self, cursor: Json, file_name: str) -> None:
        self.cursor = cursor
        self.session = Session(AGENT, cursor.get("id") or file_name, cwd=cursor.get("cwd"))
        self.session.headless = cursor.get("headless", False)
        self.file_name = file_name
        self.prompts: dict[str, str] = cursor.setdefault("prompts", {})  # Parent record to the prompt that follows.
        self.queue = Queue()
        self.unsure: dict[str, list[Turn]] = {}  # Queued messages that a record of their own may yet replace.
        self.understood = self.misshapen = self.foreign = self.queued_at = 0

    @property
    def awaits_queue(self) -> bool:
        return self.queue.holds_speech and self.understood - self.queued_at < QUEUE_PATIENCE

    def wants(self, line: bytes) -> bool:
        """Whether a line has to be parsed. One that has not is accounted for here."""
        kind = silent_kind(line)
        if kind is None or kind == "bookkeeping":
            return kind is None
        if not self.understood:
            return True  # The first message names the folder and the branch, and shows that the layout is known.
        if kind == "edit":
            if not (path := edited_path(line)):
                return True
            self.session.files.append(path)
        self.understood += 1
        return False

    def take(self, record: Json) -> None:
        if record.get("isSidechain"):
            return  # A subagent: its "user" is the parent agent, and its replies are tool output.
        match record:
            case {"type": "user" | "assistant", "message": {"content": content}} if _is_known_content(content):
                self.understood += 1
                self._locate(record)
                self._message(record)
            case {"type": "user" | "assistant"}:
                self.misshapen += 1
            case {"type": "attachment", "attachment": {"type": "queued_command"} as queued}:
                if queued.get("commandMode", "prompt") == "prompt" and is_prompt(queued):
                    self._queued_message(record, text_of(queued.get("prompt")), "attachment")
            case {"type": "queue-operation"}:
                self._queue_operation(record)
            case {"type": "custom-title", "customTitle": str(title)}:
                self.session.title = title
            case {"type": str(kind)}:
                # New kinds of bookkeeping are common. A new kind that takes part in the conversation is not.
                in_thread = "parentUuid" in record or "role" in record
                self.foreign += in_thread and not kind.startswith(_SILENT_KINDS)
            case _:
                self.foreign += 1

    def _locate(self, record: Json) -> None:
        """The folder where the session began is its project, wherever the agent went afterwards."""
        session, named = self.session, record.get("sessionId")
        # A fork can open with its parent's records, so the id that matches the file's name is the one to trust.
        if isinstance(named, str) and named and (not self.cursor.get("id") or named == self.file_name):
            session.id = self.cursor["id"] = named
        if not session.cwd and isinstance(record.get("cwd"), str):
            session.cwd = self.cursor["cwd"] = record["cwd"]
        if str(record.get("entrypoint")).startswith("sdk"):
            session.headless = self.cursor["headless"] = True
        if not session.branch and isinstance(record.get("gitBranch"), str):
            session.branch = record["gitBranch"]

    def _message(self, record: Json) -> None:
        content = record["message"]["content"]
        for block in content if isinstance(content, list) else ():
            match block:
                case {"type": "tool_use", "name": name, "input": {"file_path": str(path)}} if name in EDITING_TOOLS:
                    self.session.files.append(path)
        speech = record_speech(record)
        if self._is_about_us(record, speech):
            return
        if record["type"] == "assistant":
            self.cursor["linked"] = bool(record.get("parentUuid"))
        elif self._was_queued(content):
            return
        self._answers(record)
        turns = self._say(record, speech, record.get("uuid"))
        if turns and record["type"] == "user" and _was_typed(content):
            self._note_prompt(record.get("parentUuid", False), turns[0].id)

    def _answers(self, record: Json) -> None:
        counts, uuid = Counter[bool](), record.get("uuid")
        for role, text, added in form_speech(record) if "toolUseResult" in record else ():
            name = _turn_id(f"{uuid}+" if added and uuid else uuid, counts[added])
            self.session.turns.append(Turn(role, text, parse_time(record.get("timestamp")), name))
            counts[added] += 1

    def _was_queued(self, content: object) -> bool:
        """Whether this prompt comes out of the queue, and an earlier read has stored it from there."""
        if self.queue.dequeued is None or _has_result(content):
            return False
        self.queue.delivered(text := text_of(content))
        return not self._withdraw(text) and self.cursor.get("queued", {}).pop(digest(text), None) == _UNSURE

    def _is_about_us(self, record: Json, speech: Speech) -> bool:
        """From one of our own slash commands to the next prompt, the agent recites our output."""
        content = record["message"]["content"]
        if record["type"] == "user" and not _has_result(content) and is_prompt(record):
            if _OUR_COMMAND.search(text_of(content)):
                self.cursor["in_our_command"] = True
            elif speech or "<command-name>" in text_of(content):
                self.cursor.pop("in_our_command", None)
        return "in_our_command" in self.cursor

    def _note_prompt(self, parent: object, turn_id: str) -> None:
        """A rewind deletes nothing: it leaves two prompts with one parent, of which the later is live."""
        if parent is None:  # A first prompt. In a log whose replies have no parents either, that says nothing.
            parent = ""
            if not self.cursor.get("linked"):
                self.prompts.pop(parent, None)
        if not isinstance(parent, str) or not turn_id:
            return
        earlier = self.prompts.pop(parent, turn_id)
        if earlier != turn_id:
            self.session.rewinds.append((earlier, turn_id))
        self.prompts[parent] = turn_id
        if len(self.prompts) > REWIND_DEPTH:
            del self.prompts[next(iter(self.prompts))]

    def _queue_operation(self, record: Json) -> None:
        if record.get("operation") == "enqueue":
            self.queued_at = self.understood
        elif record.get("operation") == "popAll":
            self._withdraw(queued_text(record))
        if removed := self.queue.operate(record):
            queued, sure = removed
            text = queued_text(queued)
            turns = self._queued_message(queued, text, queued["type"] if sure else _UNSURE)
            if not sure:
                self.unsure[text] = turns

    def _queued_message(self, record: Json, text: str, form: str) -> list[Turn]:
        """Some clients write it both ways, so a twin from the other kind of record is skipped."""
        if form == "attachment":
            self._withdraw(text)
        recent: dict[str, str] = self.cursor.setdefault("queued", {})
        mark = digest(text)
        if (recent.pop(mark, form) == "attachment") != (form == "attachment"):
            return []
        recent[mark] = form
        return self._say(record, prompt_speech(text), record.get("uuid"))

    def _withdraw(self, text: str) -> bool:
        """Take back a queued message in favour of its own record, which has an id."""
        turns = self.unsure.pop(text, [])
        for turn in turns:
            self.session.turns.remove(turn)
            self.cursor["queued"].pop(digest(text), None)
        return bool(turns)

    def _say(self, record: Json, speech: Speech, uuid: object) -> list[Turn]:
        if not speech:
            return []
        at = parse_time(record.get("timestamp"))
        turns = [Turn(role, text, at, _turn_id(uuid, index)) for index, (role, text) in enumerate(speech)]
        self.session.turns += turns
        return turns


def _is_known_content(content: object) -> bool:
    if not isinstance(content, list):
        return isinstance(content, str)
    known = True
    for block in content:
        if not isinstance(block, dict) or "text" in block:
            if isinstance(block, dict) and block.get("type") == "text":
                return True
            known = False
    return known


def _turn_id(uuid: object, index: int) -> str:
    if not isinstance(uuid, str) or not uuid:
        return ""
    return f"{uuid}.{index}" if index else uuid


def _was_typed(content: object) -> bool:
    """Only prompts can be rewound: tool results and commands share parents for other reasons."""
    return not _has_result(content) and "<command-name>" not in text_of(content)


def _has_result(content: object) -> bool:
    return isinstance(content, list) and any(isinstance(b, dict) and b.get("type") == "tool_result" for b in content)
