// Runs the parts of the benchmark that the arguments name, and prints their table. scripts/bench prepares for it.

import { cpus, loadavg, machine, totalmem, type } from "node:os";
import { bert } from "./bert";
import { native, scaling } from "./native";
import { opening } from "./opening";
import { page } from "./page";
import { running } from "./running";
import { type Row, table } from "./table";

const PARTS: Record<string, () => Iterable<Row> | AsyncIterable<Row>> = { native, scaling, running, page, bert, opening };

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`error: there is no part '${unknown}'. The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(1);
}

const memory = (totalmem() / 2 ** 30).toFixed(0);
const hardware = `${cpus().length} cores of ${cpus()[0]?.model}, ${memory} GiB, ${type()} ${machine()}`;
const load = loadavg()[0]?.toFixed(1);

const rows: Row[] = [];
for (const [name, part] of Object.entries(PARTS).filter(([name]) => named.length === 0 || named.includes(name))) {
  try {
    for await (const row of part()) {
      console.error(`[${process.uptime().toFixed(0)} s] ${[row.measure, row.ours, row.peer, row.ratio].join(" | ")}`);
      rows.push(row);
    }
  } catch (error) {
    console.error(error);
    rows.push({ measure: `The rest of \`${name}\``, ours: "failed", target: { wanted: "to finish", met: false } });
  }
}

console.log(`${table(rows)}\n\nMeasured on ${hardware}, with a load average of ${load} at the start.`);
const misses = rows.filter((row) => row.target?.met === false);
for (const { measure, target } of misses) console.error(`missed: ${measure}: ${target?.wanted}`);
process.exitCode = misses.length > 0 ? 1 : 0;
