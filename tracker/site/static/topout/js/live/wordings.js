import { fill, find } from "../dom.js";

const { dataset } = find("#wordings");

/**
 * One of the page's wordings, filled in.
 * @param {string} name
 * @param {Record<string, string>} [values]
 */
export function say(name, values = {}) {
  return fill(dataset[name], values);
}
