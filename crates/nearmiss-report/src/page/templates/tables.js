// A heading sorts its table, and a table that is wider than the window can be scrolled by keyboard.
(() => {
  const units = { ns: 1e-3, µs: 1, ms: 1e3, s: 1e6, kB: 1e3, MB: 1e6, GB: 1e9, M: 1e6, G: 1e9 };
  const size = (text) => {
    const [, digits, unit] = text.replaceAll(",", "").replace("−", "-").match(/^([-+]?[\d.]+(?:e-?\d+)?) ?(\S*)/) ?? [];
    return digits * (units[unit] ?? 1);
  };
  const sort = (heading) => {
    const table = heading.closest("table");
    const way = heading.ariaSort === "ascending" ? -1 : 1;
    table.querySelectorAll("thead th").forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = way > 0 ? "ascending" : "descending";
    const text = ({ rows: [{ cells }] }) => {
      // A trial without measurements has one cell for them all.
      const fromEnd = heading.parentNode.cells.length - heading.cellIndex;
      const isWhole = cells.length === heading.parentNode.cells.length || heading.cellIndex === 0;
      const cell = isWhole ? cells[heading.cellIndex] : fromEnd <= 2 && cells[cells.length - fromEnd];
      return [...(cell?.childNodes ?? [])].filter((node) => node.nodeName !== "SMALL").map((node) => node.textContent).join("").trim();
    };
    const order = heading.matches(".number")
      ? (a, b) => isNaN(size(a)) - isNaN(size(b)) || way * (size(a) - size(b)) || 0
      : (a, b) => way * a.localeCompare(b, "en", { numeric: true });
    table.append(...[...table.tBodies].sort((a, b) => order(text(a), text(b))));
  };

  const headings = ".trials thead th";
  for (const heading of document.querySelectorAll(headings)) Object.assign(heading, { tabIndex: 0, title: "Sort by this column" });
  document.addEventListener("click", ({ target }) => target.closest(headings) && sort(target.closest(headings)));
  document.addEventListener("keydown", (event) => {
    if (!event.target.matches(headings) || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    sort(event.target);
  });

  const watcher = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  document.querySelectorAll(".scroll").forEach((wrapper) => watcher.observe(wrapper));
})();
