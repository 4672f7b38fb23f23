from support import formats as f
from support.formats import write
from support.sandbox import InProcess

FACT = "The staging server listens on port 8443."
KEY = "sk-ant-api03-" + "Ab1Cd2Ef3" * 6
MAPPING = {
    "role": "by.k",
    "text": "said",
    "time": "when",
    "session": "",
    "folder": "",
    "user": ["P"],
    "assistant": ["M"],
}


class Generic(InProcess):
    def setUp(self):
        super().setUp()
        self.logs = self.folder("home/.config/my-tool/logs")
        self.memory = self.user_home / "my-tool.md"
        entry = {"transcripts": {"dir": "~/.config/my-tool/logs"}, "inject": {"file": "~/my-tool.md"}}
        self.configure(agents=[{"adapter": "generic", "name": "my-tool", **entry}])
        self.mem("capture")

    def strange(self, name, text=FACT):
        said = (("P", text), ("T", f"{f.NOISE} {KEY}"), ("M", "Noted."))
        return write(
            self.logs / name, f.lines(*({"by": {"k": who}, "said": words, "when": f.MS} for who, words in said))
        )

    def test_usual_field_names_need_no_model_at_any_depth(self):
        message = {"from": "human", "value": FACT}
        write(
            self.logs / "a.json",
            f.pretty({"data": {"chats": [{"id": "c1", "cwd": "/srv/app", "created_at": f.ISO, "turns": [message]}]}}),
        )
        write(self.logs / "b.txt", "User: I always use uv, never pip.\nAssistant: Noted.\n")
        self.mem("cycle", "--backend", "rules")
        self.assertEqual(self.texts(), ["I always use uv, never pip.", FACT])
        [fact] = [fact for fact in self.facts() if fact["text"] == FACT]
        self.assertEqual([fact["receipts"][0][key] for key in ("session", "at")], ["my-tool:c1", f.AT])
        self.assertIn("projects/app-", fact["note"])

    def test_the_model_maps_a_layout_once_from_a_redacted_sample(self):
        model = self.model(mapping=lambda asked: MAPPING)
        for name, text in (("a.jsonl", FACT), ("b.jsonl", "The backups are stored in Frankfurt.")):
            path = self.strange(name, text)
            self.mem("cycle")
            self.assertIn(text, self.texts())
        self.assertEqual([asked.phase for asked in model.asked].count("mapping"), 1)
        self.assertNotIn(KEY[:20], model.sent())
        self.assertEqual(self.files_holding(f.NOISE), [])
        self.assertEqual(self.records("distill", path)[0]["turns"][0]["at"], f.AT)

    def test_a_mapping_that_does_not_fit_is_refused_and_not_asked_for_again(self):
        model = self.model(mapping=lambda asked: {**MAPPING, "text": "body"})
        self.strange("a.jsonl")
        self.assertIn("no field mapping that fits", self.mem("cycle").stderr)
        self.mem("cycle", "--yes")
        self.assertEqual((len(model.asked), self.facts()), (1, []))

    def test_without_a_model_the_file_waits_for_one(self):
        self.strange("a.jsonl")
        self.assertIn("only a model can map it", self.mem("cycle", "--backend", "rules").stderr)
        self.model(mapping=lambda asked: MAPPING)
        self.mem("cycle", "--yes")
        self.assertIn(FACT, self.texts())

    def test_no_file_outside_the_folder_is_shown_to_a_model(self):
        model = self.model(mapping=lambda asked: MAPPING)
        self.backfill(self.strange("a.jsonl").rename(self.root / "a.jsonl"), backend="local", code=1)
        self.assertEqual(model.asked, [])

    def test_the_inject_file_is_kept_current_with_what_holds_everywhere(self):
        self.memory.write_text("My own words.\n")
        self.transcript().user("I always use uv, never pip.").user(FACT)
        self.mem("cycle", "--backend", "rules")
        text = self.memory.read_text(encoding="utf-8")
        self.assertEqual([words in text for words in ("My own words.", "never pip", "8443")], [True, True, False])
