import { cpus } from "node:os";
import { address } from "./address.js";
import { dashboard } from "./dashboard.js";
import { data } from "./data.js";
import { diff } from "./diff.js";
import { log } from "./log.js";
import { figure, stolenSince } from "./measure.js";
import { page } from "./page.js";
import { review } from "./review.js";
import { runtime } from "./runtime.js";
import { scale } from "./scale.js";
import { scroll } from "./scroll.js";
import { wrap } from "./wrap.js";

const suites = { runtime, page, scale, log, diff, review, scroll, data, dashboard, address, wrap };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.version}`);
for (const name of chosen) {
  if (!suites[name])
    throw new Error(`there is no suite "${name}"; there are ${Object.keys(suites).join(", ")}`);
  const stolen = stolenSince();
  await suites[name]();
  console.log(`\nSteal time: ${figure(100 * stolen())}%. Much of it swamps the slowest round trips.`);
}
