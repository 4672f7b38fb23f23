"""A 30B-class thinking model on the user's own server: which is picked, how it is loaded, and how much it may say."""

import json
from unittest import mock
from urllib.parse import urlsplit

from adapters.model import local_choice
from compile.test_backends_local import ANSWER, FACT, completion, listing, llama_cpp
from support.model import Raw
from support.sandbox import InProcess

THINKER = "qwen/qwen3.6-35b-a3b"


class Local(InProcess):
    def setUp(self):
        super().setUp()
        self.configure(model={"route": {"backend": "rules"}, "merge": {"backend": "rules"}})
        self.mem("capture")
        self.transcript().user(FACT)

    def lm_studio(self):
        """Nothing is loaded. Returns the server, and the loads that it is asked for."""
        loads = []

        def models(_):
            instances = [{"config": {"context_length": load["context_length"]}} for load in loads]
            thinker = {"key": THINKER, "type": "llm", "max_context_length": 262144, "loaded_instances": instances}
            return {"models": [{"key": "huge-235b", "type": "llm"}, {"key": "tiny-1b", "type": "llm"}, thinker]}

        pages = {
            "/v1/models": listing(THINKER),
            "/api/v1/models": models,
            "/api/v1/models/load": lambda body: loads.append(body) or {"instance_id": "i"},
        }
        patch = mock.patch("atexit.register")  # The server is gone by then.
        self.at_exit = patch.start()
        self.addCleanup(patch.stop)
        return self.model(pages=pages), loads


class Loading(Local):
    def test_one_that_fits_is_loaded_with_room_to_think_but_never_unattended(self):
        server, loads = self.lm_studio()
        self.mem("cycle", code=None)
        self.assertEqual((loads, server.requests), ([], []))
        self.mem("cycle", "--yes")
        self.assertEqual(loads, [{"model": THINKER, "context_length": 24576}])
        self.assertEqual([(each["model"], each["max_tokens"]) for each in server.requests], [(THINKER, 8192)])
        self.assertIn("i", [call.args[-1] for call in self.at_exit.call_args_list])

    def test_a_model_that_is_named_as_people_type_it_is_loaded_unattended(self):
        _, loads = self.lm_studio()
        self.configure(model={"extract": {"model": "Qwen3.6-35B-A3B"}})
        self.mem("cycle")
        self.assertEqual(([load["model"] for load in loads], self.texts()), ([THINKER], [FACT]))

    def test_ollama_is_given_the_context_with_every_request(self):
        bodies = []

        def answer(body):
            bodies.append(body)
            return {"message": {"content": ANSWER}, "done_reason": "stop"}

        def running(_):
            return {"models": [{"name": "q:latest", "context_length": 24576 if bodies else 4096}]}

        pages = {"/v1/models": listing("q:latest"), "/api/show": {"details": {"parameter_size": "35.9B"}}}
        self.model(pages={**pages, "/api/ps": running, "/api/generate": answer, "/api/chat": answer})
        self.mem("cycle")
        self.assertEqual(([body["options"]["num_ctx"] for body in bodies], self.texts()), ([24576, 24576], [FACT]))

    def test_a_router_is_asked_for_the_named_model_and_not_the_loaded_one(self):
        models = [{"id": "tiny-1b", "status": {"value": "loaded"}}, {"id": THINKER, "status": {"value": "unloaded"}}]
        server = self.model(pages={"/v1/models": {"data": models}})
        self.configure(model={"extract": {"model": THINKER}})
        self.mem("cycle")
        self.assertEqual([each["model"] for each in server.requests], [THINKER])


class Thinking(Local):
    def test_a_model_that_cannot_be_told_not_to_think_gets_the_whole_context(self):
        def think(_):
            enough = server.requests[-1]["max_tokens"] > 20_000
            return completion(content=ANSWER) if enough else completion("length", reasoning_content="Hmm.")

        server = self.model(pages=llama_cpp(32768, n_params=35 * 10**9), extract=think)
        self.mem("cycle")
        self.assertEqual((self.texts(), len(server.requests)), ([FACT], 2))

    def test_thinking_without_end_is_named_and_parks_nothing(self):
        server = self.model(pages=llama_cpp(32768), extract=lambda _: completion("length", content="<think>Hmm."))
        for _ in range(4):
            self.assertIn("tokens of thinking", self.mem("cycle", "--yes", code=1).stderr)
        server.script["extract"] = lambda _: ANSWER
        self.mem("cycle", "--yes")
        self.assertEqual(self.texts(), [FACT])


class Servers(Local):
    def test_a_server_is_found_on_the_port_that_its_variable_names(self):
        port = urlsplit(self.model().url).port
        self.configure(backends={"local": {}})
        with mock.patch.object(local_choice, "PORTS", ()):
            self.mem("cycle", env={"OLLAMA_HOST": f"0.0.0.0:{port}"})
        self.assertEqual([fact["by"] for fact in self.facts()], ["model"])

    def test_a_401_asks_for_a_token(self):
        self.model(pages={"/v1/models": Raw({"error": "Unauthorized"}, 401)})
        self.assertIn("needs an API token", self.mem("cycle", "--backend", "local", code=1).stderr)

    def test_no_outage_parks_input_whatever_its_status(self):
        server = self.model()
        for status, said in ((400, "Failed to load model"), (400, "?"), (404, "?"), (500, "?"), (200, "crashed")):
            server.script["extract"] = mock.Mock(return_value=Raw({"error": said}, status))
            self.mem("cycle", "--yes", code=1)
        server.script["extract"] = lambda _: json.loads(ANSWER)
        self.mem("cycle", "--yes")
        self.assertEqual(self.texts(), [FACT])
