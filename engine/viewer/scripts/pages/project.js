// A project's page, with a tab for each view of it. The first screen is that of the project at hand.

function overviewPage() {
  if (memory.staged.length && !notedFacts.length) return stagedPage();
  if (scopes.size) return projectPage(memory.scopes[0].id);
  return [...title("Your memory"), nothingYet()];
}

function nothingYet() {
  const queued = Object.values(memory.health.queue).some(Boolean);
  const next = queued ? ["Your history is queued. To read it now: ", command(["cycle"])] : ["Compile your history with ", command(["backfill", "--adopt"])];
  return empty("Nothing is remembered yet.", next);
}

function projectPage(id, wanted = "rules") {
  const scope = scopes.get(id);
  if (!scope) return overviewPage();
  const tabs = tabsOf(scope);
  const open = tabs.find((tab) => tab.key === wanted) || tabs[0];
  const tabLink = ({ key, name, size }) => el("a", { href: link("project", id, key), "aria-current": key === open.key }, name, size > 0 && el("small", number(size)));
  const lede = scope.project || (id === "user" ? "What holds wherever you work." : "From conversations outside any project.");
  return [...title(scope.title, lede), attention(), el("div.tabs", tabs.map(tabLink)), open.draw(scope)];
}

function tabsOf(scope) {
  return [
    { key: "rules", name: "Rules", size: standingRules(scope).length, draw: rulesTab },
    { key: "facts", name: "Facts", size: scope.facts.length, draw: factsTab },
    scope.project && { key: "handoff", name: "Hand-off", draw: handoffTab },
    { key: "guards", name: "Guards", size: guardsIn(scope).filter((guard) => guard.state === "on").length, draw: guardsTab },
    { key: "held", name: "Held back", size: scope.held.length, draw: heldTab },
    { key: "start", name: "Session start", draw: startTab },
  ].filter(Boolean);
}

function factsTab(scope) {
  const noteLink = (note) => el("a.own", { href: link("note", note.path) }, note.title);
  return scope.facts.length ? grouped(scope.facts, (fact) => fact.note, factRow, noteLink) : empty("No fact is current here.");
}

function startTab(scope) {
  if (!scope.start) return empty("An agent is told nothing here.");
  const where = scope.folder ? ["in ", el("code", scope.folder)] : "here";
  return [hint("What an agent receives when a session starts ", where, "."), el("pre.start", scope.start)];
}
