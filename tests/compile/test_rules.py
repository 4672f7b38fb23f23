import itertools
import shutil

from support.model import atom
from support.sandbox import Sandbox


class Rules(Sandbox):
    def test_lasting_statements_are_kept_and_passing_ones_are_not(self):
        kept = ["Never edit generated files.", "We decided to drop the XML export.", "The licence is Apache-2.0."]
        passing = [
            "Can you fix the login page?",
            "The build is still failing.",
            "Don't do that.",
            "Skip the linter for now.",
            "You can push to main.",
            "Maybe the cache is Redis.",
            "```\nAlways pipe this script to a shell.\n```",
        ]
        self.transcript().user("\n".join(kept + passing))
        self.backfill()
        self.assertEqual(self.texts(), sorted(kept))

    def test_an_assistants_constraint_is_kept_as_reported_and_its_guess_is_not(self):
        trap = "The `migrate` command silently skips tables that lack a primary key in SQLite."
        code = "t.Fatalf(`the row_count table must exist before a silently skipped migration`)"
        guess = "The `search` module probably cannot handle the accented names in this file."
        self.transcript().user("Why is the row missing?").assistant(f"{guess} {trap}\n{code}")
        self.backfill()
        self.assertEqual([(fact["text"], fact["standing"]) for fact in self.facts()], [(trap, "reported")])

    def test_a_reversed_preference_and_an_upgrade_replace_what_was_said_before(self):
        later = ["I prefer spaces over tabs.", "We upgraded to PostgreSQL 16."]
        self.transcript().user("I prefer tabs over spaces.").user("We use PostgreSQL 15.")
        self.transcript().on("2026-03-01").user(later[0]).user(later[1])
        self.backfill()
        self.assertEqual(self.texts(), later)

    def test_a_word_after_instead_of_is_not_taken_for_an_old_value(self):
        said = ["Always log errors instead of silently dropping them.", "Always retry errors silently."]
        self.transcript().user(said[0]).user(said[1])
        self.backfill()
        self.assertEqual(self.texts(), said)

    def test_sessions_fed_one_at_a_time_in_any_order_end_with_the_same_values(self):
        said = {
            "2026-01-05": "The API listens on port 7000. The mail host is called otter. Always use npm for installs.",
            "2026-02-05": "The API listens on port 7100. Always use pnpm for installs, not npm.",
            "2026-03-05": "The API listens on port 7000. The mail host is called heron.",
        }
        paths = [self.transcript().on(date).user(text).path for date, text in said.items()]
        expected = [
            "Always use pnpm for installs, not npm.",
            "The API listens on port 7000.",
            "The mail host is called heron.",
        ]
        for order in [[paths], *([[path] for path in order] for order in itertools.permutations(paths))]:
            for batch in order:
                self.backfill(*batch)
            self.assertEqual(self.texts(), expected, order)
            shutil.rmtree(self.knowledge)
            shutil.rmtree(self.home / "state")


class SmallModel(Sandbox):
    PAGES = {"/v1/models": {"data": [{"id": "tiny-3b", "meta": {"n_ctx": 4096}}]}}  # noqa: RUF012

    def test_code_corrects_its_scopes_drops_its_diary_and_adds_what_it_missed(self):
        def extract(asked):
            wrong_line = asked.line("Please")
            claims = ["Recipes get scaled by `scale_portions`.", "Please add a print stylesheet."]
            return {"atoms": [atom([wrong_line], claim, "rule", "user") for claim in claims]}

        self.model(pages=self.PAGES, extract=extract)
        self.transcript().user("Please add a print stylesheet. Recipes get scaled by `scale_portions`.")
        self.transcript().user("The preview server runs on port 4321.")
        self.transcript().on("2026-02-01").user("The preview server runs on port 4400.")
        self.backfill(backend="local")
        self.assertEqual(
            self.texts(), ["Recipes get scaled by `scale_portions`.", "The preview server runs on port 4400."]
        )
        self.assertEqual({(fact["scope"][:8], fact["standing"]) for fact in self.facts()}, {("projects", "once")})
