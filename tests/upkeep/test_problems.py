"""`status` names what needs attention, with the command for it."""

import json

from support.asking import Asking


class Problems(Asking):
    def problems(self):
        return {problem["about"]: problem for problem in self.records("status")[0]["problems"]}

    def test_no_usable_model_is_a_problem_until_one_is_found_or_the_rules_are_chosen(self):
        self.said("Always run the linter.")
        self.assertEqual(list(self.problems()), ["Model"])
        self.configure(background={"enabled": False})
        self.assertRegex(self.mem("status").stdout, "No model is usable.*by rules.*`setup`")
        self.configure(model={phase: {"backend": "rules"} for phase in self.records("status")[0]["backends"]})
        self.assertEqual(self.problems(), {})

    def test_a_long_time_without_an_update_is_a_problem(self):
        self.model()
        self.said("Always run the linter.")
        self.assertEqual(self.problems(), {})
        (self.home / "state/health.json").write_text(json.dumps({"lastSuccess": "2020-01-01T00:00:00Z"}))
        self.assertEqual(self.problems()["Updates"]["command"], "doctor")
        self.configure(background={"enabled": False})
        self.assertRegex(self.problems()["Updates"]["message"], r"not updated for [\d,]+ days. Background .* off")
