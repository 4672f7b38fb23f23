// Where the reader is on a page, kept for each entry in the browser's history, so that Back and reload return there.

const places = new Map();
let entryKey = null;

const lists = () => [...main.querySelectorAll(".list")];
const openable = () => [...main.querySelectorAll("details")];

// Call it before the page is replaced.
function leavePlace() {
  if (!entryKey) return;
  const place = {
    top: main.scrollTop,
    id: selected()?.dataset.id,
    row: rows().indexOf(selected()),
    open: openable().map((details) => details.open),
    extended: lists().map((list) => +list.dataset.extended || 0),
  };
  places.set(entryKey, place);
  withStorage(() => sessionStorage.setItem(entryKey, JSON.stringify(place)));
}

// The place that the reader had at this entry, if they have been here before.
function enterPlace() {
  if (!history.state?.key) history.replaceState({ key: `memory-agent-place-${Math.random()}` }, "");
  entryKey = history.state.key;
  return places.get(entryKey) || JSON.parse(withStorage(() => sessionStorage.getItem(entryKey)) || "null");
}

// After a reload the file may be a newer one, in which the fact has moved.
function returnTo(place) {
  openable().forEach((details, n) => place.open[n] && details.firstChild.click());
  lists().forEach((list, n) => {
    for (let left = place.extended[n]; left > 0; left--) list.querySelector(":scope > .more")?.click();
  });
  const row = [rows()[place.row], ...rows()].find((each) => each && each.dataset.id === place.id);
  select(row || (narrow.matches ? null : rows()[0]));
  row?.focus({ preventScroll: true });
  main.scrollTop = place.top;
}

// Some browsers give a local file no storage.
function withStorage(use) {
  try {
    return use();
  } catch {}
}

addEventListener("pagehide", leavePlace);
