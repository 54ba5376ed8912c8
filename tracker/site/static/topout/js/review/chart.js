// The chart of winning chances, as one more way to move the replay. The slider holds the step.
import { find } from "../dom.js";

const NEAR_PIXELS = 10;

const replay = find("#replay");
const slider = /** @type {HTMLInputElement} */ (find("[type=range]", replay));
const chart = /** @type {SVGSVGElement} */ (find(".chance-chart svg"));
const cursor = find("[data-cursor]", chart);
const star = find(".star", chart);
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

// A touch moves nothing until it is a tap or a drag, since scrolling past begins with one too.
let pressedAt = 0;
let isDragging = false;
chart.addEventListener("pointerdown", (event) => {
  [pressedAt, isDragging] = [event.clientX, false];
});
chart.addEventListener("pointermove", (event) => {
  if (!event.buttons) return;
  isDragging ||= Math.abs(event.clientX - pressedAt) > NEAR_PIXELS;
  if (isDragging) goToPointer(event);
});
chart.addEventListener("click", (event) => {
  const { left, width } = star.getBoundingClientRect();
  const isAtStar = !isDragging && Math.abs(event.clientX - left - width / 2) < NEAR_PIXELS;
  if (isAtStar) goTo(Number(star.dataset.step));
  else goToPointer(event);
});
slider.addEventListener("input", drawCursor);
replay.addEventListener("stepped", drawCursor);
drawCursor();
