// Says when the standings have caught up. It reloads nothing, since a form may be half filled in.
import { find } from "./dom.js";

const MARK = "data-updating-standings";
const text = find(`[${MARK}] span`);

async function check() {
  const reply = await fetch(location.href, { cache: "no-store" }).catch(() => undefined);
  if (reply?.ok && !(await reply.text()).includes(MARK)) text.textContent = text.dataset.done ?? "";
  else setTimeout(check, 4000);
}

setTimeout(check, 2500);
