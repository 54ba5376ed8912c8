// The form that starts a live game. It is sent as an ordinary form, since a game needs the server.
import { find } from "../dom.js";
import { keepDraft, keptDraft, noteDraftSent } from "./drafts.js";
import { Seating } from "./seating.js";
import { readTable } from "./seats.js";

const form = /** @type {HTMLFormElement} */ (find("#start-form"));
const isAnswer = "bound" in form.dataset && !history.state?.wasSent;

/** @type {import("./seats.js").Table} */
const table = (isAnswer ? null : keptDraft()) ?? readTable(form);
const seating = new Seating(form, (change) => {
  change(table);
  keepDraft(table);
  seating.draw(table);
});

form.addEventListener("submit", () => {
  keepDraft(table);
  noteDraftSent();
  history.replaceState({ wasSent: true }, "");
});

addEventListener("pageshow", () => {
  if (!history.state?.wasSent || keptDraft()) return seating.draw(table);
  // Back from the game that this form started: offer to resume that, not to start its twin.
  history.replaceState(null, "");
  location.replace(location.pathname);
});
seating.draw(table);
