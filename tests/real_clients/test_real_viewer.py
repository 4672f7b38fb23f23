"""The viewer in headless Chromium."""

import importlib.util
import json
import shutil
import unittest
from unittest import mock

from support import REPO
from support.asking import Asking

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = '</script><script>window.hacked=1</script><img src=x onerror="window.hacked=1"> <!-- {data} `<b>x</b>`'


class TheFile(Asking):
    def test_it_is_one_file_in_which_remembered_text_cannot_close_a_tag(self):
        self.mem("remember", HOSTILE)
        self.mem("view", "--output", self.root / "out.html", "--no-open")
        text = (self.root / "out.html").read_text(encoding="utf-8")
        self.assertEqual((text.count("</script>"), text.count("<img"), text.count("<!--")), (2, 0, 0))
        self.assertNotRegex(text, r"""(?:src|href)=["']?(?:https?:|//)""")
        self.mem("view", "--output", self.root, code=1)

    def test_it_is_opened_in_the_browser_and_forget_removes_it(self):
        self.mem("remember", "The door code is zx9quokka.")
        with mock.patch("webbrowser.open") as opened:
            self.mem("view", env={"DISPLAY": ":0"})
        opened.assert_called_once_with((self.home / "state/cache/view.html").as_uri())
        self.mem("forget", "--match", "zx9quokka", "--yes")
        self.assertEqual(self.files_holding("zx9quokka"), [])


@unittest.skipUnless(
    CHROMIUM and importlib.util.find_spec("playwright"), "it needs chromium, and pip install playwright"
)
class InChromium(Asking):
    @classmethod
    def setUpClass(cls):
        from playwright.sync_api import sync_playwright

        driver = sync_playwright().start()
        cls.addClassCleanup(driver.stop)
        cls.browser = driver.chromium.launch(executable_path=CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def open(self, width=1300, **options):
        """The page, which must raise no error and request nothing but itself."""
        page, noise = self.browser.new_page(viewport={"width": width, "height": 800}, **options), []
        address = (self.home / self.records("view")[0]["path"]).as_uri()
        page.on("pageerror", noise.append)
        page.on("console", lambda message: noise.append(message.text))
        page.on("request", lambda request: request.url != address and noise.append(request.url))
        self.addCleanup(lambda: self.assertEqual(noise, []))
        self.addCleanup(page.close)
        page.goto(address)
        return page

    def demo(self, *args, **options):
        self.backfill(REPO / "examples/history")
        return self.open(*args, **options)

    def go(self, page, key, title):
        page.keyboard.press(key)
        page.locator("h1", has_text=title).wait_for()
        return page.inner_text("main")

    def test_search_and_receipts_work_from_the_keyboard_alone(self):
        page = self.demo()
        page.keyboard.press("/")
        page.keyboard.type("dev server ports")
        self.assertRegex(page.inner_text("main"), r"(?s)2 facts.*8300.*8100.*superseded")
        self.assertIn("not 8100", page.inner_text("aside blockquote mark"))
        page.keyboard.press("Enter")
        page.keyboard.press("j")
        self.assertRegex(page.inner_text("aside"), r"(?s)port 8100.*Superseded on 3 Mar 2026")
        self.go(page, "Escape", "Your memory")
        self.assertRegex(self.go(page, "2", "Timeline"), r"(?s)3 Mar 2026.*8100.*8300.*changed")
        self.assertIn("Nothing needs your attention", self.go(page, "4", "Health"))
        self.go(page, "]", "Unfiled")

    def test_disputes_and_staged_runs_show_with_the_commands_that_settle_them(self):
        self.said("The cache listens on port 6379.")
        call = {"name": "remember", "arguments": {"text": "The cache listens on port 7000."}}
        self.mem("mcp", stdin=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}))
        self.transcript().user("Always run the linter.")
        self.mem("backfill", "--backend", "rules")
        page = self.open()
        self.assertRegex(self.go(page, "3", "Disputes"), rf"(?s)6379.*7000.*mem resolve {self.id_of('7000')}")
        self.assertIn("1 staged run", self.go(page, "4", "Health"))
        page.click("summary")
        self.assertRegex(page.inner_text("details"), r"(?s)Always run the linter.*mem review --accept 3")

    def test_a_narrow_window_has_a_menu_and_receipts_under_their_facts(self):
        page = self.demo(360)
        page.click("#menu")
        page.click("nav >> text=Dev environment")
        page.click(".fact:has-text('8300')")
        self.assertIn("Change of plan", page.inner_text("main .receipt"))
        self.assertEqual(page.evaluate("[document.body.scrollWidth, main.scrollWidth]"), [360, 360])

    def test_the_theme_follows_the_system_until_it_is_switched(self):
        page = self.open(color_scheme="dark")
        self.assertIn("Nothing is remembered yet", page.inner_text("main"))
        reds = []
        for _ in range(2):
            reds.append(int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]))
            page.keyboard.press("t")
        self.assertTrue(reds[0] < 50 and reds[1] > 200, reds)

    def test_hostile_text_is_shown_and_never_run(self):
        self.mem("remember", HOSTILE, "--note", "<i>x")
        page = self.open()
        page.fill("#query", "<img (")
        for place in ("main", "aside"):
            self.assertIn('</script><script>window.hacked=1</script><img src=x onerror="', page.inner_text(place))
        self.assertEqual(page.evaluate("[window.hacked, document.images.length]"), [None, 0])
