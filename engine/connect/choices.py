"""Which models can be offered here, and what the user's choices mean for config.json, consent included."""

from typing import NamedTuple, cast

from adapters.model import Model
from adapters.model.local import LocalModel
from adapters.model.plans import PlanModel
from core import jsonc
from core.backends import BACKENDS, PLANS
from core.errors import Unavailable
from core.files import read_text
from core.home import Home
from core.jsonc_edit import with_value
from core.settings import COMPILING_PHASES
from engine.compile.models.choice import Chooser, named_model


class Offer(NamedTuple):
    backend: str
    label: str  # What it is, and where the text would go.
    model: Model


def usable(home: Home) -> list[Offer]:
    """The models that need no setting up, best first. It calls none of them, and loads none."""
    found = ((backend, _ready(home, backend)) for backend in ("local", *PLANS))
    return [Offer(backend, _label(model), model) for backend, model in found if not isinstance(model, str)]


def obstacle(home: Home, backend: str) -> str | None:
    """What keeps a backend from being used, and the fix."""
    found = None if backend == "rules" else _ready(home, backend)
    return found if isinstance(found, str) else None


def config_text(home: Home, backend: str | None, background: bool | None, cap: int | None) -> str:
    """config.json with the choices in it, and its comments and other keys as they were."""
    given = {"background.enabled": background, "budget.callsPerDay": cap}
    values: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    if backend:
        unattended = home.config["background.enabled"] if background is None else background
        # `auto` is enough for a plan while someone is watching, and it lets a local model do the reading.
        named = backend in ("cloud", "rules") or (backend in PLANS and unattended)
        values |= {f"model.{phase}.backend": backend if named else "auto" for phase in COMPILING_PHASES}
        values |= {f"backends.{plan}.agreed": _agrees(home, backend, plan) for plan in PLANS}
        values |= _names_to_load(home) if backend == "local" and unattended else {}
    text = read_text(home.config_file) if home.config_file.exists() else ""
    for key, value in values.items():
        if value != home.config[key]:
            text = with_value(text, key.split("."), value)
    return text if jsonc.plain(text).strip() else f"{text}\n{{}}\n".lstrip()


def _agrees(home: Home, chosen: str, plan: str) -> bool | None:
    """None leaves the question open."""
    before: bool | None = home.config[f"backends.{plan}.agreed"]
    if chosen == plan:
        return True
    if chosen in ("local", "rules") or (chosen in PLANS and before):  # Or `auto` would go on using the earlier plan.
        return False
    return before or None if chosen == "session" else before  # A refusal would keep the agent from answering.


def _names_to_load(home: Home) -> dict[str, str]:
    """Servers unload an idle model, and a background run loads only one that is named."""
    model, settings = _ready(home, "local"), home.config["model"]
    if not (isinstance(model, LocalModel) and model.loads_on_demand):
        return {}
    unnamed = (phase for phase in COMPILING_PHASES if not named_model(settings[phase], "local"))
    return {f"model.{phase}.models.local": model.name for phase in unnamed}


def _ready(home: Home, backend: str) -> Model | str:
    try:
        model = cast(Model, Chooser(home, backend, attended=True).choose("extract").model)
    except Unavailable as error:
        return str(error)
    return (model.login_problem() if isinstance(model, PlanModel) else None) or model


def _label(model: Model) -> str:
    if isinstance(model, LocalModel):
        return f"{model.name} on your own server ({model.destination})"
    return f"your {BACKENDS[model.backend].plan} (redacted conversation goes to {cast(PlanModel, model).destination})"
