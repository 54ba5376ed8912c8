// What waits on this phone stays tied to its account: warn before logging out, and say so after.
import { fill, find, findAll, fromTemplate } from "../dom.js";
import { page } from "../page.js";
import * as outbox from "./outbox.js";

let drawn = "";

/** @param {outbox.Entry} entry */
function isUnsent(entry) {
  return entry.state === "waiting" || (entry.state === "refused" && !entry.data?.isDropped);
}

function draw() {
  const unsent = outbox.allEntries().filter(isUnsent);
  const picture = String(unsent.map((entry) => entry.id));
  if (picture === drawn) return;
  drawn = picture;
  const own = unsent.filter((entry) => entry.account === page.account);
  for (const button of findAll("[data-warning]")) {
    button.dataset.confirm = own.length ? fill(button.dataset.warning, { count: own.length }) : "";
  }
  const others = new Set(unsent.map((entry) => entry.account));
  others.delete(page.account);
  const ofEach = [...others].map((account) => unsent.filter((one) => one.account === account));
  find("#waiting-for-others").replaceChildren(...ofEach.map(notice));
}

/**
 * It names the account and the number, but shows nobody another's plays.
 * @param {outbox.Entry[]} entries
 */
function notice(entries) {
  const made = fromTemplate("others-waiting");
  const text = find("p", made);
  const values = { count: entries.length, username: entries[0].username };
  text.textContent = fill(entries.length === 1 ? text.dataset.one : text.dataset.many, values);
  find("button", made).addEventListener("click", () => {
    outbox.forget(...entries.map((entry) => entry.id));
  });
  return made;
}

outbox.subscribe(draw);
draw();
