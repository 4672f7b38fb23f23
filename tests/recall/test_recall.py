"""What a prompt, a file, a command and a subagent are told, and what they never are."""

import json
import re
from unittest import mock

from core import sentinels
from core.text import text_hash
from engine.recall.cards import scoring
from support.recalling import ASKED, BACKUPS, RULE, SEEDING, TARIFFS, Recalling

ANIMALS = [f"{consonant}{rest}" for consonant in "bkmnvz" for rest in ("alak", "orum", "itiv", "upon", "edax")]


class InMidSession(Recalling):
    def test_a_fact_that_the_start_left_out_comes_once_with_its_date_and_id_and_again_after_a_compaction(self):
        start = self.told("session-start")
        self.assertEqual([text in start for text in (RULE, "misc.md", "will add more", BACKUPS)], [1, 1, 1, 0])
        self.assertRegex(self.prompted(), rf"{BACKUPS} \({self.id_of(BACKUPS)}, \d{{4}}-\d\d-\d\d, ")
        self.assertEqual(self.prompted() + self.prompted("Create folders named scratch"), "")
        self.told("session-start", source="resume")
        self.assertEqual(self.prompted(), "")
        self.assertIn(BACKUPS, self.prompted(session_id="two"))
        self.told("session-start", source="compact")
        self.assertIn(BACKUPS, self.prompted())

    def test_a_client_with_no_start_after_a_compaction_gets_the_rules_again(self):
        self.told("session-start", "copilot-cli")
        self.assertNotIn(RULE, self.prompted(agent="copilot-cli"))
        self.printed("pre-compact", "copilot-cli")
        self.assertRegex(self.prompted(agent="copilot-cli"), f"(?s){RULE}.*{BACKUPS}")
        self.assertEqual(self.prompted(agent="copilot-cli"), "")

    def test_files_and_commands_bring_their_facts_and_most_calls_nothing(self):
        self.told("session-start")
        quiet = [self.prompted("yes, go on"), self.prompted("Rename the helper"), self.read("src/main.py")]
        quiet += [self.ran("git status"), self.ran("echo 'yarn seed'"), self.read("../other/tariffs.csv")]
        self.assertEqual(set(quiet), {""})
        self.assertIn(TARIFFS, self.read("billing/tariffs.csv"))
        self.assertIn(TARIFFS, self.ran("head -3 billing/tariffs.csv", session_id="two"))
        self.assertIn(SEEDING, self.ran("cd db && yarn run seed --quiet"))
        self.assertEqual(self.prompted(cwd=str(self.folder("work/other"))), "")

    def test_a_prompt_is_read_without_our_own_text_and_in_any_script(self):
        self.write_note(
            "ja", japanese := "夜間の請求書バッチは毎朝四時に終わるので、それまで集計を始めてはいけません。"
        )
        start = self.told("session-start", "gemini-cli").replace("<", "&lt;")
        self.assertIn(BACKUPS, self.prompted(f"<hook_context>{start}</hook_context>{ASKED}", agent="gemini-cli"))
        self.assertEqual(self.prompted(f"{sentinels.BEGIN}\n{ASKED}\n{sentinels.END} go on", session_id="two"), "")
        self.assertIn(japanese, self.prompted("請求書バッチの集計が遅い", session_id="two"))

    def test_rules_that_do_not_fit_come_with_their_subject_and_a_session_has_a_budget(self):
        rules = [f"Never feed the {name} {name}ling {'very ' * 50}late." for name in ANIMALS]
        pushing = f"Always update the changelog before you push, {'and so ' * 50}on."
        self.write_note("rules", *rules, pushing, *(rule.replace("feed", "wake") for rule in rules))
        start = self.told("session-start")
        self.assertNotIn(pushing, start)
        self.assertIn(pushing, self.ran("git push origin main"))
        later = "".join(self.prompted(f"Look after the {name} {name}ling") for name in ANIMALS)
        self.assertTrue(7000 < len(later.encode()) <= 8000, len(later))
        ids = re.findall(r"\((\w{8}), ", start + later)
        self.assertEqual(len(ids), len(set(ids)))
        self.assertLess(len(self.told("subagent-start", agent_id="a").encode()), 3000)

    def test_words_that_most_facts_share_do_not_hide_the_one_that_is_asked_for(self):
        facts = [f"The nightly worker job of {name} runs after that of {name}ling, and is slow." for name in ANIMALS]
        self.write_note("jobs", *facts)
        with mock.patch("engine.recall.cards.weights.MOST_ROWS", 9), mock.patch.object(scoring, "COMMONEST", 9):
            self.told("session-start")
            for name, fact in zip(ANIMALS[:6], facts, strict=False):
                self.assertIn(fact, self.prompted(f"The nightly worker job of {name} runs slow after {name}ling"))

    def test_a_subagent_gets_the_rules_and_what_bears_on_its_own_task(self):
        self.told("session-start")
        for role, task in (("Explore", ASKED), ("Plan", "Open billing/tariffs.csv")):
            given = {"prompt": task, "subagent_type": role}
            self.assertEqual(self.printed("pre-tool-use", tool_name="Agent", tool_input=given), "")
        told = self.told("subagent-start", agent_id="b", agent_type="Plan")
        self.assertEqual([text in told for text in (RULE, TARIFFS, BACKUPS)], [1, 1, 0])
        self.assertIn(BACKUPS, self.told("subagent-start", agent_id="a", agent_type="Explore"))
        self.assertEqual(self.read("billing/tariffs.csv", agent_id="b"), "")
        self.assertIn(TARIFFS, self.read("billing/tariffs.csv"))  # The parent has not heard it.

    def test_geminis_subagent_gets_them_in_its_task_and_keeps_its_other_arguments(self):
        given = {"agent_name": "generalist", "prompt": ASKED, "wait_for_previous": True}
        output = json.loads(self.printed("pre-tool-use", "gemini-cli", tool_name="invoke_agent", tool_input=given))
        arguments = output["hookSpecificOutput"]["tool_input"]
        self.assertRegex(arguments["prompt"], f"(?s)^{ASKED}.*{RULE}.*{BACKUPS}")
        self.assertEqual({**arguments, "prompt": ASKED}, given)

    def test_explain_shows_what_a_prompt_gets_and_one_key_turns_recall_off(self):
        self.assertEqual(self.mem("inject", ASKED).stdout, self.prompted())
        self.assertRegex(self.mem("inject", "--explain", ASKED).stdout, "shown .*kelp backups.* matches .*kelp")
        self.configure(recall={"enabled": False})
        start = self.told("session-start", session_id="two")
        self.assertEqual(start, self.mem("inject", "--full").stdout)
        self.assertNotIn("will add more", start)
        self.assertEqual(self.prompted(session_id="three") + self.told("subagent-start", agent_id="a"), "")


class NeverSaid(Recalling):
    def everything(self, session):
        calls = (self.prompted, lambda **more: self.read("billing/tariffs.csv", **more))
        told = [call(session_id=session) for call in calls] + [self.ran("yarn seed", session_id=session)]
        told.append(self.told("subagent-start", session_id=session, agent_id="a", task=ASKED))
        return [text for text in (BACKUPS, TARIFFS, SEEDING, RULE) if text in "".join(told)]

    def test_a_fact_that_is_held_back_or_that_an_instruction_file_says(self):
        self.assertEqual(self.everything("one"), [BACKUPS, TARIFFS, SEEDING, RULE])
        hold = {"gone": ["x"], "clash": "", "line": "", "turns": [], "scope": ""}
        held = {self.id_of(text): {"text": text_hash(text), **hold} for text in (BACKUPS, TARIFFS, RULE)}
        (self.home / "state/held_back.json").write_text(json.dumps(held))
        self.assertEqual(self.everything("two"), [SEEDING])
        (self.project / "CLAUDE.md").write_text(SEEDING)
        self.assertEqual(self.everything("three"), [])

    def test_one_that_is_deleted_by_hand_replaced_or_forgotten_in_mid_session(self):
        self.everything("one")
        self.mem("remember", "Seeding now asks first.", "--replaces", self.id_of(SEEDING))
        self.assertTrue([path for path in self.files_holding("tidepool") if "cache" in path])
        self.mem("forget", self.id_of(BACKUPS), "--yes")
        self.assertEqual(self.files_holding("tidepool") + self.files_holding("kelp"), [])
        self.delete_line(self.notes_folder / "misc.md", f"- {TARIFFS}")
        self.assertEqual(self.everything("two"), [RULE])

    def test_anything_in_an_excluded_folder(self):
        self.configure(projects={"exclude": [str(self.project)]})
        self.assertEqual(self.everything("one"), [])


class Excerpts(Recalling):
    SAID = "hmm the walrus telemetry exporter kept dropping gauges whenever gannet restarted, any idea?"
    ABOUT = "Why is the walrus telemetry exporter dropping gauges?"

    def test_where_no_model_has_read_a_strong_match_brings_the_users_own_words_until_they_are_forgotten(self):
        session = (
            self.transcript("old").on("2026-01-05").user(self.SAID).assistant("Perhaps the otter buffer overflows?")
        )
        for name in ANIMALS:
            session.user(f"could you look at how the {name} page draws its {name}ling?")
        session.user("commit and push it, then create a PR and merge it when the badger is green")
        self.backfill()
        self.assertIn(
            f'Excerpt, perhaps out of date. On 2026-01-05 the user wrote: "{self.SAID}"', self.prompted(self.ABOUT)
        )
        for prompt in ("Add a telemetry page", "Perhaps the otter buffer overflows?", "Create a PR", self.SAID):
            self.assertEqual(self.prompted(prompt, session_id="two"), "")
        self.assertEqual(self.prompted(self.ABOUT, session_id=session.id), "")
        self.mem("forget", "--match", "walrus", "--yes")
        self.assertNotIn("walrus", self.prompted(self.ABOUT, session_id="three"))
        self.assertEqual(self.files_holding("walrus"), [])
