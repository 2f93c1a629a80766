// Opens each tab and accordion whose panel is mounted only when clicked, and leaves all the panels in the page.
async (patience) => {
  const PANEL_MS = 1500;
  const MOST_CLICKS = 300;
  const MARK = "data-ripperoni-panel";
  const end = performance.now() + patience;
  const captured = [];
  let clicks = 0;

  const byId = (root, id) => (id ? root.querySelector(`[id="${CSS.escape(id)}"]`) : null);
  const isFilled = (panel) => Boolean(panel?.textContent.trim()) && !/^\s*loading\W*$/i.test(panel.textContent);
  const isTab = (control) => control.role === "tab";
  const headingOf = (control) => control.closest("h1, h2, h3, h4, h5, h6");
  const barOf = (tab) => tab.closest("[role=tablist]") ?? tab.parentElement;

  function ownPanel(control, root) {
    const labelled = control.id ? root.querySelector(`[aria-labelledby="${CSS.escape(control.id)}"]`) : null;
    return byId(root, control.getAttribute("aria-controls")) ?? labelled;
  }

  // Where nothing ties a panel to its control, it is what is shown next to it.
  function shownPanel(control) {
    const own = ownPanel(control, document);
    if (own) return own;
    if (!isTab(control)) return (headingOf(control) ?? control).nextElementSibling;
    return panelsBeside(control).find((panel) => !panel.hidden);
  }

  function panelsBeside(tab) {
    for (let box = barOf(tab).parentElement, level = 0; box && level < 3; box = box.parentElement, level++) {
      const first = box.querySelector("[role=tabpanel]");
      if (first) return [...first.parentElement.children].filter((child) => child.role === "tabpanel");
    }
    return [];
  }

  function isSafe(control) {
    const link = control.closest("a[href]");
    const leadsAway = link && !link.getAttribute("href").startsWith("#");
    const submits = control.form && control.type !== "button";
    const opensMenu = ![null, "false"].includes(control.getAttribute("aria-haspopup"));
    return !leadsAway && !submits && !opensMenu && !control.closest("nav, aside, body > header, footer, [role=navigation]");
  }

  function lacksPanel(control) {
    if (!isTab(control)) {
      const panel = ownPanel(control, document);
      return Boolean(panel ?? headingOf(control)) && !isFilled(panel) && control.ariaExpanded === "false";
    }
    const tabs = [...barOf(control).querySelectorAll("[role=tab]")];
    const named = new Set(tabs.map((tab) => ownPanel(tab, document)).filter(isFilled));
    return Math.max(named.size, panelsBeside(control).filter(isFilled).length) < tabs.length;
  }

  async function open(control) {
    const wasOpen = control.ariaSelected === "true";
    const before = wasOpen ? null : shownPanel(control)?.textContent;
    clicks++;
    // Some libraries act on the press, and others on the click.
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
      control.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true }));
    }
    const until = Math.min(end, performance.now() + PANEL_MS);
    for (;;) {
      await __ripperoni.frame();
      const panel = shownPanel(control);
      if (isFilled(panel) && panel.textContent !== before) return panel;
      const isOpen = control.ariaSelected === "true" || control.ariaExpanded === "true";
      // Two tabs may well say the same.
      if (performance.now() > until) return isOpen && isTab(control) && isFilled(panel) ? panel : null;
    }
  }

  // Opening one panel may unmount another, so each is copied while it is there.
  async function capture(scope) {
    const controls = [...scope.querySelectorAll("[role=tab], :is(button, [role=button])[aria-expanded=false]")];
    const outermost = controls.filter((control) => {
      const panel = control.closest("[role=tabpanel]");
      return panel === scope || !scope.contains(panel) || !isReplaced(panel);
    });
    for (const control of outermost.filter(isSafe).filter(lacksPanel)) {
      if (clicks >= MOST_CLICKS || performance.now() > end) return;
      const panel = control.isConnected ? await open(control) : null;
      if (!panel) continue;
      await capture(panel);
      const copy = panel.cloneNode(true);
      fill(copy);
      control.setAttribute(MARK, captured.push(copy) - 1);
    }
  }

  function isReplaced(panel) {
    const tab = panel.parentElement.parentElement?.querySelector("[role=tab]");
    return Boolean(tab) && !panel.contains(tab) && isSafe(tab) && lacksPanel(tab);
  }

  function fill(root) {
    const controls = [...root.querySelectorAll(`[${MARK}]`)];
    const mounted = new Map(controls.map((control) => [control, ownPanel(control, root)]));
    const stale = new Set([...mounted.values(), ...controls.filter(isTab).flatMap(panelsBeside)]);
    for (const control of controls) {
      const number = control.getAttribute(MARK);
      const panel = captured[number];
      const heading = headingOf(control) ?? control;
      const place = mounted.get(control) ?? (isTab(control) ? panelsBeside(control).find((old) => stale.has(old)) : null);
      const isShown = !isTab(control) && !place && heading.nextElementSibling?.textContent === panel.textContent;
      if (isShown) stale.add(heading.nextElementSibling);
      panel.id = `ripperoni-panel-${number}`;
      panel.hidden = false;
      control.setAttribute("aria-controls", panel.id);
      control.removeAttribute(MARK);
      if (isTab(control)) (place?.parentElement ?? barOf(control).parentElement).append(panel);
      else (place ?? heading).after(panel);
    }
    for (const panel of stale) panel?.remove();
  }

  const stay = (event) => event.preventDefault();
  __ripperoni.navigation?.addEventListener("navigate", stay);
  addEventListener("submit", stay, true);
  await capture(document.body);
  fill(document.body);
}
