//! Isolate, and `--isolate`.

mod common;

use common::{Outcome, TO_LLVM, finished, run};
use stepdown_core::engine::isolate::Chosen;

const DSCNN: &str = include_str!("../../static/examples/keras_dscnn_int8.mlir");
const WHILE: &str = include_str!("../../static/examples/keras_while_f32.mlir");

/// From 0.
fn lines_with(text: &str, word: &str) -> Vec<usize> {
    text.lines().enumerate().filter(|(_, line)| line.contains(word)).map(|(index, _)| index).collect()
}

fn isolated(source: &str, lines: &str, flags: &[&str]) -> Result<String, Box<dyn std::error::Error>> {
    let run = run(&[&[&*format!("--isolate={lines}")], flags].concat(), source)?;
    if run.code == Some(0) { Ok(run.stdout) } else { Err(run.stderr.into()) }
}

#[test]
fn a_layer_comes_with_its_real_constants() -> Outcome {
    let line = lines_with(DSCNN, "tosa.depthwise_conv2d")[0] + 1;
    let layer = isolated(DSCNN, &format!("{line}:{}", line + 1), &[])?;
    assert!(layer.contains("func.func @main(%arg0: tensor<1x25x5x32xi8>) -> tensor<1x25x5x32xi8> {"));
    let counts =
        ["depthwise_conv2d", "tosa.rescale", "tosa.conv2d", "tosa.const\""].map(|op| lines_with(&layer, op).len());
    assert_eq!(counts, [1, 1, 0, 7]);
    let original = run(&[], DSCNN)?.stdout;
    assert!(layer.lines().filter_map(|line| line.split_once("values = ")).all(|(_, rest)| original.contains(rest)));
    assert_eq!(run(&["--check", &format!("--pass-pipeline={TO_LLVM}")], &layer)?.code, Some(0));
    // The passes and the other flags take the isolated module for the input.
    assert!(isolated(DSCNN, &line.to_string(), &["--tosa-to-linalg-named"])?.contains("linalg.depthwise_conv_2d"));
    assert!(isolated(DSCNN, &line.to_string(), &["--cost"])?.contains(" 36,000 "));
    Ok(())
}

#[test]
fn all_lines_together_compute_what_the_network_does() -> Outcome {
    for network in [DSCNN, WHILE] {
        let results = |text: &str| text.lines().filter(|line| line.contains("dense")).collect::<String>();
        let expected = results(&run(&["--run"], network)?.stdout);
        assert!(!expected.is_empty());
        assert_eq!(results(&isolated(network, "1:1000", &["--run"])?), expected);
    }
    Ok(())
}

#[test]
fn values_that_cross_the_edge_become_arguments_and_results() -> Outcome {
    let source = r#"tosa.variable @state = dense<1.0> : tensor<2xf32>
tosa.variable @other = dense<2.0> : tensor<2xf32>
func.func private @inner(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @inner(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %w = "tosa.const"() {values = dense_resource<used> : tensor<2xf32>} : () -> tensor<2xf32>
  %a = tosa.add %y, %w : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %u = "tosa.const"() {values = dense_resource<unused> : tensor<2xf32>} : () -> tensor<2xf32>
  %s = tosa.variable_read @state : tensor<2xf32>
  %b = tosa.add %a, %s : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %c = call @main(%b) : (tensor<2xf32>) -> tensor<2xf32>
  %d = tosa.add %a, %c : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %e = tosa.add %d, %u : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %e : tensor<2xf32>
}
{-# dialect_resources: { builtin: { used: "0x040000000000803F00000040", unused: "0x040000000000404000008040" } } #-}"#;
    let module = isolated(source, "10:14", &[])?;
    assert!(module.contains("@main_(%arg0: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {"), "{module}");
    assert!(["@state", "@inner(", "0x040000000000803F00000040"].iter().all(|kept| module.contains(kept)));
    assert!(!["@other", "@f", "unused"].iter().any(|gone| module.contains(gone)));
    assert_eq!(run(&[], &module)?.stdout, module);

    for (lines, error) in [
        ("5:10", "these ops are in several functions"),
        ("17", "there is no op here to isolate"),
        ("18", "no op starts on line 18"),
        ("100:200", "no op starts on lines 100 to 200"),
        ("14:10", "write --isolate=10:14"),
        ("0", "'0' is no line"),
        ("conv", "'conv' is no line"),
    ] {
        let run = run(&[&format!("--isolate={lines}")], source)?;
        assert!(run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(error), "{lines}: {run:?}");
    }
    Ok(())
}

#[test]
fn any_op_of_any_stage_stands_alone_and_goes_on_through_the_rest() -> Outcome {
    let engine = finished(WHILE, TO_LLVM);
    let stages = engine.report().stages;
    for stage in [0, 8, 12, 22, 25, stages.len() - 1] {
        let listing = engine.folded_text(stage).ok_or("no listing")?;
        for line in lines_with(&listing, " = ").into_iter().filter(|&line| line > 8).step_by(3) {
            let text = listing.lines().nth(line).unwrap_or("");
            if text.contains(" @main(") || text.contains("global") || text.starts_with(['#', 'm']) {
                continue;
            }
            let chosen = Chosen::Listed { stage, first: line, last: line };
            let alone = engine.isolate(chosen).map_err(|error| format!("stage {stage}, {text}: {error}"))?;
            assert_eq!(alone.pipeline.is_none(), stage == 0);
            let onward = finished(&alone.module, alone.pipeline.as_deref().unwrap_or(TO_LLVM));
            let last = onward.report().stages.len() - 1;
            assert!(last == stages.len() - 1 - stage && onward.text(last).is_some(), "{}", alone.module);
        }
    }
    Ok(())
}

#[test]
fn a_whole_loop_of_branches_can_be_isolated_but_not_half_of_one() -> Outcome {
    let source = "func.func @f(%a: memref<4x8xf32>, %b: memref<8xf32>, %c: memref<4xf32>) -> f32 {
      linalg.matvec ins(%a, %b : memref<4x8xf32>, memref<8xf32>) outs(%c : memref<4xf32>)
      %x = affine.load %c[0] : memref<4xf32>
      %y = math.exp %x : f32
      return %y : f32
    }";
    let engine = finished(source, "convert-linalg-to-loops,convert-scf-to-cf");
    let listing = engine.folded_text(2).ok_or("no listing")?;
    let (first, last) = (lines_with(&listing, "arith.constant")[0], lines_with(&listing, "affine.load")[0]);
    let nest = engine.isolate(Chosen::Listed { stage: 2, first, last })?.module;
    assert!(!nest.contains("math.exp"));
    assert_eq!(finished(&nest, "").cost(0, false).and_then(|cost| cost.total.multiply_adds), Some(32));
    let half = engine.isolate(Chosen::Listed { stage: 2, first: lines_with(&listing, "arith.mulf")[0], last });
    assert!(half.is_err_and(|error| error.starts_with("a branch leaves these ops")));
    Ok(())
}

#[test]
fn what_a_loop_carries_out_and_a_returned_constant_are_results() -> Outcome {
    let looping = "func.func @main(%x: f32, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = arith.addf %x, %x : f32
  cf.br ^h(%c0, %y : index, f32)
^h(%i: index, %a: f32):
  %c = arith.cmpi slt, %i, %n : index
  cf.cond_br %c, ^b, ^e
^b:
  %s = arith.mulf %a, %x : f32
  %j = arith.addi %i, %c1 : index
  cf.br ^h(%j, %s : index, f32)
^e:
  %z = arith.negf %x : f32
  %r = arith.addf %a, %z : f32
  return %r : f32
}";
    assert!(isolated(looping, "4:14", &[])?.contains(") -> (f32, f32) {"));
    let casting = r#"func.func @main(%v: tensor<2xf32>) -> (tensor<2xf32>,tensor<2xf32>) {
  %c = "tosa.const"() <{values = dense<[1,2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %f = tosa.cast %c : (tensor<2xi32>) -> tensor<2xf32>
  %r = tosa.abs %v : (tensor<2xf32>) -> tensor<2xf32>
  return %f, %r : tensor<2xf32>, tensor<2xf32>
}"#;
    assert_eq!(isolated(casting, "2:4", &[])?, run(&[], casting)?.stdout);
    Ok(())
}

#[test]
fn a_call_of_the_ops_own_function_is_refused() {
    let source = "func.func @f(%m: memref<i32>, %b: i1, %no: i1, %v: i32) {
  memref.store %v, %m[] : memref<i32>
  scf.if %b {
    func.call @f(%m, %no, %no, %v) : (memref<i32>, i1, i1, i32) -> ()
  }
  return
}";
    for lines in ["2:4", "4"] {
        assert!(
            isolated(source, lines, &[]).is_err_and(|error| error.to_string().contains("call the function that they"))
        );
    }
}
