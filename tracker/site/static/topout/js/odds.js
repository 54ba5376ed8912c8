// The odds explorer: the figure is the one for the ticked boxes, or there is none.
import { find, findAll } from "./dom.js";
import { Lookup } from "./lookups.js";

const root = find("#odds");
const boxes = /** @type {HTMLInputElement[]} */ (findAll("[name=columns]", root));

/** @param {"checked" | "defaultChecked"} ticked */
function query(ticked) {
  const columns = boxes.filter((box) => box[ticked]).map((box) => `columns=${box.value}`);
  return ["explore", ...columns].join("&");
}

const lookup = new Lookup(root, query("defaultChecked"));
const follow = () => lookup.want(query("checked"));

root.addEventListener("change", follow);
root.addEventListener("submit", (event) => event.preventDefault());
follow(); // a box may have been ticked while this script was on its way
