"""Can a reader find a fact, by picking one note from the index and answering from its body?"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from adapters.model import Model, Task
from core.errors import BadReply, Unavailable
from core.language.nearest import Nearest
from core.notes.index import index_entry
from core.notes.note import Note
from core.prompts import fenced, prompt
from engine.compile.models.gateway import Gateway
from engine.compile.models.replies import objects, text_at
from engine.compile.models.schemas import TEXT, many, record

FACTS_IN_ANSWER = 3


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    notes: tuple[str, ...]  # The paths that a session in its project could see.


@dataclass(frozen=True)
class Found:
    note: str = ""
    answers: tuple[str, ...] = ()


def by_keywords(notes: dict[str, Note], questions: list[Question]) -> dict[str, Found]:
    """With no model: the note whose facts share most with the question, and its nearest facts."""
    found = {}
    for paths, asked in _by_index(questions).items():
        facts = {fact.id: (path, fact.text) for path in paths for fact in notes[path].live}
        nearest = Nearest((key, f"{notes[path].title} {text}") for key, (path, text) in facts.items())
        for question in asked:
            if ranked := [facts[key] for key in nearest.to(question.text, len(facts))]:
                answers = [text for path, text in ranked if path == ranked[0][0]]
                found[question.id] = Found(ranked[0][0], tuple(answers[:FACTS_IN_ANSWER]))
    return found


def by_model(notes: dict[str, Note], questions: list[Question], gateway: Gateway, model: Model) -> dict[str, Found]:
    """Two steps, so that the note is picked before any body is seen."""
    labels = {f"Q{number}": question for number, question in enumerate(questions, 1)}
    label_of = {question.id: label for label, question in labels.items()}
    inputs = []
    for paths, asked in _by_index(questions).items():
        index = fenced("index", "\n".join(index_entry(notes[path]) for path in paths))
        size = 5 if model.small else 60
        inputs += [f"{index}\n{_listed(asked[n : n + size], label_of)}" for n in range(0, len(asked), size)]
    picks = _ask(gateway, model, "lookup-pick", inputs, "note")
    readers = defaultdict(list)
    for label, question in labels.items():
        if path := next((path for path in question.notes if picks.get(label) in (path, path.split("/")[-1])), None):
            readers[path].append(question)
    pages = (f"{_body(notes[path])}\n{_listed(asked, label_of)}" for path, asked in readers.items())
    answers = _ask(gateway, model, "lookup-answer", list(_joined(pages, model.input_budget)), "answer")
    return {q.id: Found(path, (answers.get(label_of[q.id], ""),)) for path, asked in readers.items() for q in asked}


def _ask(gateway: Gateway, model: Model, name: str, inputs: list[str], key: str) -> dict[str, str]:
    schema = record({"answers": many(record({"question": TEXT, key: TEXT}))})
    tasks = [Task("lookup", prompt(name), text, schema) for text in inputs]
    found: dict[str, str] = {}
    for _, answer in gateway.ask_all(model, tasks, lambda _: None, "Looking up"):
        if isinstance(answer, BadReply):
            raise Unavailable(f"A lookup task failed, so there is no score: {answer}. Run it again.")
        found.update({text_at(item, "question"): text_at(item, key) for item in objects(answer, "answers")})
    return found


def _by_index(questions: list[Question]) -> dict[tuple[str, ...], list[Question]]:
    groups = defaultdict(list)
    for question in questions:
        if question.notes:
            groups[question.notes].append(question)
    return groups


def _listed(questions: list[Question], label_of: dict[str, str]) -> str:
    return fenced("questions", "\n".join(f"{label_of[question.id]} {question.text}" for question in questions))


def _body(note: Note) -> str:
    return fenced("note", "\n".join([f"# {note.title}", *(f"- {fact.text}" for fact in note.live)]))


def _joined(pages: Iterator[str], budget: int) -> Iterator[str]:
    batch = ""
    for page in pages:
        if batch and len((batch + page).encode()) > budget:
            yield batch
            batch = ""
        batch += page + "\n\n"
    if batch:
        yield batch
