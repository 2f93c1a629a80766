// Runs before a page's own scripts, and tells when their timers have nothing more to add to its text.
(() => {
  const QUIET_MS = 40;
  const BUSY_MS = 1000;
  const TIMER_MS = 3000; // a longer timer is waited for only while the page looks unfinished
  const { setTimeout, setInterval, clearTimeout, requestIdleCallback, IntersectionObserver, navigation } = window;
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  let shared = { timers: new Set(), fruitless: new Map(), watched: new Set(), longest: 0 };
  try {
    shared = top.__ripperoni?.shared ?? shared; // same-origin frames are part of the page
  } catch {}
  const { timers, fruitless, watched } = shared;

  // A callback that keeps running without the text growing is a clock or a poll, and is not waited for.
  const own = new Map();
  const track = (schedule, repeats) => (callback, delay, ...rest) => {
    if (typeof callback !== "function") return schedule(callback, delay, ...rest);
    const timer = { delay: Number(delay) || 0, key: `${delay} ${String(callback).slice(0, 200)}` };
    const id = schedule(() => {
      if (!repeats) forget(id);
      fruitless.set(timer.key, (fruitless.get(timer.key) ?? 0) + 1);
      callback.apply(window, rest);
    }, delay);
    timers.add(timer);
    own.set(id, timer);
    return id;
  };
  const forget = (id) => timers.delete(own.get(id)) && own.delete(id);
  window.setTimeout = track(setTimeout, false);
  window.setInterval = track(setInterval, true);
  window.clearTimeout = window.clearInterval = (id) => {
    forget(id);
    clearTimeout(id);
  };
  addEventListener("pagehide", () => [...own.keys()].forEach(forget));

  const observe = IntersectionObserver.prototype.observe;
  IntersectionObserver.prototype.observe = function (target) {
    watched.add(target);
    return observe.call(this, target);
  };
  const listen = EventTarget.prototype.addEventListener;
  let listensToScroll = false;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    listensToScroll ||= type === "scroll" && (!this || this === window || this === document);
    return listen.call(this ?? window, type, ...rest);
  };
  const roots = new Set();
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    roots.add(root);
    return root;
  };

  const text = () => [document.body?.innerText ?? "", ...[...roots].map((root) => root.textContent)].join("");
  const looksUnfinished = (shown) => shown.trim().length < 40 || /^\s*(loading|please wait)[\w ]{0,24}\W*$/im.test(shown);
  const frame = () => Promise.race([new Promise(requestAnimationFrame), sleep(100)]).then(() => sleep(0));
  // A framework spreads its work over tasks that are no timers, and the browser is idle only once they are done.
  const idle = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: BUSY_MS }));

  // Resolves after one quiet spell, or after `patience`. Says what the page is still waiting for.
  async function rest(patience) {
    const end = performance.now() + patience;
    let before = text().replace(/\d+/g, "");
    for (;;) {
      await sleep(QUIET_MS);
      await idle();
      const shown = text();
      const now = shown.replace(/\d+/g, "");
      const hasGrown = now.length > shared.longest && now !== before;
      if (hasGrown) fruitless.clear();
      shared.longest = Math.max(shared.longest, now.length);
      before = now;
      const unfinished = looksUnfinished(shown);
      const isDue = ({ delay, key }) =>
        unfinished ? delay < patience : delay <= TIMER_MS && (fruitless.get(key) ?? 0) < (delay < 300 ? 3 : 1);
      if ((!hasGrown && ![...timers].some(isDue)) || performance.now() > end) return { unfinished };
    }
  }

  // Bring into view whatever waits for that. Says whether there was anything.
  async function reveal(toTheEnd) {
    const below = [...watched].filter((target) => target.isConnected && target.getBoundingClientRect().top > innerHeight);
    watched.clear();
    const height = document.documentElement.scrollHeight;
    const steps = listensToScroll || window.onscroll || toTheEnd ? Math.ceil((height - scrollY) / innerHeight) - 1 : 0;
    for (let step = 0; step < Math.min(steps, 40); step++) {
      scrollBy({ top: Math.max(innerHeight, height / 40), behavior: "instant" });
      await frame();
    }
    for (const target of below.slice(0, 200)) {
      const { top } = target.getBoundingClientRect();
      if (top >= 0 && top < innerHeight) continue;
      target.scrollIntoView({ behavior: "instant" });
      await frame();
    }
    if (toTheEnd && steps <= 0) dispatchEvent(new Event("scroll"));
    return below.length > 0 || steps > 0 || toTheEnd;
  }

  Object.defineProperty(window, "__ripperoni", { value: { shared, navigation, frame, rest, reveal, text } });
})();
