// JSON values in the browser's storage, which may be full or forbidden. They then last as long as
// the page does.

export class Shelf {
  /** @type {Map<string, string>} */
  unstored = new Map();

  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string} prefix
   */
  constructor(area, prefix) {
    this.area = area;
    this.prefix = prefix;
  }

  /**
   * @param {string} name
   * @returns {any} null if there is no such value
   */
  get(name) {
    const text = this.unstored.get(name) ?? this.attempt((all) => all.getItem(this.prefix + name));
    try {
      return JSON.parse(text ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const text = JSON.stringify(value);
    this.unstored.set(name, text);
    this.attempt((all) => {
      all.setItem(this.prefix + name, text);
      this.unstored.delete(name);
    });
  }

  /** @param {string} name */
  delete(name) {
    this.unstored.delete(name);
    this.attempt((all) => all.removeItem(this.prefix + name));
  }

  names() {
    const keys = this.attempt((all) => Object.keys(all)) ?? [];
    const stored = keys.filter((key) => key.startsWith(this.prefix));
    const names = stored.map((key) => key.slice(this.prefix.length));
    return [...new Set([...names, ...this.unstored.keys()])];
  }

  /**
   * @template T
   * @param {(storage: Storage) => T} action
   */
  attempt(action) {
    try {
      return action(window[this.area]);
    } catch {
      return undefined;
    }
  }
}

/** Plain http has no `randomUUID`. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
