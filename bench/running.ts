// The part that measures `--run` and `--check` on whole networks, beside Arm's reference model.

import { execFileSync, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { type Sight, launch, newTab, serveStepdown, timeAct } from "./browser";
import { type Command, costs, save, stepdownWith } from "./commands";
import { PIPELINE, elidedMobileNet } from "./inputs";
import { NOT_MEASURED, type Row, duration, median } from "./table";

const PEER = "tosa_reference_model";
const FILL_WEIGHTS = "../shared/fill-weights.py";
const CHECK = ["--check", `--pass-pipeline=${PIPELINE}`];
const TO_LOOPS =
  "convert-elementwise-to-linalg,linalg-fuse-elementwise-ops," +
  "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops";
const AS_LOOPS = ["--run", `--pass-pipeline=${PIPELINE.slice(0, -1)},${TO_LOOPS})`];

/** Each with the most that it may take on ResNet-18, in the peer's time. */
const WORK: [string, string[], number][] = [
  ["`--run` on TOSA", ["--run"], 0.2],
  ["`--check` out of TOSA", CHECK, 2],
  ["`--run` as loops", AS_LOOPS, 4],
];

/** The page has no button to only run: that is Check with no passes. Each with the words of its verdict. */
const IN_PAGE: [string, string[], string, string][] = [
  ["run on TOSA", ["--run"], "", "The input ran"],
  ["Check out of TOSA", CHECK, PIPELINE, "Every stage gives the same result"],
];
const PAGE_RUNS = 3;
const MOST_IN_PAGE = 4;
/** Long enough for the page to read the model and run the passes, which is not what these rows measure. */
const SETTLE_MS = 5000;

const output = ([program = "", ...words]: Command) =>
  execFileSync(program, words, { encoding: "utf8", maxBuffer: Infinity });

export async function* running(): AsyncIterable<Row> {
  const resnet = save("resnet", output(["python3", FILL_WEIGHTS, "static/examples/torch_resnet18_elided.mlir"]));
  const peerCommand = referenceModel(resnet);
  for (const [work, flags, most] of WORK) {
    const measure = `ResNet-18, ${work}`;
    const command = stepdownWith(resnet, ...flags);
    if (peerCommand) {
      const [ours, peer] = costs(command, peerCommand);
      yield share(measure, ours.ms, peer.ms, most);
    } else {
      yield { measure, ours: duration(costs(command)[0].ms), peer: NOT_MEASURED };
    }
  }
  yield* inPage(resnet);

  const mobileNet = save("mobilenet", elidedMobileNet());
  for (const [work, flags] of WORK) {
    const [ours] = costs(stepdownWith(mobileNet, ...flags));
    yield { measure: `int8 MobileNetV2, ${work}`, ours: duration(ours.ms) };
  }
}

function share(measure: string, ours: number, peer: number, most: number): Row {
  const target = { wanted: `at most ${most}× the time`, met: ours <= most * peer };
  return { measure, ours: duration(ours), peer: duration(peer), ratio: `${(ours / peer).toFixed(2)}× the time`, target };
}

async function* inPage(model: string): AsyncIterable<Row> {
  const [browser, server] = [await launch(), await serveStepdown()];
  try {
    for (const [work, flags, pipeline, verdict] of IN_PAGE) {
      const sight: Sight = [`.check-summary [role="status"]`, verdict];
      const runs = [];
      // A new tab each time, so that nothing is left of the run before.
      for (let run = 0; run < PAGE_RUNS; run++) {
        const tab = await newTab(browser);
        await tab.goto(server.url);
        const chooser = tab.waitForEvent("filechooser");
        await tab.getByRole("button", { name: "Open a file" }).click();
        await (await chooser).setFiles(model);
        await tab.getByRole("textbox", { name: "Input module" }).filter({ hasText: "1x3x224x224" }).waitFor();
        await tab.getByRole("textbox", { name: "Pass pipeline" }).fill(pipeline);
        await tab.waitForTimeout(SETTLE_MS);
        const check = tab.getByRole("button", { name: "Check", exact: true });
        runs.push((await timeAct(tab, () => check.click(), sight)).fromInput);
        await tab.close();
      }
      const [ours, command] = [median(runs), costs(stepdownWith(model, ...flags))[0].ms];
      yield share(`ResNet-18 in the page, ${work}; the peer is the command`, ours, command, MOST_IN_PAGE);
    }
  } finally {
    await browser.close();
    await server.stop();
  }
}

/** The peer's command for a model that takes one image. Undefined where it is not installed. */
function referenceModel(model: string): Command | undefined {
  if (spawnSync(PEER, ["--help"]).error) return undefined;
  const folder = dirname(model);
  const generic = save("generic", output(stepdownWith(model, "--mlir-print-op-generic")));
  output(["tosa-translate", "--serialize", generic, "-o", `${folder}/model.tosa`]);
  // Stepdown writes the peer's input: the seeded argument of a function that returns it.
  const image = "tensor<1x3x224x224xf32>";
  const identity = save("identity", `func.func @main(%x: ${image}) -> ${image} { return %x : ${image} }`);
  output(stepdownWith(identity, `--save=0=${folder}/in.npy`));
  const files = "--ifm_name TosaInput_0 --ifm_file in.npy --ofm_name TosaOutput_0 --ofm_file out.npy".split(" ");
  return [PEER, "--tosa_file", `${folder}/model.tosa`, ...files, "--flatbuffer_dir", folder, "--output_dir", folder];
}
