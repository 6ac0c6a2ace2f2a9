export const surfaceTabId = (surface: string) => `surface:${surface}`;

/** The DOM id of a tab's button or panel. */
export function elementId(part: "tab" | "panel", tab: { id: string }): string {
  return `${part}-${encodeURIComponent(tab.id)}`;
}
