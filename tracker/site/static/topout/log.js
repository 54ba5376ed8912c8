// Makes logging a play quick. The rules stay on the server, which is asked for the places.
import { Seating } from "./seating.js";

const form = document.getElementById("play-form");
const targets = JSON.parse(document.getElementById("targets").textContent);
const seating = new Seating(form);
const { seats } = seating;
const field = (seat, name) => seating.field(seat, name);
const ticked = (seat) => [...field(seat, "columns")].filter((box) => box.checked);
let painter = seats[0];
let previews = 0;

function markWinner(winner) {
  for (const seat of seats) field(seat, "winner").checked = seat === winner;
}

function countChosen(seat) {
  const [target] = targets[form.elements.variant.value];
  const count = field(seat, "columns_claimed").value;
  if (Number(count) >= target) markWinner(seat);
  else if (count) field(seat, "winner").checked = false;
}

function columnToggled(seat, box) {
  followColumns(seat, box.checked ? 1 : -1);
  for (const other of seats.filter((candidate) => candidate !== seat)) {
    const twin = ticked(other).find((candidate) => candidate.value === box.value);
    if (!twin) continue;
    twin.checked = false;
    followColumns(other, -1);
  }
}

// A count follows the ticked columns, unless it was chosen and they have yet to reach it.
function followColumns(seat, step) {
  const count = field(seat, "columns_claimed");
  const listed = ticked(seat).length;
  if (Number(count.value) > listed - step) return;
  count.value = String(listed);
  countChosen(seat);
}

function toggleStarter(starter) {
  const started = field(starter, "turn_order").value === "1";
  for (const seat of seats) {
    if (field(seat, "turn_order").value === "1") field(seat, "turn_order").value = "";
  }
  if (!started) field(starter, "turn_order").value = "1";
}

function draw() {
  const [, most] = targets[form.elements.variant.value];
  if (!seating.opened.has(painter)) painter = seats.find((seat) => seating.opened.has(seat));
  for (const lane of form.querySelectorAll("[data-column]")) {
    const owner = seats.findIndex((seat) => ticked(seat).some((box) => box.value === lane.dataset.column));
    lane.setAttribute("class", owner < 0 ? "" : `claimed p${owner}`);
    lane.querySelector(".caption").textContent = owner < 0 ? "" : [...seating.name(seats[owner])][0];
  }
  for (const seat of seats) {
    for (const radio of field(seat, "columns_claimed")) {
      radio.parentElement.hidden = Number(radio.value) > most && !radio.checked;
    }
    seating.part(seat, "[data-started]").setAttribute("aria-pressed", field(seat, "turn_order").value === "1");
    form.querySelector(`[data-painter=${seat}]`).setAttribute("aria-pressed", seat === painter);
    form.querySelector(`[data-columns-of=${seat}]`).hidden = seat !== painter;
  }
  for (const chip of form.querySelectorAll("[data-date]")) {
    chip.setAttribute("aria-pressed", chip.dataset.date === form.elements.played_on.value);
  }
}

async function preview() {
  const mine = ++previews;
  let answer = { places: {}, problem: "" };
  if (seating.opened.size >= 2) {
    try {
      const reply = await fetch(form.dataset.preview, { method: "POST", body: new FormData(form) });
      answer = await reply.json();
    } catch {
      // Without a connection there is no preview; saving will say what is wrong.
    }
  }
  if (mine !== previews) return;
  for (const seat of seats) seating.part(seat, "output").textContent = answer.places[seat] ?? "";
  document.getElementById("preview-problem").textContent = answer.problem;
}

form.addEventListener("input", ({ target }) => {
  const [seat, name] = target === form ? [] : target.name.split("-");
  if (name === "columns_claimed") countChosen(seat);
  if (name === "columns") columnToggled(seat, target);
  if (name === "winner" && target.checked) markWinner(seat);
  draw();
  preview();
});

form.addEventListener("click", ({ target }) => {
  const lane = target.closest("[data-column]");
  if (lane && painter) {
    [...field(painter, "columns")].find((box) => box.value === lane.dataset.column).click();
  }
  const { started, painter: chosen, date } = target.closest("button")?.dataset ?? {};
  if (started) toggleStarter(started);
  if (chosen) painter = chosen;
  if (date) form.elements.played_on.value = date;
  if (started || chosen || date) seating.changed();
});

seating.changed();
