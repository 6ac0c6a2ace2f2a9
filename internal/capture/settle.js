// Resolves to the height of the page, once it has loaded and has stopped changing.
(async () => {
  const QUIET_MS = 250;
  /** @param {number} ms */
  const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const root = document.documentElement;

  if (document.readyState !== "complete") {
    await Promise.race([new Promise((loaded) => addEventListener("load", loaded)), delay(5000)]);
  }
  // Easel's own page says so while it draws.
  for (const end = Date.now() + 15_000; root.dataset.easel === "drawing" && Date.now() < end; )
    await delay(20);

  let changed = Date.now();
  const observer = new MutationObserver(() => {
    changed = Date.now();
  });
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const end = Date.now() + 2000; Date.now() < Math.min(end, changed + QUIET_MS); ) await delay(20);
  observer.disconnect();

  return Math.ceil(
    root.dataset.easel ? root.getBoundingClientRect().height : Math.max(root.scrollHeight, innerHeight),
  );
})();
