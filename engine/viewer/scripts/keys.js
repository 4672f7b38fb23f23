// The keyboard.

function stepNote(by) {
  const paths = [...scopes.values()].flatMap((scope) => scope.notes.map((note) => note.path));
  const next = paths[Math.max(paths.indexOf(route().names[0]) + by, 0)];
  if (next) location.hash = link("note", next);
}

function leave() {
  showMenu(false);
  if (document.activeElement.closest(".receipt")) return select(selected(), true);
  main.focus();
  if (query.value) (query.value = ""), search();
}

const KEYS = new Map(
  Object.entries({
    "/": () => (query.focus(), query.select()),
    "?": () => byId("keys").showModal(),
    j: () => step(1),
    k: () => step(-1),
    "]": () => stepNote(1),
    "[": () => stepNote(-1),
    t: toggleTheme,
    c: () => selected() && copy(selected().dataset.id),
    e: () => selected() && canCorrect(selectedFact()) && correct(selectedFact()),
    ...Object.fromEntries(MENU.map((page, n) => [n + 1, () => (location.hash = link(page))])),
  }),
);

function actionFor({ key, target }) {
  if (key === "Escape") return leave;
  if (target === query) return ["ArrowDown", "Enter"].includes(key) && (() => select(rows()[0], true));
  if (target.matches(".fact") && ["Enter", " "].includes(key)) return () => target.click();
  if (target.matches(".fact") && ["ArrowDown", "ArrowUp"].includes(key)) return () => step(key === "ArrowDown" ? 1 : -1);
  return KEYS.get(key);
}

document.addEventListener("keydown", (event) => {
  const ignored = event.ctrlKey || event.metaKey || event.isComposing || event.target.closest("dialog");
  const action = !ignored && actionFor(event);
  if (action) event.preventDefault(), action();
});
byId("help").onclick = KEYS.get("?");
byId("keys").onclick = (event) => event.currentTarget.close();
