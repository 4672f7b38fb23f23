// Whether memory is updating, and what each run did. The problems are those that `status` prints.

const SIGNS = { added: "+", restored: "+", superseded: "−", removed: "−", retired: "−", disputed: "?" };
const tally = (run) => Object.entries(run.counts).map(([verb, size]) => `${number(size)} ${verb}`).join(", ");

// The page adds one that only it can have.
function problems() {
  const age = daysSince(memory.at);
  const old = age > 0 && { message: `This page was made ${count(age, "day")} ago, and shows nothing since.`, command: "view" };
  return [old, ...memory.health.problems].filter(Boolean);
}

// One line for other pages.
function attention() {
  const [first, ...others] = problems();
  const to = link(first?.about === "Staged" ? "staged" : "health");
  return first && el("a.notice.brief", { href: to }, el("span", prose(first.message)), el("u", others.length ? `and ${others.length} more` : "Details"));
}

function healthPage() {
  const { queue, today, sessions, facts: held, last_success: last, background } = memory.health;
  const notice = (problem) => el("p.notice", prose(problem.message), " ", problem.command && command(problem.command.split(" ")));
  const stage = (name, size, noun, waiting, unit) =>
    el("div.card", el("span", name), el("strong.figure", count(size, noun)), el(waiting ? "span.waiting" : "span", waiting ? `${count(waiting, unit)} waiting` : "nothing waiting"));
  return [
    ...title("Health", `${last ? `Last updated ${moment(last)}.` : "No update is on record."} Background updates are ${background.enabled ? "on" : "off"}.`),
    problems().length ? problems().map(notice) : el("p.notice.good", "Nothing needs your attention."),
    el(
      "div.cards",
      stage("Captured", sessions, "session", queue.files, "file"),
      stage("Extracted", held.current + held.disputed + held.superseded, "fact", queue.sessions, "session"),
      stage("Merged", notes.size, "note", queue.atoms, "claim"),
    ),
    el("p.path", `Model calls that left this machine today: ${today.remoteCalls} of ${today.cap}.`),
    runList(),
  ];
}

function runList() {
  const runs = [...memory.staged, ...memory.runs].sort((a, b) => b.id - a.id);
  const cut = memory.runCount > runs.length && el("p.path", `The latest ${runs.length} of ${count(memory.runCount, "run")}. `, command(["log"]));
  return runs.length > 0 && [heading("Runs"), runs.map(runRow), cut];
}

// Its changes are drawn when it is opened.
function runRow(run) {
  const summary = el("summary", el("b", `${run.id} ${run.kind}`), el("span", tally(run)), run.status !== "promoted" && tag(run.status, "warn"), el("time", moment(run.at)));
  const row = el("details.run", summary);
  summary.onclick = () => void (row.children.length > 1 || row.append(runBody(run)));
  return row;
}

function runBody(run) {
  const line = (change) => el("p.change", { title: change.change }, el("b", SIGNS[change.change] || "~"), el("span", prose(change.text)));
  const next = { staged: ["review", "--accept", run.id], promoted: run.changeCount > 0 && ["undo", run.id] }[run.status];
  const cut = run.changeCount > run.changes.length && hint(`The first ${run.changes.length} of ${count(run.changeCount, "change")}. The log has them all.`);
  return el("div", el("div.actions", command(["log", run.id]), next && command(next)), cut, batched(run.changes, line));
}
