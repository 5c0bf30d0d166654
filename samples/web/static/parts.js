import { all, around, element, input, one } from "./dom.js";

const dialog = one("#PartsForm", HTMLDialogElement);

export function openParts() {
  dialog.show();
}

/** @param {string} text */
function report(text) {
  element("#lblParts").textContent = text;
}

/**
 * Makes a click select one of the items inside a container.
 * @param {string} container
 * @param {string} items
 * @param {(item: HTMLElement) => void} onSelected
 */
function selectable(container, items, onSelected) {
  element(container).addEventListener("click", (event) => {
    const chosen = around(event, items);
    if (!chosen) return;
    for (const item of all(items, element(container))) item.ariaSelected = String(item === chosen);
    onSelected(chosen);
  });
}

/**
 * @param {HTMLElement | null} item
 * @param {boolean} expanded
 */
function expand(item, expanded) {
  if (!item?.ariaExpanded) return;
  item.ariaExpanded = String(expanded);
  all("[role=group]", item)[0].hidden = !expanded;
}

dialog.addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());

selectable("#tabParts", "[role=tab]", (tab) => {
  for (const page of all("[role=tabpanel]")) page.hidden = page.id !== tab.getAttribute("aria-controls");
});
selectable("#treeAreas", "[role=treeitem]", (item) => report(`地域: ${item.children[0].textContent}`));
element("#treeAreas").addEventListener("dblclick", (event) => {
  const item = around(event, "[role=treeitem]");
  expand(item, item?.ariaExpanded === "false");
});
element("#treeAreas").addEventListener("keydown", (event) => {
  if (["ArrowRight", "ArrowLeft"].includes(event.key)) expand(around(event, "[role=treeitem]"), event.key === "ArrowRight");
});
selectable("#lvwProducts", "tbody tr", (row) => report(`商品: ${row.children[0].textContent}`));

const quantity = input("#numQuantity");
quantity.addEventListener("input", () => quantity.value && quantity.validity.valid && report(`数量: ${quantity.value}`));

const long = one("#lstLong", HTMLSelectElement);
for (let number = 1; number <= 200; number++) long.add(new Option(`項目${String(number).padStart(3, "0")}`));
long.addEventListener("change", () => report(`項目: ${long.value}`));

let rebuilds = 0;
element("#pageActions").addEventListener("click", (event) => {
  const button = around(event, "button");
  const group = around(event, "fieldset");
  if (!button) return;
  if (group) report(`複製: ${group.children[0].textContent}`);
  if (button.id === "btnLate") setTimeout(() => report("完了"), 700);
  if (button.id === "btnUncover") element("#pnlCover").hidden = true;
  if (["btnCovered", "btnFar"].includes(button.id)) report(button.innerText);
  if (button.id === "btnRebuild") {
    button.replaceWith(button.cloneNode(true));
    report(`再作成: ${++rebuilds}`);
  }
});

let dragging = false;
document.addEventListener("pointerdown", (event) => {
  dragging = around(event, "#dragFrom") !== null;
});
element("#dropTo").addEventListener("pointerup", () => dragging && report("ドロップ"));
element("#lblHover").addEventListener("pointerenter", () => report("ホバー"));
element("#lblDouble").addEventListener("dblclick", () => report("ダブルクリック"));
