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
    if (node.ownerDocument !== document) {
      for (const name of ["href", "src"]) {
        if (copy.hasAttribute?.(name) && typeof node[name] === "string") copy.setAttribute(name, node[name]);
      }
    }
    const children = isSlot ? node.assignedNodes({ flatten: true }) : (body ?? node.shadowRoot ?? node).childNodes;
    for (const child of children) copyInto(copy, child);
  };

  const holder = inert.createElement("div");
  copyInto(holder, document.documentElement);
  const html = `<!DOCTYPE html>\n${holder.innerHTML}`;
  return html.length > limit ? null : html.toWellFormed();
}
