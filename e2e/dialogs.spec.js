// Extensions' dialogs and slash commands beside an agent in its own terminal.

import { test } from "./canvas.js";
import { expect, expectAccessible } from "./easel.js";
import { buttonIn, log, messageBox, say, text } from "./nodes.js";

const SOURCE = `const session = await joinSession({
  tools: [{
    name: "ask", description: "Opens a dialog.",
    handler: async ({ method, args }) => JSON.stringify({ answer: await session.ui[method](...args) }),
  }],
  commands: [{
    name: "aside", description: "Asks a side question",
    handler: async ({ args }) => session.log("Aside: " + (await session.rpc.ui.ephemeralQuery({ question: args })).answer),
  }, {
    name: "deploy", description: "Deploys a branch",
    handler: async ({ args }) => session.log(\`\${args} to \${await session.ui.select("Where to?", ["staging", "production"])}\`),
  }],
});`;

const dialog = (page, name) => page.getByRole("group", { name: `The extension shipper asks ${name}` });
const ended = (page, name) => page.getByRole("group", { name: `The extension shipper asked ${name}` });

/** Installs the extension. Resolves to the agent's link, and a function that has the extension open a dialog. */
async function setUp(canvases) {
  const { easel } = canvases;
  canvases.write("shipper", SOURCE);
  const { page: link } = await easel.render("notes", text("Release 4.2"));
  await easel.page.goto(await easel.ownerLink());
  const ask = async (method, ...args) =>
    (await easel.call("call_extension_tool", { name: "ask", arguments: { method, args } })).answer;
  return { link, ask };
}

test("each dialog answers the extension that asked, and never the agent", async ({
  easel,
  canvases,
  page,
}) => {
  const { ask } = await setUp(canvases);

  let answer = ask("confirm", "Drop <b>staging</b>?");
  await buttonIn(dialog(page, "Drop <b>staging</b>?"), "Confirm").click();
  expect(await answer).toBe(true);
  await expect(ended(page, "Drop <b>staging</b>?")).toContainText("Confirmed");

  await buttonIn(page, "Timeline").click();
  await expect(log(page)).toBeHidden();
  answer = ask("confirm", "Drop production?");
  await buttonIn(dialog(page, "Drop production?"), "Decline").click();
  expect(await answer).toBe(false);

  answer = ask("select", "Which region?", ["eu", "us"]);
  await buttonIn(dialog(page, "Which region?"), "Dismiss").click();
  expect(await answer).toBe(null);

  answer = ask("input", "Which tag?", { maxLength: 10 });
  await dialog(page, "Which tag?").getByRole("textbox").fill("v4.2");
  await page.reload();
  await dialog(page, "Which tag?").getByRole("textbox").press("Enter");
  expect(await answer).toBe("v4.2");

  const properties = {
    replicas: { type: "integer", title: "Replicas", minimum: 1, maximum: 5 },
    zones: {
      type: "array",
      title: "Zones",
      items: {
        anyOf: [
          { const: "a", title: "Dublin" },
          { const: "b", title: "Paris" },
        ],
      },
    },
    notify: { type: "boolean", title: "Tell the team", default: true },
  };
  answer = ask("elicitation", {
    message: "Roll out",
    requestedSchema: { type: "object", properties, required: ["replicas"] },
  });
  const form = dialog(page, "Roll out");
  await form.getByLabel("Replicas").fill("9");
  await form.getByLabel("Paris").check();
  await buttonIn(form, "Send answer").click();
  await expect(form.getByLabel("Replicas")).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);
  await form.getByLabel("Replicas").fill("3");
  await buttonIn(form, "Send answer").click();
  expect(await answer).toEqual({ action: "accept", content: { replicas: 3, zones: ["b"], notify: true } });
  await expect(ended(page, "Roll out")).toContainText("Paris");

  await messageBox(page).fill("Thanks");
  await messageBox(page).press("Enter");
  expect(await easel.wait()).not.toMatch(/v4\.2|replicas/i);
});

test("only the owner answers a dialog, and one that outlives its asker takes no answer", async ({
  easel,
  canvases,
  page,
}) => {
  const { link, ask } = await setUp(canvases);
  const answer = ask("confirm", "Drop production?").catch(() => "gone");
  const guest = await (await page.context().browser().newContext()).newPage();
  await guest.goto(link);
  await expect(buttonIn(dialog(guest, "Drop production?"), "Confirm")).toBeDisabled();
  await guest.context().close();

  await easel.kill();
  expect(await answer).toBe("gone");
  await easel.render("notes", text("Release 4.3"));
  await page.goto("about:blank");
  await page.goto(await easel.ownerLink());
  await expect(ended(page, "Drop production?")).toContainText("Not answered");
  await expect(buttonIn(log(page), "Confirm")).toHaveCount(0);
});

test("a slash command runs from the Message box, and other text with a slash is a message", async ({
  easel,
  canvases,
  page,
}) => {
  await setUp(canvases);
  const box = page.getByLabel("Message", { exact: true });
  await box.fill("/dep");
  await expect(page.getByRole("option")).toContainText("Deploys a branch");
  await box.press("Tab");
  await box.pressSequentially("main");
  await box.press("Enter");
  await dialog(page, "Where to?").getByLabel("staging").check();
  await buttonIn(dialog(page, "Where to?"), "Send answer").click();
  await expect(log(page)).toContainText("main to staging");

  await box.fill("/etc/hosts is wrong");
  await box.press("Enter");
  const heard = await easel.wait();
  expect(heard).toContain("/etc/hosts is wrong");
  expect(heard).not.toContain("/deploy");
});

test("a side question goes to the client's model, or says why it cannot", async ({
  easel,
  canvases,
  page,
}) => {
  await setUp(canvases);
  await say(page, "/aside Where is the party?");
  await expect(log(page)).toContainText("this agent does not offer MCP sampling");

  await easel.stop();
  easel.capabilities = { sampling: {} };
  (await easel.start()).setRequestHandler("sampling/createMessage", ({ params }) => {
    const text = params.messages[0].content.text.endsWith("Where is the party?") ? "On the pier." : "What?";
    return { role: "assistant", model: "scripted", content: { type: "text", text } };
  });
  await page.goto("about:blank");
  await setUp(canvases);
  await say(page, "/aside Where is the party?");
  await expect(log(page)).toContainText("Aside: On the pier.");
});
