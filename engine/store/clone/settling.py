"""What happens around each command: the home leaves a clone, is closed to others, and is linked from the clone."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from core import locate
from core.files import read_cache
from core.home import Home, is_missing
from core.privacy import close_home

Warn = Callable[[str], None]


@contextlib.contextmanager
def settled_home(named: str | None, warn: Warn) -> Iterator[Home]:
    home = Home.find(named)
    if (home.root / locate.ARRIVING).exists() or locate.is_clone(str(home.root)):
        from engine.store.clone.moving import move_out

        move_out(home, warn)
        home = Home.find(named)
    _tend(home, warn)
    try:
        yield home
    finally:
        _tend(home, warn)  # The command may have written the first note, or the first config.json.


def take_new_settings(root: str, origin: str) -> None:
    """For hooks, which leave the slower work of moving a home to the background cycle."""
    _tend(Home(Path(root), origin), lambda _: None)


def _tend(home: Home, warn: Warn) -> None:
    if clone := _clone_showing(home):
        from engine.store.clone.links import show_home

        show_home(clone, home, warn)
    if home.exists or home.origin == locate.DATA_FOLDER:
        close_home(home.root)


def _clone_showing(home: Home) -> Path | None:
    """A home that is named for a run leaves the clone as it is, unless it is the clone's own, as in a schedule."""
    code, root = locate.CODE, str(home.root)
    if root == code or not locate.is_clone(code) or locate.holds_memory(code) or is_missing(home):
        return None
    if home.origin in ("--home", "$MEM_HOME"):
        own = (locate.moves().get(code), read_cache(Path(code, locate.LINKED)).get("home"))
        return Path(code) if root in own and root == locate.usual_home()[0] else None
    return Path(code)
