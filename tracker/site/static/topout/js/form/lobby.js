// The form that starts a live game. It is sent as an ordinary form, since a game needs the server.
import { find, targetOf } from "../dom.js";
import { keepDraft, keptDraft, noteDraftSent } from "./drafts.js";
import { Seating, show } from "./seating.js";
import { readTable } from "./seats.js";

const form = /** @type {HTMLFormElement} */ (find("#start-form"));
const isAnswer = "bound" in form.dataset && !history.state?.wasSent;

/** @type {import("./seats.js").Table} */
const table = (isAnswer ? null : keptDraft()) ?? readTable(form);
const seating = new Seating(form, update);

/** @param {(table: import("./seats.js").Table) => void} change */
function update(change) {
  change(table);
  keepDraft(table);
  draw();
}

/** Until the person chooses, whether the game is rated follows from who rolls. */
function draw() {
  seating.draw(table);
  const rated = table.fields.rated || (table.fields.mode === "app" ? "no" : "yes");
  for (const choice of find("[data-rated]").querySelectorAll("input")) {
    show(choice, rated);
    choice.closest("label")?.toggleAttribute("hidden", !choice.value);
  }
}

// Tapping the one that is preselected is a choice too, though it changes no control.
form.addEventListener("click", (event) => {
  const rated = targetOf(event, "[name=rated]")?.getAttribute("value");
  if (rated) update(({ fields }) => (fields.rated = rated));
});

form.addEventListener("submit", () => {
  keepDraft(table);
  noteDraftSent();
  history.replaceState({ wasSent: true }, "");
});

addEventListener("pageshow", () => {
  if (!history.state?.wasSent || keptDraft()) return draw();
  // Back from the game that this form started: offer to resume that, not to start its twin.
  history.replaceState(null, "");
  location.replace(location.pathname);
});
draw();
