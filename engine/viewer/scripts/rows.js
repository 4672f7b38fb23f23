// A fact as a row in a list.

// `lead` opens the line of details, `below` is a line of its own, and `was` is the fact that it replaced.
// On a project's page, `scope` is that project.
function factRow(fact, { words, placed, lead, below, was, scope, dated = true } = {}) {
  return el(
    `div.fact.${fact.status}.k-${fact.kind.replace(/\W/g, "")}`,
    { tabindex: 0, role: "button", "data-id": fact.id },
    was && el("p.was", contrasted(was.text, fact.text, "b")),
    el("p", was ? contrasted(fact.text, was.text, "ins") : prose(fact.text, words)),
    below && el("p.below", below),
    el("div.meta", lead, el("span.kind", fact.kind), dated && el("span", day(fact.at)), details(fact, placed, scope), flags(fact, scope)),
  );
}

function details(fact, placed, scope) {
  return [
    placed && fact.place,
    scope && fact.note.home !== scope && "every project",
    fact.package && `in ${fact.package}`,
    fact.times > 1 && `said in ${fact.times} sessions`,
    fact.edited && "typed in the note",
    fact.standing === "reported" && (fact.author ? `from teammate ${fact.author}` : "reported"),
  ].map((text) => text && el("span", text));
}

function flags(fact, scope) {
  return [
    fact.pinned && tag("pinned", "accent"),
    fact.guards.length > 0 && tag("guarded", "blue"),
    !scope && fact.holds.length > 0 && tag("held back", "warn"),
    fact.status === "disputed" && tag("disputed", "warn"),
    !isLive(fact) && tag(fact.supersededBy === "retired" ? "retired" : "superseded"),
  ];
}

// Rows under a heading wherever `headingOf` changes.
function grouped(items, headingOf, row, show = (name) => name) {
  const opens = (item, previous) => headingOf(item) && (!previous || headingOf(item) !== headingOf(previous));
  return batched(items, (item, previous) => [opens(item, previous) && heading(show(headingOf(item))), row(item)]);
}
