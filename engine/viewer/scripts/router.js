// Draws the page that the address names.

const PAGES = new Map(
  Object.entries({
    overview: overviewPage,
    timeline: timelinePage,
    disputes: disputesPage,
    health: healthPage,
    staged: stagedPage,
    project: projectPage,
    note: notePage,
    search: searchPage,
  }),
);
let beforeSearch = "#/";

// The page and its arguments. A fact's address is that of its note.
function route() {
  let parts = [];
  try {
    parts = location.hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {} // An address that was typed wrongly.
  const fact = parts[0] === "fact" && facts.get(parts[1]);
  if (fact) return { page: fact.staged ? "staged" : "note", names: fact.staged ? [] : [fact.note.path], fact };
  return PAGES.has(parts[0]) ? { page: parts[0], names: parts.slice(1) } : { page: "overview", names: [] };
}

function draw() {
  leavePlace();
  const { page, names, fact } = route();
  const [name, ...content] = PAGES.get(page)(...names);
  const typing = document.activeElement === query && (page === "search" || !query.value.trim());
  document.title = `${name} · Memory`;
  main.replaceChildren(el("div.page", content));
  document.body.classList.toggle("plain", !rows().length);
  drawNav(page, names[0]);
  showMenu(false);
  main.scrollTop = 0;
  if (page !== "search" || query.value.trim() !== names[0]) query.value = (page === "search" && names[0]) || "";
  if (!typing) main.focus(); // So Tab begins in the page, past the list of notes.
  const place = enterPlace();
  if (place) returnTo(place);
  else if (fact) selectFact(fact.id);
  else if (!narrow.matches) select(rows()[0]);
}

// Typing replaces one entry in the history, so Back leaves the search.
function search() {
  const [searching, text] = [route().page === "search", query.value.trim()];
  if (!searching && !text) return;
  if (!searching) beforeSearch = location.hash || "#/";
  history[searching ? "replaceState" : "pushState"](null, "", text ? link("search", text) : beforeSearch);
  draw();
}

query.addEventListener("input", search);
addEventListener("popstate", draw);
