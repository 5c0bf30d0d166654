// The rows and columns of a grid, as far as they are in the document.

import { childrenOf, isLaidOut, remembered } from "./dom.js";
import { roleOf, words } from "./roles.js";

/**
 * @typedef {object} Table
 * @property {(Element | undefined)[]} headers one for each column
 * @property {Map<number, (Element | undefined)[]>} rows the cells of each row of data, by its place among all
 * @property {number} total
 */

const CELLS = words("cell columnheader gridcell rowheader");
const ROWS = words("row");
const GRIDS = words("grid table treegrid");

/**
 * @param {Element} parent
 * @param {Set<string>} roles
 * @param {boolean} hiddenToo
 * @param {Element[]} found
 */
function partsOf(parent, roles, hiddenToo, found = []) {
  for (const child of childrenOf(parent)) {
    if (!(child instanceof Element) || child.localName === "tfoot") continue;
    if (child.ariaHidden === "true" || !(hiddenToo || isLaidOut(child))) continue;
    const role = roleOf(child);
    if (roles.has(role)) found.push(child);
    else if (!GRIDS.has(role)) partsOf(child, roles, hiddenToo, found);
  }
  return found;
}

/**
 * @param {Element} cell
 * @param {"colspan" | "rowspan"} way
 */
function span(cell, way) {
  return Math.min(Number(cell.getAttribute(way) ?? cell.getAttribute(`aria-${way}`)) || 1, 1000);
}

/**
 * Each row's cells by column. A merged cell is in every place that it covers.
 * @param {Element[][]} rows
 */
function spread(rows) {
  /** @type {(Element | undefined)[][]} */
  const places = rows.map(() => []);
  rows.forEach((cells, row) => {
    let column = 0;
    for (const cell of cells) {
      while (places[row][column]) column++;
      column = Math.max(column, Number(cell.ariaColIndex) - 1 || 0);
      const [start, end] = [column, (column += span(cell, "colspan"))];
      for (const covered of places.slice(row, row + span(cell, "rowspan"))) {
        for (let at = start; at < end; at++) covered[at] = cell;
      }
    }
  });
  return places;
}

/** @type {(grid: Element) => Table} */
export const tableOf = remembered((grid) => {
  const hiddenToo = !isLaidOut(grid);
  const rowElements = partsOf(grid, ROWS, hiddenToo);
  const cells = rowElements.map((row) => partsOf(row, CELLS, hiddenToo));
  const places = spread(cells);
  const isHeader = (/** @type {Element} */ row, /** @type {number} */ at) =>
    row.parentElement?.localName === "thead" || cells[at].some((cell) => roleOf(cell) === "columnheader");
  const firstData = rowElements.findIndex((row, at) => !isHeader(row, at));
  const headerRows = firstData < 0 ? rowElements.length : firstData;
  const declared = Number(grid.ariaRowCount);
  const above = headerRows === 0 ? 0 : Number(rowElements[headerRows - 1].ariaRowIndex) || headerRows;

  /** @type {(Element | undefined)[]} */
  const headers = [];
  // Of several header rows the lowest names the column, unless it only holds filters.
  for (const row of places.slice(0, headerRows)) {
    row.forEach((cell, column) => {
      if (!headers[column] || (cell?.textContent?.trim() && !cell.querySelector("select"))) headers[column] = cell;
    });
  }

  /** @type {Table["rows"]} */
  const rows = new Map();
  const isNotice = rowElements.length === headerRows + 1 && cells[headerRows].length === 1 && places[headerRows].length > 1;
  for (let at = headerRows; at < rowElements.length && !isNotice; at++) {
    if (cells[at].length === 0) continue;
    const given = declared ? Number(rowElements[at].ariaRowIndex) : 0;
    const index = given > above ? given - above - 1 : rows.size;
    // Pinned columns come as a second row element with the same index.
    rows.set(index, Object.assign(rows.get(index) ?? [], places[at]));
    headers.length = Math.max(headers.length, places[at].length);
  }
  const known = [...rows.keys()].reduce((count, index) => Math.max(count, index + 1), 0);
  return { headers: Array.from(headers), rows, total: Math.max(known, declared - above) };
});

/** @param {Element} grid */
export function summaryOf(grid) {
  const { total, headers } = tableOf(grid);
  return { rows: total, columns: headers.length };
}
