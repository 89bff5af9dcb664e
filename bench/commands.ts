// Runs stepdown-opt and mlir-opt-22 on a module, and measures the whole process.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "./table";

const MLIR_OPT = "mlir-opt-22";
const MIN_ROUNDS = 9;
const MAX_ROUNDS = 21;
/** Past the first few, rounds go on for this long. */
const ROUNDS_MS = 5000;
/** Even the first few end after this long, once there are enough for a median. */
const LONGEST_MS = 30_000;
const FEWEST_ROUNDS = 3;

export type Command = string[];

export interface Cost {
  ms: number;
  bytes: number;
}

const folder = mkdtempSync(join(tmpdir(), "stepdown-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function save(name: string, module: string): string {
  const file = join(folder, `${name}.mlir`);
  writeFileSync(file, module);
  return file;
}

export const stepdownWith = (file: string, ...flags: string[]): Command => [
  process.env.STEPDOWN_OPT ?? "stepdown-opt",
  ...flags,
  file,
];

export const asMlir22 = (pipeline: string) => ["--as-mlir-22", `--pass-pipeline=${pipeline}`];

export const stepdownOpt = (file: string, pipeline: string) => stepdownWith(file, ...asMlir22(pipeline));

/** Undefined where it is not installed. */
export function mlirOpt(file: string, pipeline: string): Command | undefined {
  return spawnSync(MLIR_OPT, ["--version"]).status === 0 ? [MLIR_OPT, `--pass-pipeline=${pipeline}`, file] : undefined;
}

/** Runs a script in which `"$@"` is the command. It throws if the command fails. */
const bash = (script: string, command: Command) =>
  execFileSync("bash", ["-o", "pipefail", "-c", script, "bash", ...command], {
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, LC_ALL: "C" },
  });

export const checksumOfOutput = (command: Command) => bash(`"$@" | sha256sum`, command);

/** The clock is the shell's: Node takes milliseconds to start a process, and GNU time counts only hundredths. */
function cost(command: Command): Cost {
  const printed = bash(`TIMEFORMAT=%3R; { time /usr/bin/time -f %M "$@" >/dev/null; } 2>&1`, command);
  const [kibibytes = NaN, seconds = NaN] = printed.trim().split("\n").slice(-2).map(Number);
  return { ms: seconds * 1000, bytes: kibibytes * 1024 };
}

/** The median cost of each command. They take turns, so that a change in the machine's load falls on all alike. */
export function costs<Commands extends Command[]>(...commands: Commands) {
  const runs = commands.map((command) => ({ command, samples: [] as Cost[] }));
  const start = performance.now();
  const wanted = (spent: number) => (spent < ROUNDS_MS ? MAX_ROUNDS : spent < LONGEST_MS ? MIN_ROUNDS : FEWEST_ROUNDS);
  for (let round = 0; round < wanted(performance.now() - start); round++) {
    for (const { command, samples } of runs) samples.push(cost(command));
  }
  return runs.map(({ samples }) => ({
    ms: median(samples.map((sample) => sample.ms)),
    bytes: median(samples.map((sample) => sample.bytes)),
  })) as { [Index in keyof Commands]: Cost };
}
