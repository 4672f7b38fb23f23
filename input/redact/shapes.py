"""Secrets that need no name: providers' tokens, key blocks, long random strings, and what the user marked private."""

from collections.abc import Iterator

from input.redact.patterns import Span, compiled
from input.redact.values import is_filler, is_generated, is_random

_TOKEN = (
    r"(?a)(?<![A-Za-z0-9])(?:"
    r"sk-(?:ant|proj|or|svcacct|admin)-[\w-]{12,}|sk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{20,}|sk-[a-z]{24,}"
    r"|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w-]{16,}"
    r"|xox[abcdeoprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}"
    r"|GOCSPX-[\w-]{20,}|(?:hf|npm|gsk|r8|sbp?|sk|shp(?:at|ss|ca|pa)|lin_api|ntn|do[opr]_v1|phx|rubygems|secret|glsa)"
    r"_[A-Za-z0-9]{28,}|(?:dapi|SK|key-|pul-|fc-|tvly-|sgp_|sq[up]_|bkua_|NRAK-|PMAK-|xkeysib-)[0-9A-Fa-f]{24}[\w-]*"
    r"|(?:xai|pplx|nvapi|tskey-auth|tskey-api)-(?=[\w-]{0,60}\d)[\w-]{28,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}"
    r"|SG\.[\w-]{16,64}\.[\w-]{16,}|hv[sb]\.[\w-]{24,}|AGE-SECRET-KEY-1\w{40,}|sntry[su]_[\w=+/]{30,}"
    r"|[0-9a-f]{32}-us\d\d?\b|pat\w{14}\.[0-9a-f]{64}|pat-(?:na|eu)\d-[0-9a-f-]{36}|NRAK-[0-9A-Z]{27}"
    r"|(?<!-)(?=(?:[A-Z-]{0,12}\d){4})(?=(?:[\d-]{0,12}[A-Z]){4})(?:[A-Z\d]{5,6}-){4,7}[A-Z\d]{5,6}(?![\w-])"
    r"|(?:bot)?\d{8,10}:AA[\w-]{30,}|(?<![\w-])eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*"
    r")"
)
_PEM = (  # A header that a sentence merely names opens no block.
    r"(?s)-----BEGIN [A-Z0-9 ]{1,40}-----(?=\W{0,4}\n|\s{0,9}\S{20}|.{0,200}?-----END )"
    r"(?:.*?-----END [A-Z0-9 ]{1,40}-----|.*)"
)
_PEM_LINE = r"(?m)^[A-Za-z0-9+/=]{40,}$"
_CRYPT = r"\$(?:[156y]|2[aby]|apr1|argon2\w{1,2}|scrypt|pbkdf2[\w-]{0,8})\$[\w./+=,$-]{20,256}"
_CARD = r"(?<![\w.-])(?:[3-6]\d{3}([ -])\d{4,6}\1\d{4,5}(?:\1\d{4})?|[345]\d{14,15})(?![\w-]|[ .]\d)"
_HEX = r"(?<![\w/.@#-])(?:0x)?(?:[0-9a-f]{32,256}|[0-9A-F]{32,256})(?![\w/-]|\.\w|  )"
_HEX_IS_PUBLIC = (
    r"(?i)sha|md5|hash|sum\b|digest|commit|(?:\b|_|(?-i:(?=I)))(?:uu|gu)?ids?\b|etag|finger|trace|pub|addr|tx|rev"
)
_PRINTED = r"[!#-&*-;=?-Z^_a-z~]*"
_NO_PASSWORD = r"[/=:,]|\*\*|%[0-9A-F]{2}|#L?\d+\b|[a-z]{5}|^[^a-z]*$"
_RUN = r"(?a)[\w+/~-]{20,}(?:\.[\w+/~-]{6,})*={0,2}"
_SHORTEST_RUN = b"w" * 16
_UNLIKE_A_NAME = r"\d[A-Za-z]|[A-Za-z]\d|[A-Z][a-z]?[A-Z][a-z]{0,2}[A-Z][a-z]|[A-Z]{12}|\d{10}|sk[-_]|eyJ"
_AS_RUN = bytes(ord("w" if chr(code).isalnum() or chr(code) in "_+/~-" else " ") for code in range(256))
# Random, but made to be shown: an id, a checksum, a content address, a public key or a picture.
_PUBLIC = (
    r"(?:sha\d+-|Qm|baf[ky]|k51|k2k|12D3Koo|pk_|bc1|AAAA[BCE]\dN|iVBOR|/9j/|(?:PR|PRRC|PRRT|IC|I|R|MD)_kw)"
    r"|(?:toolu|srvtoolu|call|msg|req|resp|run|ses|session|thread|asst|file|chatcmpl|cus|price|prod|sub|pi|ch|evt|acct"
    r"|org|user|prj|dpl|team)[_-]"
)
_SHOWN_AS = (
    r"(?i)(?:(?:\b|_|(?-i:(?=[A-Z])))(?:ids?|sha\d*|hash|digest|checksum|integrity|etag|fingerprint|nonce|cursor|h1"
    r"|commit|address|pub(?:lic)?[ _-]?key)\W{1,6}(?:is )?|base64,)\Z"
)


def spans(text: str, lowered: str) -> Iterator[Span]:
    if "private>" in lowered:
        yield from _private(lowered)
    if "-----" in text:
        yield from (found.span() for found in compiled(_PEM).finditer(text))
        if "-----END " in text:  # The start of the block was in an earlier message.
            yield from (found.span() for found in compiled(_PEM_LINE).finditer(text))
    yield from _generated(text)
    if "$" in text:
        yield from (found.span() for found in compiled(_CRYPT).finditer(text))
    if "card" in lowered or "visa" in lowered:
        yield from (found.span() for found in compiled(_CARD).finditer(text) if _passes_luhn(found[0]))
    runs, end = text.encode("ascii", "replace").translate(_AS_RUN) + b" ", 0  # Far quicker than a pattern.
    while (at := runs.find(_SHORTEST_RUN, end)) >= 0:
        passed, end = end, runs.find(b" ", at)
        if compiled(_UNLIKE_A_NAME).search(text, at, end) and (word := compiled(r"\S+").match(text, at)):
            yield from _in_word(
                text, max(text.rfind(" ", passed, at), text.rfind("\n", passed, at), passed), word.end()
            )
            end = word.end()


def _in_word(text: str, start: int, end: int) -> Iterator[Span]:
    yield from (found.span() for found in compiled(_TOKEN).finditer(text, start, end) if not is_filler(found[0]))
    link = text.find("://", start, end)  # What is random in a link is nearly always the id of a page.
    for found in compiled(_HEX).finditer(text, start, min(end + 2, len(text)) if link < 0 else link):
        is_a_commit = len(found[0].removeprefix("0x")) == 40
        around = text[max(found.start() - 80, 0) : found.end() + 24]
        if not is_a_commit and len(set(found[0])) > 9 and not compiled(_HEX_IS_PUBLIC).search(around):
            yield found.span()
    for found in compiled(_RUN).finditer(text, start, end if link < 0 else link):
        if _is_unnamed_secret(found[0]) and not compiled(_SHOWN_AS).search(
            text, max(found.start() - 20, 0), found.start()
        ):
            yield found.span()


def _is_unnamed_secret(run: str) -> bool:
    if len(run) < 24 or not is_random(run) or compiled(_PUBLIC).match(run):
        return False
    if compiled(r"[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{16}|[0-9A-F]{16}|^[~/]?[a-z._]*/[a-z._-]{3,}/").search(run):
        return False
    if run.islower() or run.isupper():
        return len(run) >= 32 and run.isalnum()
    return bool(compiled(r"[A-Za-z0-9]{12}").search(run)) and sum(map(str.islower, run)) * 8 >= len(run)


def _generated(text: str) -> Iterator[Span]:
    """What a password manager makes: all kinds of character, and no word."""
    end = 0
    while symbol := compiled(r"[!#$%^&*](?<=[A-Za-z0-9].)[A-Za-z0-9]").search(text, end):
        at = symbol.start()
        before = compiled(_PRINTED).match(text[max(at - 64, 0) : at][::-1])
        after = compiled(_PRINTED).match(text, at)
        assert before and after
        start, end = at - before.end(), after.end()
        word = text[start:end].rstrip(".")
        if len(word) >= 12 and is_generated(word) and is_random(word) and not compiled(_NO_PASSWORD).search(word):
            yield start, start + len(word)


def _passes_luhn(number: str) -> bool:
    digits = [int(char) for char in reversed(number) if char.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(digit * 2, 10)) for digit in digits[1::2])) % 10 == 0


def _private(lowered: str) -> Iterator[Span]:
    """Nested tags count, and a tag that is never closed hides the rest of the message."""
    depth = start = 0
    for tag in compiled(r"<(/?)private>").finditer(lowered):
        if not tag[1]:
            start, depth = start if depth else tag.start(), depth + 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(lowered)
