// The part that measures how soon a large log and a large binary model are open.

import { execFileSync } from "node:child_process";
import { type Sight, launch, newTab, serveStepdown, timeAct } from "./browser";
import { checksumOfOutput, costs, mlirOpt, save, stepdownWith } from "./commands";
import { chain, weights } from "./inputs";
import { NOT_MEASURED, type Row, atMost, duration, median, size } from "./table";

const DUMPS = 200;
/** They make a dump of about 1 MB. It is all ops: weights would be far fewer lines, and quicker. */
const BLOCKS = 1_180;
const WEIGHT_BYTES = 100e6;
const RUNS = 3;
const MAX_LOG_MS = 5_000;
const MAX_MODEL_MS = 3_000;
/** The first two columns that are not narrow. */
const FIRST_COLUMNS = ".columns > :nth-child(-n + 2 of :not(.collapsed))";

export async function* opening(): AsyncIterable<Row> {
  // Each is of the whole module. Dumps of functions with these names would add up to one stage of the log's size.
  const dump = (index: number) =>
    `// -----// IR Dump After Pass${index} (pass-${index}) //----- //\nmodule {\n${chain(BLOCKS, `dump${index}`)}}\n\n`;
  const log = Array.from({ length: DUMPS }, (_, index) => dump(index)).join("");
  const logMs = await timeInPage(save("log", log), [FIRST_COLUMNS, "func.func @dump"]);
  yield within(`Page, a log of ${DUMPS} dumps and ${size(log.length)}, to its first columns`, logMs, MAX_LOG_MS);

  const [model, bytecode] = [`bytecode with ${size(WEIGHT_BYTES)} of weights`, save("bytecode", "")];
  const writer = mlirOpt(save("weights", weights(2 * WEIGHT_BYTES)), "builtin.module()");
  const peerCommand = mlirOpt(bytecode, "builtin.module()");
  const measure = `Command, ${model}`;
  if (!writer?.[0] || !peerCommand) {
    yield { measure, ours: NOT_MEASURED };
    return;
  }
  execFileSync(writer[0], [...writer.slice(1), "--emit-bytecode", "-o", bytecode]);
  const same = checksumOfOutput(stepdownWith(bytecode)) === checksumOfOutput(peerCommand);
  const [ours, peer] = costs(stepdownWith(bytecode), peerCommand);
  yield {
    measure,
    ours: duration(ours.ms),
    peer: duration(peer.ms),
    ratio: `${(peer.ms / ours.ms).toFixed(1)}× as fast, ${same ? "same" : "different"} output`,
    target: { wanted: "no slower, same output", met: same && ours.ms <= Math.min(peer.ms, MAX_MODEL_MS) },
  };
  yield within(`Page, ${model}, to its first columns`, await timeInPage(bytecode, [FIRST_COLUMNS, "@weights"]), MAX_MODEL_MS);
}

function within(measure: string, ms: number, mostMs: number): Row {
  return { measure, ours: duration(ms), target: atMost(ms, mostMs) };
}

/** From the choice of the file until the sight is painted. */
async function timeInPage(file: string, sight: Sight): Promise<number> {
  const [browser, server] = [await launch(), await serveStepdown()];
  try {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const tab = await newTab(browser);
      await tab.goto(server.url);
      await tab.locator(".listing .line").first().waitFor();
      const open = async () => {
        const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), tab.getByRole("button", { name: "Open a file" }).click()]);
        await chooser.setFiles(file);
      };
      times.push((await timeAct(tab, open, sight)).fromInput);
      await tab.close();
    }
    return median(times);
  } finally {
    await browser.close();
    await server.stop();
  }
}
