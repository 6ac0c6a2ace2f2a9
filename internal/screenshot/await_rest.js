// Resolves to the height of the page, once it has loaded and has stopped changing.
(async () => {
  const QUIET_MS = 250;
  /**
   * @param {() => boolean} done
   * @param {number} patience In milliseconds.
   */
  async function until(done, patience) {
    for (const end = Date.now() + patience; !done() && Date.now() < end; )
      await new Promise((resolve) => setTimeout(resolve, 20));
  }

  // This can run before the first tag has been parsed.
  await until(() => document.readyState !== "loading", 10_000);
  await until(() => document.readyState === "complete", 5000);
  const root = document.documentElement;
  // Easel's own page says so while it draws.
  await until(() => root.dataset.easel !== "drawing", 15_000);

  let changed = Date.now();
  const observer = new MutationObserver(() => {
    changed = Date.now();
  });
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  await until(() => Date.now() > changed + QUIET_MS, 2000);
  observer.disconnect();

  return Math.ceil(
    root.dataset.easel ? root.getBoundingClientRect().height : Math.max(root.scrollHeight, innerHeight),
  );
})();
