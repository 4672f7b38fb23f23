"""How facts replace, dispute and absorb one another. Who spoke, and when, decides a conflict."""

from dataclasses import replace

from core.language.subjects import tells_of_change
from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.packages import package_in
from core.packages import are_separate, encloses
from core.projects import USER
from core.standing import is_the_users_word, last_said, order, statements, user_statements
from core.types import Fact, Receipt


def contest(knowledge: Knowledge, first_id: str, second_id: str, how: str) -> None:
    """A fact that was itself replaced is represented by whatever replaced it."""
    first, second = successor(knowledge, first_id), successor(knowledge, second_id)
    if first and second and first.id != second.id:
        _settle(knowledge, first, second, how)
    _put_in_line(knowledge, first_id, second_id)


def reopen(knowledge: Knowledge, fact_id: str) -> None:
    """A fact has been said again, which may make it the last word once more."""
    fact = knowledge.fact(fact_id)
    assert fact
    rivals = [knowledge.fact(other) for other in fact.disputes] if fact.live else [successor(knowledge, fact_id)]
    if rivals == [None] and not fact.live and (last_said(fact) or "")[:10] > fact.superseded_on:
        knowledge.put(replace(fact, superseded_by="", superseded_on=""))  # What replaced it was deleted.
    for rival in filter(None, rivals):
        fact = knowledge.fact(fact_id) or fact
        mine, theirs = bool(user_statements(fact)), bool(user_statements(rival))
        entitled = _may_overrule(fact, rival, "differs") and (not fact.live or (mine and not theirs))
        if not entitled or _later(fact, rival) is not fact:
            continue
        if are_separate(package_in(knowledge, fact), package_in(knowledge, rival)):
            knowledge.put(replace(fact, superseded_by="", superseded_on=""))
        else:
            supersede(knowledge, rival, fact)


def supersede(knowledge: Knowledge, loser: Fact, winner: Fact) -> None:
    _end_disputes(knowledge, loser)
    date = _overtaken_on(loser, winner) or (last_said(winner) or "")[:10]
    knowledge.put(replace(loser, superseded_by=winner.id, superseded_on=date, disputes=()))
    knowledge.put(replace(knowledge.fact(winner.id) or winner, superseded_by="", superseded_on=""))


def redate(knowledge: Knowledge, confirmed: set[str]) -> None:
    """A receipt that arrives late can show that a value changed on another day than was thought."""
    for _, fact in knowledge.facts() if confirmed else ():
        winner = knowledge.fact(fact.superseded_by) if confirmed & {fact.id, fact.superseded_by} else None
        if winner and (date := _overtaken_on(fact, winner)) and date != fact.superseded_on:
            knowledge.put(replace(fact, superseded_on=date))


def dispute(knowledge: Knowledge, first: Fact, second: Fact) -> None:
    for fact, other in ((first, second), (second, first)):
        knowledge.put(replace(fact, disputes=tuple(sorted({*fact.disputes, other.id}))))


def withdraw(knowledge: Knowledge, ids: set[str]) -> None:
    """Remove facts as if they had never been said: the latest of what each replaced is current again."""
    heirs: dict[str, list[Fact]] = {}
    for _, fact in knowledge.facts() if ids else ():
        if fact.id not in ids and fact.superseded_by in ids:
            chain = chain_from(knowledge, fact.superseded_by)
            heirs.setdefault(next((link for link in chain if link not in ids), chain[-1]), []).append(fact)
    for fact_id in sorted(ids):
        if gone := knowledge.fact(fact_id):
            _end_disputes(knowledge, gone)
            knowledge.remove(fact_id)
    for next_id, facts in heirs.items():
        latest = max(facts, key=lambda fact: last_said(fact) or "")
        for fact in facts:
            knowledge.put(replace(fact, superseded_by=latest.id if next_id in ids else next_id))
        if next_id in ids:
            knowledge.put(replace(latest, superseded_by="", superseded_on=""))


def united(kept: Fact, twin: Fact) -> Fact:
    """One fact with what both had earned: their receipts, a pin, and their disputes."""
    disputes = tuple(sorted({*kept.disputes, *twin.disputes} - {kept.id, twin.id}))
    return replace(
        kept, receipts=joined(kept.receipts, twin.receipts), pinned=kept.pinned or twin.pinned, disputes=disputes
    )


def join_twin(knowledge: Knowledge, kept: Fact, twin: Fact) -> Fact:
    """Take a twin out of the notes. What it had replaced is now replaced by the fact that is kept."""
    knowledge.put(kept := united(kept, twin))
    knowledge.remove(twin.id)
    for _, past in knowledge.facts():
        if past.superseded_by == twin.id:
            knowledge.put(replace(past, superseded_by=kept.id))
    return kept


def successor(knowledge: Knowledge, fact_id: str) -> Fact | None:
    """The live fact at the end of a chain of replacements."""
    last = knowledge.fact(chain_from(knowledge, fact_id)[-1])
    return last if last and last.live else None


def chain_from(knowledge: Knowledge, fact_id: str) -> list[str]:
    """The id, then that of each replacement in turn. The last may name a fact that was deleted."""
    chain = [fact_id]
    while (fact := knowledge.fact(chain[-1])) and not fact.live and fact.superseded_by not in chain:
        chain.append(fact.superseded_by)
    return chain


def _settle(knowledge: Knowledge, first: Fact, second: Fact, how: str) -> None:
    if marks.are_apart(first, second):
        return
    winner = _later(first, second)
    loser = second if winner is first else first
    if not _compete(knowledge, winner or second, loser):
        return
    own, other = package_in(knowledge, winner or second), package_in(knowledge, loser)
    one_project = knowledge.note_of(first.id).scope == knowledge.note_of(second.id).scope
    if one_project and own != other and not (winner and _is_a_correction(winner, how)):
        if encloses(other, own):
            return  # A package may make an exception to what holds in the rest of its repository.
        how = "unsure"  # From further up, there is no telling which package was meant.
    if winner and how != "unsure" and _may_overrule(winner, loser, how):
        supersede(knowledge, loser, winner)
    else:
        dispute(knowledge, first, second)


def _put_in_line(knowledge: Knowledge, first_id: str, second_id: str) -> None:
    """Of two past values, the earlier gave way to the later, whichever of them arrived first."""
    first, second = knowledge.fact(first_id), knowledge.fact(second_id)
    if not (first and second) or first.live or second.live or not (later := _later(first, second)):
        return
    earlier = second if later is first else first
    named, end = knowledge.fact(earlier.superseded_by), successor(knowledge, later.id)
    if not (named and end and end == successor(knowledge, earlier.id) and _later(later, named) is named):
        return
    if _may_overrule(later, earlier, "differs") and earlier.id not in chain_from(knowledge, later.id):
        knowledge.put(replace(earlier, superseded_by=later.id, superseded_on=_overtaken_on(earlier, later)))


def _overtaken_on(loser: Fact, winner: Fact) -> str:
    """The day on which the winner was first said after the loser was last said."""
    last = max(map(order, _word_of(loser)))
    return min((r.at[:10] for r in _word_of(winner) if r.at and order(r) > last), default="")


def _word_of(fact: Fact) -> list[Receipt]:
    """An agent's echo does not renew the user's word."""
    return user_statements(fact) or statements(fact)


def _compete(knowledge: Knowledge, later: Fact, earlier: Fact) -> bool:
    """Projects and packages stay apart. A project may make an exception to a general rule without ending it."""
    scopes = knowledge.note_of(later.id).scope, knowledge.note_of(earlier.id).scope
    if scopes[0] == scopes[1] or scopes[0] == USER:
        return not are_separate(package_in(knowledge, later), package_in(knowledge, earlier))
    return scopes[1] == USER and bool({r.session for r in later.receipts} >= {r.session for r in earlier.receipts})


def _is_a_correction(fact: Fact, how: str) -> bool:
    return how == "changed" or fact.by == "edit" or any(tells_of_change(r.quote) for r in statements(fact))


def _may_overrule(winner: Fact, loser: Fact, how: str) -> bool:
    if winner.by == "rules" and loser.by != "rules":
        return False  # The rules match words, so what they set against a reader's fact is only a dispute.
    if user_statements(winner) or not (user_statements(loser) or loser.pinned):
        return True
    by_assistant = any(receipt.role == "assistant" for receipt in statements(winner))
    return by_assistant and how == "changed" and not is_the_users_word(loser)


def _later(first: Fact, second: Fact) -> Fact | None:
    """None if either is undated, or if nothing tells them apart."""
    mine, theirs = (max(_word_of(fact), key=order) for fact in (first, second))
    if not mine.at or not theirs.at or order(mine) == order(theirs):
        return None
    if mine.at == theirs.at and mine.session != theirs.session:
        return None
    return first if order(mine) > order(theirs) else second


def _end_disputes(knowledge: Knowledge, fact: Fact) -> None:
    for other in filter(None, map(knowledge.fact, fact.disputes)):
        knowledge.put(replace(other, disputes=tuple(name for name in other.disputes if name != fact.id)))
