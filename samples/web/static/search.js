import { listCustomers } from "./api.js";
import { block, element, input, one } from "./dom.js";
import { Grid } from "./grid.js";

const dialog = one("#SearchForm", HTMLDialogElement);
const form = one("#SearchForm form", HTMLFormElement);
const grid = new Grid("#dgvResults");
/** @type {string | null} */
let fault = null;

/** @param {Awaited<ReturnType<typeof listCustomers>>} found */
function show({ total, items }) {
  grid.show(items);
  element("#lblCount").textContent = `${total}件`;
}

async function clear() {
  form.reset();
  show(await listCustomers());
}

async function search() {
  if (fault === "crash-on-search") throw new Error("検索に失敗しました");
  if (fault === "hang-on-search") block(Infinity);
  if (fault === "empty-search") {
    block(500);
    show({ total: 0, items: [] });
    return;
  }
  const q = input("#txtSearchCondition").value;
  const field = one("#cmbSearchField", HTMLSelectElement).value;
  show(await listCustomers({ q, field, partial: String(input("#chkPartial").checked) }));
  if (fault === "stray-dialog") alert("予期しないエラーが発生しました");
}

/** @param {string | null} seeded */
export async function openSearch(seeded) {
  fault = seeded;
  await clear();
  dialog.showModal();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
element("#btnClear").addEventListener("click", clear);
element("#btnClose").addEventListener("click", () => dialog.close());
