import { find } from "../dom.js";

find("[data-print]").addEventListener("click", () => print());
