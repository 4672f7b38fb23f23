"""One reading of a chunk by a model: the task, and its answer as checked atoms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from adapters.model import Task
from core.errors import BadReply
from core.files import Json, dumps
from core.language.words import likeness, terms
from core.prompts import fenced, prompt
from core.text import digest
from core.types import Atom, Fact, Receipt
from core.vocabulary import INSTRUCTIONS, KINDS
from engine.compile.models.replies import objects, text_at, texts_at
from engine.compile.models.schemas import ENDED, extract_schema
from engine.compile.refresh.attribution import Attribution
from engine.compile.refresh.known import KnownFacts, entry
from engine.compile.refresh.receipts import ReceiptCutter
from engine.compile.rules.claims import claims_in, is_diary, is_local, is_permission, sounds_general
from input.chunker import Chunk

MAX_CLAIMS = 1000  # In one reply.
MAX_CHANGED = 8  # Known facts, for one claim.
COPIED = 0.6  # How alike a claim and a known fact are when the one may have been taken from the other.
LEEWAY = 0.25  # How much closer to that fact it may then be than to its own lines.


@dataclass(frozen=True)
class _Reading(Task):
    """Known by its conversation alone, so that text is not paid for again when the known facts have changed."""

    conversation: str

    @property
    def hash(self) -> str:
        return digest(self.phase, self.instructions, self.conversation, dumps(self.schema), length=16)


def extraction_task(chunk: Chunk, small: bool, known: Sequence[Fact] = ()) -> Task:
    conversation = fenced("conversation", chunk.render())
    parts = [fenced("known", "\n".join(map(entry, known))), conversation] if known else [conversation]
    return _Reading("extract", prompt("extract", small), "\n".join(parts), extract_schema(small), conversation)


def require_claims(answer: Json) -> None:
    if len(answer["atoms"]) > MAX_CLAIMS:
        raise BadReply(f"the reply holds more than {MAX_CLAIMS:,} claims")
    for item in answer["atoms"]:
        if not (isinstance(item, dict) and isinstance(item.get("claim"), str) and isinstance(item.get("lines"), list)):
            raise BadReply("an atom in the reply lacks its claim or its lines")


def checked_atoms(chunk: Chunk, answer: Json, small: bool, known: KnownFacts) -> list[tuple[Atom, str]]:
    """Each claim as an atom, with the reason if it is rejected."""
    cutter, attribution = ReceiptCutter(chunk, small), Attribution()
    found, shown = [], [] if small else known.touched_by(chunk)
    for item in objects(answer, "atoms"):
        claim, kind = item["claim"], text_at(item, "kind")
        checked = cutter.check(claim, [number for number in item["lines"] if type(number) is int])
        changed = [] if small else known.named(texts_at(item, "changes"), chunk.project)[:MAX_CHANGED]
        kind, checked = attribution.checked(claim, kind, checked, ends=kind == ENDED or bool(changed))
        said = " ".join(receipt.quote for receipt in checked.receipts if receipt.role == "user" and not receipt.context)
        general = sounds_general(said) if small else text_at(item, "scope") == "user" and not is_local(claim)
        kind = "preference" if small and kind == "rule" else kind  # Too weak a judge to make a rule stand.
        kind = kind if kind in KINDS or (kind == ENDED and not small) else "fact"
        atom = atom_of(claim, kind, checked.receipts, chunk.project, general, "model")
        atom = replace(atom, about=",".join(fact.id for fact in changed))
        found.append((atom, checked.rejected or _unfit(claim, small) or _unfounded(atom, shown)))
    return _with_rules(chunk, found) if small else found


def _unfit(claim: str, small: bool) -> str:
    if is_permission(claim):
        return "it is a one-off permission"
    return "it is a request or a report of work" if small and is_diary(claim) else ""


def _unfounded(atom: Atom, shown: list[Fact]) -> str:
    stated = [receipt for receipt in atom.receipts if not receipt.context]
    if atom.kind == ENDED:
        spoken = any(receipt.role in ("user", "assistant") for receipt in stated)
        return "" if spoken else "pasted text ends nothing"
    words = terms(atom.text)
    said = words & terms(" ".join(receipt.quote for receipt in stated))
    alike = max((likeness(words, known) for fact in shown if said <= (known := terms(fact.text))), default=0)
    copied = alike >= COPIED and len(said) / len(words) < alike - LEEWAY
    return "it repeats a known fact, and not the conversation" if copied else ""


def _with_rules(chunk: Chunk, found: list[tuple[Atom, str]]) -> list[tuple[Atom, str]]:
    """A small model misses plain statements that the rules find, and its atoms replace theirs. So it gets both."""
    claims = [claim for claim in claims_in(chunk.lines) if claim.receipts[0].role == "user"]
    taken = {claim.receipts[0].anchor for claim in claims}
    own = [(atom, why) for atom, why in found if why or atom.receipts[0].anchor not in taken]
    return own + [(atom_of(c.text, c.kind, c.receipts, chunk.project, c.general, "model"), "") for c in claims]


def atom_of(text: str, kind: str, receipts: tuple[Receipt, ...], project: str | None, general: bool, by: str) -> Atom:
    roles = {receipt.role for receipt in receipts if not receipt.context}
    if kind in INSTRUCTIONS and "user" not in roles and roles != {"assistant"}:
        kind = "fact"  # Pasted text and documents give no orders.
    # What someone's chats say about their life is not for every coding session to see.
    general = general and "user" in roles and (kind in INSTRUCTIONS or project is not None)
    spans = [(receipt.turn, receipt.start) for receipt in receipts]
    return Atom(digest(by, text, spans, length=16), text, kind, receipts, project, general, by)
