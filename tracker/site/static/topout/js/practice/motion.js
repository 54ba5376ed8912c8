// Draws the eye to what a step changed. The news says the same in words.
import { findAll } from "../dom.js";

const TUMBLE = { transform: ["rotate(-100deg) scale(0.4)", "none"], opacity: [0, 1] };
const LAND = { transform: ["translateY(16px) scale(1.5)", "none"] };

const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {{spaces: (string | null)[], faces: string} | null} */
let before = null;

export function animateChanges() {
  const [climbers, dice] = [findAll("#scene .piece.climber"), findAll("#latest .die")];
  const spaces = climbers.map((climber) => climber.getAttribute("transform"));
  const faces = dice.map((die) => die.dataset.face).join("");
  const earlier = before;
  before = { spaces, faces };
  if (!earlier || calm.matches) return;
  (faces === earlier.faces ? [] : dice).forEach((die, index) => {
    die.animate(TUMBLE, { duration: 180 + 50 * index, easing: "ease-out" });
  });
  climbers.forEach((climber, index) => {
    if (earlier.spaces.includes(spaces[index])) return;
    climber.firstElementChild?.animate(LAND, { duration: 350, easing: "ease-out" });
  });
}
