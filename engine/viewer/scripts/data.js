// The snapshot, linked up.

const memory = JSON.parse(document.getElementById("data").textContent);
const scopes = new Map(memory.scopes.map((scope) => [scope.id, { ...scope, notes: [], facts: [] }]));
if (scopes.has("user")) scopes.get("user").title = "Everywhere"; // "All projects" would read as their sum.
const notes = new Map();
const facts = new Map();

const isLive = (fact) => fact.status !== "superseded";
const isUnfiled = (note) => note.path.endsWith("/_unfiled.md");
const latestFirst = (a, b) => (b.at || "").localeCompare(a.at || "");
const addFact = (fact, more) => facts.set(fact.id, Object.assign(fact, { replaced: [], holds: [], guards: [] }, more));

for (const note of [...memory.notes].sort((a, b) => isUnfiled(a) - isUnfiled(b))) {
  note.home = scopes.get(note.scope);
  note.live = note.facts.filter(isLive);
  note.home.notes.push(note);
  note.home.facts.push(...note.live);
  notes.set(note.path, note);
  for (const fact of note.facts) addFact(fact, { note, place: `${note.home.title} › ${note.title}` });
}
const notedFacts = [...facts.values()];
for (const fact of notedFacts) facts.get(fact.supersededBy)?.replaced.push(fact);
for (const scope of scopes.values()) for (const hold of scope.held) facts.get(hold.id)?.holds.push({ ...hold, scope });
for (const guard of memory.guards) if (guard.state === "on") facts.get(guard.id)?.guards.push(guard);

// A staged fact is in no note yet.
for (const run of memory.staged) for (const fact of run.facts) addFact(fact, { staged: run.id, place: `staged in run ${run.id}` });

const disputes = notedFacts.flatMap((fact) =>
  fact.disputes
    .map((id) => facts.get(id))
    .filter((other) => other && fact.id < other.id)
    .map((other) => [fact, other].sort(latestFirst).reverse()),
);
