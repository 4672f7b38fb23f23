"""The viewer's file, and getting about in it: search, the keyboard, and keeping your place."""

import json
import re
from unittest import mock

from core.language.stems import stem
from support import REPO
from support.asking import Asking
from support.browser import InChromium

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


class Looks(InChromium):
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
        self.transcript().assistant(f"{HOSTILE} [a](javascript:hacked=1) ![b](x.png)").user("Always run the linter.")
        self.backfill()
        page = self.open()
        for query in ("<img (", "linter"):
            page.fill("#query", query)
            self.assertIn('</script><script>window.hacked=1</script><img src=x onerror="', page.inner_text("aside"))
        self.assertEqual(page.evaluate("[window.hacked, document.querySelector('img, aside a')]"), [None, None])

    def test_every_page_fits_a_narrow_window_and_a_wrong_address_leads_home(self):
        self.backfill(REPO / "examples/history")
        page = self.open(width=360)
        pages = page.evaluate("[...document.querySelectorAll('nav a, .tabs a')].map((a) => a.hash)")
        for address in (*pages, "#/%E0", "#/constructor", "#/fact/none", "#/note/none", "#/search"):
            self.visit(page, address)
            self.assertEqual(page.evaluate("[document.body.scrollWidth, main.scrollWidth]"), [360, 360], address)
        page.click("#menu")
        page.click("nav >> text=Dev environment")
        page.click(".fact:has-text('8300')")
        self.assertIn("Change of plan", page.inner_text(".fact + .receipt"))


class Searching(InChromium):
    def found(self, page, query):
        page.fill("#query", query)
        return sorted(self.shown(page))

    def test_words_match_whole_and_each_is_accounted_for(self):
        ci, pr, thing = "CI runs the tests.", "Open PRs as drafts.", "One thing per commit."
        decided, retry, tokyo = "The decision is in the blueprint.", "`retryCount` is in package.json.", "東京で動く。"
        self.write_note([ci, pr, thing, decided, retry, tokyo])
        page = self.open()
        retry = retry.replace("`", "")
        expected = {"CI": ci, "pr": pr, "prs": pr, "thing": thing, "testing": ci, "retry": retry, "package.json": retry}
        for query, text in {**expected, "東京": tokyo, "how do we commit": thing, "bluepr": decided}.items():
            self.assertEqual(self.found(page, query), [text], query)
        self.assertEqual(page.locator(".fact mark").all_inner_texts(), ["blueprint"])
        self.assertEqual(self.found(page, "print"), [])
        self.assertEqual(self.found(page, "zeppelin drafts"), [pr])
        self.assertIn("Nothing matches “zeppelin”", page.inner_text("main"))
        self.assertEqual(self.found(page, "commit drafts"), [thing, pr])
        self.assertIn("No fact holds all 2 words", page.inner_text("main"))

    def test_a_notes_keywords_find_it_and_its_facts(self):
        self.write_note(["Releases go out on Tuesdays."], "shipping", "keywords: [rollout]")
        self.write_note(["The cache is Redis."])
        page = self.open()
        self.assertEqual(self.found(page, "rollout"), ["Releases go out on Tuesdays."])
        self.assertIn("Shipping", page.inner_text(".card"))

    def test_the_page_stems_words_as_the_program_does(self):
        text = " ".join(path.read_text(encoding="utf-8") for path in (REPO / "docs").glob("*.md"))
        words = sorted(set(re.findall(r"\w+", text.lower())))
        stems = json.loads(self.open().evaluate("(text) => JSON.stringify(text.split(' ').map(stem))", " ".join(words)))
        self.assertEqual([(word, got) for word, got in zip(words, stems, strict=True) if got != stem(word)], [])


class Keyboard(InChromium):
    def test_search_and_receipts_work_from_the_keyboard_alone(self):
        self.backfill(REPO / "examples/history")
        page = self.open()
        page.keyboard.press("/")
        page.keyboard.type("dev server ports")
        self.assertRegex(page.inner_text("main"), r"(?s)2 facts.*8300.*8100.*superseded")
        self.assertIn("not 8100", page.inner_text("aside blockquote mark"))
        page.keyboard.press("Enter")
        page.keyboard.press("j")
        self.assertRegex(page.inner_text("aside"), r"(?s)port 8100.*Superseded on 3 Mar 2026")
        self.assertIn("Standing rules", self.go(page, "Escape", "lantern"))
        self.assertRegex(self.go(page, "2", "Timeline"), r"(?s)3 Mar 2026.*8100.*8300.*changed")
        self.go(page, "]", "Unfiled")

    def test_tab_moves_the_selection_and_the_receipt_is_one_tab_away_and_in_view(self):
        self.write_note([f"Shard {n} is in zone {n}." for n in range(60)])
        for width in (1300, 400):
            page = self.open("#/note/user%2Fthings.md", width)
            page.locator(".fact").nth(30).click()
            for key in ("Shift+Tab", "Shift+Tab", "c"):
                page.keyboard.press(key)
            self.assertEqual(self.copied(page), self.id_of("Shard 28 "))
            for _ in range(14):
                page.keyboard.press("j")
            page.keyboard.press("Tab")
            self.assertEqual(page.inner_text("aside :focus"), "Correct")
            self.assertIn("Shard 42 ", page.inner_text("aside blockquote"))
            self.assert_in_view(page, ".selected", "aside blockquote", "aside >> text=Forget")


class KeepingThePlace(InChromium):
    def test_back_forward_and_reload_return_to_the_fact_and_the_scroll(self):
        self.write_note([f"Shard {n} is in zone {n}." for n in range(200)])
        page = self.open("#/note/user%2Fthings.md")
        page.click(".more")
        page.locator(".fact").nth(180).click()
        place = "[main.scrollTop, selected()?.dataset.id]"
        before = page.evaluate(place)
        self.assertGreater(before[0], 5000)
        self.go(page, "4", "Health")
        page.go_back()
        self.assertEqual(page.evaluate(place), before)
        page.reload()
        self.assertEqual(page.evaluate(place), before)
        page.fill("#query", "zone 7")
        page.go_back()
        self.assertEqual((page.evaluate(place), page.input_value("#query")), (before, ""))
        page.go_forward()
        self.assertEqual((self.shown(page), page.input_value("#query")), (["Shard 7 is in zone 7."], "zone 7"))
