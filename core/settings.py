"""Every key of config.json, with its type and default. docs/configuration.md explains them."""

from core.setting_types import Each, Setting

COMPILING_PHASES = ("extract", "route", "merge")
PHASES = (*COMPILING_PHASES, "lookup")
BACKENDS = ("auto", "local", "subscription", "cloud", "session", "rules", "stub")


_TEXT = Setting(str)
_PHASE = {
    "backend": Setting(str, "auto", BACKENDS),
    "model": _TEXT,
    "models": dict.fromkeys(("local", "subscription", "cloud"), _TEXT),
}
_AGENT = {
    "adapter": _TEXT,
    "name": _TEXT,
    "enabled": Setting(bool, True),
    "transcripts": {"dir": _TEXT, "format": Setting(str, "auto")},
    "inject": {"file": _TEXT},
}

SHAPE: dict[str, object] = {
    "agents": Each(list, _AGENT, []),
    "documents": {"folders": Each(list, _TEXT, [])},
    "projects": {"aliases": Each(dict, _TEXT, {}), "exclude": Each(list, _TEXT, [])},
    "merge": {"autoPromote": Setting(bool, True), "newNoteThreshold": Setting(int, 3, least=1)},
    "model": dict.fromkeys(PHASES, _PHASE),
    "backends": {
        "local": {
            "url": _TEXT,
            "contextTokens": Setting(int, least=1024),
            "timeoutSeconds": Setting(int, 900, least=1),
        },
        "subscription": {
            "agreed": Setting(bool),
            "command": Setting(str, "claude"),
            "parallel": Setting(int, 2, least=1),
            "callsPerMinute": Setting(int, 20, least=1),
            "timeoutSeconds": Setting(int, 300, least=1),
        },
        "cloud": {
            "api": Setting(str, "anthropic", ("anthropic", "openai")),
            "url": _TEXT,
            "apiKeyEnv": _TEXT,
            "contextTokens": Setting(int, 100_000, least=1024),
            "parallel": Setting(int, 4, least=1),
            "callsPerMinute": Setting(int, 40, least=1),
            "timeoutSeconds": Setting(int, 300, least=1),
        },
        "stub": {"answers": _TEXT},
    },
    "budget": {"callsPerDay": Setting(int, 50)},
    "background": {"enabled": Setting(bool, True), "timeLimitSeconds": Setting(int, 900, least=1)},
    "sync": {"auto": Setting(bool, False), "timeoutSeconds": Setting(int, 120, least=1)},
}
