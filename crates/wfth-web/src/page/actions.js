// What is done to an element where real input can't do it the same way in every browser.

import { words } from "./roles.js";

/** The element has no way to do that. */
export class Unsupported extends Error {}

const PICKED_INPUTS = words("color date datetime-local month range time week");

/**
 * Has the page's reaction count as one to input.
 * @param {Element} element
 * @returns {HTMLElement}
 */
function touch(element) {
  dispatchEvent(new Event("wfth:input"));
  return /** @type {HTMLElement} */ (element);
}

/** @param {Element} element */
function commit(element) {
  touch(element).dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {HTMLSelectElement} select */
function offered(select) {
  return [...select.options].filter((option) => !option.hidden && getComputedStyle(option).display !== "none");
}

/** @param {Element} element */
export function optionsOf(element) {
  return element instanceof HTMLSelectElement ? offered(element).map((option) => option.label) : null;
}

/** @param {Element} element */
export function boundsOf(element) {
  const isSlider = element instanceof HTMLInputElement && element.type === "range";
  const bounds = [["min", "0"], ["max", "100"]].map(([end, usual]) =>
    Number(element.getAttribute(end) || element.getAttribute(`aria-value${end}`) || (isSlider ? usual : NaN)));
  return bounds.every(Number.isFinite) ? bounds : null;
}

/** @param {Element} element */
export function invoke(element) {
  touch(element).dispatchEvent(new PointerEvent("click", { bubbles: true, cancelable: true, composed: true }));
}

/** @param {Element} element */
export function takeFocus(element) {
  touch(element).focus();
}

/**
 * @param {Element} select
 * @param {number} index
 */
export function choose(select, index) {
  if (!(select instanceof HTMLSelectElement)) throw new Unsupported("only a <select> lists its entries while it is closed");
  const option = offered(select)[index];
  if (!option) throw new Error(`the list has no entry ${index + 1}`);
  if (option.matches(":disabled") || select.matches(":disabled")) throw new Error(`the entry "${option.label}" is disabled`);
  // Losing the focus closes an open list.
  if (select.matches(":is(:open)")) select.blur();
  takeFocus(select);
  if (option.selected && select.selectedOptions.length === 1) return;
  select.selectedIndex = option.index;
  commit(select);
}

/**
 * Sets a field that has a picker. Returns true for a file field, which only the browser can set.
 * @param {Element} input
 * @param {string} text
 */
export function enter(input, text) {
  if (input instanceof HTMLInputElement && input.type === "file") return Boolean(touch(input));
  if (!(input instanceof HTMLInputElement) || !PICKED_INPUTS.has(input.type)) throw new Unsupported("this field is typed into");
  if (input.readOnly || input.matches(":disabled")) throw new Error("the field can't be changed");
  takeFocus(input);
  const before = input.value;
  input.value = text;
  if (text !== "" && input.value === "") {
    input.value = before;
    throw new Error(`a ${input.type} field does not take "${text}"`);
  }
  if (input.value !== before) commit(input);
  return false;
}
