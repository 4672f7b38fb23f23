#!/usr/bin/env python3
"""Checks that redaction and our text parsers take linear time on text that is made to trip them.

Each hostile text is a lead and then one piece, repeated. Eight times the text may take 24 times the CPU time:
quadratic work takes 64 times. `--all` tries every pair of pieces too.
"""

import contextlib
import itertools
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from core import jsonc
from core.errors import MemError
from core.language.words import literals
from core.notes.parse import parse_note
from core.prompts import fenced
from core.text import clean
from core.types import Turn
from engine.compile.models.replies import parse_reply
from engine.compile.rules.claims import claims_in
from input.chunker import lines_of
from input.distill import without_injection
from input.handlers.claude_code_speech import prompt_speech
from input.html_text import html_text
from input.passages import document
from input.redact import redact

SMALL, GROWTH, ALLOWED = 4000, 8, 24
NOTICEABLE_SECONDS = 0.02  # Below this, at the larger size, a ratio is mostly noise.
SAMPLED_PAIRS = 40

PLAIN = ["a", "A1", "1", " ", "\n", "\t", ".", "-", "_", "/", '"', "'", "\\", "`", "*", "<", "[", "(", ":", "=", ","]
SECRETS = [
    *("sk-", "eyJ", "eyJaaaaaaa.", "SG.", "xai-", "://", "://a:", "@", "password", "password=", "password is ", "_key"),
    *("token: ", "token for ", "secret '", "bearer ", "cookie: a=", "curl ", "mysql ", "<password>", "</", ".ssh/"),
    *("-----BEGIN A-----", "-----END ", "<private>", "</private>", ".gnupg/", "?sig=", "pass=a.", "token=os."),
    *(
        "pass",
        "key",
        "a:b@",
        "login ",
        "admin ",
        "echo a",
        "Пароль",
        "密码是",
        "pin ",
        "aB3",
        "|password",
        "\n|a",
        "sign(",
    ),
    *("-u ", " -p ", "a@b.cc / ", "$6$", "card 4111 ", "aB3!", "0f", "user ", "db_password ", "Passwort ist ", "u: "),
    *("insert into a (password) values (", "password=Tiger123 ", "password: aaa ", "a/", "A!", "secret\n", "sk-a."),
]
NOTES = [
    "- ",
    "- a\n",
    "- a\n  b",
    "[^abcd2345]",
    "[^abcd2345]: user, undated, a: ",
    '" <!-- ',
    "-->",
    "```\n",
    "---\n",
]
NOTES += ["keywords: [", "conflicts:\n", "  - id: ", "title: ", "# ", " <!-- summary=a -->", "[[", "](", "*(disputed)*"]
SPEECH = ["<a-b>", "</a-b>", "<system-reminder>", "<command-name>", "<pasted_content>", "[Image: source: ", "\x1b["]
SPEECH += [
    "<!-- memory-agent:begin -->",
    "Always use ",
    "The port is ",
    "not ",
    "a.",
    "a-",
    "a_",
    "> ",
    "e.g. ",
    "\x1b]",
]
HTML = [
    "<a ",
    "<!--",
    "<a b='",
    '<a b="',
    "</",
    "<?",
    "<!",
    "<![",
    "&#",
    "&a",
    "<script>",
    "<p hidden>",
    "<li>",
    ">",
    "<a>",
]
JSON = ["{", "}", '{"atoms":', "/*", "//", "<think>", "</think>", '\\"']


def spoken(text: str) -> object:
    turn = Turn("user", without_injection(clean(text)))
    return prompt_speech(text), fenced("conversation", text), list(claims_in(list(lines_of("", turn))))


def reply(text: str) -> object:
    return literals(text[:600]), parse_reply(text, {"required": ["atoms"]})


SUBJECTS: dict[str, tuple[Callable[[str], object], list[str], list[str]]] = {
    "redaction": (
        redact,
        SECRETS,
        ["", "password token .ssh curl bearer cookie :// @ ----- ", "password=", 'token: "\0"'],
    ),
    "notes": (lambda text: parse_note("user/a.md", text, ""), NOTES, ["", "- a", "---\nkeywords: \0\n---\n"]),
    "speech": (spoken, SPEECH, ["", "<command-name>", "Always use "]),
    "documents": (lambda text: document("document", "a.md", text, None), NOTES, ["", "---\na: \0\n---\n"]),
    "pages": (html_text, HTML, ["", "<a ", "<a \0>", "<pre>", "<a style='display\0'>"]),
    "replies": (reply, JSON, ["", '{"atoms":["\0"]}']),
    "config": (jsonc.loads, JSON, [""]),
}


def seconds(work: Callable[[str], object], lead: str, piece: str, size: int) -> float:
    """A NUL in the lead marks where the repeats go. Otherwise they follow it."""
    before, _, after = lead.partition("\0")
    text = before + piece * (size // len(piece)) + "x" + after
    start = time.process_time()
    with contextlib.suppress(MemError, ValueError):
        work(text)
    return time.process_time() - start


def growth(work: Callable[[str], object], lead: str, piece: str) -> float:
    """A text that looks slow is measured again, and its best ratio counts."""
    ratios = []
    for _ in range(3):
        if (large := seconds(work, lead, piece, SMALL * GROWTH)) < NOTICEABLE_SECONDS:
            return 0
        ratios.append(large / max(seconds(work, lead, piece, SMALL), 1e-6))
        if ratios[-1] <= ALLOWED:
            break
    return min(ratios)


def texts(pieces: list[str], leads: list[str], every_pair: bool) -> Iterator[tuple[str, str]]:
    yield from itertools.product(leads, PLAIN + pieces)
    pairs = list(map("".join, itertools.permutations(PLAIN + pieces, 2)))
    for pair in pairs if every_pair else random.Random(1).sample(pairs, SAMPLED_PAIRS):
        yield leads[len(leads) // 2], pair


def main() -> int:
    failed = False
    for name, (work, pieces, leads) in SUBJECTS.items():
        found = [(growth(work, lead, piece), lead, piece) for lead, piece in texts(pieces, leads, "--all" in sys.argv)]
        worst = f"{GROWTH} times the text took at most {max(found)[0]:.1f} times as long"
        print(f"{name}: {len(found)} texts; {worst if max(found)[0] else 'none took long enough to measure'}")
        for ratio, lead, piece in (each for each in found if each[0] > ALLOWED):
            print(f"  not linear: {ratio:.0f} times for {lead!r} and then {piece!r} repeated")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
