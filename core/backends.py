"""The backends. Each but `rules` has a module of its name in adapters/model."""

from typing import NamedTuple

from core.setting_types import Setting

_TEXT = Setting(str)


class Backend(NamedTuple):
    offer: str = ""  # How `setup` offers it.
    settings: dict[str, Setting] | None = None  # Its keys under `backends` in config.json.
    has_models: bool = False  # config.json can name a model for it.
    automatic: str = ""  # Why `auto` took it. With no reason, `auto` never does.
    answers_later: bool = False  # Its tasks go out as files, and a rerun picks up the answers.
    plan: str = ""  # The user's plan that it spends. Each needs its own `agreed`.


def _plan_settings(command: str) -> dict[str, Setting]:
    return {
        "agreed": Setting(bool),
        "command": Setting(str, command),
        "parallel": Setting(int, 2, least=1),
        "callsPerMinute": Setting(int, 20, least=1),
        "timeoutSeconds": Setting(int, 300, least=1),
    }


BACKENDS = {
    "subscription": Backend(
        "Your Claude plan: the best notes; redacted conversation goes to Anthropic",
        _plan_settings("claude"),
        has_models=True,
        automatic="you agreed to the use of your Claude plan",
        plan="Claude plan",
    ),
    "codex": Backend(
        "Your ChatGPT plan, through Codex: redacted conversation goes to OpenAI",
        _plan_settings("codex"),
        has_models=True,
        automatic="you agreed to the use of your ChatGPT plan",
        plan="ChatGPT plan",
    ),
    "local": Backend(
        "A model on this machine",
        {
            "url": _TEXT,
            "apiKeyEnv": _TEXT,
            "contextTokens": Setting(int, least=1024),
            "timeoutSeconds": Setting(int, 900, least=1),
        },
        has_models=True,
        automatic="a local server answered",
    ),
    "cloud": Backend(
        "The paid API named in config.json",
        {
            "api": Setting(str, "anthropic", ("anthropic", "openai")),
            "url": _TEXT,
            "apiKeyEnv": _TEXT,
            "contextTokens": Setting(int, 100_000, least=1024),
            "parallel": Setting(int, 4, least=1),
            "callsPerMinute": Setting(int, 40, least=1),
            "timeoutSeconds": Setting(int, 300, least=1),
        },
        has_models=True,
    ),
    "session": Backend(answers_later=True),
    "rules": Backend("No model: cue phrases find the plainest statements"),
    "stub": Backend(settings={"answers": _TEXT}),
}
BACKEND_CHOICES = ("auto", *BACKENDS)
PLANS = tuple(name for name, backend in BACKENDS.items() if backend.plan)
