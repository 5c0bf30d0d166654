import { one } from "./dom.js";

/** @typedef {import("./api.js").Customer} Customer */

const COLUMNS = ["ID", "名前", "電話番号", "メール", "区分", "状態"];
const ROW_HEIGHT = 26;
const VIRTUAL_ABOVE = 200;
const VIRTUAL_ROWS = 20;

/** A table of customers. A long one keeps only the rows near the view in the document. */
export class Grid {
  /** @type {Customer[]} */
  customers = [];
  /** @type {number | undefined} */
  selectedId;

  /** @param {string} selector */
  constructor(selector) {
    this.table = one(selector, HTMLTableElement);
    this.scroller = /** @type {HTMLElement} */ (this.table.parentElement);
    const header = this.table.createTHead().insertRow();
    header.ariaRowIndex = "1";
    for (const column of COLUMNS) header.appendChild(document.createElement("th")).textContent = column;
    this.body = this.table.createTBody();
    this.scroller.addEventListener("scroll", () => {
      if (this.customers.length > VIRTUAL_ABOVE) this.render();
    });
  }

  get selected() {
    return this.customers.find((customer) => customer.id === this.selectedId);
  }

  /** @param {Customer[]} customers */
  show(customers) {
    this.customers = customers;
    this.table.ariaRowCount = String(customers.length + 1);
    this.render();
  }

  /** @param {number | undefined} id */
  select(id) {
    this.selectedId = id;
    for (const row of this.body.rows) {
      if (row.dataset.id) row.ariaSelected = String(row.dataset.id === String(id));
    }
  }

  render() {
    const count = this.customers.length;
    const virtual = count > VIRTUAL_ABOVE;
    const top = Math.floor(this.scroller.scrollTop / ROW_HEIGHT) - 2;
    const first = virtual ? Math.max(0, Math.min(top, count - VIRTUAL_ROWS)) : 0;
    const end = virtual ? first + VIRTUAL_ROWS : count;
    const rows = this.customers.slice(first, end).map((customer, offset) => customerRow(customer, first + offset));
    this.body.replaceChildren(...spacer(first), ...rows, ...spacer(count - end));
    this.select(this.selectedId);
  }
}

/**
 * @param {Customer} customer
 * @param {number} index
 */
function customerRow({ id, name, phone, email, category, active }, index) {
  const row = document.createElement("tr");
  row.dataset.id = String(id);
  row.ariaRowIndex = String(index + 2);
  for (const text of [String(id), name, phone, email, category, active ? "有効" : "無効"]) {
    row.insertCell().textContent = text;
  }
  return row;
}

/**
 * What stands in for rows that are not in the document.
 * @param {number} rows
 */
function spacer(rows) {
  if (rows === 0) return [];
  const row = document.createElement("tr");
  row.ariaHidden = "true";
  row.style.height = `${rows * ROW_HEIGHT}px`;
  row.insertCell().colSpan = COLUMNS.length;
  return [row];
}
