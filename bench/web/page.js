// 400 items of five elements each, so that a role locator has 400 buttons and 400 fields to rule out.

const page = globalThis.document;
const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (page.getElementById(id));

byId("items").innerHTML = Array.from({ length: 400 }, (_, number) => `
  <li>
    <span>Item ${number}</span>
    <a href="#item-${number}">Details ${number}</a>
    <input aria-label="Amount ${number}">
    <button>Order ${number}</button>
  </li>`).join("");

byId("apply").addEventListener("click", () => {
  byId("result").textContent = `Applied ${byId("query").value}`;
});
