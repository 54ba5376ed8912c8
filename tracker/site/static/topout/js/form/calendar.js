// The club's days by the phone's clock, since a page kept for offline use may be weeks old.

const DAY_MS = 24 * 3600 * 1000;

/**
 * @param {string | undefined} timeZone The phone's own is used if the browser does not know it.
 * @param {number} [daysAgo]
 * @returns {string} Such as 2026-03-14.
 */
export function clubDay(timeZone, daysAgo = 0) {
  let calendar = new Intl.DateTimeFormat("en");
  try {
    calendar = new Intl.DateTimeFormat("en", { timeZone });
  } catch {}
  const now = Object.fromEntries(calendar.formatToParts().map((one) => [one.type, +one.value]));
  const day = Date.UTC(now.year, now.month - 1, now.day) - daysAgo * DAY_MS;
  return new Date(day).toISOString().slice(0, 10);
}
