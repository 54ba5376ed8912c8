// Taps that wait, or were refused, are not out of sight when their game's page is closed.
import { find, findAll, fromTemplate } from "../dom.js";
import * as outbox from "./outbox.js";

let drawn = "";

function draw() {
  const here = findAll("#live")[0]?.dataset.game;
  const taps = outbox.entries().filter(({ kind, state }) => kind === "tap" && state !== "done");
  const games = new Map(taps.map((tap) => [tap.data.game, tap.url.replace(/tap\/$/, "")]));
  games.delete(here);
  const notices = [...games].map(([game, address]) => {
    const own = taps.filter((tap) => tap.data.game === game);
    const notice = fromTemplate("waiting-taps");
    const isRefused = own.some((tap) => tap.state === "refused");
    const words = find("b", notice);
    if (isRefused) words.textContent = words.dataset.refused ?? "";
    find("span", notice).textContent = own.map((tap) => tap.data.label).join("; ");
    find("a", notice).setAttribute("href", address);
    find("button", notice).hidden = own.some((tap) => tap.state !== "refused");
    find("button", notice).addEventListener("click", () =>
      outbox.forget(...own.map(({ id }) => id)),
    );
    return notice;
  });
  const picture = notices.map((notice) => notice.outerHTML).join();
  if (picture !== drawn) find("#waiting-in-games").replaceChildren(...notices);
  drawn = picture;
}

outbox.subscribe(draw);
draw();
