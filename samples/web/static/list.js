import { listCustomers } from "./api.js";
import { element, input, one } from "./dom.js";
import { Grid } from "./grid.js";

const PAGE_SIZE = 5;

const grid = new Grid("#dgvList");
const sort = one("#cmbSort", HTMLSelectElement);
const previous = one("#btnPrevious", HTMLButtonElement);
const next = one("#btnNext", HTMLButtonElement);
let current = 1;

export async function showList(page = 1) {
  const order = input("#chkDescending").checked ? "desc" : "asc";
  const { total, items } = await listCustomers({ sort: sort.value, order, page: String(page), size: String(PAGE_SIZE) });
  const pages = Math.max(1, Math.ceil(total / PAGE_SIZE));
  current = page;
  grid.show(items);
  element("#lblPage").textContent = `${page} / ${pages}`;
  previous.disabled = page === 1;
  next.disabled = page === pages;
}

sort.addEventListener("change", () => showList());
input("#chkDescending").addEventListener("change", () => showList());
previous.addEventListener("click", () => showList(current - 1));
next.addEventListener("click", () => showList(current + 1));
