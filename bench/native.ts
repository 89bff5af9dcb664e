// The parts that measure the command: beside mlir-opt-22, and beside itself on ten times the input.

import { type Cost, asMlir22, checksumOfOutput, costs, mlirOpt, save, stepdownOpt, stepdownWith } from "./commands";
import { SHAPES } from "./growth";
import { PIPELINE, TO_LLVM, chain, constants, elidedBert, elidedMobileNet, functions, uses, weights } from "./inputs";
import { NOT_MEASURED, type Row, duration, size } from "./table";

/** How many times as fast: as a whole process, and without the start. And the share of the peer's memory. */
const LEAD = { whole: 10, work: 5, memory: 0.5 };
const LEAD_ON_WEIGHTS = { whole: 3, work: 1, memory: 1 };
const MAX_GROWTH = 12;
const MAX_GROWTH_OF_ODD_SHAPES = 15;

const both = ({ ms, bytes }: Cost) => `${duration(ms)}, ${size(bytes)}`;

export function* native(): Iterable<Row> {
  yield besideMlirOpt("elided BERT", elidedBert(), LEAD);
  yield besideMlirOpt("elided BERT to LLVM", elidedBert(), LEAD, TO_LLVM);
  yield besideMlirOpt("chain of 2,000", chain(2000), LEAD);
  // On 2,000 blocks, the peer takes minutes for one run.
  yield besideMlirOpt("chain of 200 to LLVM", chain(200), LEAD, TO_LLVM);
  yield besideMlirOpt("elided MobileNet", elidedMobileNet(), LEAD);
  yield besideMlirOpt("90 MB of hex weights", weights(90e6), LEAD_ON_WEIGHTS);
}

export function* scaling(): Iterable<Row> {
  const [outOfTosa, toLlvm] = [asMlir22(PIPELINE), asMlir22(TO_LLVM)];
  const plain: typeof SHAPES = [
    { what: "blocks in a chain", generate: chain, count: 500, flags: outOfTosa },
    { what: "functions", generate: functions, count: 500, flags: outOfTosa },
    { what: "uses of one value", generate: uses, count: 3000, flags: outOfTosa },
    { what: "similar constants", generate: constants, count: 1000, flags: outOfTosa },
    { what: "blocks in a chain, to LLVM", generate: chain, count: 50, flags: toLlvm },
  ];
  for (const shape of plain) yield tenfold(shape, MAX_GROWTH);
  for (const shape of SHAPES) yield tenfold(shape, MAX_GROWTH_OF_ODD_SHAPES);
}

function besideMlirOpt(name: string, module: string, lead: typeof LEAD, pipeline = PIPELINE): Row {
  const [file, empty, measure] = [save("input", module), save("empty", "module {}"), `Command, ${name}`];
  const [ourCommand, peerCommand] = [stepdownOpt(file, pipeline), mlirOpt(file, pipeline)];
  const peerAlone = mlirOpt(empty, pipeline);
  if (!peerCommand || !peerAlone) return { measure, ours: both(costs(ourCommand)[0]), peer: NOT_MEASURED };

  // This also brings both programs and the input into the system's cache.
  const same = checksumOfOutput(ourCommand) === checksumOfOutput(peerCommand);
  const [ours, peer, ourStart, peerStart] = costs(ourCommand, peerCommand, stepdownOpt(empty, pipeline), peerAlone);
  const [whole, work] = [peer.ms / ours.ms, (peer.ms - peerStart.ms) / (ours.ms - ourStart.ms)];
  return {
    measure,
    ours: `${both(ours)}; start ${duration(ourStart.ms)}`,
    peer: `${both(peer)}; start ${duration(peerStart.ms)}`,
    ratio: `${whole.toFixed(1)}× as fast, ${work.toFixed(1)}× without the start${same ? "" : ", but other output"}`,
    target: {
      wanted: `${lead.whole}× as fast, ${lead.work}× without the start, ${lead.memory}× the memory, same output`,
      met: same && whole >= lead.whole && work >= lead.work && ours.bytes <= lead.memory * peer.bytes,
    },
  };
}

function tenfold({ what, generate, count, flags }: (typeof SHAPES)[number], most: number): Row {
  const [small, large] = costs(
    stepdownWith(save("small", generate(count)), ...flags),
    stepdownWith(save("large", generate(10 * count)), ...flags),
  );
  const [time, memory] = [large.ms / small.ms, large.bytes / small.bytes];
  return {
    measure: `From ${count.toLocaleString("en")} to ${(10 * count).toLocaleString("en")} ${what}`,
    ours: `${both(small)} → ${both(large)}`,
    ratio: `${time.toFixed(1)}× the time, ${memory.toFixed(1)}× the memory`,
    target: { wanted: `at most ${most}× each`, met: time <= most && memory <= most },
  };
}
