// Redrawing by changing what differs. A control that stays keeps its focus, and a tap that has
// begun on it still lands.

/**
 * Makes an element like another, except inside any part that is marked `data-scripted`.
 * @param {Element} shown
 * @param {Element} wanted It is taken apart.
 */
export function morph(shown, wanted) {
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  if (!shown.hasAttribute("data-scripted")) morphChildren(shown, [...wanted.childNodes]);
}

/**
 * @param {Element} parent
 * @param {Node[]} children
 */
export function morphChildren(parent, children) {
  const left = [...parent.childNodes];
  for (const child of children) {
    // Text pairs only with the next node, so that it never pushes an element out.
    const candidates = child instanceof Element ? left : left.slice(0, 1);
    const index = candidates.findIndex((old) => identity(old) === identity(child));
    if (index < 0) {
      parent.insertBefore(child, left[0] ?? null);
      continue;
    }
    for (const passed of left.splice(0, index)) passed.remove();
    const [old] = left.splice(0, 1);
    if (old instanceof Element && child instanceof Element) morph(old, child);
    else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
  }
  for (const old of left) old.remove();
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.nodeName}#${node.id}` : node.nodeName;
}
