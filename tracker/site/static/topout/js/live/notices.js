// Says what waits, what was not applied, and what is wrong with the connection.
import { find, fromTemplate } from "../dom.js";
import * as outbox from "../outbox/outbox.js";
import { areKeysPaused, labelOf } from "./inputs.js";
import { morphChildren } from "./morph.js";
import * as taps from "./taps.js";
import { say } from "./wordings.js";

/** @import { Link } from "./feed.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Notice
 * @property {"refused" | "sending" | "waiting" | "link" | "paused" | "hint"} kind
 * @property {string} headline
 * @property {string} [detail]
 * @property {boolean} [offersLogin]
 */

/**
 * @param {State} state
 * @param {Link} link The feed's.
 * @param {string} hint The name of a wording, or "".
 */
export function drawNotices(state, link, hint) {
  const notices = [...refusals(state), ...progress(state, link)];
  if (areKeysPaused(state)) notices.unshift({ kind: "paused", headline: say("paused") });
  else if (hint) notices.unshift({ kind: "hint", headline: say(hint) });
  morphChildren(find("#notices"), notices.map(element));
  const lasting = notices.filter(({ kind }) => kind !== "sending");
  find("#notices").classList.toggle("passing", !lasting.length);
  const words = lasting.map(({ headline, detail }) =>
    detail ? `${headline}. ${detail}` : headline,
  );
  announce([find("#scene .news").textContent, ...words].join(" "));
}

/**
 * @param {State} state
 * @returns {Notice[]}
 */
export function refusals(state) {
  const byServer = taps.refused().map(({ data, reply }) => {
    return { labels: [data.label], why: reply?.message ?? say("failed") };
  });
  const missed = state.missed.map((one) => ({ labels: one.taps, why: say(one.reason) }));
  return [...byServer, ...missed].map(({ labels, why }) => {
    return { kind: "refused", headline: say("refused", { taps: labels.join(", ") }), detail: why };
  });
}

/**
 * @param {State} state
 * @param {Link} feedLink
 * @returns {Notice[]}
 */
function progress(state, feedLink) {
  const pending = taps.pending();
  const isSaved = pending.every((entry) => entry.state === "done");
  const link = isSaved || outbox.link === "ok" ? feedLink : outbox.link;
  const offersLogin = link === "login" || link === "gone";
  if (!pending.length) {
    if (link === "ok") return [];
    return [{ kind: "link", headline: say(link), detail: say("stale"), offersLogin }];
  }
  const labels = pending.map(({ data }) => data.label).join("; ");
  const headline = say(isSaved ? "saved" : "waiting", { taps: labels });
  if (state.ahead.length || taps.isPrompt(pending[0])) {
    const ahead = state.ahead.map(labelOf).join(", ");
    return [{ kind: "sending", headline, detail: ahead && say("ahead", { taps: ahead }) }];
  }
  const details = [
    !isSaved && (outbox.isDurable() ? "kept" : "unkept"),
    link !== "ok" && link,
    taps.fateOf("claim", pending) === "locked" && "locked",
  ];
  const detail = details.flatMap((name) => (name ? say(name) : [])).join(" ");
  return [{ kind: "waiting", headline, detail, offersLogin }];
}

/** @param {Notice} notice */
function element({ kind, headline, detail = "", offersLogin }) {
  const notice = fromTemplate("table-notice");
  notice.classList.add(kind);
  find("b", notice).textContent = headline;
  find("span", notice).textContent = detail;
  if (!offersLogin) find("[data-login]", notice).remove();
  if (kind !== "refused") find("[data-dismiss]", notice).remove();
  return notice;
}

/** @param {string} words */
function announce(words) {
  const announcement = find("#announcement");
  if (announcement.textContent !== words) announcement.textContent = words;
}
