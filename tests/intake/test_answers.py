"""What a person says outside a plain prompt: in a question form, or into the queue."""

import json

from support import formats as f
from support.formats import ISO, MS, lines, write
from support.sandbox import InProcess

QUESTION, ANSWER = "Which database?", "Postgres, and no ORM"
EXCHANGE = [("assistant", QUESTION), ("user", ANSWER)]


def codex_question(**asked):
    arguments = json.dumps({"questions": [{"id": "db", "question": QUESTION, **asked}]})
    call = {"type": "function_call", "name": "request_user_input", "call_id": "c", "arguments": arguments}
    return f.codex({"type": "user_message", "message": "Set it up."}) + compact(f.codex_line("response_item", **call))


def codex_answer():
    output = json.dumps({"answers": {"db": {"answers": ["None of the above", f"user_note: {ANSWER}"]}}}, indent=None)
    return compact(f.codex_line("response_item", type="function_call_output", call_id="c", output=output))


def compact(record):
    return json.dumps(record, separators=(",", ":")) + "\n"


def copilot(key):
    call = {"toolCallId": "t", "toolName": "ask_user", "arguments": {key: QUESTION}}
    result = {"toolCallId": "t", "result": {"content": f"User responded: {ANSWER}"}}
    return lines(
        {"type": "session.start", "data": {"sessionId": key}},
        {"type": "tool.execution_start", "data": call, "timestamp": ISO},
        {"type": "tool.execution_complete", "data": result, "timestamp": ISO},
    )


def gemini():
    result = [{"functionResponse": {"response": {"output": json.dumps({"answers": {"0": ANSWER}})}}}]
    call = {"name": "ask_user", "args": {"questions": [{"question": QUESTION}]}, "result": result}
    reply = {"id": "1", "type": "gemini", "content": "", "timestamp": ISO, "toolCalls": [call]}
    return f.pretty({"sessionId": "m", "projectHash": "0", "messages": [reply]})


def cline():
    call = {"type": "tool_use", "id": "t", "name": "ask_question", "input": {"question": QUESTION}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": ANSWER}
    messages = [{"role": "assistant", "content": [call], "ts": MS}, {"role": "user", "content": [result], "ts": MS}]
    return f.pretty({"version": 1, "agent": "lead", "sessionId": "c", "messages": messages})


class Said(InProcess):
    def said(self, path):
        return [(turn["role"], turn["text"]) for each in self.records("distill", path) for turn in each["turns"]]

    def stored(self):
        paths = (self.home / "state/evidence").rglob("*.jsonl")
        records = (json.loads(line) for path in paths for line in path.read_bytes().splitlines())
        return [record["text"] for record in records if record.get("role") == "user"]


class Forms(Said):
    def test_each_clients_answer_comes_with_its_question(self):
        files = (codex_question() + codex_answer(), copilot("question"), copilot("message"), gemini(), cline())
        for number, text in enumerate(files):
            self.assertEqual(self.said(write(self.root / f"{number}.json", text))[-2:], EXCHANGE, text)

    def test_claude_codes_lists_and_notes(self):
        result = {
            "questions": [{"question": QUESTION}],
            "answers": {QUESTION: ["Postgres", "Redis"]},
            "annotations": {QUESTION: {"notes": "No ORM."}},
        }
        chat = self.transcript().user([{"type": "tool_result", "content": "Answered."}], toolUseResult=result)
        self.assertEqual(self.said(chat.path), [EXCHANGE[0], ("user", "Postgres\nRedis"), ("user", "No ORM.")])

    def test_a_codex_answer_that_comes_after_a_cycle_is_kept_and_a_secret_one_is_not(self):
        path = write(self.root / "rollout.jsonl", codex_question())
        self.backfill(path)
        self.backfill(write(path, codex_question() + codex_answer()))
        self.assertEqual(self.stored(), ["Set it up.", ANSWER])
        secret = write(self.root / "secret.jsonl", codex_question(isSecret=True) + codex_answer())
        self.assertEqual(self.said(secret), [("user", "Set it up.")])


class Queue(Said):
    def operate(self, chat, operation, **fields):
        return chat.raw(compact({"type": "queue-operation", "operation": operation, "timestamp": ISO, **fields}))

    def test_a_queued_message_is_stored_once_whatever_shares_the_queue_and_whenever_a_cycle_runs(self):
        chat = self.transcript().user("Start.").assistant("Working.")
        self.operate(chat, "enqueue", content="<task-notification>\nDone.\n</task-notification>")
        self.operate(chat, "enqueue", content="Use port 8443.")
        self.backfill()
        self.operate(chat, "remove").assistant("Noted.")
        self.backfill()
        self.operate(chat, "enqueue", content="And no ORM.")
        self.operate(chat, "dequeue").user("And no ORM.")
        self.operate(chat, "enqueue", content="Never mind this.")
        self.operate(chat, "popAll", content="Never mind this.")
        self.backfill()
        self.assertEqual(self.stored(), ["Start.", "Use port 8443.", "And no ORM."])


class Aider(Said):
    def test_a_prompt_after_ask_counts_once_and_help_is_no_speech(self):
        turns = (
            "#### /ask Why Redis?  ",
            "#### Why Redis?  ",
            "Speed.",
            "#### /help tab  ",
            "#### # Question: x  ",
        )
        text = "\n\n".join(("# aider chat started at 2026-03-01 10:00:00", *turns, "See the manual."))
        path = write(self.root / ".aider.chat.history.md", text)
        self.assertEqual(self.said(path), [("user", "Why Redis?"), ("assistant", "Speed.")])
