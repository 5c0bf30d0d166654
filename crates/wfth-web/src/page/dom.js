// The document as it is rendered: through open shadow roots and slots.

/**
 * The children that are rendered inside a node.
 * @param {Node} node
 * @returns {Iterable<Node>}
 */
export function childrenOf(node) {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children = [];
  const holder = /** @type {Element} */ (node).shadowRoot ?? node;
  for (let child = holder.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/**
 * The element that a node is rendered inside.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The node itself, or else the nearest element around it, that passes a test.
 * @param {Node | null} node
 * @param {(element: Element) => boolean} test
 */
export function nearest(node, test) {
  for (let at = node; at; at = parentOf(at)) {
    if (at instanceof Element && test(at)) return at;
  }
  return null;
}

/**
 * @param {Node} outer
 * @param {Node | null} inner
 */
export function holds(outer, inner) {
  return outer === inner || nearest(inner, (element) => element === outer) !== null;
}

export function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/**
 * The element that a click at a point of the viewport would land on.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/**
 * Whether an element takes part in the layout. Nothing inside one that does not can be seen.
 * @param {Element} element
 * @returns {boolean}
 */
export function isLaidOut(element) {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  return parent !== null && getComputedStyle(element).display === "contents" && isLaidOut(parent);
}

/** @param {Element} element */
export function isShown(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  return isLaidOut(element) && getComputedStyle(element).visibility === "visible";
}

/** @param {string} text */
export function fold(text) {
  return text.replace(/\s+/g, " ").trim();
}

/** @type {WeakSet<Element>} */
const passwords = new WeakSet();

/**
 * Whether a field holds a password. One that a "show" button has unmasked still does.
 * @param {Element} element
 * @param {boolean} wasMasked
 */
export function isPassword(element, wasMasked = false) {
  if (!(element instanceof HTMLInputElement)) return false;
  const masked = wasMasked || element.type === "password" || /\b(current|new)-password\b/.test(element.autocomplete);
  if (masked || /^(disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))) {
    passwords.add(element);
  }
  return passwords.has(element);
}

/** @type {Map<unknown, unknown>[]} */
const memories = [];

/**
 * Remembers a function's results until `forget`, which is called whenever the page may have changed.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function remembered(compute) {
  const memory = new Map();
  memories.push(memory);
  return (key) => {
    if (!memory.has(key)) memory.set(key, compute(key));
    return memory.get(key);
  };
}

export function forget() {
  for (const memory of memories) memory.clear();
}
