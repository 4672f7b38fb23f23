"""A stand-in for the model vendors' APIs, for real clients to talk to: Messages, Chat, Responses and Gemini."""

import gzip
import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_numbers = itertools.count(1)


@dataclass
class Request:
    path: str
    body: dict
    headers: dict

    @property
    def text(self):
        """Every string in the request, unescaped."""
        return "\n".join(_strings(self.body))

    @property
    def tools(self):
        return [tool.get("name") or tool.get("function", {}).get("name") for tool in self.body.get("tools", [])]


@dataclass
class ToolCall:
    name: str
    arguments: dict
    namespace: str | None = None  # Only in the Responses format.


@dataclass
class Status:
    """A whole HTTP reply, in place of the model's."""

    code: int
    body: object = field(default_factory=dict)
    headers: dict = field(default_factory=dict)


class VendorApi:
    """`answer` takes a Request, and returns text, a ToolCall or a Status."""

    def __init__(self, answer=lambda request: "Noted."):
        self.answer = answer
        self.requests = []
        self.tunnels = []  # The hosts that it was asked for as HTTPS_PROXY. It connects to none.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self._server.handle_error = lambda *_: None  # Clients hang up as they please.
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def sent(self):
        return "\n".join(request.text for request in self.requests)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Status(404))

    do_HEAD = do_GET

    def do_CONNECT(self):
        self.server.api.tunnels.append(self.path)
        self._send(Status(502))

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        route = self.path.partition("?")[0]
        wire = next((wire for ending, wire in _WIRES.items() if route.endswith(ending)), None)
        if wire is None:
            return self._send(Status(404))
        body = json.loads(gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data)
        request = Request(self.path, body, {name.lower(): value for name, value in self.headers.items()})
        self.server.api.requests.append(request)
        answer = self.server.api.answer(request)
        return self._send(answer if isinstance(answer, Status) else wire(request, answer))

    def _send(self, reply):
        data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.code)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _messages(request, answer):
    calls = isinstance(answer, ToolCall)
    usage, ending = {"input_tokens": 70, "output_tokens": 7}, {"stop_reason": "tool_use" if calls else "end_turn"}
    message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": request.body["model"], "usage": usage}
    if calls:
        opened, whole = {"type": "tool_use", "id": _id("toolu"), "name": answer.name, "input": {}}, "input"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}
    else:
        opened, whole, delta = {"type": "text", "text": ""}, "text", {"type": "text_delta", "text": answer}
    if not request.body.get("stream"):
        return Status(200, {**message, **ending, "content": [{**opened, whole: answer.arguments if calls else answer}]})
    return _stream(
        {"type": "message_start", "message": {**message, "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": opened},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    )


def _chat(request, answer):
    said, reason = {"role": "assistant", "content": answer}, "stop"
    if isinstance(answer, ToolCall):
        call = {"index": 0, "id": _id("call"), "type": "function", "function": _function(answer)}
        said, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    usage = {"prompt_tokens": 70, "completion_tokens": 7, "total_tokens": 77}
    reply = {"id": _id("chat"), "created": 1, "model": request.body["model"], "usage": usage}
    if not request.body.get("stream"):
        choice = {"index": 0, "message": said, "finish_reason": reason}
        return Status(200, {**reply, "object": "chat.completion", "choices": [choice]})
    choices = ({"index": 0, "delta": said, "finish_reason": None}, {"index": 0, "delta": {}, "finish_reason": reason})
    chunks = ({**reply, "object": "chat.completion.chunk", "choices": [choice]} for choice in choices)
    return _stream(*chunks, last="data: [DONE]\n\n")


def _responses(request, answer):
    if isinstance(answer, ToolCall):
        item = {"type": "function_call", "call_id": _id("call"), "namespace": answer.namespace, **_function(answer)}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    response = {"id": _id("resp"), "usage": {"input_tokens": 70, "output_tokens": 7, "total_tokens": 77}}
    return _stream(
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": {"id": _id("item"), **item}},
        {"type": "response.completed", "response": response},
    )


def _gemini(request, answer):
    calls = isinstance(answer, ToolCall)
    part = {"functionCall": {"name": answer.name, "args": answer.arguments}} if calls else {"text": answer}
    reply = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    return _stream(reply) if ":stream" in request.path else Status(200, reply)


_WIRES = {"/messages": _messages, "/chat/completions": _chat, "/responses": _responses, "enerateContent": _gemini}


def _stream(*events, last=""):
    lines = ((f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events)
    return Status(200, "".join(lines) + last, {"Content-Type": "text/event-stream"})


def _function(call):
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def _id(kind):
    return f"{kind}_{next(_numbers):024d}"


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
