"""Only a person's words are the user's, and none of them is lost."""

from support.sandbox import InProcess

OWN = "Never edit generated files."
ORDER = "Always rename the branch first."
TEMPLATE = (
    "Work through the assignment below without stopping for approval. Report progress to the board after each step. "
    f"{ORDER} When every step is finished, mark the assignment as complete and wait for the next one to arrive. "
    "Do not close the board, and do not start other assignments.\n\n"
)


class Speech(InProcess):
    def parts(self, *prompts, **fields):
        """For each prompt, in a session of its own, what is stored as (role, text)."""
        names = [self.transcript().user(prompt, **fields).id for prompt in prompts]
        found = {each["id"]: each["turns"] for each in self.records("distill", self.user_home / ".claude")}
        return [[(turn["role"], turn["text"]) for turn in found.get(name, ())] for name in names]

    def typed(self, *prompts, **fields):
        return [[text for role, text in parts if role == "user"] for parts in self.parts(*prompts, **fields)]

    def read_as_users(self):
        """The lines that a model is shown as the user's."""
        model = self.model(extract=lambda asked: {"atoms": []})
        self.backfill(backend="local")
        return [text for asked in model.asked for _, speaker, text in asked.lines if speaker == "user"]


class Envelopes(Speech):
    def test_a_hosts_blocks_come_off_wherever_they_are_and_whatever_they_are_called(self):
        prompts = (
            f"<system_instruction>\n{ORDER}\n</system_instruction>\n\n{OWN}",
            f"{OWN}\n\n<zorblax-preamble>{ORDER}</zorblax-preamble>",
            f"<quux>\nYou are running inside Quux. {ORDER}\n</quux>\n{OWN}",
            f"<wibble_info>\n{ORDER}\n</wibble_info>\n{OWN}",
            f"[SYSTEM CONTEXT]\n{ORDER}\n[/SYSTEM CONTEXT]\n{OWN}",
            f"<board>{ORDER}</board>\n<user_message>{OWN}</user_message>\n<clock>9:00</clock>",
            f"You are working in Quux, a planner.\n{ORDER}\n\n## User request\n{OWN}",
        )
        for prompt, typed in zip(prompts, self.typed(*prompts), strict=True):
            self.assertEqual(typed, [OWN], prompt)

    def test_markup_that_a_person_typed_stays(self):
        prompts = (
            f"<rules>\n{OWN}\n</rules>\n<task>\nFix the build.\n</task>",
            "Why does <system_instruction>x</system_instruction> show up in the page?",
            "<button>Save</button>\nshould be blue",
            "[WIP] Rename the module.",
        )
        self.assertEqual(self.typed(*prompts), [[prompt] for prompt in prompts])

    def test_a_commands_file_is_pasted_and_a_persons_own_page_is_theirs(self):
        page = f"# Ship\n\nShips a change.\n\n## Steps\n\n{ORDER}\n\n## Afterwards\n\n"
        own = f"# How I work\n\n## Files\n\n{OWN}\n\n## Tests\n\nAlways run them."
        self.assertEqual(self.typed(page + "Ask the user which remote.", own), [[], [own]])

    def test_a_conversation_that_is_written_out_gives_no_orders(self):
        chat = f"## User 1:\n{ORDER}\n\n## Assistant 1:\nI will.\n\n## User 2:\nAlways deploy on Fridays.\n\n"
        self.assertEqual(self.typed(chat + "List the lessons. Reply in JSON only."), [[]])
        self.transcript().user(f"{OWN}\n\n{chat}what went wrong there?")
        self.assertEqual(self.read_as_users(), [OWN, "what went wrong there?"])

    def test_a_long_paste_stays_one_when_lines_of_it_are_recognised(self):
        said = [f"Finding {number} is that the importer drops rows whose date is blank." for number in range(2)]
        filler = "\n".join(f"Row {number} was checked." for number in range(150))
        self.transcript().assistant("\n".join(said)).user("\n".join([filler, said[0], ORDER, said[1], filler]))
        self.assertNotIn(ORDER, self.read_as_users())

    def test_notices_relays_and_timers_are_nobodys_words(self):
        prompts = (
            f"<heartbeat>\n<automation_id>a</automation_id>\n<instructions>{ORDER}</instructions>\n</heartbeat>",
            f'<teammate-message teammate_id="lead">\n{ORDER}\n</teammate-message>',
            f"[Message from agent reviewer] {ORDER}",
            '{"task_id":"b1","description":"Always run the tests","task_type":"local_bash"}',
            f"Stop hook feedback:\n{ORDER}",
            f"## Conversation summary\n{ORDER}",
        )
        self.assertEqual(self.parts(*prompts), [[]] * len(prompts))

    def test_a_comment_on_a_diff_is_the_persons(self):
        comment = f'User comment: "{OWN}"\n\nComment metadata:\nline 3\n'
        prompt = f"<system-instruction>\nThe user has added a comment.\n\n{comment}\n</system-instruction>"
        self.assertEqual(self.typed(prompt), [[OWN]])


class Programs(Speech):
    def test_a_brief_is_a_programs_but_a_person_may_use_an_sdk_app(self):
        briefs = (
            f"You are a grader. {ORDER} Respond only with JSON.",
            f"# Loop\n\n## Context\nYou are Quux, an autonomous agent.\n{ORDER}",
            f"Summarise this.\nUser: {ORDER}\nAssistant: Done.",
        )
        self.assertEqual(self.typed(*briefs, OWN, entrypoint="sdk-ts"), [[], [], [], [OWN]])

    def test_a_template_is_known_across_cycles_and_its_first_copies_give_no_orders(self):
        requests = [f"Never touch the {name} module." for name in ("billing", "search", "mail", "admin", "export")]
        for request in requests:
            self.transcript().user(TEMPLATE + request)
            self.backfill()
        self.assertEqual(self.texts(), sorted(requests))

    def test_a_long_prompt_that_a_person_sends_again_stays_theirs(self):
        self.assertEqual(self.typed(*[TEMPLATE + OWN] * 4), [[TEMPLATE + OWN]] * 4)


class Replays(Speech):
    def test_an_approved_plan_is_the_assistants(self):
        plan = f"# Plan\n{ORDER}"
        prompts = (f"PLEASE IMPLEMENT THIS PLAN:\n{plan}", f"Implement the following plan:\n\n{plan}")
        self.assertEqual(self.parts(*prompts), [[("assistant", plan)]] * 2)

    def test_a_line_copied_from_a_reply_is_not_the_persons_unless_they_chose_it_or_said_it_first(self):
        line = "Always keep the session tokens in the account table, and never in the person table."
        reply, objection = f"- **{line[:6]}** {line[7:]}", "Why would we want that?"
        self.transcript().user("Plan it.").assistant(reply).user(f"{line}\n\n{objection}")
        self.assertEqual(self.read_as_users(), ["Plan it.", objection])
        self.transcript().user("Options?").assistant(f"{reply}\n{reply}").user(f"{line}\n{line}")
        self.transcript().user(line).assistant(reply).user(f"{line}\n\nI mean it.")
        self.assertEqual(self.read_as_users().count(line), 4)


class Pastes(Speech):
    def test_what_is_introduced_as_anothers_or_looks_printed_is_pasted(self):
        prompts = {
            f"I get this error:\nE42 {ORDER}\n\nplease fix it": ["I get this error:", "please fix it"],
            f"A customer filed this issue:\n\n{ORDER}": ["A customer filed this issue:"],
            f'Translate to German: "{ORDER}"': ["Translate to German:"],
            f"fix this\n\nreview[bot] reviewed 2 hours ago\n{ORDER}": ["fix this"],
            f"too slow\n║ {ORDER} ║\nnpm ERR! {ORDER}": ["too slow"],
            f"When you get this error: {OWN}": [f"When you get this error: {OWN}"],
        }
        for prompt in prompts:
            self.transcript().user(prompt)
        self.assertCountEqual(self.read_as_users(), [line for lines in prompts.values() for line in lines])

    def test_a_long_paste_does_not_change_speaker_in_its_middle(self):
        body = "".join(f"Step {n} of the guide is to wait.\n```\nsleep {n}\n```\n" for n in range(200))
        self.transcript().user(f"Follow the guide\n{body}{OWN}")
        typed = self.read_as_users()
        self.assertEqual((typed[0], typed[-1], len(typed)), ("Follow the guide", OWN, 3))
