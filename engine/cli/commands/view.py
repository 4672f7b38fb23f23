"""view: open the memory in a browser."""

import os
import sys
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from core import state_files
from core.errors import MemError
from core.files import write_atomic
from core.home import Home
from engine.cli.output import complain, emit, say
from engine.recall.search.places import absolute
from engine.viewer.page import page
from engine.viewer.snapshot import snapshot


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: state/cache/view.html in the home")
    parser.add_argument("--cwd", metavar="DIR", default=".", help="open on this folder's project (default: this one)")
    parser.add_argument("--no-open", action="store_true", help="only write the file")


def run(home: Home, args: Namespace) -> int:
    path = args.output.expanduser().absolute() if args.output else home.file(state_files.VIEW)
    if path.exists() and not path.is_file():
        raise MemError(f"{path} is not a file. Name one, such as memory.html.")
    if not args.output:
        home.create()
    write_atomic(path, page(snapshot(home, absolute(args.cwd))))
    opened = not (args.no_open or args.json) and _has_a_screen() and webbrowser.open(path.as_uri())
    emit({"path": str(path)}) if args.json else say(str(path))
    if not (opened or args.no_open or args.json):
        complain("No browser could be opened. Open that file in one; it needs no network.")
    return 0


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser, and wait for it."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
