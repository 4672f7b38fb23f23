"""`eval init`: freezes a few sessions, and drafts gold lines for the user to correct."""

import json
import re
from collections import Counter
from pathlib import Path

from adapters.history import history_files
from core.errors import MemError
from core.evidence import Evidence
from core.files import Json, write_atomic
from core.home import Home
from core.language.stop_words import STOP_WORDS
from core.notes.knowledge import Knowledge
from core.standing import statements, user_statements
from core.types import Fact
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline
from engine.progress import Progress
from engine.upkeep.evals.fixtures import FROZEN, scratch_workspace

RECENT_FILES = 40  # Read when the home holds no session yet.

_HEADER = """\
# A draft, made from what memory found, so it scores well until you correct it. Fix or delete the wrong lines,
# write real questions, and add what memory missed. A fact matches if it holds one substring from every group.
# Junk, which no fact should match, looks like {"id": "j1", "junk": [["tests pass"]], "why": "Status."}
"""


def draft_gold(home: Home, sessions: int, progress: Progress) -> tuple[int, int]:
    """Returns how many sessions were frozen, and how many lines drafted."""
    if (home.eval / "gold.jsonl").exists():
        raise MemError(f"{home.eval / 'gold.jsonl'} exists already, and may hold your corrections. Move it away first.")
    with Evidence(home) as evidence:
        if evidence.sessions():
            return _freeze(home, evidence, Knowledge(home.knowledge), sessions)
    recent = sorted(history_files(home), key=lambda entry: entry.stat().st_mtime)[-RECENT_FILES:]
    with scratch_workspace(home, progress) as scratch:
        pipeline = Pipeline(scratch, Chooser(scratch.home, "rules"), Gateway(scratch.home, progress))
        pipeline.backfill([Path(entry.path) for entry in recent], adopt=True)
        if not scratch.evidence.sessions():
            raise MemError("There is no session to freeze. Run `backfill` on some history first.")
        return _freeze(home, scratch.evidence, Knowledge(scratch.home.knowledge), sessions)


def _freeze(home: Home, evidence: Evidence, knowledge: Knowledge, most: int) -> tuple[int, int]:
    """Takes the sessions that gave the most facts."""
    facts = [fact for _, fact in knowledge.facts() if fact.live]
    yields = Counter(session for fact in facts for session in {receipt.session for receipt in statements(fact)})
    keys = [info.key for info in sorted(evidence.sessions(), key=lambda info: (-yields[info.key], -info.turns))[:most]]
    for key in keys:
        source = evidence.path(key)
        write_atomic(home.eval / "fixtures" / f"{source.parent.name}-{source.stem}{FROZEN}", source.read_bytes())
    common = Counter(word for fact in facts for word in _words(fact.text))
    found = ((fact, next((r.session for r in statements(fact) if r.session in keys), None)) for fact in facts)
    lines = [json.dumps(_line(fact, session, common), ensure_ascii=False) + "\n" for fact, session in found if session]
    write_atomic(home.eval / "gold.jsonl", _HEADER + "".join(lines))
    return len(keys), len(lines)


def _line(fact: Fact, session: str, common: Counter[str]) -> Json:
    words = _words(fact.text) or [fact.text.lower()]
    telling = sorted(words, key=lambda word: (not any(map(str.isdigit, word)), common[word], -len(word)))[:2]
    subject = " ".join([word for word in words if word != telling[0]][:4])
    return {
        "id": fact.id,
        "kind": fact.kind,
        "by": "user" if user_statements(fact) else "assistant",
        "fact": fact.text,
        "question": f"What is known about {subject or telling[0]}?",
        "expect": [[word] for word in telling],
        "session": session,
    }


def _words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(re.findall(r"\w(?:[\w.-]*\w)?", text.lower())) if word not in STOP_WORDS]
