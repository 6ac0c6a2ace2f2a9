import { once } from "node:events";
import { createServer } from "node:http";
import { test as base, expect, expectAccessible } from "./easel.js";

/** A web server of the test's own, which notes what it is asked for. */
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const asked = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end("from the site");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({ url: `http://127.0.0.1:${server.address().port}`, asked });
    server.close().closeAllConnections();
  },
});

const html = (text, more) => ({ type: "html", html: text, ...more });
const post = (action, context = "{}") =>
  `parent.postMessage({type:'a2ui:action',action:'${action}',context:${context}},'*')`;
const frame = (page) => page.locator("iframe");
const guest = (page) => page.frameLocator("iframe").frameLocator("iframe");
const height = async (page) => (await frame(page).boundingBox())?.height;

/** Opens the page, so that the next render has someone to paint it. */
async function open(easel, page) {
  await easel.show("h", { type: "text", content: "Ready" });
  await expect(page.getByText("Ready")).toBeVisible();
}

/** Renders, and returns a poll of the problems told so far: late ones ride on later results. */
async function problemsOf(easel, component) {
  const problems = [];
  return expect.poll(async () => {
    problems.push(...((await easel.render("h", component)).problems ?? []));
    return JSON.stringify(problems);
  });
}

test("a click reaches the agent, and a double click only once", async ({ easel, page }) => {
  await easel.show(
    "h",
    html(
      `<button onclick="${post("load", "{range:'30d'}")}">Load</button><button onclick="${post("done")}">Done</button>`,
    ),
  );
  await guest(page).getByRole("button", { name: "Load" }).dblclick();
  expect(await easel.wait()).toBe('[canvas: load] {"range":"30d"}\n{"surface_id":"h","source":"html"}');
  await guest(page).getByRole("button", { name: "Done" }).click();
  expect(await easel.wait()).toBe('[canvas: done] {}\n{"surface_id":"h","source":"html"}');
  await expectAccessible(page);
});

test("a form submits and stays", async ({ easel, page }) => {
  await easel.show(
    "h",
    html(`<form onsubmit="${post("save", "{city:this.city.value}")}"><input name="city"></form>`),
  );
  const input = guest(page).getByRole("textbox");
  await input.fill("Oslo");
  await input.press("Enter");
  expect(await easel.wait()).toContain('[canvas: save] {"city":"Oslo"}');
  await expect(input).toHaveValue("Oslo");
});

// Playwright's own look into a frame counts as a gesture there, so these keep out of the frame under test.
test.describe("a script cannot answer for the user", () => {
  const held = (page) => page.getByRole("button", { name: "Discard" });

  test("after a click on the page, or in the html before it", async ({ easel, page }) => {
    await easel.show("h", html("<button>Next</button>", { id: "step" }));
    await guest(page).getByRole("button").click();
    await page.getByRole("textbox", { name: "Message" }).click();
    await easel.render("h", html(`<script>${post("approve")}</script>`, { id: "step" }));
    await expect(held(page)).toHaveCount(1);
    expect(await easel.wait(1)).not.toContain("[canvas:");
  });

  test("by taking the focus while the user types", async ({ easel, page }) => {
    await open(easel, page);
    const box = page.getByRole("textbox", { name: "Message" });
    await box.click();
    const grab = `addEventListener('load', () => { focus(); field.focus(); ${post("tried")} })`;
    await easel.render("h", html(`<input id="field" autofocus><script>${grab}</script>`));
    await expect(held(page)).toHaveCount(1);
    await expect(box).toBeFocused();
    await page.keyboard.type("still here");
    await expect(box).toHaveValue("still here");

    await guest(page).getByRole("textbox").click();
    await page.keyboard.type("by choice");
    await expect(guest(page).getByRole("textbox")).toHaveValue("by choice");
  });

  test("more than once for each click, even if it pretends to more", async ({ easel, page }) => {
    const pretend = `for (const type of ['pointerdown', 'mousedown', 'keydown']) dispatchEvent(new Event(type));
      parent.postMessage({type:'easel:gesture', proof: document.querySelector('[data-proof]')?.dataset.proof}, '*')`;
    const script = `${post("first", "{n:++n}")}; ${pretend}; ${post("extra", "{n}")}`;
    await easel.show("h", html(`<script>let n = 0</script><button onclick="${script}">Go</button>`));
    const go = guest(page).getByRole("button");
    for (const [i, press] of [() => go.click(), () => go.click(), () => go.press("Enter")].entries()) {
      await press();
      await expect(held(page)).toHaveCount(i + 1);
      const heard = await easel.wait();
      expect(heard.match(/^\[canvas:.*/gm)).toEqual([`[canvas: first] {"n":${i + 1}}`]);
    }
  });

  test("by flooding, or by going round the relay", async ({ easel, page }) => {
    await open(easel, page);
    const forged = "{type:'easel:action',action:'forged',context:'{}',gesture:true}";
    const script = `top.postMessage(${forged},'*'); parent.postMessage(${forged},'*');
      for (let i = 0; i < 500; i++) ${post("spam", "{i}")}`;
    await (await problemsOf(easel, html(`<script>${script}</script>`))).toContain("too many at once");
    await expect(held(page)).toHaveCount(3);
    expect(await easel.wait(1)).not.toContain("[canvas:");
  });
});

test("errors and blocked loads reach the agent", async ({ easel, page, site }) => {
  await open(easel, page);
  const problems = await problemsOf(
    easel,
    html(`<script src="${site.url}/chart.js"></script><img src="${site.url}/logo.png">
      <script>Promise.reject(new Error("no data"))</script>
      <script>new Chart()</script>
      <script>top.document.title</script>`),
  );
  await problems.toContain("Script error at line 3: Uncaught ReferenceError: Chart is not defined");
  await problems.toContain("Unhandled promise rejection: no data");
  await problems.toContain(`Blocked a load (script) of ${site.url}`);
  await problems.toContain(`Blocked a load (img) of ${site.url}`);
  await problems.toContain("SecurityError");
  expect(site.asked).toEqual([]);
});

test("the html cannot leave, and its links are offered to the user", async ({ easel, page, site }) => {
  const component = html(
    `<a href="#end">Down</a> <a href="${site.url}/docs">Docs</a> <button onclick="location='${site.url}/away'">Leave</button>
     <p id="end" style="margin-top:900px">The end</p>`,
    { height: 200 },
  );
  await easel.show("h", component);
  await guest(page).getByText("Down").click();
  await expect(guest(page).getByText("The end")).toBeInViewport();
  await guest(page).getByText("Leave").click();
  await (await problemsOf(easel, component)).toContain("tried to go to another page");

  await guest(page).getByText("Docs").click();
  await expect(page.getByRole("link", { name: `Open ${site.url}/docs` })).toBeVisible();
  expect(site.asked).toEqual([]);
});

test("html that was opened while Easel was away loads once it is back", async ({ easel, page }) => {
  await easel.render("h", html("<p>Inside</p>"), { title: "Framed" });
  await easel.show("other", { type: "text", content: "Elsewhere" });
  await expect(page.getByText("Elsewhere")).toBeVisible();
  await easel.kill();
  await page.getByRole("tab", { name: "Framed" }).click();
  await easel.start();
  await easel.call("read_ui", {});
  await expect(guest(page).getByText("Inside")).toBeVisible();
});

test("a frame that failed to load is tried again", async ({ easel, page }) => {
  await page.route(/\/frame\b/, (route) => route.abort(), { times: 1 });
  await easel.show("h", html("<p>Inside</p>"));
  await expect(guest(page).getByText("Inside")).toBeVisible();
});

test("--html-network lets it load", async ({ easel, page, site }) => {
  easel.args = ["--html-network"];
  await easel.show(
    "h",
    html(
      `<p id="out"></p><script>fetch("${site.url}").then(async (r) => out.append(await r.text()))</script>`,
    ),
  );
  await expect(guest(page).getByText("from the site")).toBeVisible();
});

test("wears the theme from its first script on", async ({ easel, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const color = "getComputedStyle(document.documentElement).getPropertyValue('--text-color-default')";
  await easel.show("h", html(`<p><script>document.write(${color})</script></p>`));
  const text = guest(page).getByRole("paragraph");
  await expect(text).toHaveText("#ececee", { useInnerText: true });
  await expect(text).toHaveCSS("color", "rgb(236, 236, 238)");
  await page.emulateMedia({ colorScheme: "light" });
  await expect(text).toHaveCSS("color", "rgb(28, 28, 26)");
  await expect(text).toHaveText("#ececee", { useInnerText: true });

  await page.emulateMedia({ colorScheme: "dark" });
  await easel.render("h", html('<p style="background:#fff">Written for white</p>'));
  await expect(guest(page).getByText("Written for white")).toHaveCSS("color", "rgb(28, 28, 26)");

  // This html knows of themes, and yet leaves the text of its boxes to them.
  const boxes = `<p style="background:oklch(97% 0 0);border-color:var(--border-color-default)">Light</p>
    <p style="background:#123" onclick="this.style.background='linear-gradient(#fff,#eee)'">Dark</p>`;
  await easel.render("h", html(boxes));
  await expect(guest(page).getByText("Light")).toHaveCSS("color", "rgb(28, 28, 26)");
  await page.emulateMedia({ colorScheme: "light" });
  await expect(guest(page).locator("html")).toHaveAttribute("data-color-mode", "light");
  const dark = guest(page).getByText("Dark");
  await expect(dark).toHaveCSS("color", "rgb(236, 236, 238)");
  await dark.click();
  await expect(dark).toHaveCSS("color", "rgb(28, 28, 26)");
});

test("follows its content's height unless one is given", async ({ easel, page }) => {
  const text = `<div style="height:700px;transition:height .4s" onclick="this.style.height=this.offsetHeight>500?'90px':'900px'">Box</div>`;
  await easel.show("h", html(text));
  for (const expected of [700, 90, 900]) {
    await expect.poll(() => height(page)).toBe(expected);
    if (expected < 900)
      await guest(page)
        .getByText("Box")
        .click({ position: { x: 5, y: 5 } });
  }
  await easel.render("h", html(text, { height: 250 }));
  await expect.poll(() => height(page)).toBe(250);
  await easel.render("h", html(text));
  await expect.poll(() => height(page)).toBe(900);
});

test("content that follows the frame's height comes to rest", async ({ easel, page }) => {
  const cases = [
    ['<body style="min-height:100vh;padding:20px">Full</body>', 400],
    ['<div style="height:50px"></div><div style="height:100vh"></div>', 450],
    ['<style>html,body{height:100%}</style><div style="height:100%"></div>', 400],
    ['<style>html,body{height:100%}</style><div style="height:600px"></div>', 600],
    ['<div style="height:50vh"></div>', 200],
    ['<div><div><p style="position:absolute;margin:0;top:0;height:300px">Loose</p></div></div>', 300],
    ['<div id="d"></div><script>(onresize = () => d.style.height = innerHeight + 10 + "px")()</script>', 410],
  ];
  // Each tells the test once its height has held for longer than it takes to try another.
  const rested = `<script>let timer; const rest = () => { clearTimeout(timer); timer = setTimeout(() => document.title = innerHeight, 700) };
    addEventListener("resize", rest); rest()</script>`;
  for (const [i, [text, expected]] of cases.entries()) {
    await easel.show("h", html(`${text}${rested}<meta id="case${i}">`));
    const title = () =>
      guest(page)
        .locator(`#case${i}`)
        .evaluate(() => document.title);
    await expect.poll(title, text).toBe(String(expected));
    expect(await height(page)).toBe(expected);
  }
});

test("unchanged html keeps its state across redraws and tab switches", async ({ easel, page }) => {
  const editor = html("<input>");
  await easel.show("other", { type: "text", content: "Elsewhere" });
  await easel.render("h", { type: "stack", children: [editor] }, { title: "Editor" });
  await page.getByRole("tab", { name: "Editor" }).click();
  const input = guest(page).getByRole("textbox");
  await input.click();
  await page.keyboard.type("half a ");
  const width = () => input.evaluate(() => document.body.offsetWidth || Infinity);
  const widthAlone = await width();

  const children = [
    { type: "text", content: "Inserted" },
    { type: "card", children: [editor] },
  ];
  await easel.render("h", { type: "stack", children }, { title: "Editor" });
  await expect(page.getByText("Inserted")).toBeVisible();
  await expect.poll(width, "the frame has settled in the card").toBeLessThan(widthAlone);
  await expect(input).toBeFocused();
  await page.keyboard.type("thought");
  await expect(input).toHaveValue("half a thought");
  await page.getByRole("tab", { name: "other" }).click();
  await page.getByRole("tab", { name: "Editor" }).click();
  await expect(input).toHaveValue("half a thought");
});
