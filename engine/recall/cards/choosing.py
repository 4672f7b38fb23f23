"""Which cards bear on a prompt, a file or a command. When in doubt, none: loosely related memory does harm."""

import os

from core.hook_events import Call
from engine.recall.cards import anchors, scoring
from engine.recall.cards.card import ONCE, STANDING, Card
from engine.recall.cards.deck import Deck
from engine.recall.cards.table import Table
from engine.recall.cards.terms import subject_terms, terms_of

Bar = tuple[float, float]  # The score that a card needs, and how much its note counts in that.
# A prompt asks after facts. A path, a command or a search only names an area, and is less sure a sign.
PROMPT, FILE, COMMAND, SEARCH, SAID = (1.35, 0.4), (3.0, 1.0), (2.8, 1.5), (3.4, 1.0), (2.2, 0.4)
HEAD_START = {STANDING: 0.25, ONCE: 0.15}  # Of the bar. A standing rule missed the start only for want of room.
FOR_ROUTINE = 0.02  # Likewise, for each point of a card's own score.
COVERED, FOR_COVERED, MOST_COVERED = 0.7, 0.67, 3  # A card that holds nearly all of a question answers it.
FOR_ACTION, MOST_FOR_ACTION = 0.5, 2  # A rule that speaks of pushing bears on `git push`.
MOST_ANCHORED = 3  # A name that more cards hold is too common to tell them apart.
NEAR = 0.4  # Of the bar. No card below this is even read.
MOST_EXCERPTS, NEWS = 2, 2
MOST_FILES = 4
HEAD, TAIL = 2000, 1000  # Of a long prompt, the characters that are read. The middle is what was pasted.
MOST_TERMS = 120


class Choice:
    def __init__(self, card: Card, why: str, score: float | None = None, taken: bool = True) -> None:
        self.card, self.why, self.score, self.taken = card, why, score, taken


def for_prompt(deck: Deck, text: str) -> list[Choice]:
    """Best first, with the near misses."""
    text = _ends(text)
    named = [word for word in sorted(anchors.paths_named(text)) if anchors.is_a_file(word)][:MOST_FILES]
    return _by_words(deck, terms_of(text), PROMPT, True) + [choice for path in named for choice in _by_path(deck, path)]


def for_tool(deck: Deck, call: Call, top: str) -> list[Choice]:
    """`top` is the project's folder, whose own name says nothing."""
    shell = anchors.Shell(call.command)
    files = call.paths + [os.path.join(call.cwd, os.path.expanduser(file)) for file in shell.files]
    found: list[Choice] = []
    for run in shell.runs:
        key = anchors.command_key(run)
        found += _anchored(deck, key, deck.about_command(key)) + _rules_on_action(deck, key)
        found += _by_words(deck, terms_of(" ".join(run)), COMMAND)
    for file in list(dict.fromkeys(files))[:MOST_FILES]:
        found += _for_file(deck, os.path.normpath(file), top)
    for pattern in shell.searches:
        found += _by_words(deck, terms_of(pattern[:TAIL]), SEARCH)
    return sorted(found, key=lambda choice: (choice.score is not None, -(choice.score or 0)))


def excerpts_for(said: Deck, text: str) -> list[Choice]:
    terms = subject_terms(_ends(text))
    choices = _by_words(said, terms, SAID, True) if len(set(terms)) > 1 else []
    # One that only repeats the prompt tells the agent nothing.
    choices = [each for each in choices if not each.taken or len({*subject_terms(each.card.text)} - {*terms}) >= NEWS]
    for choice in [choice for choice in choices if choice.taken][MOST_EXCERPTS:]:
        choice.taken = False
    return choices


def _ends(text: str) -> str:
    return text if len(text) <= HEAD + TAIL else f"{text[:HEAD]} {text[-TAIL:]}"


def _for_file(deck: Deck, file: str, top: str) -> list[Choice]:
    for path in (file, os.path.realpath(file)):
        for folder in (top, os.path.realpath(top)):
            if path.startswith(os.path.join(folder, "")):
                inside = path[len(folder) :].replace("\\", "/").strip("/")
                words = " ".join(os.path.splitext(inside)[0].split("/")[-3:])
                return _by_path(deck, inside) + _by_words(deck, terms_of(words), FILE)
    # Another project has its own README.md and src/, so only a fuller name or a dotfile counts there.
    named = deck.about_path(file.replace("\\", "/"))
    own = [name for name in named if not name.endswith("/") and ("/" in name or name[0] == ".")]
    return [choice for name in own for choice in _anchored(deck, name, named[name])]


def _by_path(deck: Deck, path: str) -> list[Choice]:
    return [choice for name, places in deck.about_path(path).items() for choice in _anchored(deck, name, places)]


def _anchored(deck: Deck, name: str, places: list[tuple[Table, int]]) -> list[Choice]:
    """Of many cards with one name, only the user's instructions, which the index lists first."""
    cards = [card for table, number in places[: 4 * MOST_ANCHORED] if (card := deck.card(table, number))]
    few = len(places) <= MOST_ANCHORED and not anchors.is_commonplace(name)
    return [Choice(card, f"names {name}") for card in cards if few or card.is_instruction]


def _rules_on_action(deck: Deck, key: str) -> list[Choice]:
    if not (action := terms_of(anchors.action_of(key))):
        return []
    matches = (match for match in scoring.best(deck.tables, action, 0) if match.score >= FOR_ACTION)
    cards = (deck.card(match.table, match.number) for match in matches if len(match.terms) == len(action))
    rules = [card for card in cards if card and card.section == STANDING and action[0] in terms_of(card.text)]
    return [Choice(card, f"speaks of {key}") for card in rules[:MOST_FOR_ACTION]]


def _by_words(deck: Deck, terms: list[str], bar: Bar, is_question: bool = False) -> list[Choice]:
    """A score of 1 clears the bar."""
    terms = list(dict.fromkeys(terms))
    terms = terms if len(terms) <= MOST_TERMS else terms[: MOST_TERMS // 2] + terms[-MOST_TERMS // 2 :]
    choices = []
    for place, match in enumerate(scoring.best(deck.tables, terms, bar[1])):
        if match.score / bar[0] < NEAR or not (card := deck.card(match.table, match.number)):
            continue
        score = match.score / bar[0] + HEAD_START.get(card.section, 0) + FOR_ROUTINE * max(min(card.score, 3), -3)
        shared = len(match.terms) >= min(len(terms), 2)
        answers = (
            is_question and place < MOST_COVERED and match.covered >= COVERED and match.score >= FOR_COVERED * bar[0]
        )
        taken = shared and (score >= 1 or answers)
        choices.append(Choice(card, f"matches {', '.join(match.terms[:8])}", score, taken))
    return sorted(choices, key=lambda choice: -(choice.score or 0))
