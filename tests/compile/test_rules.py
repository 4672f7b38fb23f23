import itertools
import shutil

from core import clock
from support.model import atom
from support.sandbox import InProcess, Sandbox


class Rules(InProcess):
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

    def test_standing_orders_and_plain_values_are_kept(self):
        said = [
            "From now on, write commit messages in the imperative.",
            "Whenever you change the schema, run make generate.",
            "Never edit the generated client, because the build overwrites it.",
            "Don't use semicolons.",
            "Don't run browser tests, too flaky.",
            "Do not push to main directly.",
            "Use pnpm, not npm.",
            "I prefer small PRs.",
            "We don't mock databases.",
            "We deploy to Netlify from the main branch.",
            "The default branch is develop.",
            "The rate limit is 100 requests per minute.",
            "Release notes go in the changelog.",
        ]
        for sentence in said:
            self.transcript().user(sentence)
        self.transcript().user("Add this to AGENTS.md: never swallow exceptions.")
        self.backfill()
        self.assertEqual(self.texts(), sorted([*said, "Never swallow exceptions."]))

    def test_what_belongs_to_its_moment_stays_conversation(self):
        said = [
            "The layout here is odd.",
            "The database is slow.",
            "The error is in Parser.",
            "The export uses UTC but the page shows local time.",
            "The sidebar should always be visible.",
            "Always do it like the above.",
            "Never use them in handlers.",
            "I prefer option B.",
            "I prefer 3",
            "We need to change the script so that docs are checked before releasing.",
            "Run the linter after each phase.",
            "Always squash merges (Recommended)",
            "I never asked for a rewrite.",
            "Don't touch the parser.",
            "Use slugs not random hex strings.",
            "`-n` must be used for builds.",
            "The checkout uses PriceWithDiscount for totals.",
            "The branch is on GitLab.",
            "The orders table is STRICT and doesn't have a note column.",
            "Use the helper instead of a loop.",
            "We don't need backward compatibility.",
            "Why aren't we using table tests?",
            "Rename the config loader. Don't add comments.",
            "Carry out the plan.\n## Steps\nAlways render the footer.\nThe cache is Redis.\nReport back.",
        ]
        for message in said:
            self.transcript().user(message).assistant("Always run `migrate` first. The queue is Kafka.")
        self.backfill()
        self.assertEqual(self.texts(), [])
        self.assertIn("layout here is odd", self.mem("search", "layout", "--all").stdout)

    def test_it_neither_replaces_nor_comes_before_what_the_user_wrote(self):
        self.mem("remember", "The proxy listens on port 7000.", "--cwd", self.project)
        for _ in range(3):
            self.transcript().on(clock.now()[:19]).user("The proxy listens on port 7100.")
        self.backfill()
        self.assertEqual(len(self.facts("disputed")), 2)
        self.assertRegex(self.mem("inject", "--cwd", self.project).stdout, "(?s)port 7000.*port 7100")
        self.assertIn("7000", self.records("search", "proxy port", "--all")[0]["text"])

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
