"""integrations: hand memory to other agents, and take it back."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from core.errors import UsageError
from core.home import Home
from engine.cli.output import Console, emit, say, table
from engine.connect.integrations import setup as tools
from engine.connect.integrations.setup import Outcome
from engine.cycle.publish import publish


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "setup", "remove", "check", "serve"))
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(tools.TOOLS))
    parser.add_argument("--all", action="store_true", help="setup: every agent found here; remove: every one set up")
    parser.add_argument("--tracked", action="store_true", help="setup: also write to files that git tracks")
    parser.add_argument("--yes", action="store_true", help="accepted for scripts; nothing is asked")


def run(home: Home, args: Namespace) -> int:
    names = list(dict.fromkeys(map(tools.canonical, args.agents)))
    if args.action == "serve":
        from engine.cli.serving import serve_in_place_of_hooks

        if names != ["opencode"]:
            raise UsageError("`integrations serve opencode` is what opencode starts. Other clients start `mem mcp`.")
        return serve_in_place_of_hooks(home, names[0])
    if args.action == "list":
        return _list(home, names or list(tools.TOOLS), args.json)
    if not names and not args.all and args.action != "check":
        found = ", ".join(tools.detected(home)) or "none"
        raise UsageError(f"Name an agent, or pass --all. Found on this machine: {found}.")
    chosen = names or (tools.detected(home) if args.action == "setup" else tools.set_up_tools(home))
    results = [(name, _act(home, name, args)) for name in chosen]
    if args.action == "check" and not names:
        results += [(name, [outcome]) for name, outcome in tools.check_named_files(home)]
    if args.action == "setup":
        publish(home, Console())
    for name, outcomes in results:
        _report(name, outcomes, args.json)
    if not results and not args.json:
        say("No other agent was found on this machine." if args.action == "setup" else "No agent is set up.")
    return int(any(outcome.state == "failed" for _, outcomes in results for outcome in outcomes))


def _act(home: Home, name: str, args: Namespace) -> list[Outcome]:
    if args.action == "setup":
        return tools.set_up(home, name, args.tracked)
    return tools.remove(home, name) if args.action == "remove" else tools.check(home, name)


def _report(name: str, outcomes: list[Outcome], as_json: bool) -> None:
    if as_json:
        ok = all(outcome.state != "failed" for outcome in outcomes)
        emit({"agent": name, "ok": ok, "parts": [asdict(outcome) for outcome in outcomes]})
        return
    say(name, "bold")
    for outcome in dict.fromkeys(outcomes):  # Two hooks in one file read the same.
        say("  " + str(outcome).replace("\n", "\n    "), {"failed": "red", "manual": "yellow"}.get(outcome.state, ""))
    if not outcomes:
        say("  Nothing of ours is in its files.")


def _list(home: Home, names: list[str], as_json: bool) -> int:
    found, done = tools.detected(home), tools.set_up_tools(home)
    rows = []
    for name in names:
        channels = list(dict.fromkeys(part["channel"] for part in tools.wiring(home, name) if "file" in part))
        if as_json:
            emit({"agent": name, "detected": name in found, "set_up": name in done, "channels": channels})
        state = "set up" if name in done else "found" if name in found else "not found"
        rows.append((name, f"{state:<10} {', '.join(channels) or 'capture only'}"))
    if not as_json:
        table(rows)
        say(f"To set one up: {home.command} integrations setup AGENT")
    return 0
