"""A model joins a grown note's twins and retires what is spent, within what code allows."""

from support.model import Raw, atom
from support.sandbox import InProcess

KEPT, TWIN = "Release scripts run only on the main branch.", "Releases run from the main branch."
NAMED = "The branch check for release scripts is in `ensure_main`."
SPENT = "The billing rewrite is the top priority this phase."
RULE, OTHER_RULE = "Always squash commits before a merge.", "Always sign commits with the hardware key."
FILLER = [f"Service s{number} listens on port {7000 + number}." for number in range(12)]


def read(asked):
    lines = [line for line in asked.lines if line[2] != "Thanks."]
    return {"atoms": [atom([number], text, "rule" if "Always" in text else "fact") for number, _, text in lines]}


class GrownNotes(InProcess):
    def setUp(self):
        super().setUp()
        self.scripted = self.model(extract=read)
        self.mem("cycle", "--yes")
        self.transcript().on("2026-01-05").user(" ".join([KEPT, TWIN, NAMED, SPENT, RULE, OTHER_RULE]))
        self.transcript().on("2026-03-05").user(" ".join(FILLER))
        self.backfill(backend="local")
        self.before = self.texts()

    def phases(self):
        return [asked.phase for asked in self.scripted.asked]

    def quiet_session(self, twins=(), spent=()):
        self.scripted.script["tidy"] = lambda asked: {
            "twins": [{"keep": asked.label(a), "twin": asked.label(b), "text": text} for a, b, text in twins],
            "spent": [{"fact": asked.label(text)} for text in spent],
        }
        self.transcript().on(f"2026-04-{10 + len(self.phases())}").user("Thanks.")
        self.mem("cycle", "--yes")

    def test_it_takes_no_third_call_and_none_when_nothing_is_new(self):
        self.mem("cycle", "--yes")
        self.assertEqual(self.phases(), ["extract", "merge"])
        self.quiet_session()
        self.assertEqual(self.phases()[2:], ["extract", "tidy"])
        self.quiet_session()
        self.assertEqual(self.phases().count("tidy"), 1)

    def test_twins_are_joined_and_the_spent_retired_until_undone(self):
        self.quiet_session([(KEPT, TWIN, "")], [SPENT])
        self.assertEqual({*self.before} - {*self.texts()}, {TWIN, SPENT})
        self.assertEqual(self.texts("superseded"), [SPENT])
        self.mem("undo")
        self.assertEqual(self.texts(), self.before)
        (self.home / "state/derived/tidied.json").unlink()
        self.quiet_session([(KEPT, TWIN, "")], [SPENT])
        self.assertEqual(self.phases()[-1], "extract")  # The stored answer is used again.
        self.assertTrue((self.home / "state/derived/tidied.json").exists())
        self.assertEqual(self.texts(), self.before)

    def test_no_rule_name_or_recent_fact_is_lost(self):
        twins = [(RULE, OTHER_RULE, ""), (KEPT, NAMED, ""), (FILLER[0], FILLER[1], ""), (TWIN, TWIN, "")]
        self.quiet_session(twins, [RULE, FILLER[5]])
        self.assertEqual((self.phases()[-1], self.texts()), ("tidy", self.before))

    def test_a_joint_wording_keeps_the_names_of_both(self):
        joint = "Release scripts run only on the main branch; the check is in `ensure_main`."
        self.quiet_session([(KEPT, NAMED, joint)])
        self.assertEqual({*self.before} ^ {*self.texts()}, {KEPT, NAMED, joint})
        self.mem("undo")
        self.assertEqual(self.texts(), self.before)

    def test_one_fact_takes_in_several_twins_and_no_later_wording_drops_an_earlier_ones_name(self):
        joint = "Release scripts run only on the main branch; the check is in `ensure_main`."
        self.quiet_session([(KEPT, NAMED, joint), (KEPT, TWIN, "Release scripts run from the main branch only.")])
        self.assertEqual({*self.before} ^ {*self.texts()}, {KEPT, NAMED, TWIN, joint})

    def test_it_waits_for_review_when_merges_do(self):
        self.configure(merge={"autoPromote": False})
        self.quiet_session([(KEPT, TWIN, "")])
        self.assertEqual(self.texts(), self.before)
        self.mem("review", "--accept", "all")
        self.assertNotIn(TWIN, self.texts())

    def test_a_model_that_fails_at_it_fails_no_cycle(self):
        self.scripted.script["tidy"] = lambda asked: Raw({}, 401)
        self.transcript().user("Thanks.")
        self.mem("cycle", "--yes")
        self.assertEqual((self.phases()[-1], self.texts()), ("tidy", self.before))
