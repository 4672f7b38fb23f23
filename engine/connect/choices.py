"""What the choices made in `setup` mean for config.json, consent included."""

from argparse import Namespace

from adapters.agent.claude_code import client
from core import jsonc
from core.errors import Unavailable
from core.files import read_text
from core.home import Home
from core.jsonc_edit import with_value
from core.settings import COMPILING_PHASES
from engine.compile.models.choice import Chooser

_AGREES_TO_THE_PLAN = {"subscription": True, "local": False, "rules": False}  # Any other backend leaves it open.


def config_text(home: Home, args: Namespace) -> str:
    """config.json with the choices in it, and its comments and other keys as they were."""
    values = {"background.enabled": args.background, "budget.callsPerDay": args.cap}
    if args.backend:
        unattended = home.config["background.enabled"] if args.background is None else args.background
        # `auto` is enough for the plan while someone is watching, and it lets a local model do the reading.
        named = args.backend in ("cloud", "rules") or (args.backend == "subscription" and unattended)
        values |= {f"model.{phase}.backend": args.backend if named else "auto" for phase in COMPILING_PHASES}
        values["backends.subscription.agreed"] = _AGREES_TO_THE_PLAN.get(args.backend)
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
