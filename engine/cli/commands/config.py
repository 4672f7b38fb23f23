"""config: show or validate the configuration."""

import json
from argparse import ArgumentParser, Namespace

from core.home import Home
from engine.cli.output import complain, emit, say


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "validate"), default="show")


def run(home: Home, args: Namespace) -> int:
    warnings = home.config.warnings
    for warning in warnings:
        complain(warning)
    if args.action == "show":
        say(json.dumps(home.config.values, indent=None if args.json else 2, ensure_ascii=False))
        return 0
    if args.json:
        emit({"ok": not warnings, "file": str(home.config_file), "problems": warnings})
    elif not warnings:
        say(
            f"{home.config_file} "
            + ("is valid." if home.config_file.exists() else "does not exist, so the defaults apply.")
        )
    return 1 if warnings else 0
