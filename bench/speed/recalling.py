"""The rows about a large memory: searching and merging."""

from speed.measure import Figure, ratio, require, wall
from speed.notes import write_notes
from speed.prose import Prose
from speed.transcripts import Transcript, project, write_conversations

NEW_ATOMS = 10


def search(bench):
    machine, facts = bench.machine(), bench.scaled(40_000)
    turns = sum(t.turns for t in write_conversations(machine.history, bench.seed, bench.scaled(2_300), 40))
    machine.mem("backfill", machine.history, "--backend", "rules")  # Only staged, so the facts are those below.
    write_notes(machine.home, bench.seed, project(0), facts)
    indexing = machine.mem("search", "--all", "port")
    prose, ours, idle = Prose(f"{bench.seed}/queries"), [], []
    shapes = ("{}", "{} {}", "{} {} port", "which host does the {} {} deploy to?", "how do we test the {} {} {}")
    for number in range(bench.scaled(60, 5)):
        ours.append(machine.mem("search", "--all", shapes[number % len(shapes)].format(*prose.nouns(3))))
        idle.append(machine.idle())
    require(sum(bool(cost.records) for cost in ours) > len(ours) / 2, "most searches found nothing")
    yield ratio(f"search, {turns:,} turns and {facts:,} facts", wall(ours), wall(idle), 6)
    yield ratio(f"  the slowest of {len(ours)} queries", max(cost.wall for cost in ours), wall(idle), None)
    yield ratio("  the first, which builds the index", indexing.wall, wall(idle), None)


def prompt(bench):
    sizes = (bench.scaled(40_000, 800), 400)
    large, small = (with_pending_atoms(bench, facts).mem("merge", "--backend", "stub") for facts in sizes)
    reports = [cost.records[0] for cost in (large, small)]
    require(all(sum(report["fates"].values()) == NEW_ATOMS for report in reports), "not every atom was merged")
    sent = [report["prompt_bytes"] for report in reports]
    detail = f"{sent[0]:,} / {sent[1]:,} bytes, in {large.wall:.1f} s and {small.wall:.1f} s"
    yield Figure(f"merge prompt, {sizes[0]:,} facts against {sizes[1]}", sent[0] / sent[1], "x", 1.5, detail)


def with_pending_atoms(bench, facts):
    machine, prose = bench.machine(), Prose(f"{bench.seed}/atoms")
    machine.mem("capture")
    transcript = Transcript(machine.history, bench.seed, tools=False)
    atoms = 0
    for _ in range(5):  # The rules pass over some wordings.
        if atoms < NEW_ATOMS:
            for _ in range(NEW_ATOMS - atoms):
                transcript.say(prose.statement())
            machine.mem("capture")
            atoms += machine.mem("refresh", "--backend", "rules").records[0]["atoms"]
    require(atoms == NEW_ATOMS, "an atom was missed")
    write_notes(machine.home, bench.seed, project(0), facts)
    operations = [{"atom": f"A{number + 1}", "op": "add", "topic": "setup"} for number in range(NEW_ATOMS)]
    machine.script("merge", {"operations": operations})
    return machine
