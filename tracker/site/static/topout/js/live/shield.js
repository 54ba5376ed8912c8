// After a tap, another control may lie under the finger. The second half of a double tap lands on
// this instead.

export const DOUBLE_TAP_MS = 350;

export class Shield {
  element = Object.assign(document.createElement("div"), { className: "shield", hidden: true });
  timer = 0;

  /** @param {() => void} onTap */
  constructor(onTap) {
    this.element.addEventListener("click", onTap);
    document.body.append(this.element);
  }

  /** @param {DOMRect} area */
  cover({ left, top, width, height }) {
    for (const [name, pixels] of Object.entries({ left, top, width, height })) {
      this.element.style.setProperty(name, `${pixels}px`);
    }
    this.element.hidden = false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.element.hidden = true;
    }, DOUBLE_TAP_MS);
  }
}
