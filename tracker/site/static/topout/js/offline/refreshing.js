// Starts the service worker for those who may log, and tells it when to refresh the offline copy.
import { find } from "../dom.js";
import { page } from "../page.js";

const { dataset } = find("script[data-worker]");
const canLog = "canLog" in dataset;

/** @param {{account?: string, club?: string}} [visit] */
async function refresh(visit = {}) {
  const { active } = await navigator.serviceWorker.ready;
  active?.postMessage(visit);
}

function start() {
  // A copy says nothing of who is logged in now.
  const visit = "copyPage" in dataset ? {} : { account: page.login, club: canLog ? page.club : "" };
  // A browser may forbid workers, and Topout works without.
  if (canLog) navigator.serviceWorker.register(dataset.worker ?? "").catch(() => {});
  refresh(visit);
  navigator.serviceWorker.addEventListener("controllerchange", () => refresh({ club: visit.club }));
  addEventListener("online", () => refresh());
  document.addEventListener("visibilitychange", () => document.hidden || refresh());

  // Once for a burst, such as a night's waiting plays or the taps of a live game.
  let afterSending = 0;
  document.addEventListener("topout:sent", () => {
    clearTimeout(afterSending);
    afterSending = setTimeout(refresh, 1000);
  });
}

// Plain http has no service workers. The page's own files come first, and are then reused.
if ("serviceWorker" in navigator) addEventListener("load", start);
