// Where things are. A `Box` is in this frame's CSS pixels, a `Rect` in the page's physical pixels.

import { isShown, parentOf, remembered } from "./dom.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number, w: number, h: number}} Rect */
/** @typedef {{x: number, y: number, scale: number, view: Rect}} Place where a frame is in its page, and the part in view */

/** @type {Place | null} */
let framePlace = null;

/** @param {Place} place */
export function setPlace(place) {
  framePlace = place;
}

export function isTopFrame() {
  return window === window.top;
}

const placeNow = () => framePlace ?? { x: 0, y: 0, scale: devicePixelRatio };

/**
 * @param {number} x
 * @param {number} y
 */
export function toPoint(x, y) {
  const place = placeNow();
  return { x: Math.round(place.x + x * place.scale), y: Math.round(place.y + y * place.scale) };
}

/** @param {{x: number, y: number}} point */
export function fromPoint({ x, y }) {
  const place = placeNow();
  return { x: (x - place.x) / place.scale, y: (y - place.y) / place.scale };
}

/** @param {Box} box */
export function toRect(box) {
  const [start, end] = [toPoint(box.left, box.top), toPoint(box.right, box.bottom)];
  return { ...start, w: Math.max(0, end.x - start.x), h: Math.max(0, end.y - start.y) };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box} box */
export function hasArea(box) {
  return box.right > box.left && box.bottom > box.top;
}

/** @param {Box} box */
export function middle(box) {
  return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

export function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/**
 * What can be seen of a node: a check box that a style sheet has replaced is its label.
 * @param {Element | Text} node
 * @returns {Element | Text}
 */
export function faceOf(node) {
  if (!(node instanceof HTMLInputElement) || !["checkbox", "radio", "file"].includes(node.type)) return node;
  const { width, right } = node.getBoundingClientRect();
  if (width > 2 && right + scrollX > 0 && isShown(node)) return node;
  return [...(node.labels ?? [])].find(isShown) ?? node;
}

/**
 * @param {Element | Text} node
 * @returns {Element | Range}
 */
export function extentOf(node) {
  if (node instanceof Element && node.getClientRects().length > 0) return node;
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/** @param {Element | Text} node */
export function boxOf(node) {
  return extentOf(node).getBoundingClientRect();
}

/**
 * The element whose edges and scrolling a node obeys next.
 * @param {Element | Text} node
 */
export function containerOf(node) {
  if (node instanceof HTMLElement && /^(absolute|fixed)$/.test(getComputedStyle(node).position)) return node.offsetParent;
  return parentOf(node);
}

/** @type {(container: Element | null) => Box & {collapsed?: boolean}} */
const clipInside = remembered((container) => {
  if (!container) {
    if (!framePlace) return viewport();
    const { x, y, w, h } = framePlace.view;
    const [start, end] = [fromPoint({ x, y }), fromPoint({ x: x + w, y: y + h })];
    return { left: start.x, top: start.y, right: end.x, bottom: end.y };
  }
  const outer = clipInside(containerOf(container));
  if (container === document.body || container === document.documentElement) return outer;
  const { overflowX, overflowY, display } = getComputedStyle(container);
  if ((overflowX === "visible" && overflowY === "visible") || display === "inline" || display === "contents") return outer;
  const own = container.getBoundingClientRect();
  return { ...overlap(outer, own), collapsed: outer.collapsed || !hasArea(own) };
});

/**
 * The area in which a node can be seen without scrolling. It is `collapsed` if no scrolling would help.
 * @param {Element | Text} node
 */
export function clipOf(node) {
  return clipInside(containerOf(node));
}

/**
 * @param {Element} frame
 * @returns {Place}
 */
export function placeOfFrame(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const zoom = box.width / /** @type {HTMLElement} */ (frame).offsetWidth || 1;
  const left = box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * zoom;
  const top = box.top + (frame.clientTop + parseFloat(style.paddingTop)) * zoom;
  return { ...toPoint(left, top), scale: placeNow().scale * zoom, view: toRect(overlap(box, clipOf(frame))) };
}

/** The next animation frame, or a short while in a tab that draws none. */
export function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, document.hidden ? 20 : 500);
  });
}
