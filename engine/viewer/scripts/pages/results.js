// What a search found, and what became of each word.

const NOTES_SHOWN = 6;

function searchPage(text = "") {
  const asked = queryWords(text);
  const words = asked.filter((word) => !word.missing);
  const { found, most } = searchFacts(words);
  const row = (fact) => factRow(fact, { words, placed: true, below: foundElsewhere(fact, words) });
  return [
    ...title(count(found.length, "fact"), `for “${text}”`),
    found.length > 0 && remarksOn(asked, most).map((remark) => el("p.notice", remark)),
    noteCards(searchNotes(words), words),
    found.length > 0 ? batched(found, row) : empty("No fact matches."),
    el("p.path", "To search whole conversations: ", command(["search", "--all", ...asText(text)])),
  ];
}

function remarksOn(asked, most) {
  const listed = (words) => words.map((word) => `“${word.text}”`).join(", ");
  const [missing, begun] = [asked.filter((word) => word.missing), asked.filter((word) => word.begun)];
  const present = asked.length - missing.length;
  return [
    missing.length > 0 && `Nothing matches ${listed(missing)}. These hold the rest.`,
    begun.length > 0 && `Nothing matches ${listed(begun)} whole. These hold a word that begins so.`,
    most < present && `No fact holds all ${present} words. These hold ${most}.`,
  ].filter(Boolean);
}

function noteCards(found, words) {
  const card = (note) =>
    el("a.card", { href: link("note", note.path) }, el("strong", prose(note.title, words)), el("span", `${note.home.title} · `, prose(note.keywords.join(", "), words)));
  const rest = found.slice(NOTES_SHOWN).map((note) => el("a.tag", { href: link("note", note.path) }, `${note.home.title} › ${note.title}`));
  return found.length > 0 && [el("div.cards", found.slice(0, NOTES_SHOWN).map(card)), rest.length > 0 && el("p.keywords", rest)];
}

// Why a fact is listed, if its own text does not show that.
function foundElsewhere(fact, words) {
  const others = words.filter((word) => !ownTerms(fact).includes(word.needle));
  const holds = (text) => heldBy(indexed(text), others).length > 0;
  const quote = others.length > 0 && fact.receipts.map((receipt) => receipt.quote).find(holds);
  if (quote) return ["“", prose(quote, others), "”"];
  const keywords = [...fact.words.split(","), ...(fact.note?.keywords || [])].filter(holds);
  return keywords.length > 0 && ["Keywords: ", prose([...new Set(keywords)].join(", "), others)];
}
