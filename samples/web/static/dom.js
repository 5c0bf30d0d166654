/**
 * The one element that a selector names.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function one(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`${selector} is no ${type.name}`);
  return found;
}

/** @param {string} selector */
export const element = (selector) => one(selector, HTMLElement);

/** @param {string} selector */
export const input = (selector) => one(selector, HTMLInputElement);

/**
 * @param {string} selector
 * @param {ParentNode} scope
 */
export function all(selector, scope = document) {
  return [...scope.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * The nearest element around an event's target that matches.
 * @param {Event} event
 * @param {string} selector
 */
export function around(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}

/**
 * Keeps the page's thread busy, as a faulty app would.
 * @param {number} milliseconds
 */
export function block(milliseconds) {
  const end = performance.now() + milliseconds;
  while (performance.now() < end) {
    // A synchronous request holds the thread without burning a core.
    const request = new XMLHttpRequest();
    request.open("GET", `/api/wait?ms=${Math.ceil(Math.min(end - performance.now(), 1000))}`, false);
    request.send();
  }
}
