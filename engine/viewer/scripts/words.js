// Text as search terms. `stem` follows core/language/stems.py, whose tables it is given; a test holds the two equal.

const IRREGULAR = new Map(Object.entries(memory.language.irregular));
const STOP_WORDS = new Set(memory.language.stop);
const UNSPACED = "\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af"; // Each character is a term.
const WORD = new RegExp(`[${UNSPACED}]|\\b[CcFf](?:\\+\\+|#)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const knownTerms = new Map();

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
const wordsOf = (text) => text.match(WORD) || [];

function stem(given) {
  let word = IRREGULAR.get(given) || given;
  if (!/^[a-z]{4,}$/.test(word)) return word.replace(/^(.[^aeiou])y$/, "$1i");
  word = withoutTense(word.replace(/(?<![su])s$/, ""));
  const ending = memory.language.endings.find(([end, , least]) => word.endsWith(end) && word.length - end.length >= least);
  if (ending) word = word.slice(0, -ending[0].length) + ending[1];
  return word.replace(/(?<=...)e$/, "").replace(/(?<![aeiou])y$/, "i");
}

function withoutTense(word) {
  const rest = word.replace(/(ing|(?<!e)ed)$/, "");
  if (rest === word || rest.length < 3 || !/[aeiouy]/.test(rest)) return word;
  return rest.length > 3 ? rest.replace(/([^lsfz])\1$/, "$1") : rest;
}

// The whole word first, and then what else it is found by.
function termsOf(word) {
  if (!knownTerms.has(word)) knownTerms.set(word, formsOf(word).map((form) => stem(fold(form))));
  return knownTerms.get(word);
}

// "PRs" is "PR", and `retryCount` has parts.
function formsOf(word) {
  if (/^[A-Z]{2,}s$/.test(word)) return [word.slice(0, -1), word];
  const parts = /^\w*[A-Z]\w*$/.test(word) ? word.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) : [];
  return parts.length > 1 && parts.length <= 6 ? [word, ...parts] : [word];
}

// Terms with a space on both sides of each, so that a phrase is found by looking for a substring.
function indexed(text) {
  const terms = wordsOf(text).map(termsOf);
  return ` ${terms.map(([whole]) => whole).join(" ")} | ${terms.flatMap((each) => each.slice(1)).join(" ")} `;
}
