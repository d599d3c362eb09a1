// Uses a report's page as a reader would, and posts what it saw to the frame's parent.
addEventListener("load", async () => {
  const find = (selector, within = document) => [...within.querySelectorAll(selector)];
  const shown = () => find(".panel").filter((panel) => panel.offsetHeight > 0);
  const table = () => shown()[0].querySelector("table.ranking");
  const headings = () => [...table().tHead.rows[0].cells];
  const heading = (name) => headings().find((cell) => cell.textContent.trim() === name);
  const rows = () => [...table().tBodies[0].rows].filter((row) => !row.hidden);
  const column = (name) => rows().map((row) => row.cells[heading(name).cellIndex].textContent.trim());
  const sortBy = (name) => (heading(name).querySelector("button").click(), column(name));
  const enter = (control, value, event) => ((control.value = value), control.dispatchEvent(new Event(event)));
  const view = () => [location.hash, ...shown().map((panel) => panel.querySelector(".scope").textContent)];
  const box = (element) => element.getBoundingClientRect();
  const isUncovered = (element) => {
    const { x, y, width, height } = box(element);
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };

  const seen = { width: innerWidth, opened: view(), links: find("footer a").map((link) => link.getAttribute("href")) };
  seen.opensAtTable = box(table()).top > 0 && box(table()).top < innerHeight / 2;
  seen.pickerStays = (scrollTo(0, 1e6), isUncovered(find("select")[0]));
  enter(find("input", shown()[0])[0], "no such variant", "input");
  seen.saysNoMatch = find(".none", shown()[0])[0].offsetHeight > 0;
  enter(find("input", shown()[0])[0], "", "input");
  seen.showsMemory = box(heading("Anonymous MB")).right <= box(table().parentElement).right;
  enter(find("select")[0], "mazes.txt", "change");
  find('nav a[href="#table"]')[0].click();
  seen.jumps = isUncovered(find(".table h2", shown()[0])[0]);
  seen.picked = view();
  seen.choices = find(".choices h3", shown()[0]).map((topic) => topic.textContent);
  Object.assign(seen, { names: sortBy("Variant"), ranks: sortBy("#"), times: sortBy("Time ms") });
  Object.assign(seen, { rates: sortBy("MB/s"), reversed: sortBy("MB/s") });
  enter(find("select")[0], find("option")[1].value, "change");
  seen.kept = column("MB/s");
  enter(find("input", shown()[0])[0], "NESTED mimalloc", "input");
  seen.filtered = column("Variant");
  await new Promise((arrived) => (addEventListener("popstate", arrived), history.back()));
  seen.back = view();

  const frame = table().parentElement;
  seen.saysItScrolls = frame.previousElementSibling.offsetHeight > 0 && frame.scrollWidth > frame.clientWidth;
  const buttons = find("button", table());
  const isHiddenInFocus = (button) => (button.focus(), button.dispatchEvent(new Event("focusin", { bubbles: true })), !isUncovered(button));
  seen.hiddenFocus = [...buttons, ...buttons.toReversed()].filter(isHiddenInFocus).map((button) => button.textContent);
  frame.scrollTo(frame.scrollWidth, 0);
  frame.scrollIntoView();
  seen.keepsNames = isUncovered(rows()[0].cells[1]);

  const [charts, note] = [find("svg").filter((chart) => chart.checkVisibility()), find(".note")[0]];
  const tells = (mark, event) => {
    document.body.dispatchEvent(new Event("pointerover", { bubbles: true }));
    mark.dispatchEvent(new Event(event, { bubbles: true }));
    return !note.hidden && /\d/.test(note.textContent) && box(note).left >= 0 && box(note).right <= innerWidth;
  };
  const isMute = (mark) => !["pointerover", "pointerdown", "focusin"].every((event) => tells(mark, event));
  const canBeWalked = ([first, second]) => {
    first.focus();
    first.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    return first.tabIndex === 0 && document.activeElement === second;
  };
  seen.charts = charts.length;
  seen.muteMarks = charts.flatMap((chart) => find(".datum", chart)).filter(isMute).map((mark) => mark.ariaLabel);
  // The topmost mark under the pointer may be a neighbour.
  const tellsItself = (mark) => {
    const { x, y, width, height } = box(mark);
    const pointer = { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 };
    find(".datum", mark.ownerSVGElement).at(-1).dispatchEvent(new PointerEvent("pointermove", pointer));
    return note.textContent.split("\n").includes(mark.ariaLabel);
  };
  seen.wrongMarks = charts.flatMap((chart) => find(".datum", chart)).filter((mark) => !tellsItself(mark)).map((mark) => mark.ariaLabel);
  seen.keyboard = charts.every((chart) => canBeWalked(find(".datum", chart)));
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  seen.collisions = charts.map((chart) => find("text", chart)).flatMap((labels) =>
    labels.filter((label, index) => labels.slice(0, index).some((other) => overlap(box(label), box(other)))).map((label) => label.textContent));
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  seen.requests = performance.getEntriesByType("resource").length;

  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  rules.find((rule) => rule.conditionText === "print").media.mediaText = "all";
  seen.printsWhole = box(table()).right <= innerWidth && box(table()).bottom <= box(frame).bottom;
  parent.postMessage(JSON.stringify(seen), "*");
});
