"""eval: score the memory against a gold set."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from core.files import Json
from core.home import Home
from core.text import count, shorten
from engine.cli.model_options import model_arguments, options_of
from engine.cli.output import Console, complain, emit, say, table
from engine.compile.models.gateway import Gateway
from engine.upkeep.evals.draft import draft_gold
from engine.upkeep.evals.run import evaluate

_MEANINGS = {
    "recall": "known facts came back",
    "stale": "outdated values are current",
    "junk": "junk items are current",
    "inject": "are in the injection",
    "instructions": "of your rules and preferences are in the injection",
    "lookup": "were found through the index",
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what",
        nargs="?",
        choices=("init", "recall", "lookup", "inject"),
        help="`init` drafts a gold set; a measure runs only that one and recall (default: all)",
    )
    model_arguments(parser)
    parser.add_argument(
        "--fail-under",
        type=float,
        metavar="SCORE",
        help="exit 1 if recall, or the named measure, is below 0.9 or 90, say",
    )
    parser.add_argument("--sessions", type=int, default=5, metavar="N", help="how many sessions `init` freezes")


def run(home: Home, args: Namespace) -> int:
    console = Console()
    if args.what == "init":
        return _init(home, args, console)
    gateway = Gateway(home, console, args.max_calls)
    result = evaluate(home, options_of(args).chooser(home, never_queue=True), gateway, console, args.what)
    if args.json:
        emit(result)
    else:
        _show(result)
    measure = args.what or "recall"
    floor = args.fail_under and args.fail_under / (100 if args.fail_under > 1 else 1)
    if floor and (result["scores"][measure] or 0) < floor:
        complain(f"{measure.capitalize()} is {result['scores'][measure] or 0:.1%}, under {floor:.1%}.")
        return 1
    return 0


def _init(home: Home, args: Namespace, console: Console) -> int:
    sessions, lines = draft_gold(home, max(args.sessions, 1), console)
    if args.json:
        emit({"sessions": sessions, "items": lines, "gold": str(home.eval / "gold.jsonl")})
    else:
        say(f"Froze {count(sessions, 'session')}, and drafted {count(lines, 'line')} in {home.eval / 'gold.jsonl'}")
        say("Correct them, add what is missing, then run `eval`.")
    return 0


def _show(result: Json) -> None:
    seen = set()
    for miss in result["misses"]:
        key = miss["id"], miss["stage"], miss["detail"]
        if key not in seen:  # A fact that was never found misses thrice.
            seen.add(key)
            say(f"{miss['measure']:<7} {miss['id']}  at {miss['stage']}: {shorten(miss['detail'], 200)}")
    if seen:
        say()
    table(_rows(result))


def _rows(result: Json) -> Iterator[tuple[str, str]]:
    change = result["change"]
    for name, (hits, total) in result["counts"].items():
        if total:
            delta = f" ({change['counts'][name]:+})" if change and name in change["counts"] else ""
            method = f", by {result['lookup_by']}" if name == "lookup" else ""
            yield name, f"{hits / total:>4.0%}  {hits} of {total} {_MEANINGS[name]}{method}{delta}"
    yield "size", f"{count(result['facts'], 'fact')} from {count(result['sessions'], 'session')}"
    share = result["prompt_bytes"] / max(result["fixture_bytes"], 1)
    yield "compiling", f"{count(result['tasks'], 'task')}, with prompts {share:.1%} the size of the fixtures"
    yield "this run", f"{count(result['calls'], 'new call')} and {count(result['tokens'], 'token')}"
    prompts = change and ("other prompts" if change["prompts_changed"] else "the same prompts")
    yield "compared with", f"{change['since']}, {prompts}" if change else "nothing: this is the first run of its kind"
