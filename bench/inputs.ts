// The modules that are measured, and the pipeline that they go through.

import { readFileSync } from "node:fs";

export const PIPELINE =
  "builtin.module(func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,tosa-optional-decompositions," +
  "tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),canonicalize,cse)";

/** The page's preset of that name. */
export const TO_LLVM =
  `${PIPELINE.slice(0, -1)},linalg-fuse-elementwise-ops,one-shot-bufferize{bufferize-function-boundaries ` +
  "allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map}," +
  "buffer-deallocation-pipeline,convert-bufferization-to-memref,convert-linalg-to-loops,expand-strided-metadata," +
  "lower-affine,convert-scf-to-cf,convert-math-to-llvm,convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts)";

const example = (name: string) => readFileSync(`static/examples/${name}.mlir`, "utf8");

export const firstExample = () => example("dense_layer");
export const elidedBert = () => example("torch_bert_12layer_narrow_elided");
export const elidedMobileNet = () => example("keras_mobilenet_v2_int8_elided");

const IMAGE = "tensor<1x16x16x8xf32>";
const SCALAR = "tensor<1xf32>";

const repeat = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index)).join("");

const constant = (name: string, values: string, type: string) =>
  `  ${name} = "tosa.const"() <{values = dense<${values}> : ${type}}> : () -> ${type}\n`;

/** A 3x3 convolution that keeps its input's shape. It uses `%bias` and `%zero`. */
function convolution(input: string, filters: string, channels: number): string {
  const image = `tensor<1x16x16x${channels}xf32>`;
  const types = [image, `tensor<${channels}x3x3x${channels}xf32>`, `tensor<${channels}xf32>`, SCALAR, SCALAR];
  return (
    `tosa.conv2d ${input}, ${filters}, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, ` +
    `pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (${types.join(", ")}) -> ${image}`
  );
}

/** One function of gated residual blocks, of six ops each. */
export function chain(blocks: number, name = "chain"): string {
  const gate = "tensor<1x16x16x1xf32>";
  const block = (i: number) => `  %conv${i} = ${convolution(`%x${i}`, "%filters", 8)}
  %relu${i} = tosa.clamp %conv${i} {min_val = 0.0 : f32, max_val = ${i + 1}.0 : f32} : (${IMAGE}) -> ${IMAGE}
  %sum${i} = tosa.reduce_sum %relu${i} {axis = 3 : i32} : (${IMAGE}) -> ${gate}
  %gate${i} = tosa.sigmoid %sum${i} : (${gate}) -> ${gate}
  %gated${i} = tosa.mul %relu${i}, %gate${i}, %shift : (${IMAGE}, ${gate}, tensor<1xi8>) -> ${IMAGE}
  %x${i + 1} = tosa.add %gated${i}, %x${i} : (${IMAGE}, ${IMAGE}) -> ${IMAGE}
`;
  return [
    `func.func @${name}(%x0: ${IMAGE}, %filters: tensor<8x3x3x8xf32>, %bias: tensor<8xf32>) -> ${IMAGE} {\n`,
    constant("%zero", "0.0", SCALAR),
    constant("%shift", "0", "tensor<1xi8>"),
    repeat(blocks, block),
    `  return %x${blocks} : ${IMAGE}\n}\n`,
  ].join("");
}

/** Functions of one block each. */
export const functions = (count: number) => repeat(count, (i) => chain(1, `block${i}`));

/** A running sum whose every step adds the same constant, which the lowering has to replace. */
export function uses(count: number): string {
  return [
    `func.func @uses(%x0: ${IMAGE}) -> ${IMAGE} {\n`,
    constant("%shared", "1.5", IMAGE),
    repeat(count, (i) => `  %x${i + 1} = tosa.add %x${i}, %shared : (${IMAGE}, ${IMAGE}) -> ${IMAGE}\n`),
    `  return %x${count} : ${IMAGE}\n}\n`,
  ].join("");
}

/** A running sum of constants that differ only in their last element. */
export function constants(count: number): string {
  const type = "tensor<256xi32>";
  const step = (i: number) =>
    constant(`%c${i}`, `"0x${i.toString(16).padStart(8 * 256, "0")}"`, type) +
    `  %x${i + 1} = tosa.add %x${i}, %c${i} : (${type}, ${type}) -> ${type}\n`;
  return `func.func @constants(%x0: ${type}) -> ${type} {\n${repeat(count, step)}  return %x${count} : ${type}\n}\n`;
}

/** Convolutions whose filters, all different, are about that many bytes of hex. */
export function weights(bytes: number): string {
  const channels = 256;
  const [image, type] = [`tensor<1x16x16x${channels}xf32>`, `tensor<${channels}x3x3x${channels}xf32>`];
  const filters = new Float32Array(channels * 3 * 3 * channels);
  const layers = Math.round(bytes / (2 * filters.byteLength));
  const layer = (i: number) => {
    const values = filters.map((_, index) => Math.sin(i * filters.length + index));
    const hex = Buffer.from(values.buffer).toString("hex").toUpperCase();
    return `${constant(`%w${i}`, `"0x${hex}"`, type)}  %x${i + 1} = ${convolution(`%x${i}`, `%w${i}`, channels)}\n`;
  };
  return [
    `func.func @weights(%x0: ${image}, %bias: tensor<${channels}xf32>) -> ${image} {\n`,
    constant("%zero", "0.0", SCALAR),
    repeat(layers, layer),
    `  return %x${layers} : ${image}\n}\n`,
  ].join("");
}
