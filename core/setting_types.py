"""What the tables of settings are made of."""

from typing import NamedTuple


class Setting(NamedTuple):
    kind: type
    default: object = None
    choices: tuple[str, ...] = ()
    least: int = 0


class Each(NamedTuple):
    """A list, or an object with keys of the user's choosing, whose values all have one shape."""

    container: type
    shape: object
    default: object = None
