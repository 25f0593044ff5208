// Commands get a copy button, a link unfolds and finds its target, and print unfolds all.
// The page reads well without any script.
(() => {
  document.documentElement.classList.add("scripted");

  const copy = async (button, code) => {
    try {
      await navigator.clipboard.writeText(code.textContent.trim());
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  const addButtons = () => {
    for (const code of document.querySelectorAll("pre, code:not(pre code)")) {
      if (code.parentNode.matches(".copyable") || !(code.matches("pre") || code.textContent.startsWith("nearmiss "))) continue;
      const wrapper = Object.assign(document.createElement(code.matches("pre") ? "div" : "span"), { className: "copyable" });
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy", ariaLive: "polite" });
      button.onclick = () => copy(button, code);
      code.replaceWith(wrapper);
      wrapper.append(code, button);
    }
  };
  addButtons();
  document.addEventListener("commands", addButtons);

  // A section that is out of sight has a guessed height. Those around a target get their true one
  // before the jump, or the target would move as they come into sight.
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    for (let fold = target; (fold = fold.parentNode.closest("details")); ) fold.open = true;
    const sections = [...document.querySelectorAll("section section")];
    const next = sections.findIndex((it) => it.contains(target) || target.compareDocumentPosition(it) & Node.DOCUMENT_POSITION_FOLLOWING);
    const at = next < 0 ? sections.length : next;
    sections.slice(Math.max(0, at - 4), at + 4).forEach((section) => (section.style.contentVisibility = "visible"));
    target.scrollIntoView();
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && !event.defaultPrevented) reveal(link.hash);
  });
  reveal(location.hash);
  addEventListener("hashchange", () => reveal(location.hash));

  let folded = [];
  addEventListener("beforeprint", () => (folded = [...document.querySelectorAll("details:not([open])")]).forEach((it) => (it.open = true)));
  addEventListener("afterprint", () => folded.forEach((it) => (it.open = false)));
})();
