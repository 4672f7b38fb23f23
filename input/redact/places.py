"""Secrets that their place gives away: in a URL, a header, a command, a call or a table's column."""

import re
from collections.abc import Callable, Iterator

from input.redact import values
from input.redact.hints import hint_for, positions
from input.redact.names import Tells, tells
from input.redact.patterns import QUOTED, Span, compiled, inside_quotes, is_all

_ARGUMENT = rf"(?P<value>{QUOTED}|[^\s\"'`]{{1,256}})"
_LITERAL = rf"(?P<value>{QUOTED})"
_SAME_COMMAND = r"(?:[^\n|;]|(?<=\\)\n){0,200}?"
_STRONG = (  # A capital, a digit and a symbol, as a password policy demands.
    r"(?<![^\s:\"'`/])(?=[\w!@#$%^&*]{0,32}\d)(?=\w{1,32}[!@#$%^&*])(?=[\w!@#$%^&*]{0,32}(?-i:[A-Z]))"
    r"(?P<value>[\w!@#$%^&*]{8,32})[.,]?(?![^\s\"'`])"
)
_IN_PROSE = r"[\"'`]?(?P<value>[^\s/\"'`]{6,64}?)[\"'`.,]{0,2}(?!\S)"
_FIRST = r'(?!"")[^\n,()]{1,80}'  # A call's first argument.
_USER_AND = r"[\"']?[^\s:\"']{1,64}[:%](?P<value>[^\s\"'`]{1,256})"


def _is_chosen(value: str) -> bool:
    return values.is_password(value) or (is_all(r"[A-Za-z][a-z]{5,40}", value) and not values.is_ordinary(value))


def _anything(value: str) -> bool:
    return not values.is_ordinary(value)


def _unusual(value: str) -> bool:
    return values.is_password(value) or values.is_token(value)


# Each row: literals of which the text must hold one, a pattern that starts at that literal, and a test of the value.
_PLACES: tuple[tuple[tuple[str, ...], str, Callable[[str], bool]], ...] = (
    (("://",), r"://[^\s:/]{0,128}:(?!\d{1,5}[/?,])(?P<value>[^\s\"'<>]{1,256})@[\w\[$]", _anything),
    (("://",), r"://(?P<value>[\w+=-]{20,256})(?::[\w-]{0,20})?@", values.is_token),
    (("://",), r"://[^\s\"']{0,200}?(?:hooks?\b|/bot)[^\s\"'?]{0,200}/(?P<value>[\w-]{16,256})", values.is_token),
    (("://",), r"://hooks\.slack\.com/services/(?P<value>[\w/-]{16,256})", _anything),
    (
        ("://",),
        r"://[^\s\"']{0,200}?(?:[?&]code=|(?:infura|alchemy)\.\w+/v\d/)(?P<value>[\w%+/=-]{16,512})",
        values.is_token,
    ),
    (("oracle:",), r"oracle:\w+:\w{1,64}/(?P<value>[^\s@]{1,128})@", _anything),
    (
        ("authorization",),
        r"authorization\W{1,6}(?:basic|token|bearer|bot|digest|apikey) (?P<value>[\w.~+/=-]{12,4096})",
        _anything,
    ),
    (("curl", "http "), rf"\w+\b{_SAME_COMMAND} (?:-u|-a|--user|--auth|--proxy-user)[ =]?{_USER_AND}", _anything),
    (("smbclient",), rf"\w+{_SAME_COMMAND} -U ?{_USER_AND}", _anything),
    (("mysql", "mariadb"), rf"\w+ {_SAME_COMMAND}(?<= )-p{_ARGUMENT}", _anything),
    (
        ("sshpass", "login ", "mongo", "7z ", "rar "),
        rf"\w+ {_SAME_COMMAND}(?<= )(?-i:-p) ?(?!\d+:|\d{{1,5}}\b){_ARGUMENT}",
        _anything,
    ),
    (("keygen ", "openssl ", "snmp"), rf"\w+{_SAME_COMMAND} (?-i:-[NPkKcAX]|community) {_ARGUMENT}", _unusual),
    (
        ("net use", "rabbitmqctl ", "alias set "),
        r"[^\n]{1,120}?(?<= )(?P<value>[^\s/]{6,128})(?: /\w+)*(?![^\n`])",
        _unusual,
    ),
    (("-u ", "--user", "/u:", "useradd "), rf"\S+(?:{_SAME_COMMAND})? [-/]p[ :]?{_ARGUMENT}", _unusual),
    (("-p ", "/p "), rf"(?<= ).p {_ARGUMENT}", values.is_strong),
    (("secret", "securestring"), rf"\w+{_SAME_COMMAND} (?:--value[ =]|--from-literal=[\w.-]+=){_ARGUMENT}", _unusual),
    (("keychain ", "signtool "), rf"\w+{_SAME_COMMAND} [-/]p {_ARGUMENT}", _unusual),
    (("sudo -s",), rf"{_SAME_COMMAND}<<< ?{_ARGUMENT}", _anything),
    (("setuser ",), rf"{_SAME_COMMAND} >{_ARGUMENT}", _anything),
    (("vault login ", "vault operator unseal "), rf"[a-z ]+ {_ARGUMENT}", _unusual),
    (("send ", "sendline("), r"\w+\W[\"'](?P<value>[^\s\"'\\]{6,64})(?:\\[rn]|[\"']\))", values.is_password),
    (("protected ", "encrypt", "decrypt", "unlock"), rf"\w+ (?:\w+ ){{0,3}}(?:with|using) {_IN_PROSE}", _unusual),
    (("keygen ",), rf"\w+{_SAME_COMMAND} (?-i:-[NP]) {_LITERAL}", _anything),
    (("cryptsetup ", "setairportnetwork "), rf"[^\n]{{1,80}}? {_ARGUMENT}(?![^\n`])", values.is_password),
    (("lftp ", "freerdp "), rf"\w+ {_SAME_COMMAND}(?:-u \w+,|/p:){_ARGUMENT}", _anything),
    (("wifi.begin(", "pdo("), rf"[^\n]{{1,120}}?, ?{_LITERAL}\)", _anything),
    (("bcrypt.", "fernet("), rf"[\w.]+\(b?{_LITERAL}", _unusual),
    (
        ("admin", "root", "user", "account", "wifi", "ssh ", "login", "log in", "sign in", "sudo", "vpn"),
        rf"[^\n]{{1,64}}?{_STRONG}",
        values.is_password,
    ),
    (("redis-cli",), rf"\S+ {_SAME_COMMAND}(?<= )(?:-a|auth) {_ARGUMENT}", _anything),
    (("sqlcmd", "mosquitto_", "ipmitool", "zip "), rf"\w+ {_SAME_COMMAND}(?<= )(?-i:-P) ?{_ARGUMENT}", _anything),
    (("ldap",), rf"\w+ {_SAME_COMMAND}(?<= )(?-i:-w) {_ARGUMENT}", _anything),
    (("htpasswd",), rf"\w+ -\w*b\w* \S+ \S+ {_ARGUMENT}", _anything),
    (("sqlplus",), r"\w+ \w{1,64}/(?P<value>[^\s@]{1,128})", _anything),
    (
        ("echo ", "printf "),
        r"\w+ (?:-n |[\"']%s[\"'] )?[\"']?(?:\w{1,32}:)?(?P<value>[^\s\"']{1,256})[\"']? ?"
        r"\|[^\n]{0,120}?(?:passw|sudo -S|secret|token)",
        _anything,
    ),
    (("identified ",), rf"identified (?:with \w+ )?by {_ARGUMENT}", _unusual),
    (("alter user ", "create user "), r"\w+ user \S+ identified by (?P<value>\w{1,64})", _anything),
    (("auth(",), rf'\w+\("", ?{_FIRST}, ?{_LITERAL}', _anything),
    (("u: ",), rf"(?<!\w)u: \S{{1,64}},?\sp: ?{_ARGUMENT}", values.is_password),
    (("identified ",), rf"identified (?:with \w+ )?by {_LITERAL}", _anything),
    (("securestring",), rf"securestring (?:-string )?{_LITERAL}", _anything),
    (("login(", "auth(", "auth=(", "credential(", "credentials("), rf"\w+=?\({_FIRST}, ?{_LITERAL}", _anything),
    (("connect", "mysqli("), rf"(?:connect(?:ion)?|mysqli)\((?:[^\n,()]{{1,120}}, ?){{2}}{_LITERAL}", _anything),
    (("store.load(", "store.getkey("), rf"[\w.]+\({_FIRST}, ?{_LITERAL}", _anything),
    (
        ("sign(", "verify(", "encode(", "decode(", "hmac("),
        rf"\w+\([^\n()]{{1,80}}?, ?{_LITERAL}",
        lambda value: len(value) >= 12 and " " not in value,
    ),
    (
        ("login", "log in", "sign in"),
        r"[^\n]{5,60}?[\w.@-] ?/ ?(?P<value>[^\s/\"'`]{6,64}?)[.,]?(?![^\s`])",
        values.is_password,
    ),
    (
        ("login", "log in", "sign in"),
        r"[^\n]{5,40}? [\w.@-]{2,40}(?::| and | with )(?P<value>[^\s/\"'`]{6,64}?)[.,]?(?![^\s`])",
        values.is_password,
    ),
    ((":5432:", ":5433:", ":6432:", ":*:"), r":[\d*]+:[\w*-]{1,64}:[\w*-]{1,64}:(?P<value>\S{1,256})", _anything),
)
_ROWS = {literal: [row[1:] for row in _PLACES if literal in row[0]] for row in _PLACES for literal in row[0]}
_LITERALS = {hint: [literal for literal in _ROWS if hint_for(literal) == hint] for hint in map(hint_for, _ROWS)}
_IN_A_HEADING = {"passw", "secret", "token ", "key "}
HINTS = {*filter(None, _LITERALS), *_IN_A_HEADING}
_BEFORE_A_HOST = r"(?<![\w/:])[\w.-]{1,64}:(?P<value>[^\s:/\"'`]{4,128})@(?:tcp\(|unix\(|[\w.-]+[:/])"
_AFTER_AN_ADDRESS = rf"@[\w.-]{{1,64}}\.[a-z]{{2,12}}(?: ?[/:|] ?|, | - ){_IN_PROSE}"
_INSERT = r"(?i)\((?P<names>[^()]{1,400})\)\s{0,20}values\s{0,20}\((?P<row>[^\n]{1,800})\)"


def spans(text: str, lowered: str, hints: set[str]) -> Iterator[Span]:
    literals = [literal for hint in hints for literal in _LITERALS.get(hint, ()) if literal in lowered]
    for literal in literals + [literal for literal in _LITERALS[""] if literal in text]:
        for at in positions(literal, lowered):
            for pattern, test in _ROWS[literal]:
                yield from _value(compiled(f"(?i){pattern}").match(text, at), test)
    at = text.find("@")
    while at >= 0:
        start = max(at - 200, text.rfind(" ", max(at - 200, 0), at), 0)
        if ":" in text[start:at]:
            yield from _value(compiled(_BEFORE_A_HOST).search(text, start, at + 64), _unusual)
        yield from _value(compiled(_AFTER_AN_ADDRESS).match(text, at), values.is_password)
        at = text.find("@", at + 16)
    if not hints.isdisjoint(_IN_A_HEADING):
        yield from _columns(text) if "|" in text or "\t" in text or "password" in lowered else ()
        for found in compiled(_INSERT).finditer(text) if "insert into" in lowered else ():
            yield from _cells(text, found.span("row"), ",", _telling(found["names"].split(",")))


def _value(found: re.Match[str] | None, test: Callable[[str], bool]) -> Iterator[Span]:
    if found:
        (start, end), quoted = inside_quotes(found, "value")
        value = found.string[start:end]
        is_literal = quoted and is_all(r"(?=.*\d)[A-Z]\w*\(\w+\)\w*", value)  # In quotes, it is no call.
        if test(value) and (is_literal or not values.stands_for_one(value)):
            yield start, end


def _columns(text: str) -> Iterator[Span]:
    """Of a markdown table, or of CSV, under a telling heading."""
    start, separator, telling = 0, "", dict[int, Tells]()
    for line in text.split("\n"):
        if separator and separator in line:
            yield from _cells(text, (start, start + len(line)), separator, telling)
        elif not is_all(r"[-+=]{3,}", line):  # A database client's rule under the headings.
            separator = (
                "|" if "|" in line else "\t" if "\t" in line else "," if "," in line and ", " not in line else ""
            )
            telling = _telling(line.split(separator)) if separator else {}
        start += len(line) + 1


def _telling(headings: list[str]) -> dict[int, Tells]:
    told = ((column, tells(heading)) for column, heading in enumerate(headings) if len(heading.strip()) <= 24)
    return {column: what for column, what in told if what and headings[column].strip().lower() != "pass"}


def _cells(text: str, row: Span, separator: str, telling: dict[int, Tells]) -> Iterator[Span]:
    start = row[0]
    for column, cell in enumerate(text[start : row[1]].split(separator) if telling else ()):
        if column in telling:
            value = cell.strip().strip("`'\"")
            if values.is_token(value) or (telling[column] == Tells.PASSWORD and _is_chosen(value)):
                yield (at := start + cell.index(value)), at + len(value)
        start += len(cell) + 1
