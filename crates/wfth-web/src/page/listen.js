// Reports a person's input to the driver. It only listens, and never changes what the page gets.

import { tell } from "./changes.js";
import { isPassword } from "./dom.js";
import { boxOf, middle, toPoint } from "./geometry.js";
import { handleOf } from "./handles.js";

const PROCESS_KEY = 229;
/** A choice this soon after a key was made by that key. */
const BY_KEY_MS = 100;

/** @type {AbortController | null} */
let listening = null;

/** @param {Event} event */
const targetElement = (event) => /** @type {Element} */ (event.composedPath()[0]);

/**
 * @param {Event} event
 * @param {object} what
 */
function report(event, what) {
  tell({ type: "heard", time: Date.now() - (performance.now() - event.timeStamp), ...what });
}

/**
 * A drop-down list is the browser's own window, in which the page hears nothing.
 * @param {Element} element
 */
function dropsDown(element) {
  return element instanceof HTMLSelectElement && !element.multiple && element.size <= 1;
}

/** @param {boolean} on */
export function listen(on) {
  listening?.abort();
  listening = on ? new AbortController() : null;
  if (!listening) return;
  const options = { capture: true, passive: true, signal: listening.signal };

  /**
   * @template {keyof WindowEventMap | "compositionend"} K
   * @param {K} type
   * @param {(event: K extends keyof WindowEventMap ? WindowEventMap[K] : CompositionEvent) => void} handle
   */
  function hear(type, handle) {
    // The browser does not mark the end of a composition as trusted.
    addEventListener(type, (event) => (event.isTrusted || type === "compositionend") && handle(/** @type {any} */ (event)), options);
  }

  /** @type {Set<number>} */
  const pressed = new Set();
  /** @type {(event: MouseEvent, button: number, down: boolean) => void} */
  const reportButton = (event, button, down) => report(event, { kind: "button", button, down, at: toPoint(event.clientX, event.clientY) });
  /** @type {(event: MouseEvent, button: number) => void} */
  const release = (event, button) => void (pressed.delete(button) && reportButton(event, button, false));

  hear("pointerdown", (event) => {
    if (dropsDown(targetElement(event))) return;
    pressed.add(event.button);
    reportButton(event, event.button, true);
  });
  hear("pointerup", (event) => release(event, event.button));
  hear("dragend", (event) => release(event, 0));
  // The browser's own context menu takes the release.
  hear("contextmenu", (event) => release(event, 2));
  for (const type of /** @type {const} */ (["pointermove", "dragover"])) {
    hear(type, (event) => report(event, { kind: "move", at: toPoint(event.clientX, event.clientY) }));
  }
  hear("wheel", (event) => {
    const delta = Math.round(Reflect.get(event, "wheelDeltaY"));
    if (delta) report(event, { kind: "wheel", delta, at: toPoint(event.clientX, event.clientY) });
  });

  let lastKey = { time: -Infinity, text: "" };
  /** @type {(event: KeyboardEvent, down: boolean) => void} */
  const reportKey = (event, down) => {
    const taken = event.isComposing || event.keyCode === PROCESS_KEY;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const text = down && !taken && !isShortcut && [...event.key].length === 1 ? event.key : undefined;
    if (down) lastKey = { time: event.timeStamp, text: text ?? "" };
    const secret = isPassword(targetElement(event));
    report(event, { kind: "key", code: taken ? PROCESS_KEY : event.keyCode, right: event.location === 2, down, text, secret });
  };
  hear("keydown", (event) => reportKey(event, true));
  hear("keyup", (event) => reportKey(event, false));

  /** @type {(event: CompositionEvent | InputEvent) => void} */
  const reportText = (event) => {
    if (event.data) report(event, { kind: "text", text: event.data, secret: isPassword(targetElement(event)) });
  };
  hear("compositionend", reportText);
  hear("beforeinput", (event) => {
    if (event.inputType === "insertText" && event.data !== lastKey.text) reportText(event);
    lastKey.text = "";
  });

  // A choice in the browser's list or picker is reported as one click on its field.
  hear("input", (event) => {
    const field = targetElement(event);
    const picked = dropsDown(field) || (field instanceof HTMLInputElement && /^(date|time|month|week|color|file)/.test(field.type));
    if (!picked || event.timeStamp - lastKey.time < BY_KEY_MS) return;
    const { x, y } = middle(boxOf(field));
    for (const down of [true, false]) report(event, { kind: "button", button: 0, down, at: toPoint(x, y) });
  });

  hear("focusin", (event) => {
    const focused = targetElement(event);
    report(event, { kind: "focus", handle: handleOf(focused), secret: isPassword(focused) });
  });
}
