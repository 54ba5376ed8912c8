// Shows a test's outcome once there is one.

const LONGEST_PAUSE = 10_000;

/** @param {number} pause Milliseconds since the last look. */
async function look(pause) {
  const text = await fetch(location.href, { cache: "no-store" })
    .then((reply) => (reply.ok ? reply.text() : ""))
    .catch(() => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!text || page.querySelector("[data-awaits-test]")) {
    const next = Math.min(1.5 * pause, LONGEST_PAUSE);
    setTimeout(look, next, next);
    return;
  }
  for (const part of page.querySelectorAll("[data-follows]")) {
    const shown = document.querySelector(`[data-follows="${part.getAttribute("data-follows")}"]`);
    shown?.replaceChildren(...part.childNodes);
  }
}

setTimeout(look, 500, 500);
