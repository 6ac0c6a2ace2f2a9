// A file of sales, and a dashboard over it, for tests and benchmarks.

import { writeFileSync } from "node:fs";

export const REGIONS = ["north", "south", "east", "west"];
const PRODUCTS = ["anvil", "bellows", "chisel", "drill", "easel", "file"];
const DAYS = Array.from({ length: 365 }, (_, i) =>
  new Date(Date.UTC(2026, 0, 1 + i)).toISOString().slice(0, 10),
);

/** Calls `visit` with the same `count` sales every time. Their amounts are in cents, so that sums of them are exact. */
export function eachSale(count, visit) {
  let state = 1;
  const share = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (list) => list[Math.floor(share() ** 1.3 * list.length)];
  for (let order = 1; order <= count; order++) {
    const cents = Math.ceil((share() + share()) ** 2 * 12_500);
    visit({ order, day: pick(DAYS), region: pick(REGIONS), product: pick(PRODUCTS), cents });
  }
}

export function writeSales(path, count) {
  const lines = ["order,day,region,product,amount"];
  eachSale(count, ({ order, day, region, product, cents }) =>
    lines.push(`${order},${day},${region},${product},${cents / 100}`),
  );
  writeFileSync(path, `${lines.join("\n")}\n`);
}

/** Filters and four views that they link. */
export const dashboard = (source) => ({
  type: "stack",
  children: [
    { type: "filters", fields: ["region", "day", "amount"] },
    { type: "metric", label: "Revenue", source, y: "amount", aggregate: "sum" },
    {
      type: "columns",
      children: [
        {
          type: "chart",
          title: "By month",
          source,
          x: "day",
          y: "amount",
          bucket: "month",
          aggregate: "sum",
          filter: true,
        },
        {
          type: "chart",
          title: "By product",
          kind: "bar",
          source,
          x: "product",
          y: "amount",
          aggregate: "sum",
          filter: true,
        },
      ],
    },
    { type: "table", source },
  ],
});
