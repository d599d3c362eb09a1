// Without this script the page still shows everything, one panel after another.
const picker = document.querySelector("select");
const panels = document.querySelectorAll(".panel");
const showPicked = () => panels.forEach((panel, index) => (panel.hidden = index !== picker.selectedIndex));
if (picker) {
  picker.hidden = false;
  picker.addEventListener("change", showPicked);
  showPicked();
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";

  const isWordy = ["Variant", "Verdict"].includes(heading.textContent.trim());
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  const byWords = (a, b) => sign * text(a).localeCompare(text(b));
  // Empty cells go last in either direction.
  const byNumber = (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b));
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort(isWordy ? byWords : byNumber));
}
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
