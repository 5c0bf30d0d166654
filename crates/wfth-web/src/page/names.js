// An element's accessible name, after the W3C's "Accessible Name and Description Computation".

import { childrenOf, fold, isPassword, isShown, remembered } from "./dom.js";
import { roleOf, words } from "./roles.js";

export const NAMED_BY_CONTENT = words(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio
  option radio rowheader switch tab tooltip treeitem`);

/** Containers whose content is no part of the name of what holds them, such as a submenu. */
export const SKIPPED_IN_NAMES = words("alertdialog dialog grid group menu menubar tabpanel tree treegrid");
export const NEVER_RENDERED = words("datalist head link meta noscript script style template title desc defs");

/** @type {Map<string, string>} */
const CAPTIONS = new Map([["fieldset", "legend"], ["table", "caption"], ["svg", "title"]]);

/**
 * @typedef {object} Walk
 * @property {Set<Node>} seen what has given its text already
 * @property {boolean} referenced whether an aria-labelledby led here
 * @property {boolean} hiddenToo whether the walk began at something hidden
 */

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  /** @type {Walk} */
  const walk = { seen: new Set([element]), referenced: false, hiddenToo: !isShown(element) };
  return fold(authoredName(element, walk))
    || fold(nativeName(element, walk))
    || (NAMED_BY_CONTENT.has(role) ? fold(contentOf(element, walk)) : "")
    || fold(element.getAttribute("title") || element.getAttribute("placeholder") || element.getAttribute("aria-placeholder") || "");
}

/**
 * @param {Element} element
 * @param {Walk} walk
 */
function authoredName(element, walk) {
  const ids = walk.referenced ? null : element.getAttribute("aria-labelledby");
  const root = ids && /** @type {Document} */ (element.getRootNode());
  const referenced = root && ids.split(/\s+/).map((id) => {
    const label = root.getElementById(id);
    const seen = new Set(label === element ? [] : [element]);
    return label ? partOf(label, { seen, referenced: true, hiddenToo: !isShown(label) }) : "";
  });
  return (referenced && referenced.join(" ").trim()) || (element.getAttribute("aria-label") ?? "").trim();
}

/**
 * The name that HTML's own labelling gives.
 * @param {Element} element
 * @param {Walk} walk
 * @returns {string}
 */
function nativeName(element, walk) {
  const tag = element.localName;
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if (tag === "optgroup" || tag === "option") return /** @type {HTMLOptionElement} */ (element).label ?? "";
  const captionTag = CAPTIONS.get(tag);
  if (captionTag) {
    const caption = [...element.children].find((child) => child.localName === captionTag);
    if (!caption) return "";
    return tag === "svg" ? (caption.textContent ?? "") : partOf(caption, walk);
  }
  const labelled = labelsOf(element).map((label) => partOf(label, { ...walk, hiddenToo: !isShown(label) })).join(" ");
  if (labelled.trim() || !(element instanceof HTMLInputElement)) return labelled;
  switch (element.type) {
    case "submit":
      return element.getAttribute("value") ?? "Submit";
    case "reset":
      return element.getAttribute("value") ?? "Reset";
    case "button":
      return element.value;
    case "image":
      return element.alt || element.value;
    default:
      return "";
  }
}

/** `element.labels` would search the whole document once for each field. */
const labelIndex = remembered((/** @type {Node} */ root) => {
  /** @type {Map<Element | null, Element[]>} */
  const index = new Map();
  for (const label of /** @type {Document} */ (root).querySelectorAll("label")) {
    const control = label.control;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

/** @param {Element} element */
export function labelsOf(element) {
  return ("labels" in element && labelIndex(element.getRootNode()).get(element)) || [];
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Walk} walk
 * @returns {string}
 */
function partOf(element, walk) {
  if (walk.seen.has(element) || NEVER_RENDERED.has(element.localName)) return "";
  walk.seen.add(element);
  if (!walk.hiddenToo && (element.ariaHidden === "true" || !isShown(element))) return "";
  return embeddedValue(element)
    ?? (authoredName(element, walk) || nativeName(element, walk) || contentOf(element, walk) || (element.getAttribute("title") ?? ""));
}

/**
 * A control inside a label reads as its value.
 * @param {Element} element
 */
function embeddedValue(element) {
  if (isPassword(element)) return "";
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(" ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  const typed = element instanceof HTMLInputElement && !["button", "checkbox", "radio", "none"].includes(roleOf(element));
  return typed ? element.value : null;
}

/**
 * @param {Element} element
 * @param {Walk} walk
 */
function contentOf(element, walk) {
  let text = generated(element, "::before");
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    if (!(child instanceof Element) || (!walk.referenced && SKIPPED_IN_NAMES.has(roleOf(child)))) continue;
    const part = partOf(child, walk);
    text += isInline(child) ? part : ` ${part} `;
  }
  return text + generated(element, "::after");
}

/**
 * Whether an element's text runs on with the text around it.
 * @param {Element} element
 */
export function isInline(element) {
  if (["br", "img", "svg"].includes(element.localName)) return false;
  return ["inline", "contents", "none"].includes(getComputedStyle(element).display);
}

/**
 * Text that a style sheet adds. After a slash comes what should be read in its place.
 * @param {Element} element
 * @param {string} pseudo
 */
function generated(element, pseudo) {
  /** @type {string[]} */
  const tokens = getComputedStyle(element, pseudo).content.match(/url\("[^"]*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  return tokens
    .slice(tokens.indexOf("/") + 1)
    .filter((token) => token.startsWith('"'))
    .map((token) => token.slice(1, -1).replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1"))
    .join("")
    // Icon fonts put their pictures in the private use area; nobody can name a button by those.
    .replace(/\p{Co}/gu, "");
}

/**
 * The text that a person sees inside an element.
 * @param {Element} element
 * @param {boolean} withFields whether what fields hold is part of it
 */
export function visibleText(element, withFields = false) {
  const hiddenToo = !isShown(element);
  /** @type {(parent: Element) => string} */
  const inside = (parent) => {
    let text = "";
    for (const child of childrenOf(parent)) {
      if (child instanceof Text) text += child.data;
      if (!(child instanceof Element) || NEVER_RENDERED.has(child.localName) || !(hiddenToo || isShown(child))) continue;
      const value = embeddedValue(child);
      const part = value === null ? inside(child) : withFields ? value : "";
      text += isInline(child) ? part : ` ${part} `;
    }
    return text;
  };
  return fold(inside(element));
}
