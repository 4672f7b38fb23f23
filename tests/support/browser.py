"""The viewer in headless Chromium. All tests share one browser."""

import atexit
import functools
import importlib.util
import re
import shutil
import subprocess
import sys
import unittest
import uuid

from support.asking import Asking

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HEIGHT = 800


@functools.cache
def _browser():
    from playwright.sync_api import sync_playwright

    driver = sync_playwright().start()
    atexit.register(driver.stop)
    return driver.chromium.launch(executable_path=CHROMIUM)


@functools.cache
def _tab(**options):
    """A page, and a list of its errors and of what it requests besides itself. A new one for each test is slow."""
    options = {"timezone_id": "UTC", "reduced_motion": "reduce", **options}
    page, noise = _browser().new_page(**options, permissions=["clipboard-read", "clipboard-write"]), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: noise.append(error.stack))
    page.on("console", lambda message: noise.append(message.text))
    page.on("request", lambda request: re.match(r"file:.*/view-\w+.html", request.url) or noise.append(request.url))
    return page, noise


@unittest.skipUnless(
    CHROMIUM and importlib.util.find_spec("playwright"), "it needs chromium, and pip install playwright"
)
class InChromium(Asking):
    def open(self, address="", width=1300, view=(), **options):
        """A new snapshot's page, which must raise no error and request nothing but itself."""
        page, noise = _tab(**options)
        self.addCleanup(noise.clear)
        self.addCleanup(lambda: self.assertEqual(noise, []))
        file = self.root / f"view-{uuid.uuid4().hex}.html"
        self.mem("view", "--no-open", "--output", file, *view)
        page.set_viewport_size({"width": width, "height": HEIGHT})
        page.goto(file.as_uri() + address)
        return page

    def go(self, page, key, title):
        page.keyboard.press(key)
        page.locator("h1", has_text=title).wait_for()
        return page.inner_text("main")

    def visit(self, page, address):
        page.evaluate("(address) => { location.hash = address }", address)
        return page.inner_text("main")

    def shown(self, page):
        return page.locator(".fact > p:first-child").all_inner_texts()

    def assert_in_view(self, page, *selectors):
        for selector in selectors:
            box = page.locator(selector).first.bounding_box()
            self.assertTrue(box["y"] >= 0 and box["y"] + box["height"] <= HEIGHT, (selector, box))

    def copied(self, page):
        page.locator("#toast", has_text="Copied").wait_for()
        return page.evaluate("(byId('toast').textContent = '', navigator.clipboard.readText())")

    def paste(self, page):
        """Run what was copied in a shell, on whose PATH there is no `mem`."""
        if not (python := self.root / "bin/python3").exists():
            python.symlink_to(sys.executable)
        line = self.copied(page)
        done = subprocess.run(["/bin/sh", "-c", line], env=self.env, cwd=self.project, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""), line)

    def write_note(self, bullets, name="things", frontmatter=""):
        """As the user would type it, for all projects."""
        lines = ["---", frontmatter, "---", f"# {name.capitalize()}", "", *(f"- {text}" for text in bullets), ""]
        (self.folder("memory/knowledge/user") / f"{name}.md").write_text("\n".join(lines), encoding="utf-8")
