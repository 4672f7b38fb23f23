"""demo: the real pipeline, on the bundled history, in a home that is thrown away."""

import tempfile
from argparse import Namespace
from pathlib import Path

from core import locate
from core.home import Home
from core.notes.knowledge import Knowledge
from core.text import count
from engine.cli.output import emit, say
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline
from engine.progress import Progress
from engine.recall.export import export
from engine.recall.inject.build import build
from engine.store.opening import open_workspace
from input.distill import find_files

HISTORY = Path(locate.CODE, "examples", "history")


def run(home: Home, args: Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="mem-demo-") as folder:
        scratch = Home(Path(folder), "demo")
        with open_workspace(scratch) as workspace:
            pipeline = Pipeline(workspace, Chooser(scratch, "rules"), Gateway(scratch, Progress()))
            pipeline.backfill(find_files([HISTORY]), adopt=True)
        knowledge = Knowledge(scratch.knowledge)
        if args.json:
            for record in export(knowledge):
                emit(record)
        else:
            _tour(scratch, knowledge, len(pipeline.report.ingested.sessions))
            say(f"\nThe temporary home is gone again. Now your own history: {home.command} backfill --adopt")
    return 0


def _tour(scratch: Home, knowledge: Knowledge, sessions: int) -> None:
    note, old = next((note, fact) for note, fact in knowledge.facts() if not fact.live)
    new = knowledge.fact(old.superseded_by)
    projects = sum(map(bool, knowledge.scopes().values()))
    assert new
    say(f"Compiled {count(sessions, 'sample session')} from {count(projects, 'project')}, with no model.")
    say(f"\n1. A note: knowledge/{note.path}, down to its footnotes\n", "bold")
    say(note.render().partition("\n\n[^")[0])
    say("\n2. A conflict: what was said last wins, and the loser is kept\n", "bold")
    say(f"was  {old.text}", "red")
    say(f"now  {new.text} (since {old.superseded_on})", "green")
    say("\n3. Its receipt\n", "bold")
    for receipt in new.receipts:
        say(f'{receipt.role}, {receipt.at}, {receipt.session}\n"{receipt.quote}"')
    say(f"\n4. What a new session in {note.project} receives\n", "bold")
    injection = build(scratch, note.project, [])
    say(injection.markdown().rstrip() if injection else "")
