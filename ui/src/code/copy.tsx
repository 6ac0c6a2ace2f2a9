import { useEffect, useState } from "preact/hooks";

/** Puts text on the clipboard, and says for a moment how that went. */
export function CopyButton({ text, what }: { text: string; what: string }) {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome("Copied"),
      () => setOutcome("The browser refused to copy"),
    );
  return (
    <button type="button" class="copy" aria-label={outcome ?? `Copy ${what}`} onClick={copy}>
      {outcome ?? "Copy"}
    </button>
  );
}
