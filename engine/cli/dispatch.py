"""Parses the arguments, runs one command, and turns every failure into a message and an exit code."""

import argparse
import importlib
import os
import sys
from types import ModuleType

from core import __version__
from core.errors import MemError, UsageError
from core.home import Home
from engine.cli.commands import COMMANDS, FIRST_GROUPS, GROUPS
from engine.cli.output import complain
from engine.store.clone.settling import settled_home

INTERRUPTED = 130
vars(argparse)["_"] = str  # Or it searches the disk for translations of its few words, on every run.


def dispatch(argv: list[str]) -> int:
    try:
        code = _run(argv)
        sys.stdout.flush()
    except MemError as error:
        complain(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        complain("Stopped. Nothing is lost: run the same command to go on.")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains again as it exits.
        return 0
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        complain(f"{where}{error.strerror or error}. Check the permissions and the free space, then run it again.")
        return 1
    except Exception as error:
        if os.environ.get("MEM_DEBUG"):
            raise
        complain(
            f"Unexpected {type(error).__name__}: {error}. "
            "If `mem check --repair` does not help, this is a bug: set MEM_DEBUG=1 to see the details, and report it."
        )
        return 1
    return code


def _run(argv: list[str]) -> int:
    home, words = None, argv
    if not argv or argv[0] not in COMMANDS:  # Most runs need no parser for the command's name.
        top = _top_parser()
        given = top.parse_args(argv)
        home, words = given.home, given.words
        if given.help or not words or words in (["help"], ["help", "--all"]):
            top.epilog = _command_list(given.all or "--all" in words)
            top.print_help()
            return 0 if words or given.help or given.all else UsageError.exit_code
        if given.all:
            top.error("--all goes with --help, or after a command")
    name, *rest = [words[1], "--help"] if words[0] == "help" else words
    if name not in COMMANDS:
        raise UsageError(_unknown(name))
    summary = COMMANDS[name]
    module = importlib.import_module(f"engine.cli.commands.{name}")
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = argparse.ArgumentParser(prog=f"mem {name}", description=description, formatter_class=_formatter)
    parser.add_argument("--home", metavar="DIR", default=home, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print one JSON object per line")
    if add_arguments := getattr(module, "arguments", None):
        add_arguments(parser)
    args = parser.parse_args(rest)
    if name == "demo" or getattr(args, "dry_run", False):  # These promise to change nothing.
        return _command(module, Home.find(args.home), args)
    with settled_home(args.home, complain) as found:
        return _command(module, found, args)


def _command(module: ModuleType, home: Home, args: argparse.Namespace) -> int:
    try:
        return int(module.run(home, args))
    except (MemError, OSError):
        raise
    except Exception as error:
        from engine.store.damage.finding import explain

        explain(home, error)
        raise


def _top_parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="mem",
        usage="mem [--home DIR] COMMAND ...",
        description="Compiles your agents' history into notes that you own, every fact with its receipt.",
        formatter_class=_formatter,
        add_help=False,
    )
    top.add_argument("-h", "--help", action="store_true", help="show this help")
    top.add_argument("--all", action="store_true", help="with --help, list every command")
    top.add_argument("--home", metavar="DIR", help="the memory home")
    top.add_argument("--version", action="version", version=f"memory-agent {__version__}")
    top.add_argument("words", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    return top


def _formatter(prog: str) -> argparse.HelpFormatter:
    """Left to find the width itself, argparse imports shutil and three compression libraries on every run."""
    width = (os.get_terminal_size().columns if sys.stdout.isatty() else 0) or 100
    return argparse.RawDescriptionHelpFormatter(prog, width=min(width, 120) - 2)


def _command_list(everything: bool) -> str:
    groups = (
        "\n".join([f"{title}:", *(f"  {name:<13} {summary}" for name, summary in commands.items())])
        for title, commands in GROUPS.items()
        if everything or title in FIRST_GROUPS
    )
    rest = "" if everything else " `mem --help --all` lists the other commands."
    return "\n\n".join([*groups, f"`mem COMMAND --help` lists a command's options.{rest}"])


def _unknown(name: str) -> str:
    import difflib

    near = difflib.get_close_matches(name, COMMANDS, 1)
    return f"There is no command {name}. " + (f"Did you mean {near[0]}?" if near else "`mem --help --all` lists them.")
