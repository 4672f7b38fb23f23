import json
import shutil

from support.machines import Machines
from support.model import ScriptedModel, atom

PORT = "The staging server listens on port 8443."
OTHER_PORT = "The staging server listens on port 9530."
RULE = "Always run the linter before a commit."
DATABASE = "The database runs on Postgres 16."


class Travelling(Machines):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.machines("laptop", "desktop")

    def start(self, *sentences):
        transcript = self.a.learn(*sentences)
        self.settle(self.a, self.b)
        return transcript

    def use_model(self, machine, **script):
        model = ScriptedModel(**script)
        self.addCleanup(model.close)
        machine.configure(backends={"local": {"url": model.url}})
        return model

    def test_one_sync_gives_a_new_machine_injection_and_search(self):
        self.a.learn(PORT, RULE)
        self.mem("--home", self.a.home, "sync", "--remote", self.remote)
        self.mem("--home", self.b.home, "sync", "--remote", self.remote)
        self.assertIn(RULE, self.b.mem("inject").stdout)
        self.assertEqual(self.b.records("search", "staging port")[0]["text"], PORT)
        self.assertEqual(self.a.notes(), self.b.notes())
        self.b.mem("check")

    def test_a_sync_brings_other_tools_instruction_files_up_to_date(self):
        rules = self.b.user_home / "rules.md"
        self.b.configure(agents=[{"adapter": "generic", "inject": {"file": str(rules)}}])
        self.a.mem("remember", "--user", RULE)
        self.settle(self.a, self.b)
        self.assertIn(RULE, rules.read_text("utf-8"))
        self.a.mem("forget", self.a.fact(RULE)["id"], "--yes")
        self.settle(self.a, self.b)
        self.assertNotIn("linter", rules.read_text("utf-8"))

    def test_only_notes_travel_and_the_remote_is_remembered(self):
        self.a.learn(PORT)
        (self.a.knowledge / "README.md").write_text("Mine.")
        self.a.sync()
        note = self.a.fact(PORT)["note"].removeprefix("knowledge/")
        self.assertEqual(
            self.git(self.remote, "ls-tree", "-r", "--name-only", "main").split(), [".memory-format", note]
        )
        self.assertEqual(self.git(self.a.knowledge, "status", "--porcelain"), "")
        [report] = self.a.records("sync")
        self.assertEqual((report["remote"], report["pushed"]), (str(self.remote), False))

    def test_without_a_remote_it_commits_and_says_how_to_name_one(self):
        self.a.learn(PORT)
        self.assertIn("--remote URL", self.a.mem("sync").stdout)
        self.assertIn(PORT, self.git(self.a.knowledge, "log", "-p"))

    def test_the_same_words_learned_on_both_are_one_fact_with_both_receipts(self):
        self.a.learn(PORT)
        self.b.learn(PORT, on="2026-02-01")
        self.settle(self.a, self.b)
        self.assertEqual(len(self.a.fact(PORT)["receipts"]), 2)

    def test_an_edit_wins_and_keeps_the_receipt_that_the_other_machine_added(self):
        self.start(PORT)
        self.a.edit(self.a.fact(PORT), "Staging is on **8443**, see [[ops]].")
        self.b.learn(PORT, on="2026-02-01")
        self.settle(self.b, self.a)
        [fact] = self.b.facts(None)
        self.assertEqual((fact["by"], len(fact["receipts"])), ("edit", 3))
        self.assertIn("- Staging is on **8443**, see [[ops]]. [^", self.b.note("8443").read_text())

    def test_two_edits_of_one_bullet_become_a_disputed_pair_which_a_deletion_settles(self):
        self.start(PORT)
        self.a.edit(self.a.fact(PORT), "Staging is on 1111.")
        self.b.edit(self.b.fact(PORT), "Staging is on 2222.")
        self.settle(self.a, self.b)
        self.assertEqual(self.a.texts("disputed"), ["Staging is on 1111.", "Staging is on 2222."])
        self.a.edit(self.a.fact("1111"), None)
        self.settle(self.a, self.b)
        self.assertEqual((self.b.texts(), self.b.texts("disputed")), (["Staging is on 2222."], []))

    def test_an_edit_of_a_fact_that_was_superseded_elsewhere_stays_as_a_dispute(self):
        self.start(PORT)
        self.a.edit(self.a.fact(PORT), "Staging is on 1111.")
        self.b.learn(OTHER_PORT, on="2026-02-01")
        self.settle(self.b, self.a)
        self.assertEqual(self.b.texts("disputed"), ["Staging is on 1111.", OTHER_PORT])

    def test_an_edit_outlives_a_deletion_that_never_saw_it_but_not_a_forget(self):
        self.start(PORT, DATABASE)
        self.b.edit(self.b.fact(PORT), "Staging is on 1111.")
        self.b.edit(self.b.fact(DATABASE), "The database is called zebracorn.")
        self.a.edit(self.a.fact(PORT), None)
        self.a.mem("forget", self.a.fact(DATABASE)["id"], "--yes")
        self.settle(self.b, self.a)
        self.assertEqual(self.a.texts(None), ["Staging is on 1111."])
        self.assertEqual(self.a.files_holding("zebracorn") + self.b.files_holding("zebracorn"), [])

    def test_a_deletion_spreads_and_a_recompile_does_not_undo_it(self):
        self.start(PORT, RULE)
        self.b.edit(self.b.fact(PORT), None)
        self.settle(self.b, self.a)
        self.a.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual(self.a.texts(None), [RULE])

    def test_a_deleted_fact_comes_back_if_the_user_says_it_again_later_elsewhere(self):
        self.start(PORT, RULE)
        self.a.edit(self.a.fact(PORT), None)
        self.a.sync()
        self.b.learn(PORT, on="2026-09-01")
        self.settle(self.b, self.a)
        self.assertEqual(self.a.texts(), [RULE, PORT])

    def test_a_fact_forgotten_on_one_machine_is_erased_from_the_others_notes_and_state(self):
        self.start(PORT, RULE)
        self.a.learn(PORT, on="2026-02-01")  # A receipt that the desktop never sees.
        self.assertGreater(len(self.a.files_holding("8443")), 2)
        self.b.mem("forget", self.b.fact(PORT)["id"], "--yes")
        self.b.sync()
        self.a.sync()
        self.assertEqual((self.a.files_holding("port 8443"), self.a.texts(None)), ([], [RULE]))
        self.settle(self.a, self.b)

    def test_a_forgotten_session_is_erased_where_it_is_stored(self):
        self.a.learn(RULE)
        session = self.start(PORT).id
        self.b.mem("forget", "--session", f"claude-code:{session}", "--yes")
        self.settle(self.b, self.a)
        self.assertEqual((self.a.files_holding("port 8443"), self.a.texts(None)), ([], [RULE]))

    def test_what_is_forgotten_before_its_first_push_never_reaches_the_remote(self):
        self.a.learn(PORT, RULE)
        self.a.mem("sync")
        self.a.mem("forget", self.a.fact(PORT)["id"], "--yes")
        self.a.sync()
        self.assertNotIn("port 8443", self.git(self.remote, "log", "-p", "--all"))

    def test_a_rewind_takes_its_fact_off_every_machine_and_revives_what_it_replaced(self):
        self.a.learn(PORT)
        transcript = self.a.learn("Hello there.", on="2026-02-01").assistant("Hello.")
        fork = transcript.last
        self.a.read(transcript.user(OTHER_PORT).assistant("Noted."))
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(), [OTHER_PORT])
        transcript.last = fork
        self.a.read(transcript.user("Thanks, that is all."))
        self.b.learn(RULE)
        self.settle(self.b, self.a)
        self.assertEqual((self.b.texts(), self.b.texts("superseded")), ([RULE, PORT], []))

    def test_a_models_facts_replace_the_rules_everywhere_but_not_what_was_edited_or_deleted_meanwhile(self):
        def reworded(asked):
            return {"atoms": [atom([n], text.replace("The ", "Our ")) for n, _, text in asked.lines]}

        self.start(PORT, DATABASE, "The licence is MIT.")
        self.b.edit(self.b.fact(PORT), "Staging is on 1111.")
        self.b.edit(self.b.fact(DATABASE), None)
        self.use_model(self.a, extract=reworded)
        self.a.mem("recompile", "--backend", "local", "--adopt")
        self.assertEqual([text[:4] for text in self.a.texts()], ["Our "] * 3)
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(None), ["Our licence is MIT.", "Staging is on 1111."])

    def test_a_dispute_resolved_both_ways_is_a_dispute_again(self):
        self.start(PORT)
        self.a.edit(self.a.fact(PORT), "Staging is on 1111.")
        self.b.edit(self.b.fact(PORT), "Staging is on 2222.")
        self.settle(self.a, self.b)
        self.a.mem("resolve", self.a.fact("1111")["id"])
        self.b.mem("resolve", self.b.fact("2222")["id"])
        self.settle(self.a, self.b)
        self.assertEqual(self.a.texts("disputed"), ["Staging is on 1111.", "Staging is on 2222."])

    def test_an_undo_spreads_and_so_does_undoing_it(self):
        self.start(PORT)
        self.start(RULE)
        self.a.mem("undo")
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(None), [PORT])
        self.a.mem("undo", max(run["id"] for run in self.a.records("log")))
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(None), [RULE, PORT])

    def test_the_users_keys_and_paragraphs_from_both_machines_are_kept(self):
        self.start(PORT)
        for machine in (self.a, self.b):
            note = machine.note(PORT)
            machine.replace(note, "\n---\n", f"\nowner: {machine.name}\ntags:\n  - {machine.name}\n---\n")
            machine.replace(note, "\n## ", f"\nTyped on the {machine.name}.\n\n## ")
        self.settle(self.a, self.b)
        text = self.a.note(PORT).read_text()
        self.assertIn("owner: laptop\n# owner: desktop\ntags:\n  - laptop\n  - desktop\n---", text)
        self.assertIn("Typed on the laptop.\n\nTyped on the desktop.\n\n## ", text)

    def test_notes_as_editors_save_them_arrive_unchanged(self):
        (self.a.knowledge / "user").mkdir(parents=True)
        (self.a.knowledge / 'user/café "menu".md').write_bytes("\ufeff# Café\r\n\r\nJust prose.\r\n".encode())
        self.settle(self.a, self.b)
        self.assertEqual(self.b.notes()['user/café "menu".md'], "\ufeff# Café\r\n\r\nJust prose.\r\n".encode())

    def test_a_machine_that_changed_nothing_takes_the_remotes_bytes_and_pushes_nothing(self):
        note = self.a.knowledge / "user/tools.md"
        note.parent.mkdir(parents=True)
        note.write_text(f"# Tools\n\n- {PORT}\n")
        self.settle(self.a, self.b)
        self.a.replace(note, f"- {PORT}", f"- {RULE}\n- {PORT}")
        self.a.edit(self.a.fact(PORT), None)
        self.a.sync()
        self.assertFalse(self.b.records("sync")[0]["pushed"])
        self.assertEqual(self.b.notes(), self.a.notes())

    def test_edits_and_deletions_made_on_the_git_host_count_as_the_users(self):
        self.start(PORT, RULE)
        path = self.a.fact(PORT)["note"].removeprefix("knowledge/")
        lines = self.a.notes()[path].replace(f"- {PORT}".encode(), b"- Staging is on 1111.").split(b"\n")
        self.put_on(self.remote, "main", path, b"\n".join(line for line in lines if not line.startswith(b"- Always")))
        self.settle(self.b, self.a)
        self.a.mem("recompile", "--backend", "rules", "--adopt")
        self.assertEqual([(fact["text"], fact["by"]) for fact in self.a.facts(None)], [("Staging is on 1111.", "edit")])

    def test_the_next_merge_on_either_machine_finds_a_contradiction_and_the_later_word_wins(self):
        self.a.learn(OTHER_PORT, on="2026-03-01")
        self.b.learn(PORT)
        self.settle(self.a, self.b)
        self.assertEqual(self.a.texts(), [PORT, OTHER_PORT])
        for machine in (self.a, self.b):
            machine.mem("merge")
            self.assertEqual((machine.texts(), machine.texts("superseded")), ([OTHER_PORT], [PORT]))
        self.settle(self.a, self.b)

    def test_going_back_to_a_value_that_the_other_machine_had_replaced_wins_too(self):
        self.a.learn(PORT, on="2026-03-01")
        self.b.learn(PORT)
        self.b.learn(OTHER_PORT, on="2026-02-01")
        self.settle(self.b, self.a)
        self.a.mem("merge")
        self.assertEqual(self.a.texts(), [PORT])

    def test_a_model_finds_what_the_rules_cannot_and_is_asked_once(self):
        def contradict(asked):
            return {
                "operations": [{"atom": "A1", "op": "contradict", "target": asked.label("rebase"), "how": "differs"}]
            }

        self.a.learn("Always rebase a feature branch onto main.")
        self.b.learn("Always bring main into a feature branch with a merge commit.", on="2026-02-01")
        self.settle(self.a, self.b)
        self.a.mem("merge")
        self.assertEqual(len(self.a.texts()), 2)
        model = self.use_model(self.a, merge=contradict)
        self.a.mem("merge")
        self.a.mem("merge")
        self.assertEqual(self.a.texts("superseded"), ["Always rebase a feature branch onto main."])
        self.assertEqual(len(model.asked), 1)

    def test_cycle_syncs_only_when_the_config_says_so(self):
        self.start(PORT)
        self.a.learn(RULE)
        self.a.sync()
        self.b.mem("cycle")
        self.assertEqual(self.b.texts(), [PORT])
        self.b.configure(sync={"auto": True})
        self.b.mem("cycle")
        self.assertEqual(self.b.texts(), [RULE, PORT])

    def test_an_alias_joins_a_project_that_has_no_remote(self):
        for machine, sentence in ((self.a, PORT), (self.b, RULE)):
            shutil.rmtree(machine.project / ".git")
            machine.learn(sentence)
        self.settle(self.a, self.b)
        self.assertNotIn(PORT, self.b.mem("inject").stdout)
        for machine in (self.a, self.b):
            machine.configure(projects={"aliases": {str(machine.project): "notes-app"}})
        self.settle(self.a, self.b)
        self.assertEqual({fact["project"] for fact in self.b.facts()}, {"notes-app"})
        self.assertIn(PORT, self.b.mem("inject").stdout)

    def test_lost_notes_are_no_deletion_and_naming_the_remote_restores_them(self):
        self.start(PORT)
        shutil.rmtree(self.a.knowledge / "projects")
        (self.a.knowledge / "index.md").unlink()
        self.assertIn("missing or empty", self.a.mem("sync", code=1).stderr)
        self.settle(self.a, self.b)
        self.assertEqual(self.a.texts(), [PORT])

    def test_a_remote_that_was_restored_from_a_backup_loses_nothing(self):
        self.start(PORT)
        old = self.git(self.remote, "rev-parse", "main")
        self.start(RULE)
        self.git(self.remote, "update-ref", "refs/heads/main", old)
        self.settle(self.b, self.a)
        self.assertEqual(self.a.texts(), [RULE, PORT])

    def test_a_remote_that_was_emptied_by_hand_deletes_nothing(self):
        self.start(PORT)
        nothing = self.git(self.remote, "mktree", stdin=b"")
        emptied = self.git(self.remote, "commit-tree", nothing, "-p", "main", "-m", "Start over")
        self.git(self.remote, "update-ref", "refs/heads/main", emptied)
        self.settle(self.a, self.b)
        self.assertEqual(self.b.texts(), [PORT])

    def test_notes_whose_names_differ_only_in_case_become_one(self):
        for machine, name, text in ((self.a, "Tools", RULE), (self.b, "tools", PORT)):
            (machine.knowledge / "user").mkdir(parents=True)
            (machine.knowledge / f"user/{name}.md").write_text(f"# Tools\n\n- {text}\n")
        self.settle(self.a, self.b)
        self.assertEqual([fact["note"] for fact in self.b.facts()], ["knowledge/user/Tools.md"] * 2)

    def test_commits_that_the_user_made_stay_in_the_history(self):
        self.a.learn(PORT)
        self.b.learn(RULE)
        self.b.sync()
        self.git(self.a.knowledge, "init", "--quiet")
        self.git(self.a.knowledge, "add", ".")
        self.git(self.a.knowledge, "commit", "--quiet", "-m", "My own commit")
        self.settle(self.a, self.b)
        self.assertIn("My own commit", self.git(self.remote, "log", "main"))

    def test_a_repository_around_the_home_and_the_users_hooks_are_left_alone(self):
        outer = self.a.home
        self.a.learn(PORT)
        self.git(outer, "init", "--quiet")
        self.git(outer, "add", "knowledge")
        self.git(outer, "commit", "--quiet", "-m", "Outer")
        for hook in ("pre-push", "post-commit", "reference-transaction", "post-index-change"):
            self.script(self.root / "hooks" / hook, f'case "$PWD" in *remote.git) ;; *) : > {self.root}/ran ;; esac')
        (self.a.user_home / ".gitconfig").write_text(
            f"[core]\nhooksPath = {self.root}/hooks\n[commit]\ngpgSign = true\n"
        )
        before = {path: path.read_bytes() for path in (outer / ".git").rglob("*") if path.is_file()}
        self.a.env.update(GIT_DIR=str(outer / ".git"), GIT_INDEX_FILE=str(outer / ".git/index"))
        self.settle(self.a, self.b)
        self.assertEqual({path: path.read_bytes() for path in (outer / ".git").rglob("*") if path.is_file()}, before)
        self.assertFalse((self.root / "ran").exists())

    def test_a_secret_typed_into_a_note_is_not_sent_without_leave(self):
        self.start(PORT)
        self.a.edit(self.a.fact(PORT), "Log in to staging with password=" + "Tr0ub4dor-horse-77")
        self.assertIn("--allow-secrets", self.a.sync(code=1).stderr)
        self.assertNotIn("Tr0ub4dor", self.git(self.a.knowledge, "log", "-p", "--all"))
        self.assertTrue(json.loads(self.a.mem("sync", "--allow-secrets", "--json").stdout)["pushed"])
        self.settle(self.b, self.a)
