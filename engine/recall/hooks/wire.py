"""A hook's input, read without the `json` package: it imports `re`, which takes as long as starting Python."""

import _thread
import os

PATIENCE_SECONDS = 0.5  # For a client that leaves stdin open and sends nothing.
MAX_PAYLOAD_BYTES = 16 * 1024 * 1024


class _Decoding:
    """The options that CPython's scanner reads from a JSONDecoder."""

    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def parse_object(data: bytes) -> dict[str, object] | None:
    text = data.decode("utf-8", "surrogateescape").lstrip("\ufeff \t\r\n")
    if not text.startswith("{"):
        return None
    try:
        from _json import make_scanner

        return dict(make_scanner(_Decoding)(text, 0)[0])  # type: ignore[arg-type]
    except Exception:  # Not JSON, or not CPython. The real parser has the last word.
        import json

        try:
            return dict(json.loads(text))
        except (ValueError, RecursionError):
            return None


def read_object(path: str) -> dict[str, object]:
    try:
        with open(path, "rb") as file:
            return parse_object(file.read()) or {}
    except OSError:
        return {}


def read_payload() -> dict[str, object]:
    """The object on stdin; empty if none comes in time. A thread reads, since Windows cannot poll a pipe."""
    found: list[dict[str, object]] = [{}]
    done = _thread.allocate_lock()
    done.acquire()

    def read() -> None:
        data = b""
        try:
            while len(data) < MAX_PAYLOAD_BYTES and (block := os.read(0, 1 << 20)):
                data += block
                if block.rstrip().endswith(b"}") and (payload := parse_object(data)) is not None:
                    found.append(payload)
                    break
        except OSError:
            pass
        done.release()

    _thread.start_new_thread(read, ())
    done.acquire(timeout=PATIENCE_SECONDS)
    return found[-1]


def text_at(payload: dict[str, object], key: str) -> str:
    value = payload.get(key)
    return value if isinstance(value, str) and "\0" not in value else ""
