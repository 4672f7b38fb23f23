"""The protocol's two eras: a handshake up to 2025-11-25, and after it a revision named in every request."""

from core import __version__
from core.files import Json

PER_REQUEST = ("2026-07-28",)
BY_HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
SUPPORTED = [*PER_REQUEST, *BY_HANDSHAKE]
SERVER = {"name": "memory-agent", "version": __version__}

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
UNSUPPORTED_REVISION = -32022

_PREFIX = "io.modelcontextprotocol/"
_CACHED = ("server/discover", "tools/list", "prompts/list")


class Refused(Exception):
    def __init__(self, code: int, message: str, **data: object) -> None:
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}


def envelope(method: str, params: Json) -> Json | None:
    """What a request says of its client, without the keys' prefix. None for a request of the handshake era."""
    meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}
    said = {key.removeprefix(_PREFIX): value for key, value in meta.items() if key.startswith(_PREFIX)}
    asked = said.get("protocolVersion")
    if method == "initialize" or (method != "server/discover" and asked in (None, *BY_HANDSHAKE)):
        return None
    if isinstance(asked, str) and asked not in SUPPORTED:
        raise Refused(UNSUPPORTED_REVISION, "Unsupported protocol version", supported=SUPPORTED, requested=asked)
    if not isinstance(asked, str) or not isinstance(said.get("clientCapabilities"), dict):
        raise Refused(INVALID_PARAMS, f"_meta needs {_PREFIX}protocolVersion and {_PREFIX}clientCapabilities.")
    return said


def completed(method: str, result: Json) -> Json:
    """No client keeps a list: an update may change it, and the instructions may hold a project's memory."""
    caching = {"ttlMs": 0, "cacheScope": "private"} if method in _CACHED else {}
    return {"resultType": "complete", **result, **caching, "_meta": {f"{_PREFIX}serverInfo": SERVER}}
