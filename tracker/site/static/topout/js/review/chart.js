// The chart of winning chances, as one more way to move the replay. The slider holds the step.
import { find, targetOf } from "../dom.js";

const replay = find("#replay");
const slider = /** @type {HTMLInputElement} */ (find("[type=range]", replay));
const chart = /** @type {SVGSVGElement} */ (find(".chance-chart svg"));
const cursor = find("[data-cursor]", chart);
const length = Number(slider.max);

function drawCursor() {
  const x = (chart.viewBox.baseVal.width * slider.valueAsNumber) / length;
  cursor.setAttribute("transform", `translate(${x})`);
}

/** @param {number} step */
function goTo(step) {
  slider.value = String(step);
  slider.dispatchEvent(new Event("input"));
}

/** @param {MouseEvent} event */
function goToPointer(event) {
  const { left, width } = chart.getBoundingClientRect();
  goTo(Math.round((length * (event.clientX - left)) / width));
}

// Not on `pointerdown`, which is also how scrolling past the chart begins.
chart.addEventListener("click", goToPointer);
chart.addEventListener("pointermove", (event) => {
  if (event.buttons && Math.abs(event.movementX) > Math.abs(event.movementY)) goToPointer(event);
});
document.addEventListener("click", (event) => {
  const link = targetOf(event, "a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goTo(Number(link.dataset.step));
  replay.scrollIntoView();
  replay.focus({ preventScroll: true });
});
slider.addEventListener("input", drawCursor);
replay.addEventListener("stepped", drawCursor);
drawCursor();
