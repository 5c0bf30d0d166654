// Tells the driver when the document may have changed.

import { isPassword } from "./dom.js";
import { isTopFrame } from "./geometry.js";

const QUIET_MS = 15;
/** An element restyled or scrolled this lately may be in the middle of an animation. */
const MOVING_MS = 100;
const CHANGE_EVENTS = ["input", "change", "focusin", "scroll", "toggle", "load", "transitionend", "animationend", "pointerover"];

/** @param {object} message */
export function tell(message) {
  Reflect.get(window, "wfthTell")?.(JSON.stringify(message));
}

let held = false;
let missed = false;

function changed() {
  missed = held;
  if (held) return;
  held = true;
  tell({ type: "changed" });
  setTimeout(() => {
    held = false;
    if (missed) changed();
  }, QUIET_MS);
}

/** @type {WeakMap<Node, number>} */
const lastMoved = new WeakMap();

/** @param {Element} element */
export function mayBeMoving(element) {
  return performance.now() - (lastMoved.get(element) ?? -Infinity) < MOVING_MS;
}

const observer = new MutationObserver((records) => {
  for (const { attributeName, target, oldValue } of records) {
    if (attributeName === "style") lastMoved.set(target, performance.now());
    if (attributeName === "type" && oldValue === "password") isPassword(/** @type {Element} */ (target), true);
  }
  changed();
});

/** @type {WeakSet<Node>} */
const watched = new WeakSet();

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
  root.addEventListener("scroll", ({ target }) => {
    lastMoved.set(target instanceof Element ? target : document.documentElement, performance.now());
  }, { capture: true, passive: true });
  for (const type of CHANGE_EVENTS) root.addEventListener(type, changed, { capture: true, passive: true });
}

export function viewSize() {
  return { width: Math.round(innerWidth * devicePixelRatio), height: Math.round(innerHeight * devicePixelRatio), scale: devicePixelRatio };
}

export function tellViewSize() {
  if (isTopFrame()) tell({ type: "view", ...viewSize() });
}
