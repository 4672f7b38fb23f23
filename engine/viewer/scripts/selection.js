// The selected fact. Its receipt follows it in the document, so Tab goes straight there; a wide window shows it aside.

const narrow = matchMedia("(max-width: 1080px)");
const rows = () => [...main.querySelectorAll(".fact")];
const selected = () => main.querySelector(".fact.selected");
const selectedFact = () => facts.get(selected()?.dataset.id);

function select(row, reveal) {
  if (row !== selected()) {
    selected()?.classList.remove("selected");
    main.querySelector(".receipt")?.remove();
    row?.classList.add("selected");
    row?.after(receiptOf(selectedFact()));
  }
  if (row && reveal) row.focus({ preventScroll: true }), bringIntoView(row);
}

// Under its fact, a receipt is scrolled to as far as leaves the fact in view.
function bringIntoView(row) {
  if (narrow.matches) row.nextElementSibling.scrollIntoView({ block: "nearest" });
  row.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const following = selected()?.nextElementSibling.nextElementSibling;
  if (by > 0 && following?.matches(".more")) following.click();
  select(rows()[Math.max(rows().indexOf(selected()) + by, 0)] || selected(), true);
}

function selectFact(id) {
  const rowOf = () => rows().find((row) => row.dataset.id === id);
  while (!rowOf() && main.querySelector(".more")) main.querySelector(".more").click();
  select(rowOf(), true);
}

// A click focuses first, and would miss if the rows moved under it. So here only the keyboard's focus selects.
main.addEventListener("focusin", ({ target }) => target.matches(".fact:focus-visible") && target !== selected() && select(target, true));
main.addEventListener("click", ({ target }) => {
  const row = target.closest(".fact");
  if (row) select(narrow.matches && row === selected() ? null : row, true);
});
