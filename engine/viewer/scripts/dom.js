// The pieces that pages are made of. Remembered text only ever becomes a text node.

const BATCH = 150;
const byId = (id) => document.getElementById(id);
const [nav, main, query] = ["nav", "main", "query"].map(byId);

// el("a.card", {href}, ...children). Children that are false, null or empty are left out.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.filter(Boolean).join(" ");
  for (const child of children.flat(Infinity)) {
    if (child?.constructor !== Object) node.append(child || "");
    else for (const [key, value] of Object.entries(child)) key.startsWith("on") ? (node[key] = value) : node.setAttribute(key, value);
  }
  return node;
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const link = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
const tag = (text, tone = "") => el(`span.tag.${tone}`, text);
const heading = (text, ...more) => el("h2", text, more);
const hint = (...text) => el("p.hint", text);
const empty = (title, ...text) => el("div.empty", el("strong", title), el("p", text));

// A page is its name for the browser's tab, and then its content.
const title = (text, lede, above) => [text, el("div.title", above && el("p.above", above), el("h1", text), lede && el("p.lede", lede))];

// A long list is drawn a batch at a time. `draw` is given an item, and the one before it.
function batched(items, draw) {
  const list = el("div.list");
  let shown = 0;
  const more = el("button.more", { onclick: () => extend() });
  function extend() {
    const hadFocus = document.activeElement === more;
    const nodes = items.slice(shown, shown + BATCH).flatMap((item, n) => draw(item, items[shown + n - 1]));
    more.remove();
    list.append(...nodes.filter(Boolean));
    if (shown) list.dataset.extended = shown / BATCH;
    shown += BATCH;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    if (shown < items.length) list.append(more);
    if (hadFocus) nodes.find((node) => node?.matches?.(".fact"))?.focus();
  }
  extend();
  return list;
}
