//! The cost of a stage at every level, and `--cost` and `--json`.

mod common;

use common::{Outcome, TO_LLVM, TO_LOOPS, finished, run};
use serde_json::{Value, json};
use stepdown_core::engine::Engine;
use stepdown_core::engine::cost::StageCost;

const DSCNN: &str = include_str!("../../static/examples/keras_dscnn_int8.mlir");
const LENET: &str = include_str!("../../static/examples/torch_lenet.mlir");
const RESNET: &str = include_str!("../../static/examples/torch_resnet18_elided.mlir");
const WHILE: &str = include_str!("../../static/examples/keras_while_f32.mlir");

const FROM_LOOPS: &str = "convert-bufferization-to-memref,convert-linalg-to-loops,expand-strided-metadata,lower-affine,\
    convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts,canonicalize,cse";

/// Of each stage. All must have been reached.
fn costs(engine: &Engine) -> Result<Vec<StageCost>, String> {
    let report = engine.report();
    let failure = |stage| format!("stage {stage}: {:?}", report.diagnostics().last());
    (0..report.stages.len()).map(|stage| engine.cost(stage, true).ok_or_else(|| failure(stage))).collect()
}

/// The allocations, their bytes and the peak.
fn memory(cost: &StageCost) -> [Option<u64>; 3] {
    [cost.total.allocations, cost.total.allocated_bytes, cost.total.peak_bytes]
}

fn last_cost(source: &str, pipeline: &str) -> Result<StageCost, String> {
    costs(&finished(source, pipeline))?.pop().ok_or_else(String::new)
}

/// Also where a stage is read by itself, so that nothing tells what its ops were made from.
fn assert_multiply_adds(source: &str, pipeline: &str, expected: Option<u64>) -> Outcome {
    let engine = finished(source, pipeline);
    for (stage, cost) in costs(&engine)?.iter().enumerate() {
        assert_eq!(cost.total.multiply_adds, expected, "stage {stage} of {pipeline}");
        let alone = last_cost(&engine.text(stage).ok_or("no text")?, "")?;
        assert_eq!(alone.total, cost.total, "stage {stage} of {pipeline}, read by itself");
    }
    Ok(())
}

fn assert_memory(source: &str, expected: [u64; 3]) -> Outcome {
    for (stage, cost) in costs(&finished(source, FROM_LOOPS))?.iter().enumerate() {
        assert_eq!(memory(cost), expected.map(Some), "stage {stage}: {:?}", cost.why_unknown);
    }
    Ok(())
}

#[test]
fn resnet_has_the_same_multiply_adds_at_every_level_and_in_the_same_layers() -> Outcome {
    let costs = costs(&finished(RESNET, TO_LLVM))?;
    let products = |cost: &StageCost| {
        let layers = cost.layers.iter().filter(|layer| layer.figures.multiply_adds != Some(0));
        layers.map(|it| (it.name.clone(), it.shape.clone(), it.op, it.figures.multiply_adds)).collect::<Vec<_>>()
    };
    let in_tosa = products(&costs[0]);
    assert_eq!(in_tosa.len(), 21);
    let (name, shape, line, first) = &in_tosa[0];
    assert_eq!((&**name, &**shape, *first), ("tosa.conv2d", "1x112x112x64xf32", Some(112 * 112 * 64 * 7 * 7 * 3)));
    let listing = finished(RESNET, "").folded_text(0).ok_or("no listing")?;
    assert!(listing.lines().nth(line.ok_or("no line")?.line).is_some_and(|line| line.contains("tosa.conv2d")));
    for cost in &costs {
        assert_eq!(cost.total.multiply_adds, Some(1_814_073_344));
        assert_eq!(products(cost), in_tosa);
        for (index, total) in cost.total.all().into_iter().enumerate() {
            assert_eq!(cost.layers.iter().map(|layer| layer.figures.all()[index]).sum::<Option<u64>>(), total);
        }
    }
    Ok(())
}

#[test]
fn fusion_makes_fewer_allocations_of_more_bytes_and_early_frees_lower_the_peak() -> Outcome {
    let fused = TO_LOOPS.replace(",convert-linalg-to-loops", "");
    let unfused = fused.replace("linalg-fuse-elementwise-ops,", "");
    assert_eq!(memory(&last_cost(DSCNN, &unfused)?), [33, 110_056, 110_056].map(Some));
    assert_eq!(memory(&last_cost(DSCNN, &fused)?), [23, 125_708, 125_708].map(Some));
    // Each malloc has 64 bytes of room for aligning.
    assert_eq!(memory(&last_cost(DSCNN, TO_LLVM)?), [23, 125_708 + 23 * 64, 125_708 + 23 * 64].map(Some));
    let freed = unfused.replace("loops})", "loops},buffer-deallocation-pipeline,optimize-allocation-liveness)");
    assert_eq!(memory(&last_cost(DSCNN, &freed)?), [33, 110_056, 58_048].map(Some));
    assert_eq!(memory(&last_cost(DSCNN, "")?), [None; 3]);
    Ok(())
}

#[test]
fn loop_passes_keep_the_multiply_adds() -> Outcome {
    let buffers = finished(LENET, &TO_LOOPS.replace(",convert-linalg-to-loops", ""));
    let buffers = buffers.text(buffers.report().stages.len() - 1).ok_or("no buffers")?;
    for loops in [
        "linalg-generalize-named-ops,linalg-fold-unit-extent-dims",
        "convert-linalg-to-affine-loops,affine-loop-tile{tile-size=3}",
        "convert-linalg-to-affine-loops,affine-loop-tile{tile-size=7},affine-loop-unroll{unroll-factor=3},affine-scalrep",
        "convert-linalg-to-affine-loops,affine-loop-fusion,affine-scalrep,affine-parallelize{parallel-reductions=1}",
        "convert-linalg-to-parallel-loops,convert-scf-to-openmp,canonicalize",
    ] {
        assert_multiply_adds(&buffers, &format!("{loops},{FROM_LOOPS}"), Some(416_520))?;
    }
    Ok(())
}

/// A function of one op, with a zero point `%z`.
fn one_op(op: &str, operands: &[&str], attributes: &str, result: &str) -> String {
    let arguments: Vec<_> = operands.iter().enumerate().map(|(n, ty)| format!("%a{n}: tensor<{ty}xf32>")).collect();
    let names: String = (0..operands.len()).map(|n| format!("%a{n}, ")).collect();
    let types: String = operands.iter().map(|ty| format!("tensor<{ty}xf32>, ")).collect();
    format!(
        "func.func @f({}) -> tensor<{result}xf32> {{
           %z = \"tosa.const\"() {{values = dense<0.0> : tensor<1xf32>}} : () -> tensor<1xf32>
           %r = tosa.{op} {names}%z, %z {attributes} : ({types}tensor<1xf32>, tensor<1xf32>) -> tensor<{result}xf32>
           return %r : tensor<{result}xf32>
         }}",
        arguments.join(", ")
    )
}

#[test]
fn each_kind_of_product_is_counted() -> Outcome {
    let window = |axes: usize| {
        let (ones, zeros) = (vec!["1"; axes].join(", "), vec!["0"; 2 * axes].join(", "));
        format!(
            "{{acc_type = f32, dilation = array<i64: {ones}>, stride = array<i64: {ones}>, pad = array<i64: {zeros}>}}"
        )
    };
    assert_multiply_adds(&one_op("matmul", &["2x3x5", "2x5x7"], "", "2x3x7"), TO_LLVM, Some(2 * 3 * 5 * 7))?;
    let volumes = one_op("conv3d", &["1x4x4x4x2", "3x2x2x2x2", "3"], &window(3), "1x3x3x3x3");
    assert_multiply_adds(&volumes, TO_LLVM, Some(27 * 3 * 16))?;
    let depthwise = one_op("depthwise_conv2d", &["2x4x4x3", "2x2x3x5", "15"], &window(2), "2x3x3x15");
    assert_multiply_adds(&depthwise, TO_LLVM, Some(2 * 9 * 15 * 4))?;
    assert_multiply_adds(&one_op("matmul", &["?x3x5", "?x5x7"], "", "?x3x7"), TO_LLVM, None)?;

    // This one is decomposed into an elementwise product, which still does its work.
    let pointwise = one_op("depthwise_conv2d", &["1x4x4x3", "1x1x3x2", "6"], &window(2), "1x4x4x6");
    assert!(costs(&finished(&pointwise, TO_LLVM))?.iter().all(|cost| cost.total.multiply_adds == Some(96)));
    let spread = "{acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}";
    let transposed = one_op("transpose_conv2d", &["1x4x4x3", "5x2x2x3", "5"], spread, "1x8x8x5");
    assert_eq!(last_cost(&transposed, "")?.total.multiply_adds, Some(16 * 60));
    Ok(())
}

#[test]
fn an_elementwise_product_is_none_even_when_it_is_fused_with_a_sum() -> Outcome {
    let source = r#"func.func @f(%a: tensor<4x8xf32>, %b: tensor<4x8xf32>) -> tensor<4x1xf32> {
      %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
      %0 = tosa.mul %a, %b, %shift : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<1xi8>) -> tensor<4x8xf32>
      %1 = tosa.add %0, %a : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32>
      %2 = tosa.reduce_sum %1 {axis = 1 : i32} : (tensor<4x8xf32>) -> tensor<4x1xf32>
      return %2 : tensor<4x1xf32>
    }"#;
    assert_multiply_adds(source, TO_LLVM, Some(0))?;
    // Fused, this has the very form of an inner product.
    let source = source.replace("reduce_sum %1", "reduce_sum %0");
    assert!(costs(&finished(&source, TO_LLVM))?.iter().all(|cost| cost.total.multiply_adds == Some(0)));
    Ok(())
}

/// A function with that body, in which `DOT` does 8 multiply-adds.
fn with_dots(body: &str) -> String {
    let body = body.replace("DOT", "func.call @dot(%x, %sum) : (memref<8xf32>, memref<f32>) -> ()");
    format!(
        "func.func @dot(%x: memref<8xf32>, %sum: memref<f32>) {{
           linalg.dot ins(%x, %x : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
           return
         }}
         func.func @f(%x: memref<8xf32>, %sum: memref<f32>, %n: index, %flag: i1) {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %c3 = arith.constant 3 : index
           %c10 = arith.constant 10 : index
           %many = arith.constant 1000000000000 : index
           {body}
           return
         }}"
    )
}

#[test]
fn loops_calls_and_conditions_count_as_often_as_they_run() -> Outcome {
    let counting = |test: &str, step: &str| {
        format!(
            "scf.while (%i = %c1) : (index) -> index {{
               %go = arith.cmpi {test} : index
               scf.condition(%go) %i : index
             }} do {{
             ^bb0(%j: index):
               DOT
               %next = {step} : index
               scf.yield %next : index
             }}"
        )
    };
    for (body, dots) in [
        ("DOT\nDOT", Some(2)),
        ("scf.for %i = %c0 to %many step %c3 { DOT }", Some(333_333_333_334)),
        ("scf.for %i = %c10 to %c3 step %c1 { DOT }", Some(0)),
        ("affine.for %i = 0 to 100 { affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) { DOT } }", Some(4950)),
        ("affine.for %i = 0 to 100 { affine.if affine_set<(d0) : (d0 - 90 >= 0)>(%i) { DOT } }", Some(10)),
        ("affine.for %i = 0 to 100 { affine.if affine_set<(d0) : (d0 mod 7 == 0)>(%i) { DOT } }", Some(15)),
        ("scf.parallel (%i, %j) = (%c0, %c1) to (%c10, %c10) step (%c3, %c1) { DOT }", Some(36)),
        (&counting("sle, %i, %many", "arith.addi %j, %c1"), Some(1_000_000_000_000)),
        (&counting("ne, %i, %c10", "arith.addi %j, %c3"), Some(3)),
        (&counting("slt, %i, %many", "arith.muli %j, %c10"), Some(12)),
        (&counting("sgt, %i, %c0", "arith.addi %j, %c1"), None),
        ("scf.for %i = %c0 to %n step %c1 { DOT }", None),
        ("scf.for %i = %c0 to %c3 step %c1 { scf.if %flag { DOT } }", None),
        ("scf.for %i = %c0 to %many step %c1 { scf.for %j = %c0 to %many step %c1 { DOT } }", None),
        // What is not known does not matter where it costs nothing.
        (
            "scf.for %i = %c0 to %many step %c1 {
               scf.for %j = %c0 to %n step %c1 { scf.if %flag { vector.print %j : index } }
               DOT
             }",
            Some(1_000_000_000_000),
        ),
    ] {
        // A function of one buffer would be a sum of squares once its two loads are one.
        let pipeline = FROM_LOOPS.replace(",canonicalize,cse", "");
        assert_multiply_adds(&with_dots(body), &pipeline, dots.map(|dots| 8 * dots))
            .map_err(|e| format!("{body}: {e}"))?;
    }
    Ok(())
}

#[test]
fn a_partial_tile_of_a_linalg_op_counts_by_its_own_size() -> Outcome {
    let source = "func.func @f(%a: memref<100x8xf32>, %b: memref<8xf32>, %c: memref<100xf32>) {
      affine.for %i = 0 to 100 step 32 {
        %n = affine.min affine_map<(d0) -> (32, 100 - d0)>(%i)
        %rows = memref.subview %a[%i, 0] [%n, 8] [1, 1] : memref<100x8xf32> to memref<?x8xf32, strided<[8, 1], offset: ?>>
        %part = memref.alloc(%n) : memref<?xf32>
        linalg.matvec ins(%rows, %b : memref<?x8xf32, strided<[8, 1], offset: ?>>, memref<8xf32>) outs(%part : memref<?xf32>)
        memref.dealloc %part : memref<?xf32>
      }
      return
    }";
    assert_multiply_adds(source, FROM_LOOPS, Some(800))?;
    assert_memory(source, [4, 400, 128])
}

#[test]
fn the_peak_follows_frees_through_loops_views_and_calls() -> Outcome {
    let in_loop = |body: &str| with_dots(&format!("scf.for %i = %c0 to %c10 step %c1 {{ {body} }}"));
    let kept = "%k = memref.alloc() : memref<f32>\nmemref.copy %sum, %k : memref<f32> to memref<f32>";
    let freed = "%t = memref.alloc() : memref<25xf32>\nmemref.dealloc %t : memref<25xf32>";
    let pipeline = FROM_LOOPS.replace(",canonicalize,cse", "");
    for (body, expected) in [
        (freed.to_owned(), [10, 1000, 100]),
        (format!("{kept}\n{freed}"), [20, 1040, 140]),
        (format!("{freed}\n{kept}"), [20, 1040, 136]),
        (format!("scf.for %j = %c0 to %c3 step %c1 {{ {kept} }}\n{freed}"), [40, 1120, 220]),
    ] {
        for cost in costs(&finished(&in_loop(&body), &pipeline))? {
            assert_eq!(memory(&cost), expected.map(Some), "{body}");
        }
    }
    assert_memory(
        "func.func private @make(%n: index) -> memref<?xi16> {
           %0 = memref.alloc(%n) : memref<?xi16>
           return %0 : memref<?xi16>
         }
         func.func @main() -> memref<?xi16> {
           %c5 = arith.constant 5 : index
           %first = call @make(%c5) : (index) -> memref<?xi16>
           %last = affine.for %i = 1 to 4 iter_args(%old = %first) -> memref<?xi16> {
             %new = func.call @make(%i) : (index) -> memref<?xi16>
             %fixed = memref.cast %old : memref<?xi16> to memref<?xi16, strided<[?], offset: ?>>
             memref.dealloc %fixed : memref<?xi16, strided<[?], offset: ?>>
             affine.yield %new : memref<?xi16>
           }
           return %last : memref<?xi16>
         }",
        [4, 22, 12],
    )
}

#[test]
fn what_cannot_be_known_is_unknown_and_says_why() -> Outcome {
    // The loop's counter is followed up to tosa-to-linalg.
    let stages = costs(&finished(WHILE, TO_LLVM))?;
    let (counted, lowered) = stages.split_at(6);
    assert!(counted.iter().all(|cost| cost.total.multiply_adds == Some(8 * 16 * 16)), "{counted:?}");
    for cost in lowered {
        assert_eq!((cost.total.multiply_adds, memory(cost)), (None, [None; 3]));
        assert!(cost.total.constant_bytes.is_some_and(|bytes| bytes >= 1024));
        assert!(cost.why_unknown.iter().any(|why| why.starts_with("Whether or how often")));
    }
    let (alloc, free) = ("memref.alloc() : memref<4xi8>", "scf.if %flag { memref.dealloc %a : memref<4xi8> }");
    for (body, expected, why) in [
        ("%a = memref.alloc(%n) : memref<?xi8>".to_owned(), [Some(1), None, None], "A size that 'memref.alloc'"),
        (format!("%a = {alloc}\n{free}\n%b = {alloc}"), [Some(2), Some(8), None], "What 'memref.dealloc'"),
        (format!("%a = {alloc}\n%b = {alloc}\n{free}"), [2, 8, 8].map(Some), ""),
        ("\"other.gemm\"(%x) : (memref<8xf32>) -> ()".to_owned(), [None; 3], "cannot see what 'other.gemm'"),
        (
            format!("%a = {alloc}\nfunc.call @f(%x, %sum, %n, %flag) : (memref<8xf32>, memref<f32>, index, i1) -> ()"),
            [None; 3],
            "passes a limit",
        ),
    ] {
        let cost = last_cost(&with_dots(&body), "")?;
        assert_eq!(memory(&cost), expected, "{body}");
        assert!(cost.why_unknown.concat().contains(why) && why.is_empty() == cost.why_unknown.is_empty(), "{cost:?}");
    }
    Ok(())
}

#[test]
fn constants_count_by_their_types() -> Outcome {
    let source = r#"
      memref.global constant @table : memref<3xi16> = dense<[1, 2, 3]>
      memref.global @state : memref<100xi16> = dense<0>
      func.func @f() {
        %splat = "tosa.const"() {values = dense<1.0> : tensor<10x10xf32>} : () -> tensor<10x10xf32>
        %elided = arith.constant dense_resource<__elided__> : tensor<1000xbf16>
        %mask = arith.constant dense<true> : tensor<10000xi1>
        %shape = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
        %scalar = arith.constant 1.0 : f64
        return
      }"#;
    assert_eq!(last_cost(source, "")?.total.constant_bytes, Some(6 + 400 + 2000 + 10_000));
    Ok(())
}

fn document(flags: &[&str], input: &str) -> Result<(Option<i32>, Value), Box<dyn std::error::Error>> {
    let run = run(&[&["--json"], flags].concat(), input)?;
    Ok((run.code, serde_json::from_str(&run.stdout)?))
}

#[test]
fn the_command_line_prints_tables_or_json() -> Outcome {
    let (source, pass) = (
        one_op("matmul", &["2x30x5", "2x5x7"], "", "2x30x7"),
        "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named))",
    );
    let tables = "\
Stage  Pass                  Multiply-adds  Constant bytes  Allocations  Allocated bytes  Peak bytes
0      input                         2,100               4      unknown          unknown     unknown
1      tosa-to-linalg-named          2,100               4      unknown          unknown     unknown

Unknown at stages 0 to 1: Tensors have no memory of their own until one-shot-bufferize gives it.

Stage 1 by layer:
Line  Op           Result      Multiply-adds  Constant bytes  Allocations  Allocated bytes  Peak bytes
3     tosa.matmul  2x30x7xf32          2,100               4      unknown          unknown     unknown
";
    assert_eq!(run(&["--cost", pass], &source)?.stdout, tables);

    let (code, plain) = document(&[pass], &source)?;
    assert_eq!((code, &plain["diagnostics"], plain["stages"][1].get("cost")), (Some(0), &json!([]), None));
    assert_eq!(plain["stages"][1]["name"], "tosa-to-linalg-named");
    assert_eq!(plain["stages"][1]["ir"].as_str().map(str::trim), Some(run(&[pass], &source)?.stdout.trim()));

    let (_, parts) = document(&["--cost", "--split-input-file", pass], &format!("{source}\n// -----\n{source}"))?;
    let cost = &parts["stages"][1]["cost"];
    assert_eq!((&cost["multiply_adds"], &cost["constant_bytes"]), (&json!(4200), &json!(8)));
    assert_eq!([cost.get("allocated_bytes"), cost.get("peak_bytes")], [Some(&Value::Null); 2]);
    assert_eq!((&cost["layers"][1]["line"], parts.get("output")), (&json!(9), None));

    let (_, remarked) = document(&["--tosa-to-linalg-named"], &source)?;
    assert_eq!(remarked["diagnostics"][0]["severity"], "remark");
    let (_, ran) = document(&["--run"], &source)?;
    assert_eq!(ran["output"], run(&["--run"], &source)?.stdout);
    Ok(())
}

#[test]
fn a_failure_is_one_json_document_too() -> Outcome {
    let (code, failed) = document(&["--cost", "--cse"], "func.func @f() {\n  return %x : i1\n}")?;
    let error = &failed["diagnostics"][0];
    assert_eq!((code, &error["severity"], &error["place"]["line"]), (Some(1), &json!("error"), &json!(2)));
    assert_eq!((&failed["stages"][0]["ir"], &failed["stages"][0]["cost"]["peak_bytes"]), (&Value::Null, &Value::Null));
    for flag in ["--seed=x", "no-such-file.mlir", "--reduce"] {
        let (code, refused) = document(&[flag], "")?;
        assert_eq!(
            (code, &refused["stages"], &refused["diagnostics"][0]["severity"]),
            (Some(1), &json!([]), &json!("error"))
        );
    }
    Ok(())
}

#[test]
fn the_dumps_of_a_log_have_costs_that_lead_back_to_the_first() -> Outcome {
    let pipeline = format!("--pass-pipeline={}", TO_LOOPS.replacen('(', "(symbol-dce,", 1));
    let log = run(&[&pipeline, "--mlir-print-ir-after-all", "--mlir-elide-elementsattrs-if-larger=8"], LENET)?.stderr;
    let (_, document) = document(&["--from-log", "--cost"], &log)?;
    let stages = document["stages"].as_array().ok_or("no stages")?;
    assert!(stages.len() > 10 && stages.iter().all(|stage| stage["cost"]["multiply_adds"] == 416_520));
    let layers = stages.last().and_then(|last| last["cost"]["layers"].as_array()).ok_or("no layers")?;
    let largest = layers.iter().max_by_key(|layer| layer["multiply_adds"].as_u64()).ok_or("no layer")?;
    assert_eq!((&largest["name"], &largest["multiply_adds"]), (&json!("tosa.conv2d"), &json!(240_000)));
    Ok(())
}

#[test]
fn a_guarded_or_narrowed_sum_counts_and_an_unknown_op_on_floats_is_unknown() -> Outcome {
    let guarded = "func.func @main(%a: memref<4x8xf32>, %b: memref<8xf32>, %c: memref<4xf32>, %n: index) {
 %z = arith.constant 0.0 : f32
 affine.for %j = 0 to 4 { 
 %r = affine.for %i = 0 to 8 iter_args(%s = %z) -> f32 {
  %ok = arith.cmpi slt, %i, %j : index
  %t = scf.if %ok -> f32 {
  %x = affine.load %a[%j, %i] : memref<4x8xf32>
  %y = affine.load %b[%i] : memref<8xf32>
  %p = arith.mulf %x, %y : f32
  %q = arith.addf %s, %p : f32
  scf.yield %q : f32 } else { scf.yield %s : f32 }
  affine.yield %t : f32
 }
 affine.store %r, %c[%j] : memref<4xf32> }
 return
}";
    let narrowed = "func.func @main(%a: memref<8xf16>, %b: memref<8xf16>, %c: memref<f16>) {
 affine.for %i = 0 to 8 {
  %x = affine.load %a[%i] : memref<8xf16>
  %y = affine.load %b[%i] : memref<8xf16>
  %o = affine.load %c[] : memref<f16>
  %xe = arith.extf %x : f16 to f32
  %ye = arith.extf %y : f16 to f32
  %oe = arith.extf %o : f16 to f32
  %p = arith.mulf %xe, %ye : f32
  %q = arith.addf %oe, %p : f32
  %t = arith.truncf %q : f32 to f16
  affine.store %t, %c[] : memref<f16>
 }
 return
}";
    let unknown = r#"func.func @main(%a: memref<8xf32>, %b: memref<8xf32>, %z: f32) -> f32 {
 %r = affine.for %i = 0 to 8 iter_args(%s = %z) -> f32 {
  %x = affine.load %a[%i] : memref<8xf32>
  %y = affine.load %b[%i] : memref<8xf32>
  %p = "llvm.intr.fmuladd"(%x, %y, %s) : (f32,f32,f32) -> f32
  affine.yield %p : f32
 }
 return %r : f32
}"#;
    for (source, expected) in [(guarded, Some(6)), (narrowed, Some(8)), (unknown, None)] {
        assert_multiply_adds(source, "lower-affine", expected)?;
    }
    Ok(())
}

/// A loop of 8 turns that carries `%s` on as `%t`. `%ok` holds in 3 of them, and `PRODUCT` defines `%p`.
fn guarded_loop(body: &str) -> String {
    let body = body.replace("PRODUCT", "%p = arith.muli %x, %y : i32");
    format!(
        "func.func @main(%a: memref<8xi32>, %b: memref<8xi32>, %c: memref<i32>, %bias: i32, %flag: i1) -> i32 {{
           %z = arith.constant 0 : i32
           %c3 = arith.constant 3 : index
           %r = affine.for %i = 0 to 8 iter_args(%s = %z) -> i32 {{
             %ok = arith.cmpi slt, %i, %c3 : index
             %x = affine.load %a[%i] : memref<8xi32>
             %y = affine.load %b[%i] : memref<8xi32>
             {body}
             affine.yield %t : i32
           }}
           return %r : i32
         }}"
    )
}

#[test]
fn a_guard_is_followed_as_a_conditional_as_branches_and_as_a_select() -> Outcome {
    let either = |test: &str, then: &str, chosen: &str, otherwise: &str| {
        format!("scf.if {test} -> i32 {{ {then}\nscf.yield {chosen} : i32 }} else {{ scf.yield {otherwise} : i32 }}")
    };
    let add = "PRODUCT\n%q = arith.addi %s, %p : i32";
    let (load, store) = ("%o = affine.load %c[] : memref<i32>", "affine.store %t, %c[] : memref<i32>");
    let padded = |buffer| either("%ok", &format!("%e = affine.load {buffer}[%i] : memref<8xi32>"), "%e", "%z");
    for (body, expected) in [
        (format!("%t = {}", either("%ok", add, "%q", "%s")), Some(3)),
        (format!("%t = {}", either("%flag", add, "%q", "%s")), None),
        (format!("%g = {}\n%t = arith.addi %s, %g : i32", either("%ok", "PRODUCT", "%p", "%z")), Some(3)),
        (format!("{load}\n%t = {}\n{store}", either("%ok", &add.replace("%s", "%o"), "%q", "%o")), Some(3)),
        (format!("{add}\n%t = arith.select %ok, %q, %s : i32"), Some(8)),
        (format!("{add}\naffine.store %q, %a[%i] : memref<8xi32>\n%t = arith.select %flag, %s, %q : i32"), Some(8)),
        ("PRODUCT\n%g = arith.select %ok, %p, %z : i32\n%t = arith.addi %g, %s : i32".to_owned(), Some(8)),
        ("PRODUCT\n%g = arith.select %ok, %bias, %s : i32\n%t = arith.addi %g, %p : i32".to_owned(), Some(8)),
        (
            format!(
                "%u = {}\n%v = {}\n%p = arith.muli %u, %v : i32\n%t = arith.addi %s, %p : i32",
                padded("%a"),
                padded("%b")
            ),
            Some(8),
        ),
        // These choose between the value so far and a new one, and add nothing up.
        (format!("%t = {}", either("%ok", "PRODUCT", "%p", "%s")), Some(0)),
        ("PRODUCT\n%q = arith.addi %bias, %p : i32\n%t = arith.select %ok, %q, %s : i32".to_owned(), Some(0)),
    ] {
        let pipeline = "lower-affine,convert-scf-to-cf,canonicalize,convert-to-llvm,reconcile-unrealized-casts,cse";
        assert_multiply_adds(&guarded_loop(&body), pipeline, expected).map_err(|e| format!("{body}: {e}"))?;
    }
    Ok(())
}

#[test]
fn a_sum_is_followed_along_a_conditional_branch_back() -> Outcome {
    let source = "func.func @main(%x: f32, %y: f32, %z: f32) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      cf.br ^turn(%c0, %z : index, f32)
    ^turn(%i: index, %s: f32):
      %p = arith.mulf %x, %y : f32
      %q = arith.addf %s, %p : f32
      %next = arith.addi %i, %c1 : index
      %go = arith.cmpi slt, %next, %c5 : index
      cf.cond_br %go, ^turn(%next, %q : index, f32), ^end(%q : f32)
    ^end(%r: f32):
      return %r : f32
    }";
    assert_multiply_adds(source, "convert-to-llvm", Some(5))
}

#[test]
fn a_padded_or_transposed_convolution_is_read_back_with_its_multiply_adds() -> Outcome {
    let window =
        "{acc_type = f32, dilation = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>}";
    let padded = one_op("conv2d", &["1x4x4x3", "5x3x3x3", "5"], window, "1x4x4x5");
    assert_multiply_adds(&padded, TO_LLVM, Some(16 * 135))?;
    let spread = "{acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}";
    let transposed = one_op("transpose_conv2d", &["1x4x4x3", "5x2x2x3", "5"], spread, "1x8x8x5");
    assert_multiply_adds(&transposed, TO_LLVM, Some(16 * 60))
}

#[test]
fn constant_bytes_are_unknown_once_elided_weights_are_merged() -> Outcome {
    let source = "func.func @f() -> (tensor<4xf32>, tensor<4xf32>) {
      %a = arith.constant dense_resource<__elided__> : tensor<4xf32>
      %b = arith.constant dense_resource<__elided__> : tensor<4xf32>
      return %a, %b : tensor<4xf32>, tensor<4xf32>
    }";
    assert_eq!(last_cost(source, "symbol-dce")?.total.constant_bytes, Some(32));
    for pipeline in ["cse", "canonicalize", "one-shot-bufferize{bufferize-function-boundaries},convert-to-llvm"] {
        let cost = last_cost(source, pipeline)?;
        assert_eq!(cost.total.constant_bytes, None, "{pipeline}");
        assert!(cost.why_unknown.concat().contains("Elided constants"), "{cost:?}");
        assert_eq!(cost.layers.iter().filter(|layer| layer.figures.constant_bytes.is_none()).count(), 2, "{cost:?}");
        let named = source.replacen("__elided__", "first", 1);
        assert_eq!(last_cost(&named, pipeline)?.total.constant_bytes, Some(32), "{pipeline}");
    }
    // One that was never used is only dropped.
    assert_eq!(last_cost(&source.replace("%a, %b", "%a, %a"), "cse")?.total.constant_bytes, Some(16));
    let used_in_vain = source.replace("return %a, %b", "%c = arith.negf %b : tensor<4xf32>\n return %a, %a");
    assert_eq!(last_cost(&used_in_vain, "canonicalize")?.total.constant_bytes, Some(16));

    let resnet = costs(&finished(RESNET, TO_LOOPS))?;
    let mut bytes: Vec<_> = resnet.iter().map(|cost| cost.total.constant_bytes).collect();
    bytes.dedup();
    assert_eq!(bytes, [Some(46_800_305), None]);
    Ok(())
}

#[test]
fn a_tosa_loop_is_counted_if_its_turns_follow_from_constants() -> Outcome {
    let (limit, test) = ("dense<8> : tensor<i32>", "%8 = tosa.greater %5, %arg2");
    let negated = "%more = tosa.greater %arg2, %5 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %not = tosa.logical_not %more : (tensor<i1>) -> tensor<i1>
      %true = tosa.equal %5, %5 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %8 = tosa.logical_and %not, %true : (tensor<i1>, tensor<i1>) -> tensor<i1>";
    for (from, to, turns) in [
        (limit, "dense<1000000> : tensor<i32>", Some(1_000_000)),
        (limit, "dense<-1> : tensor<i32>", Some(0)),
        (limit, "dense_resource<__elided__> : tensor<i32>", None),
        (test, "%8 = tosa.greater_equal %5, %arg2", Some(9)),
        (test, "%8 = tosa.equal %6, %arg2", Some(1)),
        (test, "%8 = tosa.greater %5, %4", None),
        (&format!("{test} : (tensor<i32>, tensor<i32>) -> tensor<i1>"), negated, Some(9)),
        ("tosa.add %arg2, %4", "tosa.add %arg2, %5", Some(1)),
        ("tosa.add %arg2, %4", "tosa.sub %arg2, %4", None),
    ] {
        let source = WHILE.replace(from, to);
        assert_multiply_adds(&source, "func.func(tosa-to-scf)", turns.map(|turns| turns * 256))
            .map_err(|e| format!("{to}: {e}"))?;
    }
    Ok(())
}

#[test]
fn a_declared_function_is_not_taken_for_the_c_allocator_by_its_name() -> Outcome {
    for name in ["alloc", "malloc", "aligned_alloc"] {
        let source = format!(
            "func.func private @{name}(index) -> memref<?xf32>
             func.func @main() -> memref<?xf32> {{
               %n = arith.constant 100 : index
               %m = call @{name}(%n) : (index) -> memref<?xf32>
               return %m : memref<?xf32>
             }}"
        );
        assert_eq!(memory(&last_cost(&source, "")?), [None; 3], "{name}");
    }
    Ok(())
}
