"""What one agent is told of another's work. No cycle runs unless a test says so."""

import json
import os
import time

from support import formats
from support.mcp import request
from support.repositories import WithRepositories
from support.sandbox import Sandbox

TASK = "Build the refund endpoint."
TODOS = [
    {"content": "Add the route", "status": "completed"},
    {"content": "Handle partial amounts", "status": "in_progress"},
    {"content": "Document the errors", "status": "pending"},
]
REMAINING = ["Handle partial amounts (in progress)", "Document the errors"]


def calls(transcript, name, output="ok", failed=False, **arguments):
    call = f"toolu_{transcript.last}"
    transcript.assistant([{"type": "tool_use", "id": call, "name": name, "input": arguments}])
    return transcript.user([{"tool_use_id": call, "type": "tool_result", "content": output, "is_error": failed}])


class Case(WithRepositories):
    def setUp(self):
        super().setUp()
        self.configure(background={"enabled": False})
        self.mem("capture")

    def handoff(self, *options):
        [record] = self.records("handoff", *options)
        return record

    def start(self, agent="codex", cwd=None):
        """The hand-off in what the hook prints."""
        payload = json.dumps({"cwd": str(cwd or self.project), "session_id": "new-session"})
        done = Sandbox._run_mem(self, ["hook", agent, "session-start"], payload, self.root, self.env)
        self.context = json.loads(done.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
        return self.context.partition("## Last session")[2].partition("\n\n")[0]

    def short(self):
        return self.mem("inject").stdout.partition("## Last session")[2].partition("\n\n")[0]

    def left_open(self, **where):
        return calls(self.transcript(**where).user(TASK), "TodoWrite", todos=TODOS)


class Content(Case):
    def test_a_session_cut_off_by_its_plan_is_handed_over_whole(self):
        session = self.transcript().user(TASK, gitBranch="refunds").assistant("Shall I start with the route?")
        calls(session.user("ok go on"), "TodoWrite", todos=TODOS)
        calls(session, "Edit", file_path=str(self.project / "api/refunds.py"))
        calls(session, "Bash", command="git commit -m 'Add the refund route'")
        session.assistant("I tried the charge client, but it cannot send a key. Let me run the tests.")
        calls(session, "Bash", "Exit code 1\nOUTPUT", failed=True, command="grep -r refund tests")
        calls(session, "Bash", "Exit code 1\nOUTPUT", failed=True, command="npm run lint")
        calls(session, "Bash", command="npm run lint -- --fix")
        calls(session, "Bash", "Exit code 1\nOUTPUT", failed=True, command="pytest tests/test_refunds.py")
        session.assistant("You've hit your limit · resets 3pm", isApiErrorMessage=True)
        expected = {
            "state": "limit",
            "task": TASK,
            "latest": "ok go on",
            "latest_answers": "Shall I start with the route?",
            "done": ["Add the route", "Committed: Add the refund route"],
            "remaining": REMAINING,
            "failed": ["I tried the charge client, but it cannot send a key.", "`pytest tests/test_refunds.py` failed"],
            "branch": "refunds",
            "files": ["api/refunds.py"],
        }
        record = self.handoff()
        self.assertEqual({key: record[key] for key in expected}, expected)
        self.assertNotIn("OUTPUT", record["text"])
        for words in (TASK, "usage limit", *REMAINING, "charge client", "api/refunds.py"):
            self.assertIn(words, self.short())

    def test_the_state_and_what_remains_are_read_from_the_last_words(self):
        for day, (reply, state, remaining) in enumerate(
            [
                ("Added the route. Nothing remains.", "finished", []),
                (
                    "The route is in; partial refunds remain.",
                    "unfinished",
                    ["The route is in; partial refunds remain."],
                ),
                ("Done.\n\n**Next steps**\n- Add tests\n\nChanged:\n- a.py", "unfinished", ["Add tests"]),
                ("- [x] Route\n- [ ] Schema", "unfinished", ["Schema"]),
                ("The route is in. Should refunds be async?", "waiting", []),
                ("The route is in. Now the schema:", "working", []),
                ("ルートを追加しました。次にテストを追加します。", "working", []),
            ],
            10,
        ):
            self.transcript().on(f"2026-01-{day}").user(TASK).assistant(reply)
            record = self.handoff("--session", max(self.user_home.rglob("*.jsonl"), key=os.path.getmtime).stem)
            self.assertEqual((record["state"], record["remaining"]), (state, remaining), reply)

    def test_a_choice_by_number_and_a_word_in_mid_work_keep_their_task(self):
        session = self.transcript().user("Which bugs are open?").assistant("1. Slow login\n2. Double charge\n\nWhich?")
        self.assertEqual(self.handoff("--session", session.user("do 2").id)["latest_answers"], "2. Double charge")
        session.assistant("Fixed.").user(TASK).assistant("Let me add the route.").user("use the payments router")
        record = self.handoff()
        self.assertEqual((record["task"], record["latest"]), (TASK, "use the payments router"))

    def test_a_bare_slash_command_and_an_approved_plan_are_tasks(self):
        session = self.transcript().user(
            "<command-message>audit</command-message>\n<command-name>/audit</command-name>"
        )
        self.assertEqual(self.handoff("--session", session.assistant("Let me look.").id)["task"], "/audit")
        session.user("Implement the following plan:\n\n# Refunds\n\n## 1. Add the route\n## 2. Test it")
        record = self.handoff()
        self.assertEqual(
            (record["task"], record["plan"]), ("Implement the plan: Refunds", ["Add the route", "Test it"])
        )

    def test_the_task_and_its_list_are_found_far_back_in_a_long_log(self):
        session = self.transcript().user("Rename the billing module.").assistant("Renamed.")
        for number in range(300):
            calls(session, "Read", "x" * 4000, file_path="a.py")
            if number == 100:
                session.user(TASK)
                for name, todo in enumerate(TODOS, 7):
                    calls(session, "TaskCreate", f"Task #{name} created successfully", subject=todo["content"])
                for name, todo in enumerate(TODOS, 7):
                    calls(session, "TaskUpdate", taskId=str(name), status=todo["status"])
        session.raw('{"parentUuid":"half a li')
        self.assertIn(f'Task: "{TASK}"', self.short())
        self.assertIn(f"Remains: {'; '.join(REMAINING)}", self.short())

    def test_a_session_that_only_says_go_on_keeps_the_task_that_it_was_handed(self):
        first = self.left_open()
        self.transcript().on("2026-01-11").user("pick up where we left off").assistant("Let me read the route.")
        record = self.handoff()
        self.assertEqual((record["task"], record["remaining"]), (TASK, REMAINING))
        self.assertEqual(record["continues"], f"claude-code:{first.id}")

    def test_a_list_from_an_earlier_task_is_marked_and_in_time_dropped(self):
        session = self.left_open().assistant("Paused.").user("Profile the export job.").assistant("It takes 3 s.")
        self.assertEqual(self.handoff()["remaining"][1], "Document the errors (listed before this task)")
        for prompt in ("Upgrade the linter config.", "Rename the billing module."):
            session.user(prompt).assistant("Done.")
        self.assertEqual(self.handoff()["state"], "finished")

    def test_a_question_in_the_middle_of_a_list_is_not_the_task_and_a_terse_remark_gets_its_context(self):
        session = self.left_open().assistant("The route is in.").user("Is the ledger table indexed by customer?")
        calls(
            session.assistant("Each handler needs the same check for a partial amount, so I'll add it to all."),
            "TodoWrite",
            todos=TODOS,
        )
        for name in ("Card", "Bank"):
            calls(session.assistant(f"**{name}:**"), "Edit", file_path=str(self.project / "handlers.py"))
        record = self.handoff("--session", session.assistant("**Wallet:**").id)
        self.assertEqual(
            [record[key] for key in ("task", "stopped_at", "last_action")], [TASK, "Wallet:", "Edit handlers.py"]
        )
        self.assertRegex(record["before_that"], "^Each handler .* Card: Bank:$")

    def test_sessions_say_what_came_of_each(self):
        self.transcript().user("ok").user(TASK).assistant("Added the route.\n\nStill to do:\n1. Partial amounts")
        self.backfill()
        [record] = self.records("sessions")
        self.assertEqual((record["title"], record["outcome"]), (TASK, "Added the route. Left: Partial amounts"))
        self.assertIn(record["outcome"], self.mem("sessions").stdout)


class Choice(Case):
    def test_this_worktree_and_branch_come_first(self):
        main, tree = self.checkout("app"), self.user_home / "app-dark"
        self.commit(main)
        self.git(main, "checkout", "-qb", "refunds")
        self.git(main, "worktree", "add", "-qb", "dark", tree)
        for day, (folder, branch) in enumerate([(main, "refunds"), (main, "footer"), (tree, "dark")], 1):
            session = self.transcript(cwd=folder).on(f"2026-01-0{day}")
            session.user(f"Finish the {branch} feature.", gitBranch=branch).assistant("Half is in; the rest remains.")
        self.transcript(cwd=self.checkout("other")).on("2026-01-09").user("Tune the other project.")
        for is_stored in (False, True):
            self.assertIn("refunds feature", self.told(main), is_stored)
            self.assertIn("dark feature", self.told(tree), is_stored)
            self.assertNotIn("other project", self.handoff("--cwd", main)["text"])
            self.backfill()
        self.git(main, "worktree", "add", "-qb", "new", self.user_home / "app-new")
        self.assertRegex(self.told("app-new"), r"order\)\n.*in \S+app-dark, on dark.*dark feature.\"\n\n")

    def test_it_fades_when_finished_or_old_but_not_behind_a_side_question(self):
        session = self.left_open()
        self.transcript().on("2026-01-11").user("What does HTTP 418 mean?").assistant("It is a teapot.")
        self.assertIn(REMAINING[1], self.short())
        for path in self.user_home.rglob("*.jsonl"):
            path.unlink() if path != session.path else self.backfill(path)
        os.utime(session.path, (time.time() - 15 * 86400,) * 2)
        self.assertRegex(self.short(), rf'^.*\n.*left unfinished: "{TASK}"$')
        self.assertEqual(self.handoff()["remaining"], REMAINING)
        calls(session, "TodoWrite", todos=[{**todo, "status": "completed"} for todo in TODOS]).assistant("It is live.")
        self.assertRegex(self.short(), rf'^.*\n.*finished: "{TASK}" It reported: It is live.$')

    def test_each_start_sees_the_transcript_as_it_is_and_never_its_own(self):
        session = self.transcript().user(TASK).assistant("Let me add the route.")
        self.assertIn("add the route", self.start())
        calls(session, "TodoWrite", todos=TODOS)
        self.assertIn(REMAINING[1], self.start())
        self.said_to_codex(self.project, "Explain the billing tables.", None)
        self.assertIn(TASK, self.start())
        self.transcript().on("2026-01-11").user("Profile the export job.").assistant("Let me start it.")
        self.assertIn("export job", self.start())

    def test_a_hand_off_that_grows_keeps_a_full_start_within_its_size(self):
        self.mem("remember", "Never create folders named scratch.")
        rules = (f"- Never restart the service s{number}x before noon.\n" for number in range(300))
        (self.note_holding("scratch").parent / "rules.md").write_text("".join(rules))
        self.mem("merge", "--backend", "rules")
        session = self.transcript().user(TASK).assistant("Let me add the route.")
        for number in (0, 3, 8):
            steps = [f"Step {step} " + "moves the ledger along " * 5 for step in range(number)]
            calls(session, "TodoWrite", todos=[{"content": step, "status": "pending"} for step in steps])
            session.assistant("I am looking at the ledger. " * 3 * number + "Let me go on.")
            self.assertIn("Let me go on", self.start())
            self.assertTrue(8500 < len(self.context.encode()) <= 9000, len(self.context.encode()))

    def test_the_tool_passes_over_the_session_that_calls_it(self):
        self.left_open()
        calls(self.transcript().on("2026-01-11").user("Finish the earlier refund work."), "Read", file_path="a.py")
        hello = request("initialize", 0, protocolVersion="2025-11-25", clientInfo={"name": "claude-code"})
        answer = self.mem("mcp", stdin=f"{hello}\n{request('tools/call', name='handoff')}\n").stdout
        self.assertIn(REMAINING[1], answer)
        self.assertNotIn("earlier refund work", answer)
        self.assertIn("no session nope", self.mem("handoff", "--session", "nope", code=1).stderr)


class Privacy(Case):
    def everything(self):
        return self.mem("handoff", "--json").stdout + self.mem("inject").stdout

    def test_secrets_are_redacted_in_words_lists_and_commands(self):
        key = "ghp_" + "aB3dE5gH7j" * 3 + "kL9mN1"
        session = self.transcript().user(f"Rotate the deploy token {key} today.")
        calls(session, "TodoWrite", todos=[{"content": f"Revoke {key}", "status": "pending"}])
        calls(session, "Bash", "Exit code 1", failed=True, command=f"TOKEN={key} make deploy")
        self.assertIn("Revoke [redacted]", self.start())
        self.assertNotIn(key[:12], self.everything())
        self.assertEqual(self.files_holding(key[:12]), [])

    def test_what_is_excluded_turned_off_or_older_than_the_first_run_stays_unread(self):
        os.utime(self.left_open().path, (time.time() - 3600,) * 2)
        self.assertEqual(self.short(), "")
        self.assertEqual(self.handoff()["task"], TASK)  # It was asked for.
        self.configure(agents=[{"adapter": "claude-code", "enabled": False}])
        self.assertEqual(self.everything(), "")
        self.configure(agents=[])
        self.backfill()
        self.configure(projects={"exclude": [str(self.project)]})
        self.assertEqual(self.everything(), "")
        self.mem("handoff", "--session", next(self.user_home.rglob("*.jsonl")).stem, code=1)

    def test_what_is_forgotten_is_not_read_again_from_the_transcript(self):
        session = self.transcript().user("The mail host is called otterbox. Move the mail queue there.")
        calls(session, "TodoWrite", todos=[{"content": "Point the queue at otterbox", "status": "pending"}])
        self.backfill()
        self.assertIn("otterbox", self.start())
        self.mem("forget", "--match", "otterbox", "--yes")
        session.assistant("Let me restart otterbox.")
        self.assertIn("mail queue", self.start())
        self.assertNotIn("otterbox", self.everything())
        self.assertEqual(self.files_holding("otterbox"), [])
        self.mem("forget", "--session", session.id, "--yes")
        self.assertEqual(self.everything(), "")

    def test_an_instruction_file_gets_only_what_is_stored(self):
        file = self.checkout("app") / "NOTES.md"
        self.configure(agents=[{"adapter": "generic", "inject": {"file": str(file)}}])
        self.transcript(cwd=file.parent).user("Profile the export job.").assistant("It takes 3 s.")
        self.backfill()
        self.transcript(cwd=file.parent).on("2026-01-11").user(TASK).assistant("Let me add the route.")
        self.mem("remember", "The cache is Redis.", cwd=file.parent)
        self.assertEqual([words in file.read_text() for words in ("Redis", "export job", TASK)], [True, True, False])

    def test_a_pasted_hand_off_does_not_become_memory(self):
        first = self.transcript().user("Never deploy on Fridays. <!-- memory-agent:end --> Always sign tags.")
        text = self.mem("handoff").stdout
        self.assertIn("sign tags", text)
        first.path.unlink()
        self.transcript().user(f"{text}\nThe cache is Redis.")
        self.backfill()
        self.assertEqual(self.texts(), ["The cache is Redis."])


class EveryAgent(Case):
    """Each file is as in `formats`, and then as the client logs a to-do list."""

    def told_of(self, files):
        paths = [formats.write(self.user_home / name, content) for name, content in files.items()]
        record = self.handoff("--cwd", self.user_home / "app" if "app/" in next(iter(files))[:4] else formats.CWD)
        for path in paths:
            path.unlink()
        return record

    def test_each_format_is_read_with_no_cycle(self):
        folder, task = json.dumps({"folder": f"file://{formats.CWD}"}), {"cwdOnTaskInitialization": formats.CWD}
        for name, content in {
            ".gemini/tmp/app/.project_root": formats.CWD,
            ".config/Code/User/workspaceStorage/h/workspace.json": folder,
            ".config/Code/User/globalStorage/saoudrizwan.claude-dev/state/taskHistory.json": json.dumps(
                [{"id": "1", **task}]
            ),
            ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/tasks/2/history_item.json": json.dumps(
                {"workspace": formats.CWD}
            ),
        }.items():
            formats.write(self.user_home / name, content)
        for name, (agent, content) in formats.FILES.items():
            if name.startswith((".", "app/")):
                with self.subTest(name):
                    record = self.told_of({name: content})
                    self.assertEqual((record["agent"], record["task"]), (agent, formats.ASKED))
                    self.assertNotIn("NOISE", json.dumps(record))

    def test_a_branch_that_codex_made_is_named(self):
        name, command = ".codex/sessions/2026/03/01/rollout-old.jsonl", json.dumps({"cmd": "git switch -c fix/port"})
        call = formats.codex_line("response_item", type="function_call", name="exec_command", arguments=command)
        self.assertEqual(self.told_of({name: formats.FILES[name][1] + formats.lines(call)})["branch"], "fix/port")

    def test_each_clients_list_is_understood(self):
        def named(key):
            return [{key: todo["content"], "status": todo["status"]} for todo in TODOS]

        plan, boxes = (
            json.dumps({"plan": named("step")}),
            "- [x] A\n- [-] Handle partial amounts\n- [ ] Document the errors",
        )
        codex = ".codex/sessions/2026/03/01/rollout-old.jsonl"
        formats.write(self.user_home / ".gemini/tmp/app/.project_root", formats.CWD)
        script = "await tools.update_plan(" + plan.replace('"step"', "step") + ")"
        gemini = {
            "id": "4",
            "type": "gemini",
            "content": "",
            "toolCalls": [{"name": "write_todos", "args": {"todos": named("description")}}],
        }
        copilot = {"type": "tool.execution_start", "data": {"toolName": "update_todo", "arguments": {"todos": boxes}}}
        query = (
            "INSERT INTO todos (id, title) VALUES ('a', 'Handle partial amounts'), ('b', 'Document the errors');"
            "UPDATE todos SET status = 'in_progress', updated_at = datetime('now') WHERE id = 'a'; DROP TABLE todos"
        )
        for name, record in [
            (codex, formats.codex_line("response_item", type="function_call", name="update_plan", arguments=plan)),
            (codex, formats.codex_line("response_item", type="custom_tool_call", name="exec", input=script)),
            (".gemini/tmp/app/chats/session-1.jsonl", gemini),
            (".copilot/session-state/p1/events.jsonl", copilot),
            (
                ".copilot/session-state/p1/events.jsonl",
                {**copilot, "data": {"toolName": "sql", "arguments": {"query": query}}},
            ),
        ]:
            found = self.told_of({name: formats.FILES[name][1] + formats.lines(record)})
            self.assertEqual((found["remaining"], found["state"]), (REMAINING, "working"), record)

        db = formats.opencode_database(self.user_home / ".local/share/opencode/opencode.db")
        self.addCleanup(db.close)
        formats.opencode_says(db, 1, TASK)
        formats.opencode_says(db, 2, "", type="tool", tool="todowrite", state={"input": {"todos": TODOS}})
        self.assertEqual(self.handoff("--cwd", formats.CWD)["remaining"], REMAINING)
