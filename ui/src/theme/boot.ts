// A blocking script of its own, so that a remembered theme applies before the first paint.

import { savedChoice } from "./choice";

const choice = savedChoice.read();
if (choice) document.documentElement.dataset.colorMode = choice;
