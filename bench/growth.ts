// Shapes of input on which a careless pass or tool costs the square of their size.

import { TO_LLVM } from "./inputs";

const MATRIX = "tensor<4x8xf32>";
const TRANSPOSED = "tensor<8x4xf32>";
const COLUMN = "tensor<4x1xf32>";
const BYTES = "tensor<4xi8>";
const SHAPE = "!tosa.shape<2>";

const passes = (text: string) => `--pass-pipeline=builtin.module(${text})`;
const TO_LINALG = passes("func.func(tosa-to-linalg)");
const TO_BUFFERS = passes("func.func(tosa-to-linalg),cse,one-shot-bufferize{bufferize-function-boundaries}");

const each = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index));

const numbered = (stem: string, count: number) => each(count, (i) => `%${stem}${i}`);

const unary = (op: string, input: string, type = MATRIX) => `tosa.${op} ${input} : (${type}) -> ${type}`;

interface Definition {
  name?: string;
  /** Each is a matrix, unless it is written with its type. */
  inputs: string[];
  body: string[];
  results: string[];
  resultType?: string;
}

function define({ name = "@main", inputs, body, results, resultType = MATRIX }: Definition): string {
  const typed = inputs.map((input) => (input.includes(":") ? input : `${input}: ${MATRIX}`));
  const types = results.map(() => resultType).join(", ");
  const lines = [...body, `return ${results.join(", ")} : ${types}`];
  return `func.func ${name}(${typed.join(", ")}) -> (${types}) {\n${lines.join("\n")}\n}\n`;
}

/** Lowering a maximum of floats draws a remark. */
const maximum = define({
  inputs: ["%x"],
  body: [`%y = tosa.reduce_max %x {axis = 1 : i32} : (${MATRIX}) -> ${COLUMN}`],
  results: ["%y"],
  resultType: COLUMN,
});

const remarkedParts = (count: number) => each(count, () => maximum).join("// -----\n");

/** Each loop draws a remark of its own, since each names another distance. */
function remarkedLine(count: number): string {
  const loop = (i: number) =>
    `affine.for %i = 0 to ${2 * i + 4} { affine.store %value, %buffer[%i] : memref<?xf32> ` +
    `%read = affine.load %buffer[%i + ${i + 1}] : memref<?xf32> }`;
  return each(count, (i) => `func.func @f${i}(%buffer: memref<?xf32>, %value: f32) { ${loop(i)} return }`).join(" ");
}

const manyResults = (count: number) =>
  define({
    inputs: numbered("x", count),
    body: each(count, (i) => `%y${i} = ${unary("tanh", `%x${i}`)}`),
    results: numbered("y", count),
  });

/** A chain of elementwise ops, with a transpose before it and one after each op. */
function transposes(count: number): string {
  const swap = (input: string, from: string, to: string) =>
    `tosa.transpose ${input} {perms = array<i32: 1, 0>} : (${from}) -> ${to}`;
  const link = (i: number) =>
    `%t${i + 1} = ${unary("tanh", `%t${i}`, TRANSPOSED)}\n%y${i} = ${swap(`%t${i + 1}`, TRANSPOSED, MATRIX)}`;
  const body = [`%t0 = ${swap("%x", MATRIX, TRANSPOSED)}`, ...each(count, link)];
  return define({ inputs: ["%x"], body, results: numbered("y", count) });
}

/** Matrices are joined, and each is sliced out again. */
function concatSlices(count: number): string {
  const [inputs, whole] = [numbered("x", count), `tensor<${4 * count}x8xf32>`];
  const shape = (rows: number, columns: number) =>
    `tosa.const_shape {values = dense<[${rows}, ${columns}]> : tensor<2xindex>} : () -> ${SHAPE}`;
  const slice = (i: number) =>
    `%start${i} = ${shape(4 * i, 0)}\n` +
    `%y${i} = tosa.slice %all, %start${i}, %size : (${whole}, ${SHAPE}, ${SHAPE}) -> ${MATRIX}`;
  const body = [
    `%all = tosa.concat ${inputs.join(", ")} {axis = 0 : i32} : (${each(count, () => MATRIX).join(", ")}) -> ${whole}`,
    `%size = ${shape(4, 8)}`,
    ...each(count, slice),
  ];
  return define({ inputs, body, results: numbered("y", count) });
}

/** No pass lowers a reduction with an unranked result. */
const unlowerable = define({
  name: "@unlowerable",
  inputs: ["%x"],
  body: [`%y = tosa.reduce_sum %x {axis = 0 : i32} : (${MATRIX}) -> tensor<*xf32>`],
  results: ["%y"],
  resultType: "tensor<*xf32>",
});

function calledLayers(count: number): string {
  const layer = (i: number) =>
    define({ name: `private @layer${i}`, inputs: ["%x"], body: [`%y = ${unary("abs", "%x")}`], results: ["%y"] });
  const body = each(count, (i) => `%x${i + 1} = call @layer${i}(%x${i}) : (${MATRIX}) -> ${MATRIX}`);
  return each(count, layer).join("") + define({ inputs: ["%x0"], body, results: [`%x${count}`] });
}

/** A chain that ends in two negations, which MLIR 22 cancels although -128 saturates. */
function miscompiledChain(count: number): string {
  const zero = "tensor<1xi8>";
  const negate = (input: string) => `tosa.negate ${input}, %zero, %zero : (${BYTES}, ${zero}, ${zero}) -> ${BYTES}`;
  const body = [
    `%zero = "tosa.const"() <{values = dense<0> : ${zero}}> : () -> ${zero}`,
    ...each(count, (i) => `%x${i + 1} = ${unary("bitwise_not", `%x${i}`, BYTES)}`),
    `%once = ${negate(`%x${count}`)}`,
    `%twice = ${negate("%once")}`,
  ];
  return define({ inputs: [`%x0: ${BYTES}`], body, results: ["%twice"], resultType: BYTES });
}

/** Each conditional stands in the second region of the one before. */
function elseIfs(count: number): string {
  const open = (i: number) =>
    `%r${i} = scf.if %c${i} -> ${MATRIX} {\n%t${i} = ${unary("abs", "%x")}\nscf.yield %t${i} : ${MATRIX}\n} else {`;
  const body = [
    ...each(count, open),
    `%r${count} = ${unary("tanh", "%x")}`,
    ...each(count, (i) => `scf.yield %r${count - i} : ${MATRIX}\n}`),
  ];
  return define({ inputs: ["%x", ...each(count, (i) => `%c${i}: i1`)], body, results: ["%r0"] });
}

/** `what` completes "From 500 to 5,000". */
export const SHAPES: { what: string; generate: (count: number) => string; count: number; flags: string[] }[] = [
  {
    what: "parts that each have a remark",
    generate: remarkedParts,
    count: 500,
    flags: ["--split-input-file", TO_LINALG],
  },
  { what: "remarks on one line", generate: remarkedLine, count: 500, flags: [passes("func.func(affine-parallelize)")] },
  { what: "results of a function, to buffers", generate: manyResults, count: 1000, flags: [TO_BUFFERS] },
  {
    what: "transposes off one chain",
    generate: transposes,
    count: 2000,
    flags: [passes("func.func(tosa-reduce-transposes)")],
  },
  { what: "slices of one concatenation", generate: concatSlices, count: 2000, flags: ["--canonicalize"] },
  {
    what: "called functions, reduced",
    generate: (count) => calledLayers(count) + unlowerable,
    count: 500,
    flags: ["--reduce", TO_LINALG],
  },
  {
    what: "ops before a wrong result, reduced",
    generate: miscompiledChain,
    count: 200,
    flags: ["--reduce", "--check", "--inputs=edge", "--as-mlir-22", "--canonicalize"],
  },
  {
    what: "conditionals within each other, to LLVM",
    generate: elseIfs,
    count: 20,
    flags: [`--pass-pipeline=${TO_LLVM}`],
  },
];
