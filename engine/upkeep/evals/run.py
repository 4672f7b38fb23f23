"""One evaluation, from the gold set to a line in the history."""

from dataclasses import asdict, replace

from core import clock
from core.errors import MemError
from core.files import Json, append_lines, read_lines
from core.home import Home
from core.lock import locked
from core.prompts import prompts_hash
from core.text import digest
from engine.compile.merge.proposing import pending_atoms
from engine.compile.models.choice import Chooser
from engine.compile.models.gateway import Gateway
from engine.compile.pipeline import Pipeline
from engine.progress import Progress
from engine.upkeep.evals import lookup
from engine.upkeep.evals.fixtures import fixture_files, scratch_workspace
from engine.upkeep.evals.gold import read_gold
from engine.upkeep.evals.scoring import Scorer

_COMPARED_BY = ("backend", "model", "backends", "gold")


def evaluate(home: Home, chooser: Chooser, gateway: Gateway, progress: Progress, only: str | None) -> Json:
    """The notes are the scratch home's. Answers, tasks and the daily cap are the real home's, so reruns are free."""
    items, files = read_gold(home.eval), fixture_files(home)
    with locked(home), scratch_workspace(home, progress, files) as scratch:
        pipeline = Pipeline(scratch, chooser, gateway)
        _compile(pipeline)
        cost = replace(gateway.tally)
        scorer = Scorer(scratch, items)
        scorer.recall()
        if only in (None, "inject"):
            scorer.inject()
        method = _look_up(scorer, chooser, gateway) if only in (None, "lookup") else None
        sessions = scratch.evidence.sessions()
        extract = pipeline.choose("extract")
        result = {
            "at": clock.now(),
            "backend": extract.backend,
            "model": extract.model and extract.model.name,
            "backends": {phase: choice.label for phase, choice in pipeline.report.backends.items()},
            "lookup_by": method,
            "prompts": prompts_hash(),
            "gold": digest(items, [(info.key, info.chars) for info in sessions]),
            "scores": {
                name: round(hits / total, 4) if total else None for name, (hits, total) in scorer.scores.counts.items()
            },
            "counts": scorer.scores.counts,
            "sessions": len(sessions),
            "facts": sum(fact.live for _, fact in scorer.knowledge.facts()),
            "fixture_bytes": sum(path.stat().st_size for path in files),
            "tasks": cost.calls + cost.reused,
            "prompt_bytes": cost.prompt_bytes,
            "calls": gateway.tally.calls,
            "tokens": gateway.tally.tokens_in + gateway.tally.tokens_out,
        }
        change = _change(home, result)
        append_lines(home.eval / "history.jsonl", [result])
    return {**result, "change": change, "misses": [asdict(miss) for miss in scorer.scores.misses]}


def _compile(pipeline: Pipeline) -> None:
    pipeline.extract(pipeline.sessions(), pipeline.workspace.atoms.reads())
    if not pipeline.report.failures:
        pipeline.finish("backfill", pipeline.propose(pending_atoms(pipeline.workspace), promote=True), promote=True)
    if failures := pipeline.report.failures:
        raise MemError(f"The fixtures were not all compiled, so there is no score. {' '.join(failures)}")


def _look_up(scorer: Scorer, chooser: Chooser, gateway: Gateway) -> str:
    choice, notes = chooser.choose("lookup"), scorer.knowledge.notes
    if choice.model:
        scorer.lookup(lookup.by_model(notes, scorer.questions(), gateway, choice.model))
        return choice.label
    scorer.lookup(lookup.by_keywords(notes, scorer.questions()))
    return "keyword ranking"


def _change(home: Home, result: Json) -> Json | None:
    """Against the last run with the same models, gold set and fixtures."""
    runs = [
        run for run in read_lines(home.eval / "history.jsonl") if all(run.get(k) == result[k] for k in _COMPARED_BY)
    ]
    if not runs:
        return None
    last = runs[-1]
    counts = {
        name: hits - last["counts"][name][0] for name, (hits, _) in result["counts"].items() if name in last["counts"]
    }
    return {"since": last["at"], "prompts_changed": last["prompts"] != result["prompts"], "counts": counts}
