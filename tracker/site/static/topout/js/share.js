// Offers the phone's share sheet for a picture. Without one, as on plain http, Save remains.
import { find } from "./dom.js";

const button = find("[data-share]");
const save = /** @type {HTMLAnchorElement} */ (find("[data-save]"));

/** @param {File[]} files */
async function share(files) {
  const [shared, notShared] = [find("[data-shared]"), find("[data-not-shared]")];
  shared.hidden = notShared.hidden = true;
  try {
    await navigator.share({ files });
    shared.hidden = false;
  } catch (error) {
    // The sheet was closed, or is still open from the first of two taps.
    const harmless = ["AbortError", "InvalidStateError"];
    notShared.hidden = harmless.includes(/** @type {Error} */ (error).name);
  }
}

// The picture is fetched beforehand, since Safari shares only in the moment of a tap.
async function offer() {
  const reply = await fetch(save.href).catch(() => null);
  const picture = reply?.ok && (await reply.blob().catch(() => null));
  if (!picture) return;
  const files = [new File([picture], save.download, { type: picture.type })];
  if (!navigator.canShare({ files })) return;
  button.addEventListener("click", () => share(files));
  button.hidden = false;
  save.classList.remove("primary");
}

if ("canShare" in navigator) offer();
