"""A config.json that was saved in a clone becomes the home's."""

import json
import os
import re
from pathlib import Path
from typing import Any

from core import clock, jsonc, locate
from core.config import load_config
from core.errors import MemError
from core.files import Json, read_cache, read_text, write_atomic, write_json
from core.home import Home
from core.privacy import close
from engine.store.clone.carrying import copy_link


def take_settings(clone: Path, home: Home) -> None:
    """Leaves the clone's file where it is. One that is as it was last taken or copied has nothing new in it."""
    file, last = clone / "config.json", read_cache(clone / locate.LINKED)
    if not file.is_file() or file.resolve() == home.config_file.resolve():
        return
    if file.is_symlink() and str(Path(os.readlink(file)).parent) == last.get("home"):
        return  # Our own link, to the home that was in use before.
    known = last.get("config") if last.get("home") == str(home.root) else None
    if (text := read_text(file)) != known or not home.config_file.exists():
        _install(file, home, replaces=known is not None)
    note_settings(clone, home, text)


def note_settings(clone: Path, home: Home, text: str | None) -> None:
    file, record = clone / locate.LINKED, {"home": str(home.root), "config": text}
    if read_cache(file) != record or locate.has_new_settings(str(clone)):
        write_json(file, record)
        close(file)


def _install(file: Path, home: Home, replaces: bool) -> None:
    """`replaces` if the file began as the home's own, which an editor then saved over the link."""
    home.root.mkdir(mode=0o700, parents=True, exist_ok=True)
    given = read_text(file)
    text = _anchored(given, file)
    if home.config_file.exists() and (before := read_text(home.config_file)) != text:
        if not replaces:
            load_config([home.config_file, file])  # Names the line of a mistake, before anything is changed.
            text = json.dumps(_joined(jsonc.loads(before), jsonc.loads(text)), indent=2, ensure_ascii=False) + "\n"
        write_atomic(home.backups / f"config-{clock.now().replace(':', '')}.json", before)
    if file.is_symlink() and text == given:  # To the user's dotfiles, say.
        copy_link(file, home.config_file)
    else:
        write_atomic(home.config_file, text)


def _joined(old: Any, new: Any) -> Any:
    """Lists keep the items of both, so that no exclusion is lifted."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {**old, **{key: _joined(old.get(key), value) for key, value in new.items()}}
    if isinstance(old, list) and isinstance(new, list):
        return new + [item for item in old if item not in new]
    return old if new is None else new


def _anchored(text: str, file: Path) -> str:
    """A relative path starts at the home, and the clone's file was written when that meant the clone."""
    try:
        values = load_config([file]).values
    except MemError:
        return text  # The command reports the mistake.
    for path in _paths_in(values):
        moves_too = Path(path).parts[:1] in (("knowledge",), ("state",), ("eval",))
        if not (moves_too or os.path.isabs(os.path.expanduser(path))) and (file.parent / path).exists():
            text = _with_path(text, path, os.path.normpath(file.parent / path))
    return text


def _paths_in(values: Json) -> set[str]:
    of_agents = (path for agent in values["agents"] for path in (agent["transcripts"]["dir"], agent["inject"]["file"]))
    return set(filter(None, [*of_agents, *values["documents"]["folders"], values["backends"]["stub"]["answers"]]))


def _with_path(text: str, old: str, new: str) -> str:
    """Only after the keys that hold paths: an agent's name may be the name of its folder too."""
    spellings = "|".join(re.escape(json.dumps(old, ensure_ascii=escaped)) for escaped in (False, True))
    pattern = rf'((?:"(?:dir|file|answers)"\s*:\s*|"folders"\s*:\s*\[[^\]]*?))(?:{spellings})'
    return re.sub(pattern, lambda found: found[1] + json.dumps(new, ensure_ascii=False), text)
