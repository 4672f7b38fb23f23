"""A chat server on loopback whose answers a test scripts, phase by phase."""

import base64
import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    """One task, as the model saw it."""

    phase: str
    text: str
    image: bytes = b""

    @property
    def lines(self):
        """(number, speaker, text) for each line that has not been read before."""
        speaker, found = "", []
        for line in self.text.split("\n"):
            if numbered := re.match(r"(\d+) (.*)", line):
                found.append((int(numbered[1]), speaker, numbered[2]))
            else:
                speaker = line.lower()
        return [line for line in found if "already read" not in line[1]]

    def line(self, words):
        return next(number for number, _, text in self.lines if words in text)

    @property
    def labels(self):
        """The text of each claim (A1...) and fact (F1...)."""
        return dict(re.findall(r"^([AF]\d+) (?:\(.*?\) )?(.*)", self.text, re.MULTILINE))

    @property
    def known(self):
        """The text of each known fact that a reader is shown, by id."""
        return dict(re.findall(r"^\[(\w{8})\] (.*)", self.text, re.MULTILINE))

    @property
    def claims(self):
        return [label for label in self.labels if label[0] == "A"]

    def label(self, words):
        return next(label for label, text in self.labels.items() if words in text)


@dataclass
class Raw:
    """A whole HTTP reply, in place of an answer."""

    body: object
    status: int = 200


def atom(lines, claim, kind="fact", scope="project"):
    return {"lines": lines, "kind": kind, "claim": claim, "scope": scope}


def every_user_line(asked):
    return {"atoms": [atom([number], text) for number, speaker, text in asked.lines if speaker == "user"]}


def one_topic(asked):
    return {"topics": [{"topic": "setup", "atoms": asked.claims}]}


def add_all(asked):
    return {"operations": [{"atom": label, "op": "add", "topic": "setup"} for label in asked.claims]}


def tidy_nothing(_):
    return {"twins": []}


def _content(content):
    if isinstance(content, str):
        return (content,)
    image, text = content
    return text["text"], base64.b64decode(image["image_url"]["url"].removeprefix("data:image/png;base64,"))


class ScriptedModel:
    """A script takes an Asked and returns an object, text or a Raw. `pages` are the replies to other requests."""

    def __init__(self, pages=None, **script):
        self.script = {"extract": every_user_line, "route": one_topic, "merge": add_all, "tidy": tidy_nothing, **script}
        self.pages = pages or {"/v1/models": {"data": [{"id": "scripted-70b", "meta": {"n_ctx": 65536}}]}}
        self.asked = []
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def sent(self, phase=None):
        return "\n".join(asked.text for asked in self.asked if phase in (None, asked.phase))

    def _reply(self, path, body):
        if not path.endswith("/chat/completions"):
            page = self.pages.get(path, Raw({}, 404))
            page = page(body) if callable(page) else page
            return page if isinstance(page, Raw) else Raw(page)
        asked = Asked(body["response_format"]["json_schema"]["name"], *_content(body["messages"][-1]["content"]))
        self.requests.append(body)
        self.asked.append(asked)
        answer = self.script[asked.phase](asked)
        if isinstance(answer, Raw):
            return answer
        content = answer if isinstance(answer, str) else json.dumps(answer)
        return Raw({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]})

    def _handler(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                size = int(self.headers.get("Content-Length") or 0)
                reply = model._reply(self.path, json.loads(self.rfile.read(size)) if size else None)
                data = json.dumps(reply.body).encode()
                self.send_response(reply.status)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST

            def log_message(self, *_):
                pass

        return Handler
