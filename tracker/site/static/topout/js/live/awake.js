// A phone lying on the table should not lock in the middle of a turn.

/** @param {string} videoUrl Four seconds of silence and black. */
export function stayAwake(videoUrl) {
  const keepAwake = "wakeLock" in navigator ? withLock() : withVideo(videoUrl);
  let isAwake = false;
  const ask = async () => {
    if (isAwake || document.hidden) return;
    isAwake = true;
    isAwake = await keepAwake().then(Boolean, () => false);
  };
  // Hiding the page ends either means, and Safari grants them only on a tap.
  document.addEventListener("visibilitychange", () => {
    isAwake = false;
    ask();
  });
  for (const name of ["click", "keydown"]) document.addEventListener(name, ask);
  if ("wakeLock" in navigator) ask();
}

function withLock() {
  return () => navigator.wakeLock.request("screen");
}

/**
 * Plain http has no wake lock, but no phone locks while it plays a film. Safari does not count one
 * that is muted or set to loop, so this one has a silent track and is wound back by hand.
 * @param {string} url
 */
function withVideo(url) {
  const video = document.createElement("video");
  Object.assign(video, { src: url, preload: "none", playsInline: true, className: "awake" });
  video.setAttribute("aria-hidden", "true");
  video.addEventListener("timeupdate", () => {
    if (video.currentTime > video.duration / 2) video.currentTime = 0;
  });
  video.addEventListener("ended", () => document.hidden || video.play().catch(() => {}));
  document.addEventListener("visibilitychange", () => document.hidden && video.pause());
  document.body.append(video);
  return async () => {
    if (video.error) video.load();
    await video.play();
    return video;
  };
}
