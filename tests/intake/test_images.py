"""Images are described only where the user allows it, and each only once."""

import base64
import shutil

from support.formats import png, write
from support.model import Raw, ScriptedModel
from support.sandbox import InProcess

KEY = "ghp_" + "aB3dE6gH9" * 4
SEEN = "A diagram of the billing service and its ledger."


def describe(asked):
    return {"images": [{"description": SEEN, "text": f"Invoices, port 8443, token {KEY}"}]}


class Images(InProcess):
    def setUp(self):
        super().setUp()
        self.docs, self.allowed = self.folder("docs"), self.folder("docs/diagrams")
        self.image = write(self.allowed / "flow.PNG", png(1))
        self.server = self.model(describe=describe)
        self.configure(documents={"folders": [str(self.docs)], "describeImages": [str(self.allowed)]})
        self.mem("capture")

    def sent(self):
        return [asked.image for asked in self.server.asked if asked.image]

    def index(self):
        return (self.knowledge / "index.md").read_text(encoding="utf-8")

    def test_by_default_no_image_is_sent(self):
        self.configure(documents={"describeImages": []})
        self.mem("cycle")
        self.assertEqual(self.server.asked, [])
        self.assertIn("flow.PNG: PNG image", self.index())

    def test_an_allowed_image_is_in_the_index_and_found_redacted_and_gives_no_fact(self):
        self.configure(documents={"folders": []})
        write(self.allowed / "plan.md", "The launch is in May.")
        self.assertIn("Described 1 image", self.mem("cycle").stderr)
        self.assertIn(f"bytes: {SEEN}", self.index())
        self.assertIn("flow.PNG", self.mem("search", "billing invoices", "--all").stdout)
        self.mem("cycle")
        self.mem("recompile", "--adopt")
        self.assertEqual((self.sent(), len(self.server.asked), self.facts()), ([png(1)], 1, []))
        self.assertEqual(self.files_holding(KEY) + self.files_holding("launch"), [])
        self.assertEqual(self.records("status")[0]["queue"]["sessions"], 0)
        self.mem("check")

    def test_nothing_else_is_sent(self):
        (self.allowed / "link.png").symlink_to(write(self.docs / "diagrams-private/passport.png", png(2)))
        write(self.allowed / "secret/scan.png", png(3))
        write(self.allowed / "dump.png", b"\0\1 not an image")
        self.configure(projects={"exclude": [str(self.allowed / "secret")]})
        self.mem("cycle")
        self.assertEqual(self.sent(), [png(1)])
        self.assertIn("not described: it is no PNG", self.index())

    def test_the_same_bytes_are_never_paid_for_twice_and_new_ones_replace_the_description(self):
        self.mem("cycle")
        shutil.rmtree(self.home / "state/derived/answers")
        shutil.rmtree(self.home / "state/cache")
        write(self.allowed / "copy.png", png(1))
        self.backfill(self.docs)
        self.assertEqual((self.index().count(SEEN), self.sent()), (2, [png(1)]))
        self.server.script["describe"] = lambda asked: {"images": [{"description": "A harbour at dusk.", "text": ""}]}
        write(self.image, png(2))
        self.mem("cycle")
        self.assertEqual((self.index().count(SEEN), self.index().count("harbour")), (1, 1))
        self.assertEqual(len(self.records("search", "billing", "--all")), 1)

    def test_what_is_forgotten_is_not_described_again(self):
        self.mem("cycle")
        self.mem("forget", "--match", "billing", "--yes")
        self.backfill(self.docs, backend="local")
        self.assertEqual(self.files_holding("billing"), [])
        self.mem("forget", "--session", f"document:{self.image}", "--yes")
        self.backfill(self.docs, backend="local")
        self.assertEqual((self.files_holding("Invoices"), len(self.sent())), ([], 1))

    def test_images_get_what_conversations_leave_of_the_daily_cap(self):
        cloud = {"api": "openai", "url": self.server.url, "callsPerMinute": 6000}
        phases = {phase: {"backend": "cloud", "model": "big"} for phase in ("extract", "route", "merge")}
        self.configure(backends={"cloud": cloud}, model=phases, budget={"callsPerDay": 4})
        for number in range(2, 6):
            write(self.allowed / f"{number}.png", png(number))
        self.transcript().user("The staging database listens on port 5432.")
        self.assertIn("The cap of 4 calls a day", self.mem("cycle").stderr)
        self.assertEqual((len(self.server.asked), len(self.facts())), (4, 1))
        self.mem("cycle", "--max-calls", 9)
        self.assertEqual(sorted(self.sent()), sorted(map(png, range(1, 6))))

    def test_a_model_that_cannot_see_is_named_and_costs_no_try(self):
        self.server.script["describe"] = lambda asked: Raw({"error": {"message": "image input is not supported"}}, 500)
        for backend in ("rules", "session", "local", "local", "local"):
            self.assertIn("cannot see", self.mem("cycle", "--backend", backend).stderr)
        self.server.script["describe"] = describe
        self.mem("cycle")
        self.assertIn(SEEN, self.index())

    def test_an_image_that_keeps_failing_is_left_until_a_retry(self):
        self.server.script["describe"] = lambda asked: {"images": [{"description": "", "text": ""}]}
        for _ in range(4):
            self.mem("cycle")
        self.assertEqual(len(self.sent()), 3)
        self.server.script["describe"] = describe
        self.mem("cycle", "--retry")
        self.assertIn(f"bytes: {SEEN}", self.index())

    def test_ollama_gets_the_image_in_its_own_form_and_only_for_a_model_that_sees(self):
        chats = []
        reply = {"message": {"content": '{"images": [{"description": "A harbour."}]}'}, "done_reason": "stop"}
        ollama = ScriptedModel(
            {
                "/v1/models": {"data": [{"id": "words:8b"}, {"id": "eyes:4b"}]},
                "/api/ps": {"models": [{"name": "words:8b"}]},
                "/api/show": lambda body: {"capabilities": ["completion", *["vision"] * ("eyes" in body["model"])]},
                "/api/chat": lambda body: chats.append(body) or reply,
            }
        )
        self.addCleanup(ollama.close)
        self.configure(backends={"local": {"url": ollama.url}})
        self.assertIn("(words:8b) cannot see", self.mem("cycle").stderr)
        self.configure(model={"describe": {"model": "eyes:4b"}})
        self.mem("cycle")
        self.assertEqual([chat["messages"][1]["images"] for chat in chats], [[base64.b64encode(png(1)).decode()]])
