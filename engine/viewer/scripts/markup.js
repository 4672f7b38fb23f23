// Markdown, set with text nodes and a few plain elements. A link keeps its words, and leads nowhere.
// Each character is styled on its own, so a highlight can begin or end in the middle of any markup.

// Each pattern has three groups: what opens, what is shown, and what closes.
const CODE = [/(`+)([^`\n]+)(\1)/g, "code"];
const CONVERSATION = [
  [/^(…?[ \t]*```[^`\n]*\n)([^]*?)(\n[ \t]*```[ \t]*$|(?![^]))/gm, "samp"],
  CODE,
  [/^([ \t]*(?:[-*_]{3,}|\|[-:| ]+\|)[ \t]*(?:\n|$))()()/gm, ""],
  [/^((?:… )?#{1,6} +)(.+)()/gm, "b"],
  [/^(> ?)(.*)()/gm, "em"],
  [/(^\| *| *\|$)()()/gm, ""],
  [/(!?\[)([^\]\n]+)(\]\([^)\s]*(?:\)|(?= …)))/g, "u"],
  [/(\*\*)(?![\s/])(.+?)(?<![\s/])(\*\*)/g, "b"],
  [/(~~)(\S.*?)(~~)/g, "s"],
  [/(?<![\w*/])([*_])(?![\s*_./])([^*_\n]+)(?<!\s)(\1)(?![\w*])/g, "em"],
];
const INERT = "\0"; // Stands in for characters that no later pattern may match.

// A `whole` highlight is one element, around any markup in it.
function styled(text, patterns, highlights, whole) {
  const chars = text.split("").map((char) => ({ shown: char, left: char, tags: [] }));
  const each = (start, length, change) => chars.slice(start, start + length).forEach(change);
  const hide = (char) => Object.assign(char, { shown: "", left: char.left === "\n" ? "\n" : INERT });
  for (const [pattern, tag] of patterns) {
    for (const { index, 1: open, 2: body, 3: close } of chars.map((char) => char.left).join("").matchAll(pattern)) {
      each(index, open.length, hide);
      each(index + open.length + body.length, close.length, hide);
      each(index + open.length, body.length, (char) => {
        if (tag) char.tags.push(tag);
        if (tag === "code" || tag === "samp") char.left = INERT;
      });
    }
  }
  for (const { index } of chars.map((char) => char.left).join("").matchAll(/(?<=^[ \t]*)[-*+](?= )/gm)) chars[index].shown = "•";
  for (const { index } of text.matchAll(/(?<=\n)\n/g)) chars[index].shown = "";
  for (const { index } of chars.map((char) => char.left).join("").matchAll(/(?<= )\|(?= )/g)) chars[index].shown = "·";
  for (const [start, end] of highlights) each(start, end - start, (char) => char.tags.includes("mark") || char.tags[whole ? "unshift" : "push"]("mark"));
  return nested(chars.filter((char) => char.shown), 0);
}

// Neighbours that share a tag share its element.
function nested(chars, depth) {
  const runs = [];
  for (const char of chars) runs.length && runs.at(-1)[0].tags[depth] === char.tags[depth] ? runs.at(-1).push(char) : runs.push([char]);
  return runs.map((run) => (run[0].tags[depth] ? el(run[0].tags[depth], nested(run, depth + 1)) : run.map((char) => char.shown).join("")));
}

// A fact is plain text with code spans: its `*` and `_` are its own.
const prose = (text, words = []) => styled(text, [CODE], matchesIn(text, words));
const speech = (text) => styled(text.trim(), CONVERSATION, []);
const passage = ([before, quote, after]) => styled(before + quote + after.trimEnd(), CONVERSATION, [[before.length, before.length + quote.length]], true);

// The text, with the words that another lacks picked out.
function contrasted(text, other, name) {
  const bare = (word) => word.replace(/[.,;:]$/, "").toLowerCase();
  const theirs = new Set(other.replaceAll("`", "").split(/\s+/).map(bare));
  const words = text.replaceAll("`", "").split(/(\s+)/);
  const differs = (word) => word.trim() && !theirs.has(bare(word));
  return words.filter(differs).length > 4 ? prose(text) : words.map((word) => (differs(word) ? el(name, word) : word));
}
