// The page as it is shown, with open shadow roots and same-origin frames in their places. Null if it is too large.
(limit) => {
  const inert = document.implementation.createHTMLDocument("");
  const frameBody = (node) => (/^i?frame$/.test(node.localName) ? node.contentDocument?.body : null);

  const copyInto = (parent, node) => {
    if (node.localName === "noscript") return;
    const body = frameBody(node);
    const isSlot = node.localName === "slot" && node.getRootNode() !== node.ownerDocument;
    const copy = body?.textContent.trim() ? inert.createElement("div") : isSlot ? parent : inert.importNode(node, false);
    if (copy !== parent) parent.append(copy);
    // A frame's addresses depend on its base, and a query on the page's encoding. The copy has neither.
    for (const name of ["href", "src"]) {
      if (!copy.hasAttribute?.(name) || typeof node[name] !== "string") continue;
      const isLegacy = document.characterSet !== "UTF-8" && /[^\0-\x7f]/.test(copy.getAttribute(name));
      if (isLegacy || node.ownerDocument !== document) copy.setAttribute(name, node[name]);
    }
    const children = isSlot ? node.assignedNodes({ flatten: true }) : (body ?? node.shadowRoot ?? node).childNodes;
    for (const child of children) copyInto(copy, child);
  };

  const holder = inert.createElement("div");
  copyInto(holder, document.documentElement);
  const html = `<!DOCTYPE html>\n${holder.innerHTML}`;
  return html.length > limit ? null : html.toWellFormed();
}
