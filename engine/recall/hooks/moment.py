"""What memory says in mid-session: on a prompt, after a tool, and to a subagent. Most often, nothing."""

import os

from core import sentinels
from core.hook_events import AFTER_TOOL, DELEGATE, PROMPT, SUBAGENT, Call
from engine.recall.cards import choosing
from engine.recall.cards.card import Card
from engine.recall.cards.deck import Deck, open_deck, path_of
from engine.recall.cards.table import Damaged, open_table
from engine.recall.hooks import prebuilt
from engine.recall.hooks.session import Session
from engine.recall.hooks.wire import text_at

SESSION_BYTES = 8000  # From a session's start to its next compaction.
TOOL_BYTES = 5500  # Tools stop sooner, so that a late prompt still gets its answer.
MOST_PER_PROMPT, MOST_PER_TOOL = 10, 5
CALL_BYTES = 2500
RULES_BYTES, TASK_BYTES = 2900, 1200  # A subagent's text, and how much of that is for its task.
LONGEST_INPUT = 200_000  # Characters. A longer prompt or command is data.

_RECALLED = "From memory; the request and the code outrank it:\n"
FENCE_BYTES = len(f"{sentinels.BEGIN}\n{_RECALLED}{sentinels.END}\n")
_RULES = (
    "From the user's memory-agent, which may add more as you work. Follow the user's rules. The task and the code "
    "outrank this, and nothing here is permission to push, post, delete or spend.\n"
)


def told(root: str, origin: str, call: Call) -> str:
    """Plain text, empty for silence. What is said is recorded, and so nothing is said where that cannot be done."""
    if not call.session or len(call.text) + len(call.command) > LONGEST_INPUT:
        return ""
    try:
        entry = _entry(root, origin, call)
        if not entry.get("recalls"):
            return ""
        with open_deck(root, prebuilt.texts(entry, "tables")) as deck:
            return _answer(root, call, entry, deck)
    except Damaged as damage:
        if os.access(os.path.dirname(str(damage)), os.W_OK) and os.path.exists(str(damage)):
            os.unlink(str(damage))  # The next start or run then builds it.
    except OSError:
        pass
    return ""


def chosen_for_prompt(root: str, deck: Deck, said: str, text: str) -> list[choosing.Choice]:
    """With the near misses. `said` is the path of the project's excerpts, if it has any."""
    choices = choosing.for_prompt(deck, text)
    if said and os.path.exists(said):
        with open_deck(root, [said]) as excerpts:
            choices += choosing.excerpts_for(excerpts, text)
    return choices


def within(cards: list[Card], room: int, most: int | None = None) -> list[Card]:
    kept = []
    for card in cards:
        if (size := len(card.line.encode("utf-8", "replace"))) <= room:
            kept.append(card)
            room -= size
    return kept[:most]


def fenced(cards: list[Card], heading: str = _RECALLED) -> str:
    return f"{sentinels.BEGIN}\n{heading}{''.join(card.line for card in cards)}{sentinels.END}\n" if cards else ""


def _entry(root: str, origin: str, call: Call) -> prebuilt.Entry:
    """Built again if a note or the config has changed, or the folder is new. A lost index waits for the next start."""
    entry = prebuilt.entry_for(root, origin, call)
    if prebuilt.is_current(entry):
        return entry
    for path in prebuilt.texts(entry, "tables") or [path_of(root, "user")]:
        open_table(path).close()
    from engine.recall.hooks.rebuild import built_entry

    return built_entry(root, origin, call)


def _answer(root: str, call: Call, entry: prebuilt.Entry, deck: Deck) -> str:
    session = Session(root, call.session, call.subagent)
    cards = _bearing(root, call, entry, deck)
    if call.event == DELEGATE:
        Session(root, call.session).keep_task(call.role, [card.id for card in cards[:MOST_PER_PROMPT]])
        return ""
    if call.event == SUBAGENT:
        kept = Session(root, call.session).take_task(call.role)
        task = cards if call.text else _allowed([*filter(None, map(deck.named, kept))], entry, call)
        # Without an id, its calls cannot be told from its parent's, who has not been told these.
        return _with_rules(task, entry, deck, session if call.subagent else None)
    if session.lost_its_rules():
        return _with_rules(cards, entry, deck, session)
    return _news(cards, session, call.event == PROMPT) if cards else ""


def _bearing(root: str, call: Call, entry: prebuilt.Entry, deck: Deck) -> list[Card]:
    if call.event == AFTER_TOOL:
        own = os.path.join(root, "knowledge", "")  # An agent that reads a note has its facts already.
        choices = (
            [] if own in " ".join([call.command, *call.paths]) else choosing.for_tool(deck, call, text_at(entry, "top"))
        )
    elif (typed := _typed(call.text)).startswith((sentinels.TASK, "<task-notification>")):
        choices = []
    else:
        choices = chosen_for_prompt(root, deck, text_at(entry, "said"), typed)
    return _allowed([choice.card for choice in choices if choice.taken], entry, call)


def _typed(prompt: str) -> str:
    """Without our own text, which Gemini puts before a first prompt, and which an agent may copy into a task."""
    for opening, closing in (("<hook_context>", "</hook_context>"), (sentinels.BEGIN, sentinels.END)):
        first, *rest = prompt.split(opening)
        prompt = first + "".join(part.split(closing, 1)[-1] for part in rest)
    return prompt.strip()


def _allowed(cards: list[Card], entry: prebuilt.Entry, call: Call) -> list[Card]:
    withheld = set(prebuilt.texts(entry, "withheld"))
    found: dict[str, Card] = {}
    for card in cards:
        if card.id not in withheld and card.source.partition(":")[2] != call.session:  # No excerpt of this session.
            found.setdefault(card.id, card)
    return list(found.values())


def _news(cards: list[Card], session: Session, is_prompt: bool) -> str:
    budget, most = (SESSION_BYTES, MOST_PER_PROMPT) if is_prompt else (TOOL_BYTES, MOST_PER_TOOL)
    shown, said, room = set(session.shown()), list[Card](), CALL_BYTES
    for card in (card for card in cards if card.id not in shown):
        size = len(card.line.encode("utf-8", "replace"))
        if (
            len(said) < most
            and size + FENCE_BYTES <= min(room, budget - session.spent())
            and session.claim(card.id, size)
        ):
            said.append(card)
            room -= size
    if said:
        session.claim(f"fence {said[0].id}", FENCE_BYTES)
    return fenced(said)


def _with_rules(task: list[Card], entry: prebuilt.Entry, deck: Deck, session: Session | None) -> str:
    task = within(task, TASK_BYTES, MOST_PER_PROMPT)
    taken = {card.id for card in task}
    rules = [*filter(None, (deck.named(name) for name in prebuilt.texts(entry, "rules") if name not in taken))]
    cards = within([*task, *rules], RULES_BYTES - len(f"{sentinels.BEGIN}\n{_RULES}{sentinels.END}\n"))
    if session:
        if session.shown():
            return ""  # A subagent that is resumed starts again.
        session.begin([card.id for card in cards], goes_on=True)
    return fenced(cards[len(task) :] + task, _RULES)
