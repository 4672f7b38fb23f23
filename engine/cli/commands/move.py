"""move: file a fact in another note."""

from argparse import ArgumentParser, Namespace

from core.errors import MemError
from core.home import Home
from core.projects import GENERAL, USER
from engine.cli.arguments import ID_HELP
from engine.cli.diffs import _promoted
from engine.correct.placing import _topic, known_scopes
from engine.cycle.publish import changing
from engine.recall.search import places
from engine.recall.search.names import fact_named
from engine.store import edits


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=ID_HELP)
    parser.add_argument("note", metavar="NOTE", help="NAME in the same project, or user/NAME, or PROJECT/NAME")


def run(home: Home, args: Namespace) -> int:
    with changing(home) as workspace:
        knowledge = workspace.knowledge()
        fact, known = fact_named(knowledge, args.id), known_scopes(workspace, knowledge)
        here = knowledge.note_of(fact.id)
        name = args.note.replace("\\", "/").removeprefix(f"{home.root.as_posix()}/").removeprefix("knowledge/")
        if name.startswith(("/", "~")) or ".." in name.split("/"):
            raise MemError(f"{args.note} is outside the notes. Give NAME, user/NAME or PROJECT/NAME.")
        where, _, name = (f"{name}/" if name in (USER, GENERAL) else name).rpartition("/")
        scope = places.named_scope(where, known) if where else here.scope
        topic = _topic(knowledge, scope, name or fact.topic or here.topic)
        edits.move_fact(knowledge, fact, scope, topic, known.get(scope))
        return _promoted(workspace, knowledge, "move", fact, args)
