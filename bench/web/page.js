// 400 items of five elements each, so that a role locator has 400 other buttons to rule out.

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

byId("items").innerHTML = Array.from({ length: 400 }, (_, number) => `
  <li>
    <span>Item ${number}</span>
    <a href="#item-${number}">Details ${number}</a>
    <span>${number * 10} yen</span>
    <button>Order ${number}</button>
  </li>`).join("");

byId("apply").addEventListener("click", () => {
  byId("result").textContent = `Applied ${byId("query").value}`;
});
