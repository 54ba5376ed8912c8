// Keeps a live game's scene current, and delivers taps even over a bad connection.
const POLL_MS = 1000;
const TIMEOUT_MS = 8000;

const pause = () => new Promise((resume) => setTimeout(resume, POLL_MS));

export class Connection {
  sending = false;

  constructor(root, onScene) {
    this.root = root;
    this.onScene = onScene;
    this.poll();
  }

  get scene() { return this.root.querySelector("[data-stamp]"); }

  // A tap names the version that it answers, so sending it again can do no harm.
  async send(url, body) {
    this.sending = true;
    this.root.setAttribute("aria-busy", "true");
    body.set("scene", "");
    let html;
    while ((html = await this.ask(url, { method: "POST", body })) === null) await pause();
    this.sending = false;
    this.root.removeAttribute("aria-busy");
    this.show(html, true);
  }

  async poll() {
    for (;; await pause()) {
      if (document.hidden || this.sending) continue;
      const asked = this.scene;
      const headers = { "If-None-Match": `"${asked.dataset.stamp}"` };
      const html = await this.ask(this.root.dataset.scene, { headers, cache: "no-store" });
      // A tap made meanwhile knows better.
      if (html && !this.sending && this.scene === asked) this.show(html, false);
    }
  }

  // The scene's markup; "" if it is unchanged; null if the server cannot be reached.
  async ask(url, options) {
    let html = null;
    try {
      const reply = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
      // Logged out, or the game is gone: the whole page can say so.
      if (reply.redirected || [403, 404].includes(reply.status)) location.reload();
      else if (reply.status < 400) html = await reply.text();
    } catch {
      // Shown below, and tried again by the caller.
    }
    document.getElementById("offline").hidden = html !== null;
    return html;
  }

  show(html, isOwn) {
    const before = this.scene;
    const focused = this.root.contains(document.activeElement) && document.activeElement.id;
    this.scene.outerHTML = html;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    this.onScene(before, isOwn);
  }
}
