// One note, with its past facts at the end.

function notePage(path) {
  const note = notes.get(path);
  if (!note) return overviewPage();
  const lede = isUnfiled(note) ? "Facts whose topic has not earned a note yet." : prose(note.summary);
  return [
    ...title(note.title, lede, el("a", { href: link("project", note.scope) }, note.home.title)),
    note.keywords.length > 0 && el("p.keywords", note.keywords.map((word) => el("a.tag", { href: link("search", word) }, word))),
    grouped(note.facts, (fact) => (isLive(fact) ? fact.section : "No longer current"), factRow),
    el("p.path", `knowledge/${note.path}`),
  ];
}
