// Each agent in its terminal, with `easel mcp` as its stdio server.

import { button, buttonIn, clicked, INLINE, log, stack, text } from "../nodes.js";
import { agents, claude, codex, copilot } from "./agents.js";
import { expect, test } from "./fixtures.js";

const render = (surface_id, component, more) => ({
  call: "render_ui",
  args: { surface_id, component, ...INLINE, ...more },
});

/** The JSON of the render_ui result that a request brings to the model. */
const rendered = (request) =>
  JSON.parse(
    request
      .texts("tool")
      .at(-1)
      .match(/\{"surface_id".*\}/)[0],
  );

async function connect(agent, sandbox, model) {
  sandbox.install(agent, model.url);
  await sandbox.run(agent.addServer("easel", ["easel", "mcp"]));
}

for (const agent of agents) {
  test(`${agent.name} draws buttons and replies to a click`, async ({ sandbox, model, page, easel }) => {
    await connect(agent, sandbox, model);
    const tones = stack(text("Which tone?"), button("Formal", "tone"), button("Casual", "tone"));
    model.on("Draft the invitation", render("tones", tones));
    const drawn = model.on('"surface_id":"tones","revision"', { call: "wait_for_user", args: {} });
    model.on("No message came", { call: "wait_for_user", args: {} });
    model.on(
      clicked("tones", "tone", "Formal"),
      render("confirm", button("Post it", "post"), { wait: true }),
    );
    const confirmed = model.on(clicked("confirm", "post", "Post it"), { say: "Posted, in a formal tone." });

    const turn = sandbox.start(agent.ask("Draft the invitation", "easel"));
    await page.goto(rendered(await turn.until(drawn)).page);
    await expect(page.getByRole("status").filter({ hasText: agent.name })).toBeVisible();
    for (const label of ["Formal", "Post it"]) {
      await turn.until(buttonIn(log(page), label).waitFor());
      await buttonIn(log(page), label).click();
    }
    expect(await turn.finished()).toContain("Posted, in a formal tone.");

    await test.step("the model got Easel's instructions and tools whole", async () => {
      const request = await confirmed;
      const server = await easel.start();
      // OpenCode indents a server's instructions, and Copilot CLI drops them unless a flag allows them.
      const instructions = server.getInstructions().split("\n").filter(Boolean);
      const received = instructions.filter((line) => request.everything.includes(line));
      expect.soft(received).toEqual(agent === copilot ? [] : instructions);
      for (const { name, description, inputSchema, _meta } of (await server.listTools()).tools) {
        if (agent === claude && !_meta?.["anthropic/alwaysLoad"]) {
          // Claude Code gives such a tool's name, and the rest when the model searches for it.
          expect.soft(request.everything).toContain(`mcp__easel__${name}`);
          continue;
        }
        expect.soft(request.tool(name)?.description, name).toContain(description);
        expect.soft(request.tool(name)?.schema, name).toMatchObject(inputSchema);
      }
    });
  });
}

test("Codex resumes the session of its conversation, though another is newer", async ({ sandbox, model }) => {
  await connect(codex, sandbox, model);
  model.on("Show the plan", render("plan", text("The plan")));
  const showPlan = async (...command) => {
    const drawn = model.on('"surface_id":"plan","revision"', { say: "Shown." });
    const turn = sandbox.start(["codex", "exec", "--json", ...command, "Show the plan"]);
    const { thread_id } = JSON.parse((await turn.finished()).split("\n")[0]);
    return { thread_id, ...rendered(await drawn) };
  };

  const first = await showPlan();
  const other = await showPlan("-c", 'mcp_servers.easel.env.EASEL_SESSION="newer"');
  expect(other.page).not.toBe(first.page);
  expect(await sandbox.run(["easel", "sessions"])).toMatch(/^NAME.*\nnewer /);

  const resumed = await showPlan("resume", first.thread_id);
  expect(resumed).toMatchObject({ thread_id: first.thread_id, page: first.page });
  expect(resumed.revision).toBeGreaterThan(first.revision);
});
