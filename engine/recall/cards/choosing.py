"""Which cards bear on a prompt, a file or a command. When in doubt, none: loosely related memory does harm."""

import os

from core.hook_events import Call
from engine.recall.cards import anchors, scoring
from engine.recall.cards.card import EXCERPT, Card
from engine.recall.cards.deck import Deck
from engine.recall.cards.table import Table
from engine.recall.cards.terms import terms_of

# The score that a card needs. Those of a command are lower, since it has few words and none is filler.
FOR_PROMPT, FOR_FILE, FOR_COMMAND, FOR_SEARCH, FOR_EXCERPT = 2.7, 2.7, 2.1, 2.4, 3.0
NEAR_THE_BEST = 0.6
COVERED, FOR_COVERED, MOST_COVERED = 0.7, 1.2, 3  # A card that holds nearly all of a question answers it.
MOST_ANCHORED = 3  # A name that more cards hold is too common to tell them apart.
MOST_EXCERPTS = 2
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
    return _by_words(deck, text, FOR_PROMPT, True) + [choice for path in named for choice in _by_path(deck, path)]


def for_tool(deck: Deck, call: Call, top: str) -> list[Choice]:
    """`top` is the project's folder, whose own name says nothing."""
    shell = anchors.Shell(call.command)
    files = call.paths + [os.path.join(call.cwd, os.path.expanduser(file)) for file in shell.files]
    found: list[Choice] = []
    for run in shell.runs:
        key = anchors.command_key(run)
        found += _anchored(deck, key, deck.about_command(key)) + _by_words(deck, " ".join(run), FOR_COMMAND)
    for file in list(dict.fromkeys(files))[:MOST_FILES]:
        found += _for_file(deck, os.path.normpath(file), top)
    for pattern in shell.searches:
        found += _by_words(deck, pattern[:TAIL], FOR_SEARCH)
    return sorted(found, key=lambda choice: (choice.score is not None, -(choice.score or 0)))


def excerpts_for(said: Deck, text: str) -> list[Choice]:
    choices = _by_words(said, _ends(text), FOR_EXCERPT, True)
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
                return _by_path(deck, inside) + _by_words(deck, words, FOR_FILE)
    # Another project has its own README.md and src/, so only a fuller name or a dotfile counts there.
    named = deck.about_path(file.replace("\\", "/"))
    own = [name for name in named if not name.endswith("/") and ("/" in name or name[0] == ".")]
    return [choice for name in own for choice in _anchored(deck, name, named[name])]


def _by_path(deck: Deck, path: str) -> list[Choice]:
    return [choice for name, places in deck.about_path(path).items() for choice in _anchored(deck, name, places)]


def _anchored(deck: Deck, name: str, places: list[tuple[Table, int]]) -> list[Choice]:
    """Of many cards with one name, only the user's instructions, which the index lists first."""
    cards = [card for table, number in places[: 4 * MOST_ANCHORED] if (card := deck.card(table, number))]
    few = len(places) <= MOST_ANCHORED
    return [Choice(card, f"names {name}") for card in cards if few or card.is_instruction]


def _by_words(deck: Deck, text: str, least: float, is_question: bool = False) -> list[Choice]:
    terms = list(dict.fromkeys(terms_of(text)))
    terms = terms if len(terms) <= MOST_TERMS else terms[: MOST_TERMS // 2] + terms[-MOST_TERMS // 2 :]
    matches = scoring.best(deck.tables, terms) if terms else []
    matches = [match for match in matches if len(match.terms) >= min(len(terms), 2)]
    choices = []
    for place, match in enumerate(matches):
        answers = place < MOST_COVERED and match.covered >= COVERED and match.score >= FOR_COVERED
        taken = (answers or match.score >= least) and match.score >= NEAR_THE_BEST * matches[0].score
        if (taken or is_question) and (card := deck.card(match.table, match.number)):
            taken = taken and (card.section != EXCERPT or len(match.terms) > 1)
            choices.append(Choice(card, f"matches {', '.join(match.terms[:8])}", match.score, taken))
    return choices
