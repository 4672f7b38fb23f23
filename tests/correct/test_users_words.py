import unittest

from core.types import Fact, Receipt, Turn
from engine.correct.users_words import Correction, found_in

PORT, STORE = "The staging server listens on port 8443.", "The API uses Postgres for storage."
PLAN, NPM, PUSH = "Always delete a plan once it is built.", "Always use npm to install packages.", "Never push to main."
NEW_PORT, PNPM = PORT.replace("8443", "9443"), NPM.replace("npm", "pnpm")
FACTS = {
    text: Fact(f"fact000{number}", text, "fact" if number < 2 else "rule", (Receipt("user", None, "chat", text),))
    for number, text in enumerate((PORT, STORE, PLAN, NPM, PUSH))
}


class BorneOut(unittest.TestCase):
    def check(self, old, text, yes, no, moves="", shown=""):
        asked = Correction("", text, FACTS.get(old), moves, list(FACTS.values()))
        self.assertEqual([said for said in (*yes, *no) if found_in(Turn("user", said), shown, asked)], yes)

    def test_a_new_value(self):
        yes = ["nope 9443", "That's wrong. It is 9443.", "We moved staging to 9443 last week", "9443, not 8443"]
        self.check(PORT, NEW_PORT, yes, ["is it 9443?", "see issue 9443 for the login bug", "it's not 9443"])
        self.check(PORT, "Staging listens on port 9443, not 8443.", ["That's wrong, it's 9443"], ["That's wrong"])
        self.check(STORE, STORE.replace("Postgres", "MySQL"), ["That's wrong, it's MySQL"], ["install MySQL"])

    def test_a_changed_rule(self):
        self.check(NPM, PNPM, ["No, use pnpm, not npm", "we use pnpm now instead of npm"], ["install pnpm packages"])
        self.check(NPM, PNPM, ["That's wrong, we use pnpm"], [], shown="I will use npm to install packages.")
        self.check(NPM, PNPM, [], ["That's wrong, we use pnpm"], shown="The tests pass.")
        self.check(PUSH, "Push to main.", ["Change of the rule: from now on push to main."], ["No, push to main."])

    def test_an_end(self):
        yes = ["Forget the plan rule.", "can you forget the rule about deleting plans?", "Forget fact0002"]
        yes += ["the plan rule doesn't apply", "I don't want that plans rule anymore", "Forget what I said about plans"]
        no = ["forget the plan, just fix it", "delete the plan", "never forget the rule about plans", "Forget it."]
        self.check(
            PLAN, "", yes, [*no, "the plan is outdated", "forget the npm rule", "```\nforget the plan rule\n```"]
        )

    def test_every_project(self):
        yes = ["Never push to main, in every project", "make the push rule apply to all my projects"]
        self.check(PUSH, PUSH, yes, ["grep for main in every project", "in every project"], "user")
        self.check(PUSH, PUSH, ["in every project"], ["not in every project"], "user", "Noted: never push to main.")
        no = ["sign the commits in every project", "In every project, never sign commits.", "Always sign commits."]
        self.check(None, "Always sign commits.", ["In every project, sign your commits."], no, "user")
