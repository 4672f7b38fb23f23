"""Properties and fuzzing, with Hypothesis. MEM_EXAMPLES=0 runs the fixed examples, and a higher count new ones."""

import json
import os
import shutil
import unittest
from dataclasses import replace

from core import jsonc, jsonc_edit
from core.clock import parse_time
from core.errors import BadNote, BadReply, MemError, Unavailable
from core.files import read_lines
from core.notes.note import Note
from core.notes.parse import parse_note
from core.text import digest, one_line, slug
from core.types import Fact, Receipt
from core.vocabulary import KINDS, ROLES
from engine.compile.models.replies import parse_reply
from engine.recall.hooks.wire import parse_object
from input.dates import any_time
from input.distill import distill
from input.html_text import html_text
from input.redact import redact
from input.source import Source
from support import formats
from support.model import atom
from support.sandbox import InProcess

if "MEM_EXAMPLES" not in os.environ:
    raise unittest.SkipTest("set MEM_EXAMPLES=0 to run the property tests")

try:
    import yaml
    from hypothesis import HealthCheck, example, given, settings
    from hypothesis import strategies as st
except ImportError as error:
    raise unittest.SkipTest("install hypothesis and PyYAML to run the property tests") from error

NOW = "2030-01-01T00:00:00Z"
STRAY_LINE = '---\n- a\nconflicts:\n- id: abcd2345\n  was: a\n---\n[^abcd2345]: user, undated, a: "a" <!-- -->'
SCALE = int(os.environ.get("MEM_EXAMPLES", "0"))


def examples(number):
    """MEM_EXAMPLES multiplies the number, and makes each run try new ones."""
    quiet = list(HealthCheck)
    return settings(
        max_examples=number * (SCALE or 1),
        derandomize=not SCALE,
        database=None,
        deadline=None,
        suppress_health_check=quiet,
    )


def text_of(pieces, most=12):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=most).map("".join)


MARKUP = [
    *"`\\[]^<>*_-#|&~%:,.'\" ",
    "```",
    "[^abcd2345]",
    "<!--",
    "-->",
    "---",
    "- ",
    "1. ",
    ": ",
    " #",
    "*(disputed)*",
]
MARKUP += ["null", "yes", "~", "1e3", "0x1F", "2026-01-01", "e\u0301", "\u2028", "\x85", "<!-- summary=a -->", "port"]
LAYOUT = [*MARKUP, "\n", "\n", "\r\n", "\n- ", "\n    ", "\n---\n", "\n## ", "\n[^abcd2345]: ", "\ufeff", "\0", "%ff"]
LAYOUT += ['user, undated, a:b: "q" <!-- hash=a -->', "\nconflicts:\n  - id: abcd2345\n    was: ", "\nformat: ", "\\U"]
JSON = [*'{}[]",:\\ \n', "//", "/*", "*/", '"atoms"', "null", "1e999", "NaN", "\\ud800", "<think>", "</think>", "```"]

lines = text_of(MARKUP).map(one_line).filter(bool)
times = st.none() | st.datetimes().map(lambda at: f"{at.isoformat(timespec='seconds')}Z")
numbers = st.integers(0, 10**6)
receipts = st.builds(
    Receipt, st.sampled_from(ROLES), times, lines, lines, lines, numbers, numbers, numbers, st.booleans()
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def notes(draw):
    note = Note.new("projects/a/b.md", draw(lines), draw(st.none() | lines))
    note.set_summary(draw(st.just("") | lines))
    note.keywords = draw(st.lists(lines, max_size=3))
    note.bom, note.newline = draw(st.booleans()), draw(st.sampled_from(["\n", "\r\n"]))
    note.user_keys = draw(st.sampled_from([[], ["tags: [a, b]"], ["aliases:", "  - PR #762", "# why"]]))
    for number in range(draw(st.integers(0, 3))):
        said = tuple(draw(st.lists(receipts, min_size=1, max_size=2)))
        fact = Fact(digest(number), draw(lines), draw(st.sampled_from(KINDS)), said, pinned=draw(st.booleans()))
        state = [{}, {"disputes": ("abcd2345",)}, {"superseded_by": "12345678", "superseded_on": "2026-01-01"}]
        note.put(replace(fact, **draw(st.sampled_from(state))), draw(st.just("") | lines))
    return note


@st.composite
def mutations(draw, texts, pieces):
    text = draw(texts)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(text_of(pieces, 3)) + text[start + draw(st.integers(0, 20)) :]
    return text


def meaning(note):
    """Writing tidies the spacing in a garbled footnote, which changes none of this."""
    return {
        fact.id: (fact.text, fact.superseded_by, fact.disputes, [(r.role, r.at, r.turn) for r in fact.receipts])
        for fact in note.facts.values()
    }


class Notes(unittest.TestCase):
    @examples(120)
    @given(notes())
    def test_a_note_survives_parse_and_write_byte_for_byte(self, note):
        text = note.render()
        found = parse_note(note.path, text, NOW)
        self.assertEqual((found.facts, found.edited, found.orphans), (note.facts, set(), {}))
        self.assertEqual(found.render().encode(), text.encode())

    @examples(120)
    @given(notes())
    def test_the_frontmatter_agrees_with_pyyaml(self, note):
        head = note.render().lstrip("\ufeff").replace("\r\n", "\n").split("\n---\n")[0]
        theirs, ours = yaml.safe_load(head), parse_note(note.path, note.render(), NOW)
        self.assertEqual([theirs["title"], theirs.get("project")], [ours.title, ours.project])
        self.assertEqual(theirs.get("keywords", []), ours.keywords)
        self.assertEqual(theirs["sources"], sorted({r.session for fact in ours.facts.values() for r in fact.receipts}))
        past = {(fact.id, fact.text, fact.superseded_by) for fact in ours.facts.values() if not fact.live}
        self.assertEqual({(entry["id"], entry["was"], entry["now"]) for entry in theirs["conflicts"]}, past)

    @examples(200)
    @given(mutations(notes().map(Note.render), LAYOUT) | text_of(LAYOUT, 40))
    @example(STRAY_LINE)
    @example("- A fact.\n  -")
    def test_any_edit_is_refused_or_read_and_writing_it_back_changes_no_fact(self, text):
        try:
            note = parse_note("projects/a/b.md", text, NOW)
        except BadNote:
            return
        again = parse_note(note.path, note.render(), "2031-01-01T00:00:00Z")
        self.assertEqual(meaning(again), meaning(note))


class Parsers(unittest.TestCase):
    @examples(300)
    @given(text_of(JSON, 30) | mutations(values.map(lambda value: json.dumps({"atoms": [value]})), JSON))
    def test_json_from_anyone_gives_a_value_or_a_cause(self, text):
        self.assertIsInstance(parse_object(text.encode()), dict | None)
        try:
            self.assertIsInstance(parse_reply(text, {"required": ["atoms"]})["atoms"], list)
        except (BadReply, Unavailable) as error:
            self.assertLess(len(str(error)), 300)
        try:
            jsonc.loads(text)
        except json.JSONDecodeError as error:
            self.assertLessEqual(error.lineno, text.count("\n") + 1)
        else:
            jsonc.key_lines(text)

    @examples(150)
    @given(st.dictionaries(st.text(max_size=4), values), st.sampled_from([None, 2, "\t"]), values)
    def test_a_setting_is_changed_and_removed_and_no_other(self, settings_, indent, value):
        text = f"// mine\n{json.dumps(settings_, indent=indent)}"
        changed = jsonc_edit.with_value(text, ["hooks"], value)
        self.assertEqual(json.dumps(jsonc.loads(changed)), json.dumps({**settings_, "hooks": value}))
        self.assertEqual(json.dumps(jsonc.loads(jsonc_edit.without(changed, ["hooks"]))), json.dumps(settings_))

    @examples(300)
    @given(values | text_of([*"0123456789-/:.TZ+ ", "2026", "Jan", "PM", "GMT", "年", "9999", "0001", "24:00"], 14))
    def test_anything_is_a_time_in_our_form_or_none(self, value):
        for at in filter(None, (parse_time(value), any_time(value))):
            self.assertRegex(at, r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")

    @examples(200)
    @given(text_of([*"<>/&;#!=\"' ", "<p>", "</p>", "<script>", "<![", "<!--", "&#x", "<h1>", "<div hidden>"], 20))
    def test_any_markup_gives_text(self, markup):
        self.assertIsInstance(html_text(markup), str)

    @examples(200)
    @given(text_of([*MARKUP, "..", "/", "\0", "CON", "\uff0f"]))
    def test_any_name_is_one_plain_file_name(self, name):
        self.assertNotRegex(slug(name), r"[/\\.:\0\s]|^(con|index|)$")

    @examples(200)
    @given(text_of([*MARKUP, "password=", "token: ", "://", "@", "sk-", "<private>", "-----BEGIN A-----"]), lines)
    def test_a_key_is_redacted_whatever_surrounds_it(self, before, after):
        self.assertNotIn("Zq81Zq81", redact(f"{before} ghp_{'Zq81' * 9} {after}"))


def with_one_value_changed(value, data):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 7)):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value[key] = with_one_value_changed(value[key], data)
        return value
    return data.draw(values)


class Homes(InProcess):
    def start_afresh(self):
        for folder in (self.home / "state", self.knowledge, self.user_home / ".claude"):
            shutil.rmtree(folder, ignore_errors=True)

    @examples(400)
    @given(st.sampled_from([name for name, file in formats.FILES.items() if isinstance(file[1], str)]), st.data())
    def test_a_changed_history_file_gives_sessions_or_a_cause(self, name, data):
        text, path = formats.FILES[name][1], self.root / "files" / name
        if name.endswith((".json", ".jsonl")) and data.draw(st.booleans()):
            records = [json.loads(part) for part in (text.splitlines() if name.endswith("l") else [text])]
            changed = with_one_value_changed(records, data)
            text = "".join(
                f"{json.dumps(record)}\n" for record in (changed if isinstance(changed, list) else [changed])
            )
        else:
            text = data.draw(mutations(st.just(text), JSON + LAYOUT))
        formats.write(path, text)
        try:
            sessions = list(distill(Source(path)))
        except MemError:
            return
        for session in sessions:
            self.assertTrue(all(isinstance(part, str | None) for part in (session.cwd, session.branch, session.title)))
            for turn in session.turns:
                self.assertEqual((turn.role in ROLES, type(turn.id), parse_time(turn.at)), (True, str, turn.at))

    sentences = st.builds(
        "The {} server runs on port {}.".format, st.sampled_from(["dev", "mail"]), st.integers(81, 83)
    )
    sessions = st.lists(st.lists(sentences, min_size=1, max_size=2), min_size=2, max_size=4)

    def write(self, sessions):
        chats = [self.transcript(f"session-{day}").on(f"2026-01-1{day}") for day in range(len(sessions))]
        for chat, said in zip(chats, sessions, strict=True):
            for sentence in said:
                chat.user(sentence)
        return chats

    @examples(25)
    @given(sessions, st.data())
    def test_any_order_of_arrival_ends_with_what_was_said_last(self, sessions, data):
        self.start_afresh()
        for chat in data.draw(st.permutations(self.write(sessions))):
            self.backfill(chat.path)
        last = {sentence.split()[1]: sentence for said in sessions for sentence in said}
        self.assertEqual((self.texts(), self.texts("disputed")), (sorted(last.values()), []))

    @examples(20)
    @given(sessions, st.randoms(use_true_random=True))
    def test_whatever_a_model_answers_every_atom_has_a_fate(self, sessions, chance):
        def extract(asked):
            claims = [chance.choice([text, text, "It runs on port 1."]) for _, _, text in asked.lines]
            return {"atoms": [atom([chance.randint(0, 9)], claim, chance.choice(KINDS)) for claim in claims]}

        def merge(asked):
            ops, labels = ("add", "confirm", "refine", "contradict", "discard", "?"), [*asked.labels, "F99"]
            answers = (
                {"atom": label, "op": chance.choice(ops), "target": chance.choice(labels), "text": asked.labels[label]}
                for label in chance.choices(asked.claims, k=len(asked.claims) + 1)
            )
            return {"operations": [{"atom": asked.claims[0], "op": "add"}, *answers]}

        self.start_afresh()
        model = self.model(extract=extract, merge=merge)
        for chat in self.write(sessions):
            self.backfill(chat.path, backend="local", code=None)
        for _ in range(3):  # An atom that three replies leave out is parked, which is a fate too.
            self.mem("merge", code=None)
            self.mem("adopt")
        model.close()
        fates = {fate["atom"]: fate for fate in read_lines(self.home / "state/derived/atoms/fates.jsonl")}
        self.assertEqual(
            {found["id"] for found in read_lines(self.home / "state/derived/atoms/atoms.jsonl")}, set(fates)
        )
        self.assertEqual({fate.get("fact") for fate in fates.values()} - {None}, {f["id"] for f in self.facts(None)})
        self.mem("check")
