"""Small text tools: hashes, names, and making text safe to keep on one line."""

import base64
import re
import sys
import unicodedata
from functools import lru_cache

try:  # CPython's own, since hashlib loads OpenSSL, which would add a tenth to a search.
    _sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    _sha256 = __import__("hashlib").sha256

# Patterns are compiled on first use, which for most runs is never.
_ESCAPE_CODES = r"\x1b(?:\[[0-?]{0,32}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\))"
# Controls, direction overrides, lone surrogates and tag characters: text that hides, or that cannot be saved.
_INVISIBLE = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_RESERVED = r"con|prn|aux|nul|com\d|lpt\d|index|readme"


def digest(*parts: object, length: int = 8) -> str:
    """A short id that is the same on every machine."""
    data = "\x1f".join(map(str, parts)).encode("utf-8", "replace")
    return base64.b32encode(_sha256(data).digest()[:20]).decode().lower()[:length]


@lru_cache(maxsize=65536)  # A run hashes each fact several times.
def text_hash(text: str) -> str:
    return digest(unicodedata.normalize("NFC", one_line(text)))


def clean(text: str) -> str:
    """Text without escape codes or invisible controls, and with plain line ends."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_INVISIBLE, "", re.sub(_ESCAPE_CODES, "", text))


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else clean(text)).split())


def shorten(text: str, limit: int) -> str:
    text = one_line(text)
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    return (cut.rsplit(" ", 1)[0] if " " in cut[limit // 2 :] else cut) + "…"


def slug(name: str, fallback: str = "misc") -> str:
    """A file name that is safe on every system and cannot leave its folder. Letters of any script are kept."""
    lowered = unicodedata.normalize("NFKC", name).lower()
    kept = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in lowered)
    result = "-".join(kept.split())[:48].strip("-") or fallback
    return f"{result}-notes" if re.fullmatch(_RESERVED, result) else result


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
