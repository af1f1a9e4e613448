"use strict";

const refreshSeconds = 30;

/** @param {ParentNode} root */
function showLocalTimes(root) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) {
    time.title = time.dateTime;
    time.textContent = format.format(new Date(time.dateTime));
  }
}

/** @param {HTMLElement} main @returns {boolean} whether replacing it would interrupt the viewer */
function inUse(main) {
  const typing = [...main.querySelectorAll("input")].some((input) => input.value !== input.defaultValue);
  return typing || !getSelection().isCollapsed;
}

/** @param {HTMLElement} main @returns {Element[]} */
const controls = (main) => [...main.querySelectorAll("a, button, input, select, [tabindex]")];

/** @returns {Promise<void>} */
async function refresh() {
  const main = document.querySelector("main[data-refresh]");
  if (!main || document.hidden) return;
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(10000) });
    if (response.status === 401) return location.reload();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main[data-refresh]");
    showLocalTimes(fresh);
    offline.hidden = true;
    if (inUse(main)) {
      main.className = fresh.className;
      return;
    }
    const focused = controls(main).indexOf(document.activeElement);
    main.replaceWith(fresh);
    controls(fresh)[focused]?.focus({ preventScroll: true });
  } catch {
    offline.hidden = false;
    main.classList.add("blind");
  }
}

showLocalTimes(document);
setInterval(refresh, refreshSeconds * 1000);
document.addEventListener("visibilitychange", refresh);
