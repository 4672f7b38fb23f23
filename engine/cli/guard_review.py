"""The end of setup, where the user takes or leaves each guard that the model has suggested."""

from core.home import Home
from core.text import shorten
from engine.cli.output import confirm, emit, say
from engine.guards import records
from engine.guards.suggestions import suggested

MOST_SHOWN = 10


def review_suggestions(home: Home, asks: bool, as_json: bool) -> None:
    """Only a typed yes turns one on: neither Enter nor --yes does."""
    if not (found := list(suggested(home))):
        return
    if as_json:
        emit({"suggested_guards": [{**records.describe(home, guard), "active": False} for guard, _ in found]})
        return
    say("\nA guard stops an agent's call that breaks a rule. The model suggests these, and none is on:", "bold")
    for guard, fact in found[:MOST_SHOWN]:
        say(f"  {fact.id}  {shorten(fact.text, 160)}\n            The guard {guard.effect}.")
        if asks and confirm("            Turn it on?"):
            records.add(home, guard)
        elif asks:
            records.turn_down(home, [guard])
    if not asks:
        say(f"To turn one on: {home.command} guard add ID")
    if len(found) > MOST_SHOWN:
        say(f"There are {len(found) - MOST_SHOWN} more: {home.command} guard list --suggested")
