// A link's QR code: on paper, or as large as the screen, for a room to scan.
import { find } from "./dom.js";

const poster = find("#poster");

/** An iPhone has no full screen, so a class does the work and the browser's is a bonus. */
function enlarge() {
  poster.classList.add("enlarged");
  poster.requestFullscreen?.().catch(() => {});
}

function shrink() {
  poster.classList.remove("enlarged");
  if (document.fullscreenElement) document.exitFullscreen();
}

find("[data-print]").addEventListener("click", () => print());
find("[data-enlarge]").addEventListener("click", enlarge);
poster.addEventListener("click", shrink);
addEventListener("keydown", ({ key }) => key === "Escape" && shrink());
document.addEventListener("fullscreenchange", () => document.fullscreenElement || shrink());
