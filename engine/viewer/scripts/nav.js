// The list of pages, projects and notes.

const MENU = ["overview", "timeline", "disputes", "health"];
const ALL_NOTES_SHOWN = 16; // With more, only those of the project at hand.

function drawNav(page, name = "") {
  const item = (style, to, text, badge) => el(`a.${style}`, { href: link(...to), "aria-current": to[0] === page && (to[1] || "") === name }, el("span", text), badge);
  const size = (list) => el("small", number(list.length));
  const alerts = { disputes: disputes.length, health: problems().length, staged: memory.staged.length };
  const top = (key) => item("top", [key], capital(key), alerts[key] > 0 && tag(String(alerts[key]), "warn"));
  const open = { note: notes.get(name)?.scope, project: name }[page] || memory.scopes[0]?.id;
  const scopeItems = (scope) => [
    item("scope", ["project", scope.id], scope.title, size(scope.facts)),
    (notes.size <= ALL_NOTES_SHOWN || scope.id === open) && scope.notes.map((note) => item("note", ["note", note.path], note.title, size(note.live))),
  ];
  nav.replaceChildren(
    el("div", MENU.map(top), alerts.staged > 0 && top("staged")),
    el("div", [...scopes.values()].map(scopeItems)),
    el("p", `Snapshot of ${moment(memory.at)}. `, command(["view"], "Make a new one")),
  );
}

function showMenu(shown) {
  document.body.classList.toggle("menu", shown);
  byId("menu").setAttribute("aria-expanded", shown);
}

nav.addEventListener("click", ({ target }) => target.closest("a") && showMenu(false));
byId("menu").onclick = () => showMenu(!document.body.classList.contains("menu"));
