"""Attributes the prompts of sessions that arrive over many cycles, and corrects what was stored too early."""

from adapters.sources import learned_templates
from core import state_files
from core.evidence import Evidence
from core.files import dumps, write_atomic
from core.home import Home
from core.types import Session
from input.speech.attribution import attributed, without_template
from input.speech.templates import MOST_PROMPTS, Sighting, Templates, may_hold_template


class Speakers:
    def __init__(self, home: Home, evidence: Evidence) -> None:
        self._home, self._evidence = home, evidence
        self._templates: Templates | None = None  # Most cycles bring no long prompt, and never load them.

    def attributed(self, session: Session) -> Session:
        if not self._templates and any(may_hold_template(session, turn) for turn in session.turns):
            self._templates = learned_templates(self._home) or self._from_evidence()
        templates = self._templates or Templates()
        session, earlier = attributed(session, templates, self._evidence.stored_as)
        for sighting in earlier:
            self._correct(sighting, templates)
        return session

    def save(self) -> None:
        if self._templates:
            write_atomic(self._home.file(state_files.TEMPLATES), dumps(self._templates.record()))

    def _correct(self, sighting: Sighting, templates: Templates) -> None:
        """The parts are stored before the whole is retracted, so a crash loses no words."""
        turn = self._evidence.turn(sighting.turn)
        parts = without_template(turn, templates, keep=True) if turn else []
        if parts and sighting.turn not in (part.id for part in parts):
            agent, _, name = sighting.session.partition(":")
            self._evidence.add(Session(agent, name, parts), None)
            self._evidence.retract(sighting.session, [sighting.turn])

    def _from_evidence(self) -> Templates:
        """After an upgrade, or once the cache was emptied, the stored openings say what comes often."""
        templates = Templates()
        for info in self._evidence.sessions()[-MOST_PROMPTS:]:
            agent, _, name = info.key.partition(":")
            attributed(Session(agent, name, list(self._evidence.turns(info.key, 0, 2)), info.cwd), templates)
        return templates
