// Code generated from internal/surface/kinds.go by `make generate`. DO NOT EDIT.

/** The server names every node with a key that is unique in its surface and follows it across draws. */
interface Node {
  key: string;
  id?: string;
}

/** A control's sig changes whenever what it would send, or show, does. */
interface Control extends Node {
  sig: string;
}

export interface Column { key: string; label: string }
export interface Option { value: string; label: string }
export interface Field {
  name: string;
  label: string;
  type: "text" | "number" | "textarea" | "select" | "checkbox" | "multiselect" | "radio" | "date";
  required?: boolean;
  default?: string | boolean | string[];
  placeholder?: string;
  help?: string;
  min?: string;
  max?: string;
  options?: Option[];
}
export interface CardNode extends Node { type: "card"; title?: string; children: Component[] }
export interface StackNode extends Node { type: "stack"; direction: "vertical" | "horizontal"; children: Component[] }
export interface ColumnsNode extends Node { type: "columns"; widths?: number[]; children: Component[] }
export interface TextNode extends Node { type: "text"; content: string; variant: "body" | "heading" | "subheading" | "caption" | "code" }
export interface BadgeNode extends Node { type: "badge"; label: string; color: "default" | "success" | "warning" | "error" | "info" }
export interface ButtonNode extends Control { type: "button"; label: string; action: string; variant: "primary" | "secondary" | "danger"; context?: unknown; disabled?: boolean }
export interface TableNode extends Node { type: "table"; title?: string; columns: Column[]; rows: (string | number | boolean | null)[][] }
export interface FormNode extends Control { type: "form"; action: string; fields: Field[]; submit_label: string; context?: unknown }
export interface ListNode extends Node { type: "list"; items: string[]; ordered?: boolean }
export interface ProgressNode extends Node { type: "progress"; value: number; label?: string }
export interface DividerNode extends Node { type: "divider" }
export interface HtmlNode extends Control { type: "html"; html: string; height?: number }

export type Component = CardNode | StackNode | ColumnsNode | TextNode | BadgeNode | ButtonNode | TableNode | FormNode | ListNode | ProgressNode | DividerNode | HtmlNode;
