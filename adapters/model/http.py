"""JSON over HTTP, with a bound on time and size."""

import http.client
import ipaddress
import json
import os
import re
import ssl
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from adapters.model import NoKey
from core.errors import BadReply, Unavailable
from core.files import Json, parse_line

MAX_REPLY_BYTES = 4 * 1024 * 1024
MACOS_CERTIFICATES = "/etc/ssl/cert.pem"


class NoAnswer(Unavailable):
    """The connection failed, or timed out."""


@dataclass(frozen=True)
class Response:
    status: int
    body: Json  # Empty if the reply is not a JSON object.
    text: str
    headers: dict[str, str]


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect could send the conversation, and the key, somewhere that the user did not choose."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def key_from(variable: str | None, setting: str) -> str:
    if not re.fullmatch(
        r"[A-Z_][A-Z0-9_]*|[a-z_]+", variable or ""
    ):  # It may be the key itself, so it is not repeated.
        raise Unavailable(f"Set {setting} to the name of the environment variable that holds the key.")
    key = os.environ.get(str(variable), "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise NoKey(f"${variable} holds no API key here. Set it, or name another variable in {setting}.")
    return key


def request(
    url: str, body: Json | None = None, timeout: float = 3, headers: dict[str, str] | None = None, secret: str = ""
) -> Response:
    """POST if there is a body, else GET. Any status is returned; no answer at all raises NoAnswer.

    Some servers repeat the key in their errors, so `secret` is taken out of the reply.
    """
    proxies = urllib.request.ProxyHandler({} if is_loopback(url) else None)
    data = None if body is None else json.dumps(body).encode()
    deadline = time.monotonic() + timeout
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("the URL must start with http:// or https://")
        asked = urllib.request.Request(url, data, {"Content-Type": "application/json", **(headers or {})})
        try:
            secure = [_https()] if urlsplit(url).scheme == "https" else []
            reply = urllib.request.build_opener(proxies, _NoRedirects, *secure).open(asked, timeout=timeout)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            text = _read(reply, deadline).decode("utf-8", "replace")
            text = text.replace(secret, "[key]") if len(secret) >= 8 else text
            received = {name.lower(): value for name, value in reply.headers.items()}
            return Response(reply.status, parse_line(text.encode()) or {}, text, received)
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        if isinstance(reason, ssl.SSLCertVerificationError):
            fix = "Set SSL_CERT_FILE to a file of the authorities that you trust, your proxy's included."
            raise Unavailable(f"The certificate of {url} is not trusted ({reason.verify_message}). {fix}") from error
        raise NoAnswer(f"{url} did not answer ({reason}).") from error


def _https() -> urllib.request.HTTPSHandler:
    context = ssl.create_default_context()
    if sys.platform == "darwin" and not context.get_ca_certs():  # python.org's build comes with none.
        context.load_verify_locations(MACOS_CERTIFICATES)
    return urllib.request.HTTPSHandler(context=context)


def _read(reply: Any, deadline: float) -> bytes:
    data = bytearray()
    while block := reply.read1(65536):
        data += block
        if len(data) > MAX_REPLY_BYTES:
            raise BadReply(f"the reply ran past {MAX_REPLY_BYTES >> 20} MB")
        if time.monotonic() > deadline:
            raise TimeoutError("timed out")
    return bytes(data)
