// Posts what a page shows without scrolling to the frame's parent.
addEventListener("load", () => {
  const find = (selector, within = document) => [...within.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const isSeen = (element) => box(element).height > 0 && box(element).bottom <= innerHeight;
  const chart = find(".main svg").find((svg) => box(svg).height > 0);
  const labels = find("text", chart).map(box);
  const collides = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
  const seen = {
    text: find("h1, .numbers li, .command").filter(isSeen).map((part) => part.textContent).join(" "),
    figures: find(".numbers li").filter(isSeen).length,
    showsWholeChart: isSeen(chart),
    smallestChartText: parseFloat(getComputedStyle(find("text", chart)[0]).fontSize) * chart.getScreenCTM().a,
    collisions: labels.filter((label, index) => labels.slice(0, index).some((other) => collides(label, other))),
    overflows: document.documentElement.scrollWidth > innerWidth,
  };
  parent.postMessage(JSON.stringify(seen), "*");
});
