"""Which backend a phase uses, and why."""

import re
from dataclasses import dataclass, field

from adapters.model import Model, NoKey, connect
from adapters.model.local import LocalModel
from core.backends import BACKENDS, PLANS
from core.errors import Unavailable
from core.files import Json
from core.home import Home

_WANT_A_STRONG_MODEL = ("route", "merge")
_VENDOR_NAMES = {"subscription": r"claude-|haiku|sonnet|opus", "codex": r"gpt-\d|codex-"}


@dataclass(frozen=True)
class Choice:
    backend: str | None  # None leaves the work queued. "rules" has no model.
    why: str
    model: Model | None = None

    @property
    def label(self) -> str:
        named = self.model and self.model.name != self.backend
        return f"{self.backend} ({self.model.name})" if self.model and named else self.backend or "none"


@dataclass
class Chooser:
    home: Home
    override: str | None = None  # --backend
    attended: bool = False  # A terminal, or --yes.
    never_queue: bool = False  # Backfill uses rules rather than do nothing.
    fallback: str = "rules"  # Or "session", when an agent is running the command and can answer.
    background: bool = False  # No agent is there to answer, whatever the config names.
    _models: dict[tuple[str, str | None], Model | Unavailable] = field(default_factory=dict)

    def choose(self, phase: str) -> Choice:
        """Raises Unavailable if a backend that the user named cannot be used."""
        settings = self.home.config[f"model.{phase}"]
        backend = self.override or settings["backend"]
        if backend == "auto":
            return self._automatic(phase)
        if BACKENDS[backend].answers_later and self.background:
            return Choice(None, "The session backend needs an agent to answer it. Run /memory-refresh.")
        why = "named by --backend" if self.override else "named in config.json"
        try:
            return Choice(backend, why, None if backend == "rules" else self._connect(backend, phase))
        except NoKey as error:
            if not self.background:
                raise
            return Choice(None, str(error))  # A scheduler has no keys, but the next cycle that a hook starts does.

    def ready(self, phase: str) -> Choice:
        """For work that is about to start: a local model is loaded, so that tasks fit its real context."""
        choice = self.choose(phase)
        if isinstance(choice.model, LocalModel):
            choice.model.prepare()
        return choice

    def _automatic(self, phase: str) -> Choice:
        """A plan is taken only by a run that someone is watching, and only once the user has agreed to that plan."""
        agreed = {plan: self.home.config[f"backends.{plan}.agreed"] for plan in PLANS}
        plans = [plan for plan in PLANS if agreed[plan] and self.attended]
        problems = []
        for backend in [*plans, "local"] if phase in _WANT_A_STRONG_MODEL else ["local", *plans]:
            try:
                return Choice(backend, BACKENDS[backend].automatic, self._connect(backend, phase))
            except Unavailable as error:
                problems.append(str(error))
        if self.fallback == "session" and agreed["subscription"] is not False:
            return Choice("session", "no other model is available", self._connect("session", phase))
        if self.attended or self.never_queue:
            unasked = all(answer is None for answer in agreed.values())
            return Choice("rules", "no model is available" + "; `setup` offers your Claude or ChatGPT plan" * unasked)
        fix = "Unattended runs use only a local model, unless `setup` names another. `cycle --yes` runs now."
        return Choice(None, f"{fix} {problems[0]}")

    def _connect(self, backend: str, phase: str) -> Model:
        key = (backend, named_model(self.home.config[f"model.{phase}"], backend))
        if key not in self._models:
            try:
                self._models[key] = connect(backend, self.home, key[1])
            except Unavailable as error:
                self._models[key] = error
        found = self._models[key]
        if isinstance(found, Unavailable):
            raise found
        if isinstance(found, LocalModel) and not (found.loaded or key[1] or self.attended):
            fix = f"Load one, or let runs load {found.name}: `setup --backend local`."
            raise Unavailable(f"No local model is loaded, and an unattended run loads only one that is named. {fix}")
        return found


def named_model(settings: Json, backend: str) -> str | None:
    """From one phase's settings. `model` names a model of the configured backend, so it means nothing to another."""
    applies = settings["backend"] == backend or (settings["backend"] == "auto" and _suits(settings["model"], backend))
    name: str | None = settings["models"].get(backend) or (settings["model"] if applies else None)
    return name


def _suits(model: str | None, backend: str) -> bool:
    """Under `auto`, a vendor's model name is meant for that vendor's plan, and any other for the local server."""
    meant = next((plan for plan, names in _VENDOR_NAMES.items() if re.match(names, model or "")), "local")
    return not BACKENDS[backend].automatic or backend == meant
