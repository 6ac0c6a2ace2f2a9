// What a long table needs of the library. A short one needs nothing, so this is loaded on demand.

export { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
