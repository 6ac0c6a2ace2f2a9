/** Safari allows a write only within the click, so it is handed the text's promise. Firefox takes one from 127 on. */
export async function writeClipboard(text: Promise<Blob>): Promise<void> {
  if (!window.ClipboardItem) return navigator.clipboard.writeText(await (await text).text());
  const plain = text.then((blob) => new Blob([blob], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": plain })]);
}
