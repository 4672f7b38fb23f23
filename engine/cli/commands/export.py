"""export: every fact, as JSON lines."""

from argparse import Namespace

from core.home import Home
from core.notes.knowledge import Knowledge
from core.promotion import read_ledger
from engine.cli.output import complain, emit
from engine.recall import export as records
from engine.store.hand_edits import require_notes


def run(home: Home, args: Namespace) -> int:
    if not home.knowledge.is_dir():
        require_notes(home, read_ledger(home))
    knowledge = Knowledge(home.knowledge)
    for record in records.export(knowledge):
        emit(record)
    for path, cause in knowledge.unreadable.items():
        complain(f"{home.knowledge / path} is left out: {cause}.")
    return 0
