"use strict";

const refreshSeconds = 30;
const patienceSeconds = 10;
const doubleClickSeconds = 2;
const dayAndTime = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const inThisYear = new Intl.DateTimeFormat(undefined, dayAndTime);
const inAnyYear = new Intl.DateTimeFormat(undefined, { ...dayAndTime, year: "numeric" });
let refreshedAt = new Date();
let submitted = {};

/** @param {Date} at @returns {string} */
function localTime(at) {
  return (at.getFullYear() === new Date().getFullYear() ? inThisYear : inAnyYear).format(at);
}

/** @param {ParentNode} root @returns {void} */
function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    if (Number.isNaN(at.getTime())) continue;
    time.title = time.dateTime;
    time.textContent = localTime(at);
  }
}

/** @param {Node} a @param {Node} b @returns {boolean} whether one can be made into the other */
function alike(a, b) {
  return a.nodeName === b.nodeName && a.id === b.id && a.getAttribute?.("name") === b.getAttribute?.("name");
}

/**
 * Changes only what differs, so that what the viewer has typed, chosen, unfolded, selected or scrolled to stays.
 * @param {Node} shown @param {Node} fresh @returns {void}
 */
function update(shown, fresh) {
  if (!(shown instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }

  const left = [...shown.childNodes];
  for (const child of [...fresh.childNodes]) {
    // An element with an id is looked for among all that are left. Any other must be the next one.
    const candidates = child.id ? left : left.slice(0, 1);
    const place = candidates.findIndex((old) => alike(old, child));
    if (place < 0) {
      shown.insertBefore(child, left[0] ?? null);
      continue;
    }
    left.splice(0, place).forEach((gone) => gone.remove());
    update(left.shift(), child);
  }
  left.forEach((gone) => gone.remove());
}

/** @returns {Promise<Element>} the page's content as it is now. The error says why there is none. */
async function fetchContent() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(patienceSeconds * 1000) }).catch(() => {
    throw new Error("The server is not answering.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const content = page.querySelector("main[data-refresh]");
  if (content) return content;
  if (response.status === 401) throw new Error("Your login has expired.");
  throw new Error(page.querySelector("#reason")?.textContent ?? `The server answered ${response.status}.`);
}

/** @returns {Promise<void>} */
async function refresh() {
  const main = document.querySelector("main[data-refresh]");
  if (!main || document.hidden) return;
  const stale = document.getElementById("stale");
  try {
    const fresh = await fetchContent();
    showLocalTimes(fresh);
    update(main, fresh);
    refreshedAt = new Date();
    stale.hidden = true;
  } catch (error) {
    stale.querySelector("span").textContent = `${error.message} It shows how things stood on ${localTime(refreshedAt)}.`;
    stale.hidden = false;
    main.classList.add("blind");
  }
}

/**
 * Drops the second half of a double click. The server would not act on it either, but its reply would hide the outcome.
 * @param {SubmitEvent} event @returns {void}
 */
function submitOnce(event) {
  if (event.target === submitted.form && event.timeStamp - submitted.at < doubleClickSeconds * 1000) event.preventDefault();
  else submitted = { form: event.target, at: event.timeStamp };
}

showLocalTimes(document);
document.addEventListener("submit", submitOnce);
setInterval(refresh, refreshSeconds * 1000);
document.addEventListener("visibilitychange", refresh);
