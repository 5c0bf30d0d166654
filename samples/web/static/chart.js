import { element, one } from "./dom.js";

const BARS = [
  { category: "個人", colour: "#3b76c4", left: 20 },
  { category: "法人", colour: "#e08a2e", left: 95 },
  { category: "官公庁", colour: "#3f9e5a", left: 170 },
];
const BAR_WIDTH = 50;
const BASE = 190;
const TALLEST = 140;

const canvas = one("#chart", HTMLCanvasElement);
let heights = BARS.map(() => 0);

/**
 * @param {import("./api.js").Customer[]} customers
 * @param {boolean} wrong
 */
export function drawChart(customers, wrong) {
  const counts = BARS.map((bar) => customers.filter((customer) => customer.category === bar.category).length);
  if (wrong) counts.reverse();
  heights = counts.map((count) => (TALLEST * count) / Math.max(...counts, 1));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  pen.font = "22px sans-serif";
  pen.fillText(wrong ? "売上9999" : "売上1234", 20, 32);
  BARS.forEach((bar, index) => {
    pen.fillStyle = bar.colour;
    pen.fillRect(bar.left, BASE - heights[index], BAR_WIDTH, heights[index]);
  });
}

canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
  const hit = BARS.find((bar, index) => x >= bar.left && x < bar.left + BAR_WIDTH && y <= BASE && y >= BASE - heights[index]);
  element("#lblChart").textContent = hit?.category ?? "グラフ";
});
