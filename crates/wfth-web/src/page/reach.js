// Scrolling to an element, and finding where a click lands on it.

import { mayBeMoving } from "./changes.js";
import { childrenOf, elementAt, forget, holds, isShown, nearest, parentOf } from "./dom.js";
import { boxOf, clipOf, extentOf, faceOf, fromPoint, hasArea, isTopFrame, middle, nextFrame, overlap, toPoint, toRect } from "./geometry.js";
import { Stale } from "./handles.js";
import { controlTypeOf, isWriting, testIdOf } from "./kinds.js";
import { isLabelled } from "./roles.js";
import { entryOf } from "./tree.js";

/** @typedef {import("./geometry.js").Box} Box */

/** Where to try within an area whose middle is covered, as fractions of its size. */
const SPOTS = [[0.5, 0.5], [0.5, 0.85], [0.5, 0.15], [0.15, 0.5], [0.85, 0.5]];
/** The room that a number field's arrows take. */
const ARROWS = 24;

/**
 * The part of a node that operates it: of a branch its label, of a wrapped link its first line.
 * @param {Element | Text} node
 * @returns {Box}
 */
function activeBox(node) {
  if (node instanceof Element && ["TreeItem", "MenuItem"].includes(controlTypeOf(node) ?? "")) {
    const branch = node.querySelector("[role=group], [role=menu]");
    const label = branch && isShown(branch) && [...childrenOf(node)].find((child) =>
      isWriting(child) || (child instanceof Element && !child.contains(branch) && child.textContent?.trim()));
    if (label) return boxOf(/** @type {Element | Text} */ (label));
  }
  const extent = extentOf(node);
  const { left, top, right, bottom } = [...extent.getClientRects()].find(hasArea) ?? extent.getBoundingClientRect();
  const hasArrows = node instanceof HTMLInputElement && (node.type === "number" || node.list !== null);
  return { left, top, right: hasArrows ? Math.max(right - ARROWS, (left + right) / 2) : right, bottom };
}

/**
 * @param {Element | Text} node
 * @param {Element | null} hit
 */
function landsOn(node, hit) {
  if (!hit) return false;
  if (node instanceof Text) return holds(hit, node);
  if (holds(node, hit) || nearest(hit, (it) => it instanceof HTMLLabelElement && it.control === node)) return true;
  // A caption or an icon lets clicks through to the control that it is part of.
  const decorates = ["Image", "Text", undefined].includes(controlTypeOf(node));
  return decorates && holds(hit, node) && getComputedStyle(node).pointerEvents === "none";
}

/** @param {Element | null} hit */
function coverOf(hit) {
  const telling = (/** @type {Element} */ it) => it.hasAttribute("id") || testIdOf(it) !== "" || isLabelled(it) || controlTypeOf(it) !== undefined;
  const named = nearest(hit, (it) => it !== document.body && telling(it));
  const cover = nearest(hit, (it) => it.matches("dialog, [role=dialog], [role=alertdialog]")) ?? named ?? hit;
  return { outcome: "covered", by: entryOf(hit && telling(hit) ? hit : cover ?? document.documentElement).node };
}

/**
 * Whether something in this document covers a frame at a point of the page.
 * @param {Element} frame
 * @param {{x: number, y: number}} point
 */
export function coverOfFrame(frame, point) {
  const { x, y } = fromPoint(point);
  const hit = elementAt(x, y);
  return hit === frame ? null : coverOf(hit);
}

/** @param {Element | Text} node */
function aim(node) {
  const area = overlap(activeBox(node), clipOf(node));
  if (!hasArea(area)) return { outcome: "outOfView" };
  for (const [across, down] of SPOTS) {
    const point = toPoint(area.left + (area.right - area.left) * across, area.top + (area.bottom - area.top) * down);
    const { x, y } = fromPoint(point);
    if (!landsOn(node, elementAt(x, y))) continue;
    const isMiddle = across === 0.5 && down === 0.5;
    return { outcome: "at", point, area: isMiddle ? toRect(area) : { ...point, w: 1, h: 1 }, rect: toRect(boxOf(node)), isMiddle };
  }
  const { x, y } = middle(area);
  return coverOf(elementAt(x, y));
}

/** @param {() => Element | Text} current gives the node, which a virtual list may replace without moving it */
async function isMoving(current) {
  const node = current();
  const animated = new Set(document.getAnimations().filter((it) => it.playState === "running").map((it) => Reflect.get(it.effect ?? {}, "target")));
  if (!nearest(node, (it) => animated.has(it) || mayBeMoving(it))) return false;
  const before = JSON.stringify(boxOf(node));
  // An animation stands still in its first frame.
  for (let frame = 0; frame < 3; frame++) await nextFrame();
  forget();
  return JSON.stringify(boxOf(current())) !== before;
}

/**
 * Whether all of a node is in view, or as much as would fit.
 * @param {Element | Text} node
 */
function isInView(node) {
  const box = activeBox(node);
  const clip = clipOf(node);
  const seen = overlap(box, clip);
  const enough = (/** @type {"left" | "top"} */ start, /** @type {"right" | "bottom"} */ end) =>
    seen[end] - seen[start] >= Math.min(box[end] - box[start] - 1, (clip[end] - clip[start]) / 2);
  return hasArea(seen) && enough("left", "right") && enough("top", "bottom");
}

/**
 * @param {() => Element | Text} find gives the node, which scrolling may make a virtual list replace
 * @param {boolean} mayScroll
 */
export async function reach(find, mayScroll) {
  const current = () => {
    const node = find();
    if (!node.isConnected) throw new Stale();
    return faceOf(node);
  };
  let node = current();
  if (node === document.documentElement) {
    const rect = toRect(clipOf(node));
    return { outcome: "at", point: toPoint(innerWidth / 2, innerHeight / 2), area: rect, rect };
  }
  if (await isMoving(current)) return { outcome: "moving" };
  node = current();
  const first = aim(node);
  if (!mayScroll || !hasArea(activeBox(node)) || ("isMiddle" in first && first.isMiddle && isInView(node))) return first;

  // It is out of view, or perhaps under a bar that stays put while the rest scrolls.
  const before = JSON.stringify(boxOf(node));
  (node instanceof Element ? node : parentOf(node))?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  if (isTopFrame() && JSON.stringify(boxOf(node)) === before) return first;
  dispatchEvent(new Event("wfth:scroll"));
  // The page hears of the scrolling with the next frame, and the browser routes clicks by the one after.
  await nextFrame();
  await nextFrame();
  forget();
  return isTopFrame() ? aim(current()) : { outcome: "scrolled" };
}
