// DuckDB on two threads, in a process of its own so that its memory can be told. It answers each list of statements
// with the rows of each, and with the time that they took in here.

import { createRequire } from "node:module";
import { peakMemory, timed } from "./measure.js";

const inNode = peakMemory(process.pid);
const { DuckDBInstance } = createRequire(`${process.env.EASEL_PEERS_DIR}/`)("@duckdb/node-api");
const connection = await (await DuckDBInstance.create(":memory:", { threads: "2" })).connect();

process.on("message", async (statements) => {
  const answers = [];
  const ms = await timed(async () => {
    for (const sql of statements) answers.push((await connection.runAndReadAll(sql)).getRowsJson());
  });
  process.send({ ms, answers, mib: peakMemory(process.pid) - inNode });
});
process.send("ready");
