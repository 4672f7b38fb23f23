// The selected fact: what can be done about it, and the words that it came from.

const SOURCES = new Map([["edit:by-hand", "typed in the note"], ["edit:remember", "remember"], ["edit:resolve", "resolve"]]);
const SPEAKERS = { user: "You", assistant: "Agent", pasted: "Pasted text", document: "Document" };
const FIRST_RECEIPTS = 3;

const entry = (label, value) => el("div.row", el("span", label), el("span", value));
const canCorrect = (fact) => isLive(fact) && !fact.staged;

function receiptOf(fact) {
  return el(
    "aside.receipt",
    { "aria-label": "Receipt" },
    el("div.actions", el("span", fact.status === "disputed" ? "Copy" : "Copy a command"), actionsFor(fact)),
    el("div.paper", el("div.row.head", el("span", "Receipt"), el("span", fact.id)), el("h3", prose(fact.text)), standingOf(fact), quotesOf(fact), historyOf(fact)),
  );
}

function actionsFor(fact) {
  if (fact.staged) return [command(["review", "--accept", fact.id], "Accept"), command(["review", "--reject", fact.id], "Reject")];
  return [
    canCorrect(fact) && el("button.command", { onclick: () => correct(fact) }, "Correct"),
    isLive(fact) && (fact.pinned ? command(["pin", fact.id, "--off"], "Unpin") : command(["pin", fact.id], "Pin")),
    fact.status !== "current" && command(["resolve", fact.id], fact.disputes.length > 1 ? `Right in all ${fact.disputes.length} disputes` : "This is right"),
    command(["forget", fact.id], "Forget"),
  ];
}

function standingOf(fact) {
  return [
    fact.holds.map((hold) => el("section.warn", `Held back in ${hold.scope.title}: `, prose(hold.reason), ". Pin it if it still holds.")),
    fact.guards.map((guard) => el("section", "A guard ", prose(guard.effect), ".")),
  ];
}

function quotesOf(fact) {
  const quotes = (receipts) => receipts.map((receipt) => quoteOf(receipt, fact));
  const rest = fact.receipts.slice(FIRST_RECEIPTS);
  const showRest = ({ target }) => {
    const shown = el("div", { tabindex: -1 }, quotes(rest));
    target.replaceWith(shown);
    shown.focus({ preventScroll: true });
  };
  return [quotes(fact.receipts.slice(0, FIRST_RECEIPTS)), rest.length > 0 && el("button.rest", { onclick: showRest }, `Show ${count(rest.length, "more receipt")}`)];
}

function quoteOf(receipt, fact) {
  const neighbour = (turn) => turn && el("p.turn", el("b", SPEAKERS[turn.role]), " ", speech(turn.text));
  const [agent, session = ""] = receipt.session.split(/:(.*)/s);
  const role = receipt.context ? "Background" : fact.edited && (receipt.at || "") < fact.edited ? "Before your edit" : "Said by";
  return el(
    "section",
    entry(role, SPEAKERS[receipt.role]),
    entry("When", moment(receipt.at)),
    entry("Where", SOURCES.get(receipt.session) || `${agent} ${session.slice(0, 13)}`),
    neighbour(receipt.previous),
    el("blockquote", passage(receipt.passage || ["", receipt.quote, ""])),
    neighbour(receipt.next),
    receipt.verified && el("p.stamp.good", "✓ Matches the stored conversation"),
    receipt.verified === false && el("p.stamp.bad", "Not in the stored conversation. ", command(["check"], "Check the memory")),
  );
}

function historyOf(fact) {
  const related = (label, other, style = "") =>
    other && el("section", el("div.row", el("span", label)), el(`a.related.${style}`, { href: link("fact", other.id) }, prose(other.text)));
  return [
    fact.replaced.map((past) => related(`Replaced on ${day(endedAt(past))}`, past, "was")),
    related(`Superseded on ${day(endedAt(fact))} by`, facts.get(fact.supersededBy)),
    fact.disputes.map((id) => related("Disputed by", facts.get(id))),
  ];
}
