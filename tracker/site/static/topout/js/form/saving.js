// Hands a play to the outbox, and waits a moment for the server before calling it kept.
import * as outbox from "../outbox/outbox.js";

const AT_LEAST_MS = 500; // also outlasts a double tap
const AT_MOST_MS = 3000;

/**
 * @param {outbox.Letter} letter
 * @param {{id: string, replaces: string[]}} earlier Its id, and the keys of earlier sendings.
 * @returns {Promise<{entry: outbox.Entry, reply?: outbox.Reply}>} The entry as it then stands.
 */
export function save(letter, earlier) {
  const old = outbox.entry(earlier.id);
  const sent = old ? outbox.revise(old, letter) : outbox.add(letter, earlier);
  let isPatient = true;
  return new Promise((resolve) => {
    /** @type {outbox.Listener} */
    const look = (answer) => {
      const entry = outbox.entry(sent.id) ?? sent;
      const reply = answer?.entry.id === sent.id ? answer.reply : entry.reply;
      const isCutOff = !isPatient && outbox.link !== "ok";
      if (entry.state !== "waiting" || isCutOff) finish({ entry, reply });
    };
    /** @type {typeof resolve} */
    const finish = (result) => {
      outbox.unsubscribe(look);
      resolve(result);
    };
    outbox.subscribe(look);
    setTimeout(() => {
      isPatient = false;
      look();
    }, AT_LEAST_MS);
    setTimeout(() => finish({ entry: outbox.entry(sent.id) ?? sent }), AT_MOST_MS);
  });
}
