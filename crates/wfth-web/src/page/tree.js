// The tree of one document, as a flat list in which each entry names its depth.

import { watch } from "./changes.js";
import { childrenOf, focusedElement, holds, isLaidOut, parentOf } from "./dom.js";
import { isTopFrame, placeOfFrame, toRect, viewport } from "./geometry.js";
import { handleOf } from "./handles.js";
import { absorbsText, controlTypeOf, isWriting, nodeTypeOf } from "./kinds.js";
import { NEVER_RENDERED, visibleText } from "./names.js";
import { describe, isHidden } from "./nodes.js";
import { words } from "./roles.js";
import { Filter } from "./wanted.js";

/**
 * @typedef {object} Entry
 * @property {number} depth
 * @property {number} handle
 * @property {import("./nodes.js").Properties} node
 * @property {string[]} [css]
 * @property {import("./geometry.js").Place} [frame] where the document inside it is
 */

const LEAVES = words("audio canvas frame iframe img input meter object progress textarea video");
/** How far above a menu its positioned wrapper may be. */
const WRAPPERS = 3;

/**
 * Whether a dialog or a menu floats above the page.
 * @param {Element} element
 * @param {string | undefined} type
 */
function floats(element, type) {
  if (type === "Window") return true;
  /** @type {Element | null} */
  let at = type === "Menu" ? element : null;
  for (let level = 0; at && level < WRAPPERS; level++, at = parentOf(at)) {
    if (/^(absolute|fixed)$/.test(getComputedStyle(at).position)) return true;
  }
  return false;
}

/**
 * How far to the front a floating element is: menus, then modal dialogs, then the focused dialog.
 * @param {Element} element
 * @param {import("./nodes.js").Properties} node
 */
function layerOf(element, node) {
  return 1 + (node.controlType === "Menu" ? 4 : 0) + (node.modal ? 2 : 0) + (holds(element, focusedElement()) ? 1 : 0);
}

/** @returns {import("./nodes.js").Properties} */
export function describeRoot() {
  const automationId = document.body?.getAttribute("id") ?? "";
  return { automationId, name: document.title, controlType: "Window", className: "body", rect: toRect(viewport()), enabled: true };
}

/**
 * One node by itself.
 * @param {Element | Text} node
 * @returns {Entry}
 */
export function entryOf(node) {
  const handle = handleOf(node);
  if (node === document.documentElement) return { depth: 0, handle, node: describeRoot() };
  return { depth: 0, handle, node: describe(node, (node instanceof Element && nodeTypeOf(node, true)) || "Text") };
}

/** @param {{hidden: boolean, wanted: import("./wanted.js").Wanted[]}} query */
export function readTree({ hidden, wanted }) {
  const filter = new Filter(wanted);
  let leads = filter.leads(["Window", "Menu", "Document"]);
  const top = document.body ?? document.documentElement;
  /** @type {Entry[]} */
  const entries = [{ ...entryOf(document.documentElement), css: filter.selectorsOf(top) }];

  /**
   * @param {Element} parent
   * @param {number} depth
   */
  function visitChildren(parent, depth) {
    if (parent.shadowRoot) watch(parent.shadowRoot);
    if (parent.shadowRoot && leads) {
      // No search of the document sees into a shadow tree.
      const outside = leads;
      leads = null;
      visitChildren(parent, depth);
      leads = outside;
      return;
    }
    if (!filter.takesWriting && !parent.shadowRoot && parent.localName !== "slot") {
      for (let child = parent.firstElementChild; child; child = child.nextElementSibling) visit(child, depth);
      return;
    }
    for (const child of childrenOf(parent)) {
      if (child instanceof Element) visit(child, depth);
      else if (filter.takesWriting && isWriting(child)) visitWriting(/** @type {Text} */ (child), parent, depth);
    }
  }

  /**
   * @param {Text} text
   * @param {Element} parent
   * @param {number} depth
   */
  function visitWriting(text, parent, depth) {
    if (!filter.fitsWriting(text) || absorbsText(parent) || (!hidden && isHidden(text))) return;
    entries.push({ ...entryOf(text), depth });
  }

  /**
   * @param {Element} element
   * @param {number} depth
   */
  function visit(element, depth) {
    if (leads && !leads.has(element)) return;
    const tag = element.localName;
    if (NEVER_RENDERED.has(tag)) return;
    const controlType = controlTypeOf(element);
    const isFrame = tag === "iframe" || tag === "frame";
    const floating = floats(element, controlType);
    // Asking whether an element is laid out costs more than passing over it.
    const mayPrune = controlType === "Window" || floating || (!hidden && element.childElementCount > 8);
    if (mayPrune && !isLaidOut(element)) return;
    const kept = (isFrame || floating || filter.fits(element, controlType)) && add(element, depth, floating, isFrame);
    if (LEAVES.has(tag) || (tag === "select" && controlType === "ComboBox")) return;
    const start = entries.length;
    visitChildren(element, kept ? depth + 1 : depth);
    // What holds a match is kept too, since it is how a message tells two matches apart.
    if (kept || filter.takesAll || entries.length === start || !add(element, depth, false, false)) return;
    entries.splice(start, 0, ...entries.splice(-1));
    for (let inside = start + 1; inside < entries.length; inside++) entries[inside].depth++;
  }

  /**
   * @param {Element} element
   * @param {number} depth
   * @param {boolean} floating
   * @param {boolean} isFrame
   */
  function add(element, depth, floating, isFrame) {
    if ((!hidden || floating) && isHidden(element)) return false;
    const css = filter.selectorsOf(element);
    const type = nodeTypeOf(element, css.length > 0);
    if (!type) return false;
    const node = describe(element, type);
    if (floating && isTopFrame()) Object.assign(node, { topLevel: true, zOrder: layerOf(element, node) });
    // A nameless box has no text of its own, and whoever asks for it means the text inside.
    if (["Group", "Pane", "List"].includes(type) && !node.name && filter.singlesOut(element)) node.value ??= visibleText(element);
    const frame = isFrame && !node.hidden ? placeOfFrame(element) : undefined;
    entries.push({ depth, handle: handleOf(element), node, css: css.length > 0 ? css : undefined, frame });
    return true;
  }

  visitChildren(top, 1);
  return entries;
}
