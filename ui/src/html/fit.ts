// Makes the frame as high as its content.
//
// Content can depend on the frame's height, through vh units, percentages or a resize handler, and then
// asking for "the content's height" never ends. So each new height is tried out: if the content moves along
// with it, the difference is remembered as slack and left out of later requests.

import { clampHeight } from "./messages";

const SETTLE_MS = 60;

function contentHeight(): number {
  const { documentElement: root, body } = document;
  const scrollbar = innerHeight - root.clientHeight;
  if (root.scrollHeight > root.clientHeight) return root.scrollHeight + scrollbar;
  // scrollHeight is never less than the viewport, so it cannot say how far to shrink.
  const bottoms = [root, ...body.children].map((element) => element.getBoundingClientRect().bottom);
  return Math.ceil(bottoms.reduce((a, b) => Math.max(a, b), body.scrollHeight)) + scrollbar;
}

/** False while the frame is hidden, and for a moment when it is moved. */
export function isLaidOut(): boolean {
  return innerWidth > 0 && document.documentElement.getClientRects().length > 0;
}

/** Under zoom, a frame's height is rounded to the screen's pixels. */
function near(a: number, b: number): boolean {
  return Math.abs(a - b) <= (Number.isInteger(devicePixelRatio) ? 0 : 1);
}

function pause(): Promise<void> {
  return new Promise((done) => setTimeout(done, SETTLE_MS));
}

export function fitToContent(ask: (height: number) => void): void {
  const root = document.documentElement;
  let slack = 0;
  let asked = 0;
  let busy = false;

  /** Resolves to the content's height at this frame height. While the height is fixed, it waits. */
  async function tryHeight(height: number): Promise<number> {
    asked = clampHeight(height);
    ask(asked);
    while (!near(innerHeight, asked)) {
      await new Promise((done) => addEventListener("resize", done, { once: true }));
    }
    await pause();
    return contentHeight();
  }

  /** Resolves to false once there is nothing to change. */
  async function step(): Promise<boolean> {
    if (!isLaidOut()) return false;
    if (root.scrollHeight > root.clientHeight) slack = Math.max(slack, 0);
    const wanted = contentHeight() - slack;
    if (near(clampHeight(wanted), asked)) return false;

    const content = await tryHeight(wanted);
    if (near(clampHeight(content), asked)) {
      slack = 0;
      return true;
    }
    await pause();
    // Still changing by itself, as in an animation, or hidden meanwhile.
    if (contentHeight() !== content || !isLaidOut()) return true;
    // It may have changed just once, at an unlucky moment. Content that follows the frame moves on in the
    // same direction when the frame does, and comes back when the frame comes back.
    const direction = Math.sign(content - asked);
    const movedOn = Math.sign((await tryHeight(content)) - content) === direction;
    if (!movedOn || near(await tryHeight(wanted), content)) slack = contentHeight() - asked;
    return true;
  }

  async function fit(): Promise<void> {
    if (busy) return;
    busy = true;
    try {
      // The second look catches what changed during the pause, which keeps a busy document from
      // being measured at every change.
      do await step().then(pause);
      while (await step());
      const scrolls = root.scrollHeight > root.clientHeight + 1 || root.scrollWidth > root.clientWidth;
      root.toggleAttribute("data-easel-scrolls", scrolls);
    } finally {
      busy = false;
    }
  }

  new ResizeObserver(fit).observe(root);
  // A root with a height of its own does not resize when its content does.
  new MutationObserver(fit).observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  addEventListener("resize", fit);
  for (const type of ["load", "transitionend", "animationend"]) document.addEventListener(type, fit, true);
  fit();
}
