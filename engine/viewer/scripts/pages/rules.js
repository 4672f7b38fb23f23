// A project's standing rules, and how each reaches the agent. `show --rules` prints the same.

const REACHES = {
  start: { words: "at every start", tone: "good", reaches: true },
  file: { words: "in an instruction file", tone: "good", reaches: true },
  subject: { words: "when its subject comes up", tone: "blue", reaches: true },
  search: { words: "only by search", tone: "warn" },
  held_back: { words: "held back", tone: "warn" },
  excluded: { words: "project excluded", tone: "warn" },
};

const standingRules = (scope) => scope.rules.filter((rule) => rule.standing === "standing");

function rulesTab(scope) {
  if (!notedFacts.length) return [handoffCard(scope), nothingYet()];
  const [standing, others] = [standingRules(scope), scope.rules.filter((rule) => rule.standing !== "standing")];
  const list = (rules) => batched(rules, (rule) => ruleRow(rule, scope));
  const reaching = standing.filter((rule) => REACHES[rule.reach].reaches);
  return [
    handoffCard(scope),
    standing.length > 0
      ? [heading("Standing rules", el("small", `${number(reaching.length)} of ${number(standing.length)} reach the agent`)), reachSummary(standing), list(standing)]
      : empty("No standing rules yet.", "Tell an agent how you want things done, and the next update puts it here."),
    others.length > 0 && [heading("Asked for once, or reported"), hint("These become standing rules when you say them again."), list(others)],
    recentChanges(scope),
  ];
}

// Each count leads to the first of its rules.
function reachSummary(rules) {
  const kinds = Object.entries(REACHES).map(([reach, about]) => ({ ...about, own: rules.filter((rule) => rule.reach === reach) }));
  const present = kinds.filter(({ own }) => own.length);
  const button = ({ words, tone, own }) => el(`button.tag.${tone}`, { onclick: () => selectFact(own[0].id) }, `${number(own.length)} · ${words}`);
  return present.length > 1 && el("p.keywords.reaches", present.map(button));
}

function ruleRow({ id, reach, why }, scope) {
  const lead = tag(REACHES[reach].words, REACHES[reach].tone);
  return facts.has(id) && factRow(facts.get(id), { lead, scope, below: reach === "held_back" && prose(capital(why)) });
}

function recentChanges(scope) {
  const changed = timeline(scope.facts).filter((event) => event.was).slice(0, 3);
  const row = ({ at, fact, was }) => factRow(fact, { was, lead: el("span", day(at)), dated: false });
  return changed.length > 0 && [heading("Recently changed", el("a", { href: link("timeline") }, "Timeline")), changed.map(row)];
}
