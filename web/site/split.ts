// Cuts the worker's wasm in two, and optimises both parts. ts/worker-loader.ts fetches the second part at the first
// call of a function in it, so where the cut goes changes what is downloaded when, and nothing else.

import { execFile, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** The modules that reading a module and lowering it to Linalg do not need. */
const LATER_MODULES = [
  "assist::(export|shrink)",
  "dialects::(affine|bufferization|cf|index|memref|ml_program|scf|vector)",
  "eval",
  "inputs",
  "passes::(bufferize|canonicalize|constant_fold|cse|decompositions|detensorize|elementwise_to_linalg|fuse|generalize)",
  "passes::(infer_shapes|linalg_to_loops|narrow|reduce_transposes|scf_to_cf|symbols|tosa_to_scf|validate)",
  "pipeline::(outline|portable)",
  "rewrite::(greedy|simplify)",
  "session::(check|course|diff|graph|indexing|op_reference|reduce|reprint|rules|share|trace)",
];
const LATER = new RegExp(`^<?stepdown_core::(${LATER_MODULES.join("|")})::|::answer_for_tool`);

const IMPORTS = '"./worker_bg.js": import0,';
const NAMES = "target/later-functions.txt";

const run = (tool: string, ...flags: string[]) => promisify(execFile)(tool, flags, { maxBuffer: Infinity });

/** The functions of the later modules, and those that only they call. */
async function laterFunctions(wasm: string): Promise<string[]> {
  const { stdout: graph } = await run("wasm-opt", wasm, "--print-call-graph", "--quiet");
  const defined = [...graph.matchAll(/^ {2}"(.*)" \[.*"white"/gm)].map(([, name]) => name);
  const callees = new Map(defined.map((name) => [name, [] as string[]]));
  const called = new Set<string>();
  for (const [, caller, callee] of graph.matchAll(/^ {2}"(.*)" -> "(.*)";/gm)) {
    callees.get(caller)?.push(callee);
    if (caller !== callee) called.add(callee);
  }
  // What nothing calls by name is exported, or called through a pointer.
  const first = new Set(defined.filter((name) => !called.has(name) && !LATER.test(name)));
  for (const caller of first) {
    for (const callee of callees.get(caller) ?? []) if (!LATER.test(callee)) first.add(callee);
  }
  return defined.filter((name) => !first.has(name));
}

const optimise = (wasm: string) => run("wasm-opt", wasm, "-Os", "-o", wasm);

export async function splitWorker(site: string): Promise<void> {
  const [first, later] = [join(site, "worker_bg.wasm"), join(site, "worker_later.wasm")];
  if (spawnSync("wasm-split", ["--version"]).error) {
    console.warn("warning: binaryen's wasm-split is not installed, so a first visit downloads the whole compiler");
    await optimise(first);
    return;
  }
  writeFileSync(NAMES, (await laterFunctions(first)).join("\n"));
  await run("wasm-split", first, `--split-funcs=@${NAMES}`, "-o1", first, "-o2", later);
  await Promise.all([first, later].map(optimise));

  // wasm-bindgen's script has no way to add imports.
  const script = join(site, "worker.js");
  const [before, after] = readFileSync(script, "utf8").split(IMPORTS);
  if (after === undefined) throw new Error(`worker.js no longer has ${IMPORTS}`);
  writeFileSync(script, `${before}${IMPORTS} placeholder: stepdownPlaceholders,${after}`);
}
