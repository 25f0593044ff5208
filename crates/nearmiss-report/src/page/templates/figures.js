// A marker tells its values to the pointer and to the keyboard, and a legend hides its series.
(() => {
  const tip = document.body.appendChild(Object.assign(document.createElement("div"), { className: "tip", hidden: true }));
  const POINT = "figure g:has(> title), figure g[data-tip]";
  const KEY = "[data-key], [data-family-key]";
  const words = (point) => {
    const title = point.querySelector(":scope > title");
    if (title) {
      // The browser's own tooltip would come a second later, on top of this one.
      point.dataset.tip = point.ariaLabel = title.textContent.trim();
      point.role = "img";
      title.remove();
    }
    return point.dataset.tip;
  };
  const tell = (point, x, y) => {
    tip.hidden = !point;
    if (!point) return;
    tip.textContent = words(point);
    tip.style.left = "0";
    tip.style.left = `${Math.max(0, Math.min(x + 12, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${y + 16 + tip.offsetHeight < innerHeight ? y + 16 : y - 20 - tip.offsetHeight}px`;
  };
  const tellFocused = () => {
    const point = document.activeElement.closest(POINT);
    const { left, bottom } = point?.getBoundingClientRect() ?? {};
    tell(point, left, bottom - 8);
  };
  document.addEventListener("pointerover", ({ target, clientX, clientY }) => tell(target.closest(POINT), clientX, clientY));
  document.addEventListener("focusin", tellFocused);
  document.addEventListener("scroll", () => tip.hidden || tellFocused(), true);

  const pointsOf = (svg) => [...svg.querySelectorAll(POINT)].filter((point) => !point.closest(".off"));
  // The markers of a figure are one stop of the Tab key, and so are the entries of its legend.
  const stopAt = (chosen, all) => all.forEach((it) => (it === chosen ? it.setAttribute("tabindex", 0) : it.removeAttribute("tabindex")));

  const toggle = (key) => {
    const [svg, isOff, family] = [key.closest("svg"), !key.matches(".off"), key.dataset.familyKey];
    const keys = [...svg.querySelectorAll(KEY)].filter((it) => it === key || (family !== undefined && it.dataset.family === family));
    for (const it of keys) [it.ariaPressed] = [!it.classList.toggle("off", isOff)];
    for (const part of svg.querySelectorAll("[data-series]")) {
      if (keys.some((it) => it.dataset.key === part.dataset.series)) part.classList.toggle("off", isOff);
    }
    stopAt(pointsOf(svg)[0], svg.querySelectorAll(POINT));
  };

  for (const svg of document.querySelectorAll("figure svg")) {
    const [point, keys] = [svg.querySelector(POINT), svg.querySelectorAll(KEY)];
    // What is inside an image is hidden from a screen reader.
    if (point || keys.length) svg.role = "group";
    keys.forEach((key) => Object.assign(key, { role: "button", ariaPressed: true }));
    [point, keys[0]].forEach((first) => first?.setAttribute("tabindex", 0));
  }
  document.addEventListener("click", ({ target }) => target.closest(KEY) && toggle(target.closest(KEY)));
  document.addEventListener("keydown", (event) => {
    const [{ target, key }, isKey] = [event, event.target.matches(KEY)];
    if (key === "Escape") tip.hidden = true;
    if (!isKey && !target.matches(POINT)) return;
    const all = isKey ? [...target.closest("svg").querySelectorAll(KEY)] : pointsOf(target.closest("svg"));
    const at = all.indexOf(target);
    const to = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 }[key];
    if (to !== undefined) {
      const next = all.at(to % all.length);
      next.setAttribute("tabindex", 0);
      next.focus();
      stopAt(next, all);
    } else if (isKey && ["Enter", " "].includes(key)) toggle(target);
    else return;
    event.preventDefault();
  });
})();
