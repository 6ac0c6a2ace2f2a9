import { slot } from "../storage";
import type { ColorMode } from "./tokens";

/** The mode that the user picked. Empty while the page follows the system. */
export const savedChoice = slot<ColorMode>("localStorage", "theme");
