// Nobody touches a TV, so it stays awake and turns through whatever does not fit.
import { findAll } from "../dom.js";
import { stayAwake } from "../live/awake.js";
import "./current.js";

const TURN_MS = 8000;

function turn() {
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "auto" : "smooth";
  for (const pane of findAll("[data-pane]:not(:focus)")) {
    const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 2;
    pane.scrollTo({ top: isAtEnd ? 0 : pane.scrollTop + pane.clientHeight * 0.75, behavior });
  }
}

stayAwake(document.body.dataset.video ?? "");
setInterval(turn, TURN_MS);
