// What asking for a review costs in tokens, and how soon a comment shows among many.

import { homeWithDiff, tokensIn } from "./diff.js";
import { Easel } from "./hosts.js";
import { cpu, figure, interleaved, printTable, quantile, verdict } from "./measure.js";
import { costInEasel, launch, nextFrame, openTab } from "./tab.js";

const LINES = 10_000;
const COMMENTS = 500;
const ROUNDS = 15;
const TWO_FRAMES_MS = 2000 / 60;

const CALL = { surface_id: "review", review: true, component: { type: "diff", git: "HEAD" } };

/** Runs in the page: keeps its socket and first comment, and counts the requests that have no reply yet. */
function watchSocket() {
  const { send } = WebSocket.prototype;
  window.unanswered = new Set();
  const hear = ({ data }) => window.unanswered.delete(data.slice(0, 200).match(/"id":"([^"]+)"/)?.[1]);
  WebSocket.prototype.send = function (text) {
    const request = JSON.parse(text);
    if (request.type === "comment") window.first ??= { socket: this, request };
    if (/^(comment|review)/.test(request.type)) window.unanswered.add(request.id);
    this.addEventListener("message", hear);
    send.call(this, text);
  };
}

/** Runs in the page: sends more comments like the first, four to a file. */
function addMany(count) {
  const { socket, request } = window.first;
  for (let i = 1; i <= count; i++) {
    const number = String(Math.floor(i / 4)).padStart(4, "0");
    const line = 11 + 40 * (i % 4);
    const spot = {
      ...request.spots[0],
      path: `src/part${number.slice(0, 3)}/file${number}.ts`,
      line,
      endLine: line,
    };
    socket.send(
      JSON.stringify({ ...request, id: crypto.randomUUID(), text: `Why **${i}** tries?`, spots: [spot] }),
    );
  }
}

/** Runs in the page: presses Add comment as a frame ends, and resolves to the milliseconds until its thread is painted. */
async function add(text) {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const shows = () =>
    [...document.querySelectorAll(".diff-scroller article")].some((one) => one.textContent.includes(text));
  await painted();
  const start = performance.now();
  document.querySelector(".comment-box [type=submit]").click();
  let frames = 0;
  for (let drawn = false; !drawn; frames++) {
    await new Promise(requestAnimationFrame);
    drawn = shows();
    await new Promise((done) => setTimeout(done));
  }
  return { frames, ms: performance.now() - start };
}

async function comment(tab, easel, file, text) {
  const { page } = tab;
  const name = `file${String(file).padStart(4, "0")}.ts`;
  await page.getByRole("treeitem", { name }).click();
  await page.locator(`[data-path$="${name}"][data-side=new][data-line="31"] > button`).click();
  await page.getByRole("textbox", { name: "Comment", exact: true }).fill(text);
  const before = cpu(easel.pid);
  let shown;
  const inPage = await tab.busy(async () => {
    shown = await page.evaluate(add, text);
  });
  // Once the server has stored it, the page asks where all the threads are.
  await page.waitForFunction(() => window.unanswered.size === 0);
  await page.evaluate(nextFrame);
  return { ...shown, inPage, inServer: cpu(easel.pid) - before };
}

/** Opens a review in a new tab and gives it many comments. `ms` is the CPU time of all but the first. */
async function fill(browser, easel, link, count) {
  const tab = await openTab(browser);
  await tab.page.addInitScript(watchSocket);
  await tab.visit(link);
  await comment(tab, easel, 0, "The first");
  const { ms } = await costInEasel(tab, easel, async () => {
    await tab.page.evaluate(addMany, count - 1);
    await tab.page.waitForFunction(() => window.unanswered.size === 0, null, { timeout: 120_000 });
    await tab.page.getByRole("button", { name: `${count} threads` }).waitFor();
  });
  return { tab, ms };
}

async function tenTimesTheComments(browser) {
  const [few, many] = await interleaved([COMMENTS / 10, COMMENTS], 3, async (count) => {
    const easel = await new Easel(homeWithDiff(LINES)).ready();
    const { tab, ms } = await fill(browser, easel, (await easel.call("render_ui", CALL)).page, count);
    await Promise.all([tab.page.close(), easel.stop()]);
    return { ms };
  });
  const ratio = many.ms / few.ms;
  printTable(
    ["CPU ms", `${COMMENTS / 10} comments`, `${COMMENTS} comments`, "Ratio", "Target"],
    [["Adding them at once", few.ms, many.ms, `${figure(ratio)}×`, `10×, ${verdict(ratio <= 10)}`]],
  );
}

export async function review() {
  const easel = await new Easel(homeWithDiff(LINES)).ready();
  const { content } = await easel.request("tools/call", { name: "render_ui", arguments: CALL });
  const [call, result] = [JSON.stringify(CALL), content.map(({ text }) => text).join("\n")].map(tokensIn);
  printTable(
    ["Asking for a review of a 10,000-line diff", "Tokens (o200k)", "Target"],
    [
      ["The call", call, `60, ${verdict(call < 60)}`],
      ["Its result, with the page's link", result, `150, ${verdict(result < 150)}`],
    ],
  );

  const browser = await launch();
  const { tab } = await fill(browser, easel, JSON.parse(content[0].text).page, COMMENTS);
  const { page } = tab;

  const rows = [];
  for (const list of ["closed", "open"]) {
    if (list === "open") await page.getByRole("button", { name: /^\d+ threads/ }).click();
    const runs = [];
    for (let i = 0; i < ROUNDS; i++)
      runs.push(await comment(tab, easel, i + 1, `Comment ${i}, list ${list}.`));
    const of = (name, q) =>
      quantile(
        runs.map((run) => run[name]),
        q,
      );
    const met = of("frames", 1) <= 2 && of("ms", 0.5) <= TWO_FRAMES_MS;
    rows.push([
      `List ${list}`,
      of("frames", 1),
      of("ms", 0.5),
      of("ms", 1),
      of("inPage", 0.5),
      of("inServer", 0.5),
      `2 frames, ${verdict(met)}`,
    ]);
  }
  printTable(
    [
      `Adding to ${COMMENTS} comments`,
      "Frames",
      "To paint, ms",
      "Slowest, ms",
      "Page CPU, ms",
      "Server CPU, ms",
      "Target",
    ],
    rows,
  );
  await Promise.all([page.close(), easel.stop()]);
  await tenTimesTheComments(browser);
  await browser.close();
}
