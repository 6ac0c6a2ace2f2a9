import type { BadgeNode, ListNode, ProgressNode, TextNode } from "../components.gen";
import { lazy } from "../lazy";
import { isPlain, markdown } from "../markdown/entry";

const Snippet = lazy(async () => (await import("../code/snippet")).Snippet);
const TextDocument = lazy(async () => (await import("../document/text")).TextDocument);

/** The start of a link's or a picture's address that may be a file's. */
const NAMES_FILE = /(?:\]\(|\]:|\b(?:src|href)=)[\s<"']*(?![a-z][a-z\d+.-]*:|[\s<"'#])/i;

export function Text({ node }: { node: TextNode }) {
  const { variant, content, source } = node;
  if (source || (variant === "body" && NAMES_FILE.test(content))) return <TextDocument node={node} />;
  if (variant === "body") return markdown(content, node.key);
  if (variant === "code") return <Snippet node={node} />;
  const Tag = variant === "caption" || !content.trim() ? "p" : "h2";
  return (
    <Tag class={`text-${variant}`} data-key={node.key} dir="auto">
      {content}
    </Tag>
  );
}

/** Whether {@link Text} draws it with no lexer and no highlighter. */
export function isSimpleText({ variant, content, source }: TextNode): boolean {
  if (source) return false;
  return variant === "body" ? isPlain(content) : variant !== "code";
}

export function Badge({ node }: { node: BadgeNode }) {
  return (
    <span class={`badge badge-${node.color}`} data-key={node.key}>
      {node.label}
    </span>
  );
}

/** What begins an item of a task list. */
const TASK = /^(?:[-*+] )?\[([ xX])\] +(?=\S)/;

export function List({ node }: { node: ListNode }) {
  const Tag = node.ordered ? "ol" : "ul";
  return (
    <Tag class="list" data-key={node.key}>
      {node.items.map((item) => {
        const [box = "", tick] = TASK.exec(item) ?? [];
        return (
          <li class={box ? "task" : undefined}>
            {box && <input type="checkbox" disabled checked={tick !== " "} aria-label="Done" />}
            {markdown(item.slice(box.length))}
          </li>
        );
      })}
    </Tag>
  );
}

export function Progress({ node: { key, value, label } }: { node: ProgressNode }) {
  // Rounding down keeps unfinished work from reading as 100%.
  const shown = Math.floor(value * 10 + 1e-9) / 10;
  return (
    <div class="progress" data-key={key}>
      <span>{label}</span>
      <span class="progress-value">{shown}%</span>
      <div class="progress-track" role="progressbar" aria-label={label || "Progress"} aria-valuenow={value}>
        <div style={{ width: `${value}%` }} />
      </div>
    </div>
  );
}

export function Divider() {
  return <hr class="rule" />;
}
