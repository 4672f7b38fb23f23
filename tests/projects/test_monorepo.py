"""What is said in one package of a monorepo does not replace what was said in another, and ranks first there."""

from support.sandbox import InProcess

WEB, API, MOVED = (f"The dev server runs on port {port}." for port in (3000, 4000, 3100))


class Monorepo(InProcess):
    def setUp(self):
        super().setUp()
        (self.project / ".git").mkdir()
        self.web, self.api = self.project / "apps/web", self.project / "services/api"
        for folder, manifest in ((self.web, "package.json"), (self.api, "go.mod")):
            (folder / "src").mkdir(parents=True)
            (folder / manifest).touch()
        self.transcript(cwd=self.web / "src").on("2026-01-05").user(WEB)
        self.transcript(cwd=self.api).on("2026-01-06").user(API)

    def test_each_package_hears_its_own_value_first(self):
        self.backfill()
        self.assertEqual((self.texts(), len({fact["scope"] for fact in self.facts()})), ([WEB, API], 1))
        for folder, own, other in ((self.web, WEB, API), (self.api, API, WEB)):
            self.assertRegex(self.mem("inject", "--cwd", folder).stdout, f"(?s){own}.*{other}")
            self.assertEqual(self.records("search", "dev server port", cwd=folder)[0]["text"], own)

    def test_a_new_value_replaces_only_its_own_package_s(self):
        self.transcript(cwd=self.web).on("2026-01-07").user(MOVED)
        self.backfill()
        self.assertEqual(self.texts(), [MOVED, API])
