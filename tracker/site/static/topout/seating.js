// Fills a form's seats from the row of names, and shows only the seats that are taken.
export class Seating {
  constructor(form) {
    this.form = form;
    this.seats = [...form.querySelectorAll("[data-seat]")].map((card) => card.dataset.seat);
    this.chips = [...form.querySelectorAll("[data-name]")];
    this.opened = new Set(this.seats.filter((seat) => this.hasContent(seat)));

    for (const chip of this.chips) chip.addEventListener("click", () => this.toggle(chip.dataset.name));
    form.querySelector("[data-add=player]").addEventListener("click", () => this.open()?.focus());
    form.querySelector("[data-add=guest]").addEventListener("click", (event) => {
      this.open(event.currentTarget.dataset.guestName, true);
    });
    for (const seat of this.seats) {
      this.part(seat, "[data-remove]").addEventListener("click", () => this.close(seat));
      this.field(seat, "name").addEventListener("keydown", (event) => {
        // Enter on a phone's keyboard means "done with this name", not "save".
        if (event.key !== "Enter") return;
        event.preventDefault();
        form.querySelector("[data-add=player]").focus();
      });
    }
    form.addEventListener("input", () => this.draw());
    this.draw();
  }

  field(seat, name) { return this.form.elements[`${seat}-${name}`]; }
  part(seat, selector) { return this.form.querySelector(`[data-seat=${seat}] ${selector}`); }
  inputs(seat) { return [...this.form.querySelectorAll(`[name^=${seat}-]`)]; }
  name(seat) { return this.field(seat, "name").value.trim(); }
  changed() { this.form.dispatchEvent(new Event("input")); }

  hasContent(seat) {
    return this.inputs(seat).some((input) => input.value && (input.checked || !isChoice(input)));
  }

  seatOf(name) {
    const wanted = name.toLowerCase();
    return this.seats.find((seat) => this.name(seat).toLowerCase() === wanted && !this.field(seat, "guest").checked);
  }

  toggle(name) {
    const seat = this.seatOf(name);
    if (seat) this.close(seat);
    else this.open(name);
  }

  open(name = "", guest = false) {
    const seat = this.seats.find((candidate) => !this.hasContent(candidate));
    if (!seat) return null;
    this.opened.add(seat);
    this.field(seat, "name").value = name;
    this.field(seat, "guest").checked = guest;
    this.changed();
    return this.field(seat, "name");
  }

  close(seat) {
    for (const input of this.inputs(seat)) {
      if (isChoice(input)) input.checked = input.value === "";
      else input.value = "";
    }
    this.opened.delete(seat);
    this.changed();
  }

  draw() {
    for (const seat of this.seats) {
      for (const part of this.form.querySelectorAll(`[data-seat=${seat}], [data-for=${seat}]`)) {
        part.hidden = !this.opened.has(seat);
        const label = part.querySelector("[data-seat-name]");
        if (label && this.name(seat)) label.textContent = this.name(seat);
      }
    }
    const full = this.seats.every((seat) => this.hasContent(seat));
    for (const chip of this.chips) {
      const seat = this.seatOf(chip.dataset.name);
      chip.className = seat ? `chip p${this.seats.indexOf(seat)}` : "chip";
      chip.setAttribute("aria-pressed", Boolean(seat));
      chip.disabled = full && !seat;
    }
    for (const button of this.form.querySelectorAll("[data-add]")) button.disabled = full;
  }
}

function isChoice(input) {
  return input.type === "radio" || input.type === "checkbox";
}
