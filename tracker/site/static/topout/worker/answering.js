// The service worker's events. Pages come from the server whenever it answers, and otherwise from
// the copy that keeping.js holds. Writes are the outbox's business, and are never answered here.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const STALL_MS = 3000;
const SERVER_AWAY = [502, 503, 504];
// The API, and downloads: exports, printed sheets and whatever has a file's name.
const NOT_A_PAGE = /^\/api\/|^\/c\/[^/]+\/export\/|^\/print\/.|^[^?]*[^/?](\?|$)/;

// A new release's worker waits for the tabs to close: taking over sooner can hang a page that is
// loading, and any worker can serve any release's copy.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("message", (event) => {
  event.waitUntil(worker.clients.claim()); // a page that was loading during activation is missed
  event.waitUntil(refreshCopy(event.data));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (url.origin !== location.origin) return;
  if (request.method === "POST" && SITE.sessionEnds.includes(url.pathname)) {
    event.waitUntil(clearCopy());
  }
  if (request.method !== "GET") return;
  if (isStatic(url.pathname)) {
    event.respondWith(answerFile(request));
  } else if (request.destination === "document" && !NOT_A_PAGE.test(url.pathname + url.search)) {
    event.respondWith(answerPage(request));
  }
});

/**
 * A hashed name never changes its content, so the copy is as good as the server.
 * @param {Request} request
 */
async function answerFile(request) {
  return (await caches.match(request.url).catch(() => null)) ?? fetch(request);
}

/** @param {Request} request */
async function answerPage(request) {
  const attempt = new AbortController();
  const fresh = fetch(request, { signal: attempt.signal });
  const prompt = await Promise.race([arrivalOf(fresh), pause(STALL_MS)]);
  if (prompt && !SERVER_AWAY.includes(prompt.status)) return prompt;
  const standIn = await keptPage((copy) => standInFor(request, copy));
  if (standIn) {
    attempt.abort(); // or the next request for this page would queue behind it
    return standIn;
  }

  // With no copy of it, a page is worth waiting for, and a 503 says what is wrong.
  const late = await fresh.catch(() => null);
  if (late && (late.status === 503 || !SERVER_AWAY.includes(late.status))) return late;
  return (await keptPage((copy) => copy.fallback)) ?? fresh;
}

/**
 * Waits for the whole body, since a weak signal can stall halfway.
 * @param {Promise<Response>} fresh
 * @returns {Promise<Response | null>} null if the connection fails
 */
async function arrivalOf(fresh) {
  try {
    const response = await fresh;
    await response.clone().arrayBuffer();
    return response;
  } catch {
    return null;
  }
}

/**
 * @param {Request} request
 * @param {Copy} copy
 */
function standInFor(request, { pages, fallback }) {
  const { pathname, search } = new URL(request.url);
  // The home screen's icon opens the start page, so that must lead to what is kept. The fallback
  // then reloads itself, which must be waited for, or a slow link would never get past it.
  const isReload = ["no-cache", "reload"].includes(request.cache);
  if (pathname === SITE.home && pages.length && !isReload) return fallback;
  return pages.find((page) => page.url === pathname && (page.any_query || !search))?.url;
}

/**
 * A page of the copy, told how old it is.
 * @param {(copy: Copy) => string | undefined} choose
 */
async function keptPage(choose) {
  const copy = await currentCopy().catch(() => null);
  const url = copy && choose(copy);
  const page = url && (await copy.cache.match(url));
  if (!page) return null;
  const html = await page.text();
  return withBody(html.replace('data-kept-at=""', `data-kept-at="${copy.checkedAt}"`), page);
}

/**
 * @param {number} milliseconds
 * @returns {Promise<null>}
 */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds, null));
}
