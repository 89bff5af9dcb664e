// Pipelines that take a whole network down, for the tests of costs.

const OUT_OF_TOSA =
  "tosa-to-mlprogram,func.func(tosa-convert-integer-type-to-signless,tosa-to-scf,tosa-optional-decompositions," +
  "tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),canonicalize,cse";
const BUFFERIZE = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}";

export const UNFUSED = `builtin.module(${OUT_OF_TOSA},${BUFFERIZE})`;
export const FUSED = `builtin.module(${OUT_OF_TOSA},linalg-fuse-elementwise-ops,${BUFFERIZE})`;
export const TO_LOOPS = `builtin.module(${OUT_OF_TOSA},linalg-fuse-elementwise-ops,${BUFFERIZE},convert-linalg-to-loops)`;
