"""What the choices made in `setup` mean for config.json, consent included."""

from adapters.agent.claude_code import client
from core import jsonc
from core.errors import Unavailable
from core.files import read_text
from core.home import Home
from core.jsonc_edit import with_value
from core.settings import COMPILING_PHASES
from engine.compile.models.choice import Chooser

_AGREES_TO_THE_PLAN = {"subscription": True, "local": False, "rules": False}  # Any other backend leaves it open.


def config_text(home: Home, backend: str | None, background: bool | None, cap: int | None) -> str:
    """config.json with the choices in it, and its comments and other keys as they were."""
    values: dict[str, object] = {"background.enabled": background, "budget.callsPerDay": cap}
    if backend:
        unattended = home.config["background.enabled"] if background is None else background
        # `auto` is enough for the plan while someone is watching, and it lets a local model do the reading.
        named = backend in ("cloud", "rules") or (backend == "subscription" and unattended)
        values |= {f"model.{phase}.backend": backend if named else "auto" for phase in COMPILING_PHASES}
        values["backends.subscription.agreed"] = _AGREES_TO_THE_PLAN.get(backend)
    text = read_text(home.config_file) if home.config_file.exists() else ""
    for key, value in values.items():
        if value is not None and value != home.config[key]:
            text = with_value(text, key.split("."), value)
    return text if jsonc.plain(text).strip() else f"{text}\n{{}}\n".lstrip()


def obstacle(home: Home, backend: str) -> str | None:
    try:
        Chooser(home, backend).choose("extract")
    except Unavailable as error:
        return "No local model server answered." if backend == "local" else str(error)
    return client.login_problem(home) if backend == "subscription" else None
