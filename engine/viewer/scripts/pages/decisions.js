// What waits for the user to decide: disputes, and staged runs.

function disputesPage() {
  return [
    ...title("Disputes", "Where two facts conflict and neither may overrule the other, you decide. A button copies its command."),
    disputes.length ? batched(disputes, disputeOf) : empty("Nothing is in dispute.", "When an agent contradicts your word, both facts wait here."),
  ];
}

// Each command names both facts, since one fact can be in several disputes.
function disputeOf([older, newer]) {
  const side = (fact, other) => el("div.side", factRow(fact), command(["resolve", fact.id, "--against", other.id], "This is right"));
  return el(
    "div.dispute",
    heading(older.place),
    el("div.pair", side(older, newer), side(newer, older)),
    el("p.path", command(["resolve", newer.id, "--against", older.id, "--both"], "Both are true")),
  );
}

function stagedPage() {
  if (!memory.staged.length) return overviewPage();
  const size = memory.staged.reduce((sum, run) => sum + run.changeCount, 0);
  return [...title("Waiting for your review", `${count(size, "change")} staged. No agent is told of a change until you accept it.`), memory.staged.map(stagedRun)];
}

// A note that does not exist yet has only its path: "knowledge/projects/app-x7k2/_unfiled.md" is "app › unfiled".
const destination = (path) => path.replace(/^knowledge\/(?:projects\/([^/]+)-\w{4})?|\.md$/g, "$1").replace(/\/_?/g, " › ");

function stagedRun(run) {
  const row = ({ id, change, text, note }) => {
    const lead = [tag(change, change === "added" ? "good" : "accent"), el("span", destination(note))];
    const fact = facts.get(id);
    return fact ? factRow(fact, { lead, below: text !== fact.text && ["Becomes: ", prose(text)] }) : el("p", prose(text));
  };
  return [
    heading(`Run ${run.id}, ${run.kind}`, el("small", tally(run))),
    run.held && el("p.notice", run.held),
    el("div.actions", command(["review", "--accept", run.id]), command(["review", "--reject", run.id], "Reject it")),
    batched(run.changes, row),
  ];
}
