// Where work on a project was left. `handoff` prints the same.

// On the first screen, for as long as a new session would be told of it.
function handoffCard({ id, handoff }) {
  if (!handoff || handoff.faded) return false;
  return el(
    "a.card.handoff",
    { href: link("project", id, "handoff") },
    el("span", `Left off in ${handoff.agent}, ${day(handoff.at)}: ${handoff.state}`),
    el("strong", prose(handoff.task)),
    handoff.remaining.length > 0 && el("span", "Remains: ", prose(handoff.remaining.join("; "))),
  );
}

function handoffTab({ handoff, folder }) {
  const now = folder && command(["handoff", "--cwd", folder], "Copy the command");
  if (handoff === undefined) return empty("This page has the hand-offs of recent projects only.", now);
  if (!handoff) return empty("There is nothing to hand off.", "No session has worked here on this machine.");
  const section = ([name, items]) => [heading(name), el("ul.report", items.map((item) => el("li", speech(item))))];
  const where = [handoff.agent, moment(handoff.at), handoff.branch && `on branch ${handoff.branch}`].filter(Boolean).join(", ");
  return [
    el("p", el("strong", capital(handoff.state)), ` · ${where}`),
    hint(handoff.faded ? "It has faded: a new session is told one line of it. " : "A new session is told a short form of this, as a report. ", now),
    handoff.sections.map(section),
  ];
}
