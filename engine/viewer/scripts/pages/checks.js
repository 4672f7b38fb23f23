// What keeps an agent in line: the guards on a project's rules, and the facts that its repository has outdated.

const GUARD_STATES = {
  on: ["On", "A hook stops the tool call, and tells the agent the rule."],
  suggested: ["Suggested", "A model suggests these. They do nothing until you turn one on."],
  ended: ["Ended", "Their rules were superseded or deleted, so they do nothing."],
};

// One whose rule is gone has no project left, and is shown in each.
function guardsIn(scope) {
  const holdsIn = (home) => !home || home === scope || home.id === "user";
  return memory.guards.filter((guard) => holdsIn(facts.get(guard.id)?.note?.home));
}

function guardsTab(scope) {
  const section = ([state, [name, about]]) => {
    const guards = guardsIn(scope).filter((guard) => guard.state === state);
    return guards.length > 0 && [heading(name), hint(about), guards.map((guard) => guardRow(guard, scope))];
  };
  if (guardsIn(scope).length) return Object.entries(GUARD_STATES).map(section);
  return empty("No guard is on.", "A guard refuses the command or edit that breaks a rule. ", command(["guard", "--help"], "How to add one"));
}

function guardRow(guard, scope) {
  const which = guard.command ? [`--command=${guard.command}`] : guard.path ? [`--path=${guard.path}`] : [];
  const shared = memory.guards.filter((other) => other.id === guard.id).length > 1;
  const remove = command(["guard", "remove", guard.id, ...(shared ? which : [])], { on: "Turn off", suggested: "Decline", ended: "Clear away" }[guard.state]);
  return el(
    "div.guard",
    el("div.actions", el("strong", prose(capital(guard.effect))), guard.state === "suggested" && command(["guard", "add", guard.id], "Turn on"), remove),
    facts.has(guard.id) && factRow(facts.get(guard.id), { scope }),
  );
}

function heldTab(scope) {
  if (!scope.held.length) return empty("Nothing is held back.", "A fact waits here when the code or an instruction file has moved on from it.");
  return [
    hint("These look outdated, so no agent is handed them. Correct or forget one, or pin it if it still holds."),
    batched(scope.held, (hold) => facts.has(hold.id) && factRow(facts.get(hold.id), { scope, below: prose(capital(hold.reason)) })),
  ];
}
