import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { savedChoice } from "./choice";
import type { ColorMode } from "./tokens";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemMode = (): ColorMode => (prefersDark.matches ? "dark" : "light");
const system = signal(systemMode());
const choice = signal(savedChoice.read());

/** The mode in force: the user's remembered choice, or else the system's. */
export const colorMode: ReadonlySignal<ColorMode> = computed(() => choice.value ?? system.value);

/** Switches mode. Switching back to the system's mode follows the system again. */
export function toggleColorMode(): void {
  const next = colorMode.value === "dark" ? "light" : "dark";
  choice.value = next === system.value ? undefined : next;
  savedChoice.write(choice.value);
}

prefersDark.addEventListener("change", () => {
  system.value = systemMode();
});
addEventListener("storage", () => {
  choice.value = savedChoice.read();
});
effect(() => {
  document.documentElement.dataset.colorMode = colorMode.value;
});
