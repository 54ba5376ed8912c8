// A live game's taps and keys. The server draws every scene and knows every rule.
import { Connection } from "./connection.js";

const SETTLE_MS = 350;

const root = document.getElementById("live");
const connection = new Connection(root, (before, isOwn) => {
  if (!isOwn || !find("#dice-form")) dice = [];
  // Other buttons now lie where the finger is, and the second half of a double tap must miss them.
  if (isOwn && (find("#roll") || isChoosing(before) || isChoosing(connection.scene))) {
    const { classList } = connection.scene;
    classList.add("settling");
    setTimeout(() => classList.remove("settling"), SETTLE_MS);
  }
  document.getElementById("announcement").textContent = find(".news").textContent;
  carryOn();
});
let dice = [];
let waiting = []; // what was tapped or typed while the last tap was on its way

function find(selector) { return root.querySelector(selector); }

function isChoosing(scene) { return scene.dataset.phase === "move"; }

function carryOn() {
  while (waiting.length && !connection.sending) waiting.shift()();
  root.querySelectorAll(".tray .die").forEach((die, index) => {
    die.dataset.face = dice[index] ?? "";
  });
}

function inTurn(action) {
  waiting.push(action);
  carryOn();
}

function send(form, button) {
  const body = new FormData(form, button);
  if (form.id === "dice-form") body.set("dice", dice.join(""));
  dice = [];
  connection.send(form.action, body);
}

function press(button) {
  if (button && !button.disabled) send(button.form, button);
}

function tapDie(face) {
  if (!find("#dice-form")) return;
  dice.push(face);
  if (dice.length >= 4) send(find("#dice-form"));
}

function typeKey(key) {
  const moves = root.querySelectorAll("[data-move]");
  if (key === "0") press(find("#stop"));
  else if (key === "Backspace") dice.pop();
  else if (key === "Enter") press(dice.length ? find("#enter-dice") : find("#roll"));
  else if (moves.length) press(moves[key - 1]);
  else if (find("#dice-form") && dice.length < 4) dice.push(key);
}

root.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-tap]")) return;
  event.preventDefault();
  // Not queued: a second tap on the same button is a slip, not the next move.
  if (!connection.sending) send(event.target, event.submitter);
});

root.addEventListener("click", ({ target }) => {
  const face = target.closest("[data-die]")?.dataset.die;
  const column = target.closest("[data-column]")?.dataset.column;
  if (face) inTurn(() => tapDie(face));
  else if (target.closest("#erase")) inTurn(() => dice.pop());
  else if (column) find(`[name=columns][type=checkbox][value="${column}"]`)?.click();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (!/^([0-6]|Enter|Backspace)$/.test(event.key) || !find("[data-keys]")) return;
  const control = event.target.closest("a, button, summary, input");
  if (event.key === "Enter" && control && !dice.length && !waiting.length) return;
  event.preventDefault();
  control?.blur();
  inTurn(() => typeKey(event.key));
});

for (const name of ["pointerover", "focusin"]) {
  root.addEventListener(name, ({ target }) => {
    const move = target.closest("[data-move]")?.dataset.move;
    for (const piece of root.querySelectorAll(".preview")) {
      piece.classList.toggle("chosen", piece.classList.contains(`m${move}`));
    }
  });
}

// A phone lying on the table should not lock in the middle of a turn.
function stayAwake() { navigator.wakeLock?.request("screen").catch(() => {}); }
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
