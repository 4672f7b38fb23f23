"""An editor that is in mid-save looks like a deletion, and is none."""

import time

from core.files import Json
from core.home import Home
from core.notes.knowledge import Knowledge
from core.promotion import SAVING_SECONDS, ids_out_of_reach, is_being_saved

MAX_READINGS = 20


def read_between_saves(home: Home, ledger: Json) -> Knowledge:
    """A fact counts as missing only if its note is still the same after a pause."""
    knowledge = Knowledge(home.knowledge, to_write=True)
    for _ in range(MAX_READINGS):
        if not (missing := missing_facts(knowledge, ledger)):
            break
        time.sleep(SAVING_SECONDS)
        if not any(is_being_saved(home, path, knowledge.as_read.get(path)) for path in missing):
            break
        knowledge = Knowledge(home.knowledge, to_write=True)
    return knowledge


def missing_facts(knowledge: Knowledge, ledger: Json) -> dict[str, list[str]]:
    """By note, the ids that were written there and are in no note now."""
    unsure = ids_out_of_reach(knowledge, ledger)
    gone = {path: [i for i in facts if not (knowledge.fact(i) or i in unsure)] for path, facts in ledger.items()}
    return {path: ids for path, ids in gone.items() if ids}
