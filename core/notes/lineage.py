"""How facts replace, dispute and absorb one another. Who spoke, and when, decides a conflict."""

from dataclasses import replace
from itertools import permutations

from core import clock
from core.language.clashes import clash
from core.language.subjects import tells_of_change
from core.notes import marks
from core.notes.carry import joined
from core.notes.knowledge import Knowledge
from core.notes.packages import package_in
from core.packages import are_separate, encloses
from core.precedence import is_misdated, later, may_overrule, word_of
from core.projects import USER
from core.standing import last_said, order, statements, user_statements
from core.types import Fact


def contest(knowledge: Knowledge, first_id: str, second_id: str, how: str) -> None:
    """Only these two were set against each other. What replaced one is drawn in if code sees that conflict too."""
    first, second = knowledge.fact(first_id), knowledge.fact(second_id)
    if not (first and second) or first.id == second.id:
        return
    if first.live and second.live:
        _settle(knowledge, first, second, how)
        return
    one, other = successor(knowledge, first_id), successor(knowledge, second_id)
    if one and other and one.id != other.id and clash(one.text, other.text):
        _settle(knowledge, one, other, how)
    _outlived(knowledge, first_id, second_id, how)
    _put_in_line(knowledge, first_id, second_id)


def reopen(knowledge: Knowledge, fact_id: str) -> None:
    """A fact has been said again, which may make it the last word once more."""
    fact = knowledge.fact(fact_id)
    assert fact
    if not fact.live:
        _return(knowledge, fact)
    for rival in filter(None, map(knowledge.fact, fact.disputes)):
        if _decides(knowledge, fact := knowledge.fact(fact_id) or fact, rival):
            supersede(knowledge, rival, fact)


def supersede(knowledge: Knowledge, loser: Fact, winner: Fact) -> None:
    _end_disputes(knowledge, loser)
    date = _overtaken_on(loser, winner) or min(last_said(winner) or "", clock.now())[:10]
    knowledge.put(replace(loser, superseded_by=winner.id, superseded_on=date, disputes=()))
    restore(knowledge, knowledge.fact(winner.id) or winner)
    close_ending(knowledge, winner.id)


def restore(knowledge: Knowledge, fact: Fact) -> None:
    """Make a past fact current. It takes back the part of it that had stayed."""
    if fact.live:
        return
    knowledge.put(replace(fact, superseded_by="", superseded_on=""))
    for _, part in knowledge.facts(knowledge.note_of(fact.id).scope):
        if part.status == "current" and marks.mark(part, marks.PART_OF) == fact.id:
            knowledge.put(replace(part, superseded_by=fact.id, superseded_on=fact.superseded_on))
    close_ending(knowledge, fact.id)


def close_ending(knowledge: Knowledge, fact_id: str) -> None:
    """To say that something is over is no fact to hand on. It stays live only while it is in dispute."""
    fact = knowledge.fact(fact_id)
    if fact and fact.status == "current" and marks.mark(fact, marks.ENDING):
        date = min(last_said(fact) or "", clock.now())[:10]
        knowledge.put(replace(fact, superseded_by=marks.RETIRED, superseded_on=date))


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
            chain = [link for link in chain if link != marks.RETIRED or not _is_an_ending(knowledge, chain[-2], ids)]
            heirs.setdefault(next((link for link in chain if link not in ids), chain[-1]), []).append(fact)
    for fact_id in sorted(ids):
        if gone := knowledge.fact(fact_id):
            _end_disputes(knowledge, gone)
            knowledge.remove(fact_id)
    for next_id, facts in heirs.items():
        latest = max(facts, key=lambda fact: last_said(fact) or "")
        for fact in facts:
            # Facts that gave way to the same one need not conflict with each other.
            if next_id not in ids:
                knowledge.put(replace(fact, superseded_by=next_id))
            elif fact is not latest and (fact.superseded_by != latest.superseded_by or clash(fact.text, latest.text)):
                knowledge.put(replace(fact, superseded_by=latest.id))
            else:
                restore(knowledge, fact)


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
    winner = later(first, second)
    loser = second if winner is first else first
    if not _compete(knowledge, winner or second, loser):
        return
    own, other = package_in(knowledge, winner or second), package_in(knowledge, loser)
    one_project = knowledge.note_of(first.id).scope == knowledge.note_of(second.id).scope
    if one_project and own != other and not (winner and _is_a_correction(winner, how)):
        if encloses(other, own):
            return  # A package may make an exception to what holds in the rest of its repository.
        how = "unsure"  # From further up, there is no telling which package was meant.
    if winner and how != "unsure" and may_overrule(winner, loser, how):
        supersede(knowledge, loser, winner)
    else:
        dispute(knowledge, first, second)


def _put_in_line(knowledge: Knowledge, first_id: str, second_id: str) -> None:
    """Of two past values, the earlier gave way to the later, whichever of them arrived first."""
    first, second = knowledge.fact(first_id), knowledge.fact(second_id)
    if not (first and second) or first.live or second.live or not (newer := later(first, second)):
        return
    earlier = second if newer is first else first
    named, end = knowledge.fact(earlier.superseded_by), successor(knowledge, newer.id)
    if not (named and end and end == successor(knowledge, earlier.id) and later(newer, named) is named):
        return
    if may_overrule(newer, earlier, "differs") and earlier.id not in chain_from(knowledge, newer.id):
        knowledge.put(replace(earlier, superseded_by=newer.id, superseded_on=_overtaken_on(earlier, newer)))


def _outlived(knowledge: Knowledge, first_id: str, second_id: str, how: str) -> None:
    """A fact gives way to a later one that was set against it, even if that one has since given way itself."""
    for fact, past in permutations(filter(None, map(knowledge.fact, (first_id, second_id)))):
        if not fact.live or past.live or how == "unsure" or fact.id in chain_from(knowledge, past.id):
            continue
        alongside = package_in(knowledge, fact) == package_in(knowledge, past) or _is_a_correction(past, how)
        meets = alongside and _compete(knowledge, past, fact) and not marks.are_apart(fact, past)
        if meets and later(fact, past) is past and may_overrule(past, fact, how):
            _end_disputes(knowledge, fact)
            knowledge.put(replace(fact, superseded_by=past.id, superseded_on=_overtaken_on(fact, past), disputes=()))


def _return(knowledge: Knowledge, fact: Fact) -> None:
    """A past fact is weighed against the last one in its line that is known to conflict with it."""
    line = list(filter(None, map(knowledge.fact, chain_from(knowledge, fact.id)[1:])))
    if marks.mark(fact, marks.ENDING):
        return
    if not line:  # It was retired, or what replaced it was deleted.
        if (last_said(fact) or "")[:10] > fact.superseded_on:
            restore(knowledge, fact)
        return
    rival = next((other for other in reversed(line) if clash(fact.text, other.text)), line[0])
    if not may_overrule(fact, rival, "differs") or later(fact, rival) is not fact:
        return
    if rival.live and not are_separate(package_in(knowledge, fact), package_in(knowledge, rival)):
        supersede(knowledge, rival, fact)
    else:  # Whether it conflicts with what is current is for a model to say.
        unseen = line[-1].live and not rival.live
        restore(knowledge, marks.marked(fact, marks.COMPARE, marks.FOR_A_MODEL) if unseen else fact)


def _decides(knowledge: Knowledge, fact: Fact, rival: Fact) -> bool:
    """Whether saying one side again ends a dispute."""
    if not may_overrule(fact, rival, "differs") or fact.by == "team":
        return False
    last = later(fact, rival) is fact or (bool(last_said(fact)) and not last_said(rival))
    if user_statements(fact) and not user_statements(rival):
        return last
    repeated = len({(receipt.session, receipt.n, receipt.at) for receipt in word_of(fact)}) > 1
    return last and repeated and package_in(knowledge, fact) == package_in(knowledge, rival)


def _overtaken_on(loser: Fact, winner: Fact) -> str:
    """The day on which the winner was first said after the loser was last said."""
    last = max(map(order, word_of(loser)))
    days = (r.at[:10] for r in word_of(winner) if r.at and order(r) > last and not is_misdated(r))
    return min(days, default="")


def _compete(knowledge: Knowledge, later: Fact, earlier: Fact) -> bool:
    """Projects and packages stay apart. A project may make an exception to a general rule without ending it."""
    scopes = knowledge.note_of(later.id).scope, knowledge.note_of(earlier.id).scope
    if scopes[0] == scopes[1] or scopes[0] == USER:
        return not are_separate(package_in(knowledge, later), package_in(knowledge, earlier))
    return scopes[1] == USER and bool({r.session for r in later.receipts} >= {r.session for r in earlier.receipts})


def _is_a_correction(fact: Fact, how: str) -> bool:
    return how == "changed" or fact.by == "edit" or any(tells_of_change(r.quote) for r in statements(fact))


def _is_an_ending(knowledge: Knowledge, fact_id: str, among: set[str]) -> bool:
    fact = knowledge.fact(fact_id)
    return bool(fact and fact_id in among and marks.mark(fact, marks.ENDING))


def _end_disputes(knowledge: Knowledge, fact: Fact) -> None:
    for other in filter(None, map(knowledge.fact, fact.disputes)):
        knowledge.put(replace(other, disputes=tuple(name for name in other.disputes if name != fact.id)))
        close_ending(knowledge, other.id)
