"""state/sync.json: how the last sync ended, and a merge that is under way. Hooks import this, so it stays light."""

from core.files import Json, read_cache, write_json
from core.home import Home


def read_state(home: Home) -> Json:
    return read_cache(home.state / "sync.json")


def update_state(home: Home, **values: object) -> None:
    """None removes a key."""
    state = read_state(home)
    changed = {key: value for key, value in {**state, **values}.items() if value is not None}
    if changed != state:
        write_json(home.state / "sync.json", changed)


def sync_trouble(home: Home) -> str | None:
    """A sentence for `status` and the next session start, for as long as syncing fails."""
    match read_state(home).get("trouble"):
        case {"since": str(since), "message": str(message)}:
            return f"Sync has failed since {since[:10]}. {message}"
    return None
