// Numbers for nodes and grid cells. A number is never used twice in one document.

/** @typedef {{grid: WeakRef<Element>, row: number, column: number}} CellAddress */

/** The node that a handle stood for has left the document. */
export class Stale extends Error {}

/** @type {WeakMap<Node, number>} */
const numbers = new WeakMap();
/** @type {Map<number, WeakRef<Node> | CellAddress>} */
const targets = new Map();
/** @type {WeakMap<Element, Map<string, number>>} */
const cellNumbers = new WeakMap();
/** @type {FinalizationRegistry<Iterable<number> | Map<string, number>>} */
const collected = new FinalizationRegistry((handles) => {
  for (const handle of handles instanceof Map ? handles.values() : handles) targets.delete(handle);
});
let lastHandle = 0;

/** @param {Node} node */
export function handleOf(node) {
  let handle = numbers.get(node);
  if (handle === undefined) {
    handle = ++lastHandle;
    numbers.set(node, handle);
    targets.set(handle, new WeakRef(node));
    collected.register(node, [handle]);
  }
  return handle;
}

/**
 * A cell goes by its address, since a virtual grid makes and drops its elements as it scrolls.
 * @param {Element} grid
 * @param {number} row
 * @param {number} column
 */
export function cellHandle(grid, row, column) {
  let cells = cellNumbers.get(grid);
  if (!cells) {
    cells = new Map();
    cellNumbers.set(grid, cells);
    collected.register(grid, cells);
  }
  let handle = cells.get(`${row},${column}`);
  if (handle === undefined) {
    handle = ++lastHandle;
    cells.set(`${row},${column}`, handle);
    targets.set(handle, { grid: new WeakRef(grid), row, column });
  }
  return handle;
}

/**
 * @param {number} handle
 * @returns {{node: Element | Text, cell?: CellAddress}} for a cell, `node` is its grid
 */
export function targetOf(handle) {
  const target = targets.get(handle);
  const cell = target instanceof WeakRef ? undefined : target;
  const node = target instanceof WeakRef ? target.deref() : target?.grid.deref();
  if (!node?.isConnected) throw new Stale();
  return { node: /** @type {Element | Text} */ (node), cell };
}
