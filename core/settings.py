"""Every key of config.json, with its type and default. docs/configuration.md explains them."""

from core.backends import BACKEND_CHOICES, BACKENDS
from core.setting_types import Each, Setting

COMPILING_PHASES = ("extract", "route", "merge")
PHASES = (*COMPILING_PHASES, "describe", "lookup")


_TEXT = Setting(str)
_PHASE = {
    "backend": Setting(str, "auto", BACKEND_CHOICES),
    "model": _TEXT,
    "models": {name: _TEXT for name, backend in BACKENDS.items() if backend.has_models},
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
    "documents": {"folders": Each(list, _TEXT, []), "describeImages": Each(list, _TEXT, [])},
    "projects": {"aliases": Each(dict, _TEXT, {}), "exclude": Each(list, _TEXT, [])},
    "merge": {"autoPromote": Setting(bool, True), "newNoteThreshold": Setting(int, 3, least=1)},
    "model": dict.fromkeys(PHASES, _PHASE),
    "backends": {name: backend.settings for name, backend in BACKENDS.items() if backend.settings},
    "recall": {"enabled": Setting(bool, True)},
    "budget": {"callsPerDay": Setting(int, 50)},
    "background": {"enabled": Setting(bool, True), "timeLimitSeconds": Setting(int, 900, least=1)},
    "sync": {"auto": Setting(bool, False), "timeoutSeconds": Setting(int, 120, least=1)},
}
