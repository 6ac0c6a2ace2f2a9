// The page holds no state of its own: it posts commands, and draws whatever the server streams back.

/** @import { Item, List } from "../store.mjs" */

const form = find("form", HTMLFormElement);
const field = find("form input", HTMLInputElement);
const list = find("ul", HTMLUListElement);
const send = find("#send", HTMLButtonElement);
const notice = find("#notice", HTMLElement);

/** The row of each item, kept across draws so that the keyboard's focus stays put. @type {Map<number, Element>} */
const rows = new Map();

// The query holds the server's token.
const events = new EventSource(`/events${location.search}`);
events.onmessage = (event) => draw(JSON.parse(event.data));
events.onopen = () => tell("");
events.onerror = () => tell("Not connected. If this stays, open the canvas again.", true);

form.onsubmit = async (event) => {
  event.preventDefault();
  const text = field.value;
  field.value = "";
  if (!(await run("add", { text }))) field.value ||= text;
};

send.onclick = async (event) => {
  if (event.detail > 1) return; // a double click is one message
  if (await run("send")) tell("Sent. Items are ticked here as the agent finishes them.");
};

/** @param {List} state */
function draw({ items }) {
  const done = items.filter((item) => item.done).length;
  find("#summary", HTMLElement).textContent = items.length ? `${done} of ${items.length} done` : "No items";
  find("progress", HTMLProgressElement).value = done / (items.length || 1);
  find("#empty", HTMLElement).hidden = items.length > 0;
  send.disabled = done === items.length;

  for (const [id, row] of rows) {
    if (items.some((item) => item.id === id)) continue;
    row.remove();
    rows.delete(id);
  }
  for (const item of items) {
    const row = rows.get(item.id) ?? addRow(item);
    find("span", HTMLElement, row).textContent = item.text;
    find("input", HTMLInputElement, row).checked = item.done;
    find("button", HTMLElement, row).ariaLabel = `Remove ${item.text}`;
  }
}

/** @param {Item} item */
function addRow({ id }) {
  const row = find(
    "li",
    HTMLElement,
    document.importNode(find("template", HTMLTemplateElement).content, true),
  );
  const box = find("input", HTMLInputElement, row);
  box.onchange = async () => {
    const done = box.checked;
    if (!(await run("tick", { id, done }))) box.checked = !done;
  };
  find("button", HTMLElement, row).onclick = () => run("remove", { id });
  rows.set(id, row);
  return list.appendChild(row);
}

/**
 * Runs one of the server's commands, and returns whether it worked. If not, the user is told why.
 * @param {string} command
 * @param {object} [input]
 */
async function run(command, input = {}) {
  const { error } = await fetch(`/commands/${command}${location.search}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(input),
  })
    .then((response) => response.json())
    .catch(() => ({ error: "The extension did not answer. Try again in a moment." }));
  tell(error ?? "", Boolean(error));
  return !error;
}

/** @param {string} text */
function tell(text, failed = false) {
  notice.textContent = text;
  notice.classList.toggle("failed", failed);
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 */
function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${type.name} at "${selector}".`);
  return element;
}
