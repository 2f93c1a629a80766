// Puts the source of each Mermaid drawing in its place. A React component keeps it among its properties.
() => {
  const SOURCE = /^\s*(?:---|%%|graph|flowchart|\w+Diagram|gantt|pie|journey|gitGraph|mindmap|timeline|\w+-beta)\b/;
  for (const drawing of document.querySelectorAll("svg[id^=mermaid], svg[aria-roledescription]")) {
    const holder = drawing.parentElement;
    let fiber = holder[Object.keys(holder).find((key) => key.startsWith("__reactFiber"))];
    for (let level = 0; fiber && level < 8; fiber = fiber.return, level++) {
      const source = Object.values(fiber.memoizedProps ?? {}).find((value) => SOURCE.test(typeof value === "string" && value));
      if (!source) continue;
      drawing.replaceWith(Object.assign(document.createElement("pre"), { className: "mermaid", textContent: source }));
      break;
    }
  }
}
