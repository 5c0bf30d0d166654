// Reading a grid's rows, and scrolling a virtual one until they exist.

import { forget, nearest } from "./dom.js";
import { boxOf, clipOf, hasArea, nextFrame, overlap, toRect } from "./geometry.js";
import { cellHandle, handleOf, Stale } from "./handles.js";
import { nameOf, visibleText } from "./names.js";
import { checkedState, flag } from "./nodes.js";
import { tableOf } from "./table.js";

/** How many frames a virtual grid gets to fetch and render rows, while nothing in it changes. */
const PATIENT_FRAMES = 120;

/** @param {Element} cell */
function cellText(cell) {
  const text = visibleText(cell, true);
  if (text) return text;
  const picture = cell.querySelector("img[alt], input[type=button], input[type=submit]");
  return picture ? nameOf(picture, "") : "";
}

/**
 * @param {Element | undefined} cell
 * @param {number} handle
 * @param {boolean} placed
 */
function readCell(cell, handle, placed) {
  if (!cell) return { text: "", handle };
  const box = cell.querySelector("input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]");
  return {
    text: cellText(cell),
    rect: placed ? toRect(boxOf(cell)) : undefined,
    selected: flag(nearest(cell, (element) => element.ariaSelected !== null)?.ariaSelected ?? null),
    checked: box ? checkedState(box) : undefined,
    handle,
  };
}

/**
 * @param {Element} grid
 * @param {number} index
 * @param {boolean} placed
 */
function readRow(grid, index, placed) {
  const { headers, rows } = tableOf(grid);
  const cells = headers.map((_, column) => readCell(rows.get(index)?.[column], cellHandle(grid, index, column), placed));
  return { index, cells };
}

/**
 * @param {Element} grid
 * @param {ReturnType<typeof readRow>[]} rows
 */
function withHeaders(grid, rows) {
  const { headers, total } = tableOf(grid);
  return { headers: headers.map((header) => readCell(header, handleOf(header ?? grid), true)), total, rows };
}

/**
 * The rows that are in view, or else all that are in the document.
 * @param {Element} grid
 * @param {boolean} inView
 */
export function presentRows(grid, inView) {
  const shown = (/** @type {Element | undefined} */ cell) => cell && hasArea(overlap(boxOf(cell), clipOf(cell)));
  const indexes = [...tableOf(grid).rows].filter(([, cells]) => !inView || cells.some(shown)).map(([index]) => index);
  return withHeaders(grid, indexes.sort((a, b) => a - b).map((index) => readRow(grid, index, true)));
}

/**
 * @param {Element} grid
 * @param {number} start
 * @param {number} end
 * @param {number} limit milliseconds after which nobody waits for the answer
 */
export async function rowRange(grid, start, end, limit) {
  const until = performance.now() + limit;
  const rows = [];
  for (let index = start; index < Math.min(end, tableOf(grid).total); index++) {
    if (performance.now() > until) throw new Stale();
    if (!tableOf(grid).rows.has(index)) await scrollToRow(grid, index);
    rows.push(readRow(grid, index, false));
  }
  return withHeaders(grid, rows);
}

/**
 * Scrolls until a row is in the document.
 * @param {Element} grid
 * @param {number} index
 */
export async function scrollToRow(grid, index) {
  let lastSeen = "";
  for (let attempt = 0; attempt < PATIENT_FRAMES; attempt++) {
    forget();
    const { rows, total } = tableOf(grid);
    if (rows.has(index)) return;
    if (!grid.isConnected || index >= total) throw new Stale();
    const [[known, cells] = [0, []]] = [...rows].sort(([a], [b]) => Math.abs(a - index) - Math.abs(b - index));
    const anchor = cells.find((cell) => cell) ?? grid;
    const scroller = nearest(anchor, (it) => it.scrollHeight > it.clientHeight && /auto|scroll/.test(getComputedStyle(it).overflowY));
    const seen = [...rows.keys()].join();
    if (seen === lastSeen) {
      await nextFrame();
      continue;
    }
    lastSeen = seen;
    const box = boxOf(anchor);
    const pitch = scroller ? Math.min(box.height + 1, scroller.scrollHeight / total) : box.height;
    const top = box.top - (scroller?.getBoundingClientRect().top ?? 0) + (index - known) * pitch;
    (scroller ?? window).scrollBy({ top, behavior: "instant" });
    // The browser's own event would come a whole frame later, for each screenful.
    (scroller ?? document).dispatchEvent(new Event("scroll", { bubbles: !scroller }));
    dispatchEvent(new Event("wfth:scroll"));
    await nextTask();
  }
  throw new Error(`the grid says that it has ${tableOf(grid).total} rows, but scrolling does not show row ${index + 1}`);
}

function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}
