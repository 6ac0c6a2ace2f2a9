// The floor: elements made by hand, with no validation and no styles.

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const TAGS = { heading: "h3", text: "p", button: "button" };

export const encode = (work) => work;

export function draw({ groups, rows, cell }) {
  if (groups) {
    const group = (items) => element("div", ...items.map(({ kind, text }) => element(TAGS[kind], text)));
    document.body.append(element("section", ...groups.map(group)));
  } else if (cell) {
    document.querySelector("tbody").rows[cell.row].cells[cell.column].textContent = cell.text;
  } else {
    const body = element("tbody");
    for (const row of rows) body.append(element("tr", ...row.map((text) => element("td", text))));
    document.body.append(element("table", body));
  }
}
