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

/** @param {BlobPart[]} parts */
function asFiles(parts) {
  return [new File(parts, save.download, { type: "image/png" })];
}

/** @param {boolean} isOffered */
function showButton(isOffered) {
  button.hidden = !isOffered;
  save.classList.toggle("primary", !isOffered);
}

// The picture is fetched beforehand, since Safari shares only in the moment of a tap.
async function offer() {
  showButton(true); // at once, so that Save does not move from under a thumb
  const reply = await fetch(save.href).catch(() => null);
  const picture = reply?.ok && (await reply.blob().catch(() => null));
  if (!picture) return showButton(false);
  button.addEventListener("click", () => share(asFiles([picture])));
  button.removeAttribute("disabled");
}

if (navigator.canShare?.({ files: asFiles([]) })) offer();
