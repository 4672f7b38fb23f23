"""The backends that need no account: a local server, the running agent, and recorded answers."""

import json

from support.model import Asked, Raw, add_all, atom, every_user_line
from support.sandbox import InProcess

FACT = "The cache is Redis."
ANSWER = json.dumps({"atoms": [atom([1], FACT)]})


def completion(finish="stop", tokens=0, **message):
    return Raw({"choices": [{"message": message, "finish_reason": finish}], "usage": {"prompt_tokens": tokens}})


def listing(*names):
    return {"data": [{"id": name} for name in names]}


def llama_cpp(context, **meta):
    return {"/v1/models": {"data": [{"id": "x.gguf", "meta": {"n_ctx": context, "n_ctx_train": 131072, **meta}}]}}


def ollama(names, running):
    def show(body):
        return {"capabilities": ["embedding" if "vectors" in body["model"] else "completion"]}

    return {"/v1/models": listing(*names), "/api/ps": {"models": running}, "/api/show": show}


class Discovery(InProcess):
    def first_request(self, pages):
        model = self.model(pages=pages)
        self.transcript().user(FACT)
        self.mem("backfill", "--adopt", "--yes")
        self.assertEqual([fact["by"] for fact in self.facts()], ["model"])
        return model.requests[0]["model"], model.requests[0]["max_tokens"]

    def test_lm_studio_gives_its_loaded_chat_model_and_the_context_it_was_loaded_with(self):
        models = [
            {"key": "vectors-99b", "type": "embedding", "loaded_instances": [{}]},
            {"key": "big-70b", "type": "llm", "loaded_instances": []},
            {
                "key": "q-8b",
                "type": "llm",
                "max_context_length": 99999,
                "loaded_instances": [{"config": {"context_length": 6000}}],
            },
        ]
        pages = {"/v1/models": listing("vectors-99b", "big-70b", "q-8b"), "/api/v1/models": {"models": models}}
        self.assertEqual(self.first_request(pages), ("q-8b", 2000))

    def test_an_older_lm_studio_does_too(self):
        models = [{"id": "big-70b", "type": "llm"}, {"id": "q-8b", "type": "llm", "state": "loaded"}]
        pages = {"/v1/models": listing("big-70b", "q-8b"), "/api/v0/models": {"data": models}}
        self.assertEqual(self.first_request(pages)[0], "q-8b")

    def test_ollama_gives_the_model_that_is_running(self):
        pages = ollama(["big:70b", "q:8b"], [{"name": "q:8b", "context_length": 9000}])
        self.assertEqual(self.first_request(pages), ("q:8b", 3000))

    def test_ollama_never_gives_an_embedding_model_or_one_in_its_cloud(self):
        pages = ollama(["vectors:99b", "huge:480b-cloud", "q:8b"], [])
        self.assertEqual(self.first_request(pages), ("q:8b", 4096 // 3))

    def test_tasks_fit_the_context_that_llama_cpp_really_has(self):
        model = self.model(pages=llama_cpp(2048), extract=lambda asked: {"atoms": []})
        chat = self.transcript()
        for number in range(150):
            chat.user(f"Worker w{number} is in rack r{number} of the north hall.")
        self.backfill(backend="local")
        self.assertEqual(sum(len(asked.lines) for asked in model.asked), 150)
        for request in model.requests:
            size = sum(len(message["content"]) for message in request["messages"])
            self.assertLess(size / 3 + request["max_tokens"], 2048)

    def test_a_server_that_is_loading_or_lacks_the_named_model_says_so(self):
        self.transcript().user(FACT)
        self.model(pages={"/v1/models": Raw({"error": {"message": "Loading model"}}, 503)})
        self.assertIn("still loading", self.backfill(backend="local", code=1).stderr)
        self.model(pages={"/v1/models": listing("q-8b")})
        self.configure(model={"extract": {"models": {"local": "other"}}})
        self.assertIn("It has: q-8b", self.backfill(backend="local", code=1).stderr)


class Replies(InProcess):
    def setUp(self):
        super().setUp()
        self.chat = self.transcript().user(FACT)

    def outcome(self, reply, code):
        self.model(extract=lambda asked: reply)
        return self.backfill(backend="local", code=code).stderr

    def test_reasoning_and_fences_around_the_answer_are_ignored(self):
        self.outcome(f'<think>Perhaps {{"atoms": []}}</think>\nHere:\n```json\n{ANSWER}\n```', 0)
        self.assertEqual(self.texts(), [FACT])

    def test_an_answer_in_the_reasoning_field_is_found(self):
        self.outcome(completion(content="", reasoning_content=ANSWER), 0)
        self.assertEqual(self.texts(), [FACT])

    def test_no_kind_of_failure_counts_as_no_facts(self):
        nothing = '{"atoms": []}'
        for reply, cause in (
            (completion("length", content=nothing), "cut off"),
            (completion(content=""), "empty"),
            (completion(tokens=40, content=nothing), "silently cut"),
            (Raw({"error": {"message": "request exceeds the available context size"}}, 400), "does not fit"),
            (Raw({"error": "Trying to keep the first 9 tokens when context length is 4"}), "does not fit"),
            (Raw({"error": "out of memory"}, 500), "out of memory"),
            (f"<think>{nothing}", "not the JSON"),
        ):
            with self.subTest(cause):
                self.assertIn(cause, self.outcome(reply, 1))
        self.outcome(ANSWER, 0)
        self.assertEqual(self.texts(), [FACT])

    def test_a_server_that_others_have_filled_parks_nothing(self):
        for error in ("Context size has been exceeded.", "failed to create context: context size 32768"):
            for _ in range(3):
                self.assertIn(error, self.outcome(Raw({"error": {"message": error}}, 500), 1))
            self.assertEqual(self.records("status")[0]["parked"]["sessions"], [])

    def test_a_chunk_that_overflows_is_asked_again_in_halves(self):
        self.model(extract=lambda a: every_user_line(a) if len(a.lines) < 12 else completion("length", content="{"))
        for number in range(15):
            self.chat.user(f"Worker w{number} is in rack r{number}.")
        self.backfill(backend="local")
        self.assertEqual(len(self.facts()), 16)

    def test_a_server_that_refuses_the_reasoning_switch_is_asked_without_it(self):
        refusal = Raw({"error": "unknown field"}, 400)
        model = self.model(extract=lambda asked: refusal if "reasoning_effort" in model.requests[-1] else ANSWER)
        self.backfill(backend="local")
        self.assertEqual(["reasoning_effort" in request for request in model.requests], [True, False, False])

    def test_a_small_models_discard_is_offered_to_a_stronger_one_and_holds_nothing_up_meanwhile(self):
        self.model(pages=llama_cpp(4096), merge=lambda asked: {"operations": [{"atom": "A1", "op": "discard"}]})
        self.backfill(backend="local")
        self.configure(backends={"local": {"url": "off://no-server"}})
        self.assertEqual((self.records("merge")[0]["queued"], self.facts()), (None, []))
        self.model(pages=llama_cpp(32768, n_params=35 * 10**9))
        self.mem("merge")
        self.assertEqual(self.texts(), [FACT])


class Session(InProcess):
    def tasks(self):
        said = self.backfill(backend="session", code=3).stderr
        tasks = sorted((self.home / "state/tasks").glob("*.md"))
        self.assertTrue(tasks and all(str(task) in said for task in tasks))
        return tasks

    def answer(self, task, script):
        asked = Asked("", task.read_text("utf-8").rpartition("\n<")[0])
        task.with_suffix(".answer.json").write_text(json.dumps(script(asked)))

    def test_tasks_go_out_as_files_and_a_rerun_continues_while_the_transcript_grows(self):
        chat = self.transcript().user(FACT)
        [task] = self.tasks()
        task.with_suffix(".answer.json").write_text(ANSWER)
        chat.user("The queue is Kafka.")
        [task] = self.tasks()
        self.assertTrue(task.name.startswith("merge"))
        self.answer(task, add_all)
        self.backfill(backend="session")
        self.assertEqual((self.texts(), list((self.home / "state/tasks").iterdir())), ([FACT], []))
        self.assertIn("Kafka", self.tasks()[0].read_text("utf-8"))

    def test_a_bad_answer_is_refused_and_asked_again(self):
        self.transcript().user(FACT)
        [task] = self.tasks()
        task.with_suffix(".answer.json").write_text("I found nothing.")
        self.assertIn("refused", self.backfill(backend="session", code=3).stderr)
        self.assertEqual(self.tasks(), [task])
        task.with_suffix(".answer.json").write_text("[]")
        self.backfill(backend="session")


class Stub(InProcess):
    def test_it_replays_its_file_and_is_never_chosen_unasked(self):
        answers = [("extract", json.loads(ANSWER)), ("merge", {"operations": [{"atom": "A1", "op": "add"}]})]
        lines = (json.dumps({"phase": phase, "answer": answer}) + "\n" for phase, answer in answers)
        (self.home / "answers.jsonl").write_text("".join(lines))
        self.configure(backends={"stub": {"answers": "answers.jsonl"}})
        self.transcript().user(FACT)
        self.assertEqual(self.records("backfill", "--adopt")[0]["backends"]["extract"], "rules")
        self.backfill(backend="stub")
        self.assertEqual([(fact["text"], fact["by"]) for fact in self.facts()], [(FACT, "model")])

    def test_without_a_file_it_names_the_setting(self):
        self.transcript().user(FACT)
        self.assertIn("backends.stub.answers", self.backfill(backend="stub", code=1).stderr)
