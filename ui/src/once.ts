/**
 * Button props that count a double click, or a key held down, as one press. The second click is dropped even
 * if it lands on another button, as it does when the first one has already replaced what was there.
 */
export function once(press?: () => void) {
  return {
    onClick(event: MouseEvent) {
      if (event.detail > 1) event.preventDefault();
      else press?.();
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    },
  };
}
