"""A note says to an agent what it says to a reader, and the user's bytes stay as typed."""

import re

from support.sandbox import InProcess

PORT = "The API listens on port 7000."
RUN = "Run migrations on prod"
TYPED = (
    (f"- Never do these:\n  - {RUN}\n- Use pnpm.", [f"Never do these: {RUN}", "Use pnpm."]),
    (f"- Never\n\t- on Fridays\n\t\t- {RUN}", [f"Never: on Fridays: {RUN}"]),
    (f"1. Never do these:\n   - {RUN}", [f"Never do these: {RUN}"]),
    (f"Never do these:\n\n- {RUN}\n\nThat is all.\n\n- Use pnpm.", [f"Never do these: {RUN}", "Use pnpm."]),
    (f"**Never do these**\n- {RUN}", [f"Never do these: {RUN}"]),
    (f"## Don'ts\n### Database\n- {RUN}\n## Tools\n- Use pnpm.", [f"Don'ts: {RUN}", "Use pnpm."]),
    (f"Avoid\n-----\n- {RUN}", [f"Avoid: {RUN}"]),
    (f"## Only after a backup\n- {RUN}", [f"Only after a backup: {RUN}"]),
    (f"## 禁止事项\n- {RUN}", [f"禁止事项: {RUN}"]),
    ("- Use ~~npm~~ pnpm. <!-- ask Ops -->", ["Use pnpm."]),
    ("- Write `~~x~~` and `<!-- y -->` as code.", ["Write `~~x~~` and `<!-- y -->` as code."]),
    (f"<!--\n## Never\n- {RUN}\n-->\n- Use pnpm.", ["Use pnpm."]),
    (f"%%\n- {RUN}\n%%\n- <del>{RUN}</del>\n- ~~Always:~~\n  - {RUN}", []),
    (f"<private>\n- {RUN}\n</private>\n\n- Use pnpm.", ["Use pnpm."]),
    (f"## ~~Old rules~~\n- {RUN}", []),
    (f"<details><summary>Bad examples</summary>\n\n- {RUN}\n\n</details>", [f"Bad examples: {RUN}"]),
    (f"- [ ] Try later\n  - {RUN}\n- [x] {RUN}\n\n> - {RUN}\n\n- > {RUN}", []),
)


class Meaning(InProcess):
    def setUp(self):
        super().setUp()
        self.mem("remember", "--note", "ops", PORT)
        self.note = self.note_holding(PORT)

    def body(self):
        return re.sub(r" \[\^\w+\]", "", self.note.read_text("utf-8").partition("\n[^")[0])

    def readers(self):
        commands = (["inject"], ["context", "API port migrations"], ["search", "API port migrations"], ["show", "ops"])
        return [self.mem(*command, code=None).stdout for command in commands]

    def test_what_is_typed_means_the_same_before_and_after_code_adds_to_the_note(self):
        for number, (typed, meant) in enumerate(TYPED):
            with self.subTest(typed):
                self.note = self.note.with_name(f"note{number}.md")
                self.note.write_text(f"# Notes\n\n{typed}\n", "utf-8")
                added = f"Worker{number} is slow."
                for expected in (meant, [*meant, added]):
                    facts = [fact["text"] for fact in self.facts() if fact["note"].endswith(self.note.name)]
                    self.assertEqual(sorted(facts), sorted(expected))
                    self.mem("remember", "--note", self.note.stem, added)
                self.assertIn(typed.partition("\n\nThat")[0], self.body().replace(f"- {added}\n", ""))
                self.note.unlink()
                self.mem("merge")

    def test_every_reader_gives_the_lead_in_with_a_bullet_that_was_moved_under_it(self):
        self.mem("remember", "--note", "ops", RUN)
        self.edit(self.note, f"- {RUN}", f"- Never do these:\n  - {RUN}")
        for _ in range(2):
            for output in self.readers():
                self.assertRegex(output, rf"Never do these:\s+(- )?{RUN}")
            self.mem("merge")
        self.mem("check")

    def test_a_bullet_that_is_struck_or_commented_out_is_gone_until_that_is_taken_back(self):
        [before] = self.facts()
        line = f"- {PORT} [^{before['id']}]"
        forms = (f"<!-- {line} -->", f"<!--\n{line}\n-->", f"- ~~{line[2:]}~~", line.replace(PORT, f"~~{PORT}~~"))
        for hidden in forms:
            with self.subTest(hidden):
                self.edit(self.note, line, hidden)
                for _ in range(2):
                    self.assertNotIn("7000", "".join(self.readers()))
                    self.mem("merge")
                self.edit(self.note, hidden, line)
                self.mem("merge")
                self.assertEqual(self.facts(), [before])

    def test_a_comment_or_a_quotation_mark_is_no_new_statement(self):
        [before] = self.facts()
        line = f"- {PORT} [^{before['id']}]"
        self.edit(self.note, line, f"> {line} <!-- check this -->")
        self.mem("remember", "--note", "ops", "Use pnpm.")
        self.assertIn(before, self.facts())
        self.assertIn(f"> {line} <!-- check this -->\n", self.note.read_text("utf-8"))

    def test_a_nested_bullet_keeps_its_sense_when_the_one_above_it_is_replaced(self):
        self.edit(self.note, f"- {PORT}", f"- Never touch the cron box.\n  - Its disk is full\n- {PORT}")
        self.mem("merge")
        parent = next(fact for fact in self.facts() if fact["text"] == "Never touch the cron box.")
        self.mem("move", parent["id"], "cron")
        self.assertIn("Never touch the cron box: Its disk is full", self.texts())
