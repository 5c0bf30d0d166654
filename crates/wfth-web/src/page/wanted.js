// The filter of a query. It may let too much through, and tries its cheapest tests first.

import { controlTypeOf, nodeTypeOf, PLAIN_TYPES, selectorForId, selectorForTypes, testIdOf } from "./kinds.js";
import { labelsOf } from "./names.js";
import { nodeName } from "./nodes.js";
import { isLabelled, words } from "./roles.js";

/** @typedef {{id: string | null, name: string | null, roles: string[], class: string | null, css: string | null}} Wanted */

/** A selector that the browser can't parse. */
export class Invalid extends Error {}

const NAMED_ELSEWHERE = words("button fieldset meter optgroup option output progress select svg table textarea");

/**
 * A name without all that comparing names may ignore: spaces, mnemonics and a caption's decoration.
 * @param {string} name
 */
function skeleton(name) {
  return name.replace(/[\s\u0085&().…:：A-Z]+/g, "");
}

/**
 * Whether writing directly inside an element rules a name out, which is far cheaper than computing its name.
 * @param {Element} element
 * @param {string} wanted a skeleton
 */
function contradicts(element, wanted) {
  const first = element.firstChild;
  if (!(first instanceof Text) || wanted.includes(skeleton(first.data))) return false;
  if (element.shadowRoot || element instanceof HTMLSlotElement || isLabelled(element)) return false;
  const tag = element.localName;
  if (tag === "button") return labelsOf(element).length === 0 && !element.hasAttribute("role");
  return !NAMED_ELSEWHERE.has(tag) && !["Window", "Edit"].includes(controlTypeOf(element) ?? "") && wanted !== "";
}

export class Filter {
  /** @param {Wanted[]} wanted */
  constructor(wanted) {
    this.kinds = wanted.map((kind) => ({
      ...kind,
      name: kind.name === null ? null : skeleton(kind.name),
      plain: kind.roles.length === 0 || kind.roles.some((role) => PLAIN_TYPES.has(role)),
    }));
    this.selectors = [...new Set(wanted.flatMap((kind) => kind.css ?? []))];
    this.takesAll = wanted.length === 0;
    this.takesWriting = this.takesAll || this.kinds.some((kind) => kind.plain && kind.id === null && kind.css === null);
    for (const selector of this.selectors) {
      try {
        document.createDocumentFragment().querySelector(selector);
      } catch {
        throw new Invalid(`\`${selector}\` is not a CSS selector`);
      }
    }
  }

  /**
   * The elements outside shadow trees that fit or may hold something that is kept, or null if any may.
   * The browser's own search finds them several times as fast as a visit to each element.
   * @param {string[]} always the types that are kept whatever is asked for
   */
  leads(always) {
    if (this.takesWriting) return null;
    /** @type {Set<Element>} */
    const leads = new Set();
    const lead = (/** @type {Element | null} */ element) => {
      for (let at = element; at && !leads.has(at); at = at.parentElement) leads.add(at);
    };
    const search = (/** @type {string} */ selector) => Document.prototype.querySelectorAll.call(document, selector);
    for (const { id, css, roles } of this.kinds) {
      for (const element of search(id === null ? css ?? selectorForTypes(roles) : selectorForId(id))) {
        if (this.fits(element, controlTypeOf(element))) lead(element);
      }
    }
    search(selectorForTypes(always)).forEach(lead);
    const all = search("*");
    for (let index = 0, count = all.length; index < count; index++) {
      if (all[index].shadowRoot) lead(all[index]);
    }
    return leads;
  }

  /** @param {Element} element */
  selectorsOf(element) {
    return this.selectors.filter((selector) => element.matches(selector));
  }

  /**
   * Whether an element is asked for by its id or by a selector.
   * @param {Element} element
   */
  singlesOut(element) {
    return this.kinds.some(({ id, css }) => (id !== null && hasId(element, id)) || (css !== null && element.matches(css)));
  }

  /** @param {Text} text */
  fitsWriting(text) {
    return this.takesAll || this.kinds.some(({ name }) => name === null || name === skeleton(text.data));
  }

  /**
   * @param {Element} element
   * @param {string | undefined} controlType
   */
  fits(element, controlType) {
    if (this.takesAll) return true;
    for (const kind of this.kinds) {
      if (kind.roles.length > 0 && !(controlType ? kind.roles.includes(controlType) : kind.plain)) continue;
      if (kind.id !== null && !hasId(element, kind.id)) continue;
      if (kind.class !== null && kind.class !== element.localName) continue;
      if (kind.css !== null && !element.matches(kind.css)) continue;
      if (kind.name === null) return true;
      if (contradicts(element, kind.name)) continue;
      const type = controlType ?? nodeTypeOf(element, this.selectorsOf(element).length > 0);
      if (type && skeleton(nodeName(element, type)) === kind.name) return true;
    }
    return false;
  }
}

/**
 * @param {Element} element
 * @param {string} id
 */
function hasId(element, id) {
  return element.getAttribute("id") === id || testIdOf(element) === id;
}
