// Finds facts and notes by whole words.

const SHORTEST_START = 3;

const ownTerms = (fact) => (fact.own ??= indexed(fact.text));
const allTerms = (fact) => (fact.all ??= ownTerms(fact) + indexed([fact.id, fact.words, ...fact.receipts.map((r) => r.quote)].join(" ")));
const noteTerms = (note) => (note.terms ??= indexed([note.title, ...note.keywords].join(" ")));
const placeTerms = (fact) => (fact.around ??= indexed(`${fact.kind} ${fact.place}`) + (fact.note ? noteTerms(fact.note) : ""));

// Each word of the query is a phrase of terms, as `package.json` is.
function queryWords(query) {
  const typed = [...new Set(query.split(/[\s,;?!"“”、。]+/))].filter((text) => wordsOf(text).length);
  const telling = typed.filter((text) => !STOP_WORDS.has(text.toLowerCase()) || /^[A-Z]{2,}$/.test(text));
  return (telling.length ? telling : typed).map((text) => asFound(text, text === typed.at(-1)));
}

// The last word may be half typed. It stands for the words that it begins only if it is nowhere itself.
function asFound(text, isLast) {
  const occurs = (needle) => [...facts.values()].some((fact) => allTerms(fact).includes(needle) || placeTerms(fact).includes(needle));
  const phrase = ` ${wordsOf(text).map((word) => termsOf(word)[0]).join(" ")}`;
  if (occurs(`${phrase} `)) return { text, needle: `${phrase} ` };
  if (isLast && phrase.length > SHORTEST_START && occurs(phrase)) return { text, needle: phrase, begun: true };
  return { text, missing: true };
}

const heldBy = (terms, words) => words.filter((word) => terms.includes(word.needle));

// A fact must hold a word itself. Its note and project can only supply the rest, unless no fact holds any.
function searchFacts(words) {
  const hits = [...facts.values()].map((fact) => {
    const direct = heldBy(allTerms(fact), words).length;
    const held = words.filter((word) => allTerms(fact).includes(word.needle) || placeTerms(fact).includes(word.needle));
    return { fact, direct, held: held.length, own: heldBy(ownTerms(fact), words).length };
  });
  const direct = hits.filter((hit) => hit.direct);
  const candidates = direct.length ? direct : hits.filter((hit) => hit.held);
  const most = candidates.reduce((best, hit) => Math.max(best, hit.held), 0);
  const best = candidates.filter((hit) => hit.held === most);
  best.sort((a, b) => isLive(b.fact) - isLive(a.fact) || b.own - a.own || latestFirst(a.fact, b.fact));
  return { found: best.map((hit) => hit.fact), most };
}

const searchNotes = (words) => (words.length ? [...notes.values()].filter((note) => heldBy(noteTerms(note), words).length === words.length) : []);

// Where the words stand in a text, as [start, end] pairs.
function matchesIn(text, words) {
  const found = words.length ? [...text.matchAll(WORD)] : [];
  return words.flatMap(({ needle }) => {
    const length = needle.trim().split(" ").length;
    const runs = found.map((_, n) => found.slice(n, n + length));
    const matching = runs.filter((run) => indexed(run.map(([word]) => word).join(" ")).includes(needle));
    return matching.map((run) => [run[0].index, run.at(-1).index + run.at(-1)[0].length]);
  });
}
