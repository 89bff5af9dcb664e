// The part that measures `--run` and `--check` on whole networks, beside Arm's reference model.

import { execFileSync, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { type Command, costs, save, stepdownWith } from "./commands";
import { PIPELINE, elidedMobileNet } from "./inputs";
import { NOT_MEASURED, type Row, duration } from "./table";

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

const output = ([program = "", ...words]: Command) =>
  execFileSync(program, words, { encoding: "utf8", maxBuffer: Infinity });

export function* running(): Iterable<Row> {
  const resnet = save("resnet", output(["python3", FILL_WEIGHTS, "static/examples/torch_resnet18_elided.mlir"]));
  const peerCommand = referenceModel(resnet);
  for (const [work, flags, most] of WORK) {
    const row = { measure: `ResNet-18, ${work}`, target: `at most ${most}× the time` };
    const command = stepdownWith(resnet, ...flags);
    if (peerCommand) {
      const [ours, peer] = costs(command, peerCommand);
      const ratio = ours.ms / peer.ms;
      const times = { ours: duration(ours.ms), peer: duration(peer.ms) };
      yield { ...row, ...times, ratio: `${ratio.toFixed(2)}× the time`, met: ratio <= most };
    } else {
      yield { ...row, ours: duration(costs(command)[0].ms), peer: NOT_MEASURED, met: undefined };
    }
  }

  const mobileNet = save("mobilenet", elidedMobileNet());
  for (const [work, flags] of WORK) {
    const [ours] = costs(stepdownWith(mobileNet, ...flags));
    yield { measure: `int8 MobileNetV2, ${work}`, ours: duration(ours.ms), target: "", met: undefined };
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
