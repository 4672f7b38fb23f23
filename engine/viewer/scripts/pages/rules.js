// A project's standing rules, and which of them reach the agent.

const standingRules = (scope) => scope.rules.filter((rule) => rule.standing);

function rulesTab(scope) {
  const [standing, once] = [standingRules(scope), scope.rules.filter((rule) => !rule.standing)];
  const [reaching, missed] = [standing.filter((rule) => rule.reaches), standing.filter((rule) => !rule.reaches)];
  const list = (rules) => batched(rules, (rule) => ruleRow(rule, scope));
  const toMissed = () => select(rows().find((row) => row.dataset.id === missed[0].id), true);
  return [
    handoffCard(scope),
    standing.length > 0
      ? heading("Standing rules", el("small", `${number(reaching.length)} of ${number(standing.length)} reach the agent`, missed.length > 0 && el("button", { onclick: toMissed }, "See the rest")))
      : empty("No standing rules yet.", "Tell an agent how you want things done, or ", command(["remember", "--kind", "rule", "Always …"], "state a rule yourself"), "."),
    list(reaching),
    missed.length > 0 && [heading("Not handed to the agent"), hint("An agent finds these only by searching. Pin one to have it handed over."), list(missed)],
    once.length > 0 && [heading("Asked for once"), hint("Not standing rules, until you say them again or pin them."), list(once)],
    recentChanges(scope),
  ];
}

function ruleRow(rule, scope) {
  const lead = tag(`${rule.reaches ? "✓ " : ""}${rule.how}`, rule.reaches ? "good" : rule.standing ? "warn" : "");
  const reason = scope.held.find((hold) => hold.id === rule.id)?.reason;
  return factRow(facts.get(rule.id), { lead, scope, below: reason && prose(capital(reason)) });
}

function recentChanges(scope) {
  const changed = timeline(scope.facts).filter((event) => event.was).slice(0, 3);
  const row = ({ at, fact, was }) => factRow(fact, { was, lead: el("span", day(at)), dated: false });
  return changed.length > 0 && [heading("Recently changed", el("a", { href: link("timeline") }, "Timeline")), changed.map(row)];
}
