// Keeps the offline copy: one cache, which holds a few pages and the files that they name, and is
// only ever replaced whole. `tracker/site/offline` is the other end.

/**
 * @typedef {object} Inventory
 * @property {string} account
 * @property {string[]} clubs
 * @property {{url: string, any_query: boolean}[]} pages
 * @property {string} fallback
 * @property {string} stamp
 *
 * @typedef {Inventory & {checkedAt: number}} Contents When it last matched the server.
 * @typedef {Contents & {cache: Cache}} Copy
 * @typedef {{account?: string, club?: string}} Visit What a page fresh from the server showed.
 */

const CACHE_PREFIX = "topout-copy-";
const PATIENCE_MS = 60000;
const NAMED_IN_PAGE = /\s(?:src|href)="([^"#]+\.(?:js|css|svg))["#]/g;
const NAMED_IN_CODE = /(?:import|from)[ (]"([^"]+\.(?:js|css))"/g;

/** The server no longer lets this account have a page. */
class Refusal extends Error {}

/** @type {string[]} Clubs opened that the copy may not hold yet, latest first. */
let opened = [];
let asking = new AbortController();
/** @type {{inventory: Inventory, job: AbortController} | null} */
let filling = null;

/** @returns {Promise<Copy | null>} */
async function currentCopy() {
  for (const cacheName of (await cacheNames()).reverse()) {
    const contents = await caches.match(SITE.inventory, { cacheName });
    if (contents) return { ...(await contents.json()), cache: await caches.open(cacheName) };
  }
  return null;
}

/**
 * Brings the copy up to date. With no connection it stays as it is.
 * @param {Visit} visit
 */
// biome-ignore lint/correctness/noUnusedVariables: used by answering.js
async function refreshCopy({ account, club }) {
  asking.abort(); // its answer may be older than this visit
  asking = limitedJob();
  const { signal } = asking;
  if (club) opened = [...new Set([club, ...opened])];
  try {
    const copy = await currentCopy();
    const held = filling?.inventory ?? copy;
    if (account && held && held.account !== account) await discard();
    opened = [...new Set([...opened, ...(copy?.clubs ?? [])])];
    const query = new URLSearchParams(opened.map((slug) => ["club", slug]));
    const reply = await fetchForCopy(`${SITE.inventory}?${query}`, signal);
    await follow(await reply.json(), signal);
  } catch {
    // The next page tries again.
  }
}

/** Removes the copy, and stops any refresh from bringing it back. */
// biome-ignore lint/correctness/noUnusedVariables: used by answering.js
function clearCopy() {
  asking.abort();
  opened = [];
  return discard();
}

/**
 * @param {Inventory} inventory
 * @param {AbortSignal} signal
 */
async function follow(inventory, signal) {
  const copy = await currentCopy();
  if (signal.aborted || filling?.inventory.stamp === inventory.stamp) return;
  opened = inventory.clubs;
  stopFilling();
  if (copy?.stamp === inventory.stamp) return writeContents(copy.cache, inventory);

  // What may no longer be seen goes at once, whether or not its replacement arrives.
  const mayStay =
    copy?.account === inventory.account && copy.clubs.every((slug) => opened.includes(slug));
  const discarding = mayStay || discard();
  const job = limitedJob();
  filling = { inventory, job };
  try {
    await discarding;
    await replaceCopy(inventory, await download(inventory, job.signal), job.signal);
  } catch (error) {
    if (error instanceof Refusal && !job.signal.aborted) await discard();
  } finally {
    if (filling?.job === job) stopFilling();
  }
}

/**
 * The pages, and every script, stylesheet and icon that they lead to.
 * @param {Inventory} inventory
 * @param {AbortSignal} signal
 */
async function download({ account, pages, fallback }, signal) {
  /** @type {Map<string, Response>} */
  const found = new Map();
  const seen = new Set();

  /**
   * @param {string} url
   * @param {Response} response
   * @param {RegExp} pattern
   */
  async function keep(url, response, pattern) {
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    const text = await response.text();
    found.set(url, withBody(text, response));
    const base = new URL(url, location.origin);
    const named = [...text.matchAll(pattern)].map(([, name]) => new URL(name, base));
    await Promise.all(named.map(({ pathname }) => keepFile(pathname)));
  }

  /** @param {string} url */
  async function keepFile(url) {
    if (seen.has(url) || !isStatic(url)) return;
    seen.add(url);
    await keep(url, (await caches.match(url)) ?? (await fetch(url, { signal })), NAMED_IN_CODE);
  }

  /** @param {string} url */
  async function keepPage(url) {
    const response = await fetchForCopy(url, signal);
    const isOwn = (await response.clone().text()).includes(`data-account="${account}"`);
    if ([403, 404].includes(response.status) || (response.ok && !isOwn)) throw new Refusal();
    await keep(url, response, NAMED_IN_PAGE);
  }

  await Promise.all([fallback, ...pages.map(({ url }) => url)].map(keepPage));
  return found;
}

/**
 * @param {Inventory} inventory
 * @param {Map<string, Response>} responses
 * @param {AbortSignal} signal
 */
async function replaceCopy(inventory, responses, signal) {
  if (signal.aborted) return;
  const name = `${CACHE_PREFIX}${inventory.stamp}-${Date.now()}`;
  const older = await cacheNames();
  let isWhole = false;
  try {
    const cache = await caches.open(name);
    await Promise.all([...responses].map(([url, response]) => cache.put(url, response)));
    if (!signal.aborted) await writeContents(cache, inventory); // last: it marks a copy as whole
    isWhole = !signal.aborted;
  } finally {
    await deleteCaches(isWhole ? older : [name]);
  }
}

/**
 * @param {Cache} cache
 * @param {Inventory} inventory
 */
function writeContents(cache, inventory) {
  const contents = JSON.stringify({ ...inventory, checkedAt: Date.now() });
  return cache.put(SITE.inventory, new Response(contents));
}

async function discard() {
  stopFilling();
  await deleteCaches(await cacheNames());
}

function stopFilling() {
  filling?.job.abort();
  filling = null;
}

async function cacheNames() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
}

/** @param {string[]} names */
function deleteCaches(names) {
  return Promise.all(names.map((name) => caches.delete(name)));
}

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
function fetchForCopy(url, signal) {
  return fetch(url, { headers: { [SITE.copyHeader]: "1" }, cache: "no-store", signal });
}

/**
 * Of any release, since a copy may be older or newer than this worker.
 * @param {string} path
 */
function isStatic(path) {
  return path.startsWith(SITE.static);
}

/**
 * A response with the same policies, without the headers that describe its journey.
 * @param {string} body
 * @param {Response} original
 */
function withBody(body, original) {
  const headers = new Headers(original.headers);
  for (const name of ["Content-Encoding", "Content-Length", "ETag", "Vary"]) headers.delete(name);
  return new Response(body, { headers });
}

function limitedJob() {
  const job = new AbortController();
  setTimeout(() => job.abort(), PATIENCE_MS);
  return job;
}
