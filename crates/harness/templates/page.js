// Without this script the page still shows everything, one panel after another.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const picker = document.querySelector("select");

// The view is the address's fragment: the dataset, the sort and the filter. Only a new dataset is a step in the history.
const view = () => new URLSearchParams(location.hash.slice(1));
function change(parts, isStep) {
  const next = view();
  for (const [name, value] of Object.entries(parts)) value ? next.set(name, value) : next.delete(name);
  history[isStep ? "pushState" : "replaceState"](null, "", "#" + next);
  show();
}

function show() {
  const { dataset, sort, reverse, filter = "" } = Object.fromEntries(view());
  if (picker) picker.selectedIndex = Math.max(0, [...picker.options].findIndex((option) => option.value === dataset));
  all(".panel").forEach((panel, index) => (panel.hidden = index !== (picker?.selectedIndex ?? 0)));
  for (const box of all("input")) if (box.value !== filter) box.value = filter;
  const words = filter.toLowerCase().split(/\s+/);
  for (const table of all(".panel:not([hidden]) table")) {
    arrange(table, sort, reverse);
    for (const row of table.matches(".ranking") ? table.tBodies[0].rows : []) {
      const text = (row.cells[1].textContent + " " + row.cells[4].textContent).toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  }
  for (const note of all(".none")) note.hidden = all("tbody tr:not([hidden])", note.parentElement).length > 0;
  fitTables();
}

// Sorts by the column of this name with the best first, or else restores the order of the ranking.
function arrange(table, name, isReversed) {
  const [body, headings] = [table.tBodies[0], [...table.tHead.rows[0].cells]];
  const heading = headings.find((cell) => cell.textContent.trim() === name);
  const sign = (heading?.dataset.best === "high") === Boolean(isReversed) ? 1 : -1;
  for (const cell of headings) cell.ariaSort = cell !== heading ? null : sign > 0 ? "ascending" : "descending";
  const cell = (row) => row.cells[heading.cellIndex];
  const number = (row) => parseFloat(cell(row).dataset.value);
  const byWords = (a, b) => sign * cell(a).textContent.localeCompare(cell(b).textContent);
  // Empty cells go last in either direction.
  const byNumber = (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b));
  body.ranked ??= [...body.rows];
  body.append(...(heading ? [...body.ranked].sort(heading.matches(".words") ? byWords : byNumber) : body.ranked));
}

// Says when a table scrolls, and keeps a focused heading from under the names, which stay in view.
function fitTables() {
  for (const frame of all(".scroll")) {
    frame.previousElementSibling.hidden = frame.scrollWidth <= frame.clientWidth;
    frame.style.scrollPaddingLeft = frame.querySelector(".words").offsetWidth + 4 + "px";
  }
}

// A long name breaks between its parts.
for (const cell of all(".ranking td:nth-child(2), .explanation td:first-child")) {
  cell.replaceChildren(...cell.textContent.split(/(?<=\/)/).flatMap((part) => [part, document.createElement("wbr")]));
}
picker?.addEventListener("change", () => {
  change({ dataset: picker.selectedIndex > 0 && picker.value }, true);
  jumpTo("detail");
});
// The fragment holds the view, so a link within the page scrolls without changing it.
function jumpTo(name) {
  const target = document.querySelector(`.panel:not([hidden]) .${name}`) ?? document.getElementById(name);
  if (target?.matches("details")) target.open = true;
  target?.scrollIntoView();
}
for (const link of all('a[href^="#"]')) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(link.hash.slice(1));
  });
}
addEventListener("beforeprint", () => all("details").forEach((part) => (part.open = true)));
for (const control of all("select, input")) control.hidden = false;
for (const box of all("input")) box.addEventListener("input", () => change({ filter: box.value }));
for (const heading of all("th")) {
  const sort = heading.textContent.trim();
  heading.addEventListener("click", () => change({ sort, reverse: view().get("sort") === sort && !view().has("reverse") && "1" }));
  heading.addEventListener("focusin", () => heading.scrollIntoView({ block: "nearest", inline: "nearest" }));
}
addEventListener("popstate", show);
addEventListener("resize", fitTables);
show();
if (view().has("sort") || view().has("filter")) jumpTo("table");
else if (view().has("dataset")) jumpTo("detail");

// One note tells the name and value of whichever mark is pointed at, tapped or focused.
const note = document.body.appendChild(Object.assign(document.createElement("div"), { className: "note", hidden: true }));
function centre(mark) {
  const { x, y, width, height } = mark.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
const distance = (mark, point) => Math.hypot(centre(mark).x - point.x, centre(mark).y - point.y);
// The areas around marks overlap, so the pointer means the nearest mark and not the topmost.
function meant({ target, clientX: x, clientY: y }) {
  if (!target.matches?.(".datum") || x === undefined) return target;
  return all(".datum", target.ownerSVGElement).reduce((best, mark) => (distance(mark, { x, y }) < distance(best, { x, y }) ? mark : best), target);
}
function tell(target) {
  note.hidden = !target?.matches?.(".datum");
  if (note.hidden) return;
  // Marks that lie on each other cannot be pointed at one by one, so the note tells them all.
  const here = all(".datum", target.ownerSVGElement).filter((mark) => distance(mark, centre(target)) <= 2);
  note.textContent = here.map((mark) => mark.ariaLabel).join("\n");
  note.style.left = "0";
  const mark = target.getBoundingClientRect();
  const left = Math.min(mark.x + mark.width / 2 - note.offsetWidth / 2, document.documentElement.clientWidth - note.offsetWidth - 4);
  note.style.left = scrollX + Math.max(4, left) + "px";
  note.style.top = scrollY + (mark.top > note.offsetHeight + 8 ? mark.top - note.offsetHeight - 4 : mark.bottom + 4) + "px";
}
for (const kind of ["pointerover", "pointermove", "pointerdown", "click", "focusin"]) addEventListener(kind, (event) => tell(meant(event)));
addEventListener("focusout", () => tell(null));
for (const chart of all("svg")) {
  const marks = all(".datum", chart);
  marks.forEach((mark, index) => {
    // The note takes the place of the browser's own tooltip. A chart is one stop for the tab key.
    mark.ariaLabel = mark.textContent;
    mark.replaceChildren();
    mark.tabIndex = index === 0 ? 0 : -1;
    mark.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (event.key === "Escape") tell(null);
      if (!step) return;
      event.preventDefault();
      marks.at((index + step) % marks.length).focus();
    });
  });
}
