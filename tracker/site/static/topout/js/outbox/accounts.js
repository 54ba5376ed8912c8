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
  const own = unsent.filter((entry) => entry.account === page.login);
  for (const button of findAll("[data-warning]")) {
    button.dataset.confirm = own.length ? fill(button.dataset.warning, { count: own.length }) : "";
  }
  const others = new Set(unsent.filter((one) => !outbox.isOwn(one)).map((one) => one.account));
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
  const { one, many, linkOne, linkMany } = text.dataset;
  const wordings = outbox.isByLink(entries[0]) ? [linkOne, linkMany] : [one, many];
  text.textContent = fill(wordings[entries.length === 1 ? 0 : 1], values);
  find("button", made).addEventListener("click", () => {
    outbox.forget(...entries.map((entry) => entry.id));
  });
  return made;
}

outbox.subscribe(draw);
draw();
