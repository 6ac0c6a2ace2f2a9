/** Where a key is typed text, or has a meaning of its own, and so is no shortcut. */
export const TAKES_KEYS =
  "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio]), dialog, dialog *";
