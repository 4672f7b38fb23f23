"""Recognises forgotten text without holding it.

Whatever recognises a text also lets a guess be tested, so the hash is salted and slow. A few bits of a quick one, the
sieve, spare most candidates the slow one. They help a guesser just as much, so a short text gets the fewest.
"""

import re
import unicodedata
import zlib
from functools import lru_cache

from core.text import digest, one_line

_FORM = r"scrypt-(\d{1,6})-(\d{1,6})([dmw])-([a-z2-7]{8})-(\d{1,5})-[0-9a-f]{16}"
_IN_A_WORD = "[0-9a-zß-ɏͰ-ԯ]"  # Scripts that set their words apart.
_ENDING = 2  # So many more letters may follow, as in a plural or a case.


def fingerprint(text: str, *salt: object) -> str:
    return _of(_plain(text), digest(*salt))


def is_fingerprint(hashed: str) -> bool:
    return hashed.startswith("scrypt-")


def is_of(hashed: str, text: str) -> bool:
    form, plain = re.fullmatch(_FORM, hashed), _plain(text)
    return bool(form and len(plain) == int(form[1]) and _first(form, {plain}))


def find(hashed: str, text: str) -> str:
    """The forgotten text in lower case, if it begins at the start of some word in `text`."""
    if not (form := re.fullmatch(_FORM, hashed)):
        return ""
    window = rf"(?<!{_IN_A_WORD})(?=(\S.{{{max(int(form[1]) - 1, 0)}}})(?<! )(?!{_IN_A_WORD}{{{_ENDING + 1}}}))"
    return _first(form, set(re.findall(window, _plain(text))))


def _first(form: re.Match[str], candidates: set[str]) -> str:
    spaces, kind, salt, sieve = int(form[2]), form[3], form[4], int(form[5])
    alike = (text for text in candidates if text.count(" ") == spaces and _kind(text) == kind)
    return next((text for text in alike if _sieve(text, salt) == sieve and _of(text, salt) == form[0]), "")


@lru_cache(maxsize=4096)
def _of(plain: str, salt: str) -> str:
    import hashlib  # It loads OpenSSL, which a search should not pay for.

    slow = hashlib.scrypt(plain.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=8).hex()
    return f"scrypt-{len(plain)}-{plain.count(' ')}{_kind(plain)}-{salt}-{_sieve(plain, salt)}-{slow}"


def _sieve(plain: str, salt: str) -> int:
    """A history holds few numbers of one length, more words, and very many phrases."""
    is_phrase = " " in plain or max(plain) > "\u2e80"
    bits = {"d": 2, "m": 6, "w": 8}[_kind(plain)] + 3 * is_phrase
    return zlib.crc32(f"{plain}{salt}".encode()) % (1 << bits)


def _kind(plain: str) -> str:
    """Digits, mixed, or words."""
    return "d" if plain.isdigit() else "m" if any(map(str.isdigit, plain)) else "w"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text)).lower()
