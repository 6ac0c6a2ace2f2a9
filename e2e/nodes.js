// Shorthand for the components and places that many tests use.

export const text = (content, variant) => ({ type: "text", content, variant });
export const button = (label, action, more) => ({ type: "button", label, action, ...more });
export const stack = (...children) => ({ type: "stack", children });
export const card = (title, ...children) => ({ type: "card", title, children });
export const form = (action, ...fields) => ({ type: "form", action, fields });
export const paragraphs = (count) => Array.from({ length: count }, (_, i) => text(`Paragraph ${i + 1}`));

export const INLINE = { target: "inline" };

export const panel = (page) => page.locator("[role=tabpanel]:not([inert])");
export const framed = (page) => page.frameLocator("iframe").frameLocator("iframe");
export const log = (page) => page.getByRole("log");
export const tab = (page, name) => page.getByRole("tab", { name, exact: true });
export const buttonIn = (place, name) => place.getByRole("button", { name, exact: true });
export const message = (page, hasText) => log(page).getByRole("article").filter({ hasText });
export const messageBox = (page) => page.getByRole("textbox", { name: "Message", exact: true });

export async function say(page, words) {
  await messageBox(page).fill(words);
  await messageBox(page).press("Enter");
}

/** What the agent reads for a click on a button that has no context. */
export const clicked = (surface, action, label) =>
  `[canvas: ${action}] "${label}"\n{"surface_id":"${surface}","button_label":"${label}"}`;

/** A form with a field of every type. */
export const releaseForm = {
  type: "form",
  action: "release",
  submit_label: "Release",
  fields: [
    {
      name: "name",
      label: "Name",
      required: true,
      min: 3,
      placeholder: "spring-sale",
      help: "Shown in the log",
    },
    { name: "replicas", label: "Replicas", type: "number", min: 1, max: 9, default: 2 },
    { name: "budget", label: "Budget", type: "number" },
    { name: "day", label: "Day", type: "date", min: "2027-01-01" },
    {
      name: "env",
      label: "Environment",
      type: "select",
      required: true,
      options: ["staging", { value: "prd", label: "Production" }],
    },
    { name: "pace", label: "Pace", type: "radio", options: ["Canary", "All at once"] },
    {
      name: "regions",
      label: "Regions",
      type: "multiselect",
      max: 2,
      options: ["eu", "us", "ap"],
      default: ["us"],
    },
    { name: "notes", label: "Notes", type: "textarea" },
    { name: "tested", label: "Tests pass", type: "checkbox", required: true },
  ],
};
