// What every agent's plugin shares: reporting events to Easel in order, and asking it for messages.
// `easel setup` writes this file again, so changes to it do not last.

/**
 * @typedef {object} Event
 * @property {"start" | "prompt" | "turn_start" | "tool_start" | "tool_end" | "turn_end" | "next" | "settle" | "plan_end"} type
 * @property {string} [conversation]
 * @property {string} [text]
 * @property {string} [tool]
 * @property {unknown} [arguments]
 * @property {string} [id]
 * @property {boolean} [failed]
 * @property {boolean} [subagent]
 *
 * @typedef {object} Answer Empty if no Easel is there.
 * @property {boolean} [present]
 * @property {boolean} [watched]
 * @property {string} [text]
 * @property {string} [id]
 * @property {string} [conversation]
 * @property {string} [context]
 * @property {string} [deny]
 * @property {Record<string, unknown>} [arguments]
 *
 * @typedef {object} Agent
 * @property {string} toolPrefix What it puts before the names of Easel's tools.
 * @property {(input: string) => Promise<string>} run Runs `easel bridge`, and resolves to its output.
 * @property {() => string | undefined | Promise<string>} conversation The one that the user is in.
 * @property {(text: string) => Promise<unknown>} submit Sends a user message, and rejects if it is refused.
 */

/** @param {Agent} agent */
export function connect(agent) {
  let listening = false;
  let watched = false;
  /** @type {Promise<unknown>} */
  let reported = Promise.resolve();

  /** @type {(event: Event) => Promise<Answer>} */
  async function send(event) {
    try {
      const conversation = await agent.conversation();
      /** @type {Answer} */
      const answer = JSON.parse(await agent.run(JSON.stringify({ conversation, ...event })));
      watched = answer.watched === true;
      return answer;
    } catch {
      return {}; // a missing or broken Easel must not break the agent
    }
  }

  /** @type {(message: Answer) => Promise<string | undefined>} Resolves to why it was not submitted. */
  async function submit({ text = "", conversation }) {
    try {
      if (conversation !== (await agent.conversation())) return "the conversation has changed";
      await agent.submit(text);
      return undefined;
    } catch (error) {
      return error instanceof Error ? error.message : String(error);
    }
  }

  /** Submits messages for as long as Easel is there. */
  async function listen() {
    if (listening) return;
    listening = true;
    for (;;) {
      const message = await send({ type: "next" });
      if (!message.present) break;
      if (!message.id) continue;
      const refusal = await submit(message);
      await send({ type: "settle", id: message.id, failed: refusal !== undefined, text: refusal });
    }
    listening = false;
  }

  /**
   * Reports an event after those before it. It never rejects.
   *
   * @type {(event: Event) => Promise<Answer>}
   */
  function report(event) {
    // Of Easel's own tools only the start matters, which says whose turn it is.
    const wanted = event.tool?.startsWith(agent.toolPrefix) ? event.type === "tool_start" : watched;
    if (event.tool && !wanted) return Promise.resolve({});
    const answer = reported.then(() => send(event));
    reported = answer.then(({ present }) => void (present && listen()));
    return answer;
  }

  return { listen, report };
}
