//! Following an op through the stages, and asking about a value.

use crate::common::finished;
use stepdown_core::engine::Engine;
use stepdown_core::engine::trace::{Pick, Target, Trace};

const MODULE: &str = r#"func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = tosa.exp %x
    : (tensor<4xf32>) -> tensor<4xf32>

  // The same again.
  %b = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %c = tosa.add %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %d = tosa.identity %c : (tensor<4xf32>) -> tensor<4xf32>
  return %d : tensor<4xf32>
}"#;

fn line_with(engine: &Engine, stage: usize, text: &str) -> Pick {
    let line = engine.folded_text(stage).and_then(|ir| ir.lines().position(|line| line.contains(text)));
    Pick { stage, line: line.unwrap_or(usize::MAX) }
}

/// The outermost ops of each stage.
fn journey(trace: &Trace) -> Vec<String> {
    let names = |found: &stepdown_core::engine::trace::Relatives| {
        found.ops.iter().map(|tally| format!("{} {}", tally.count, tally.first.op)).collect::<Vec<_>>().join(", ")
    };
    trace.relatives.iter().map(names).collect()
}

#[test]
fn an_op_leads_to_what_it_became_and_to_nothing_else() {
    let engine = finished(MODULE, "tosa-to-linalg");
    let trace = engine.trace(&Target::Source(7)).unwrap();
    assert_eq!(journey(&trace), ["1 tosa.add", "1 linalg.generic, 1 tensor.empty"]);
    let ir = engine.folded_text(1).unwrap();
    let lit: Vec<_> = trace.relatives[1].lines.iter().map(|&line| ir.lines().nth(line).unwrap()).collect();
    assert_eq!(lit.len(), 6);
    assert!(lit[3].contains("arith.addf") && lit[5].contains("} -> tensor<4xf32>"), "{lit:?}");
    assert_eq!(trace.history[0].what, "Replaced by linalg.generic");
}

#[test]
fn merged_ops_lead_back_to_both_origins() {
    let engine = finished(MODULE, "tosa-to-linalg,cse");
    let trace = engine.trace(&Target::Line(line_with(&engine, 2, "math.exp"))).unwrap();
    assert_eq!(trace.history[0].what, "Made from tosa.exp");
    assert!(!trace.is_in_input && !trace.history[0].sentence.is_empty());
    let generic = engine.trace(&Target::Line(line_with(&engine, 2, "linalg.generic"))).unwrap();
    assert_eq!(generic.source_lines, [(2, 3), (6, 6)]);
    assert_eq!(journey(&engine.trace(&Target::Source(6)).unwrap())[2], "1 linalg.generic, 1 tensor.empty");
}

#[test]
fn an_op_that_gives_way_to_its_operand_ends_there() {
    let trace = finished(MODULE, "tosa-to-linalg").trace(&Target::Source(8)).unwrap();
    assert_eq!(journey(&trace), ["1 tosa.identity", ""]);
}

#[test]
fn comments_and_blank_lines_are_no_op() {
    let engine = finished(MODULE, "");
    let names = [3, 4, 5, 10].map(|line| engine.trace(&Target::Source(line)).map(|trace| trace.name.name));
    assert_eq!(names, [Some("tosa.exp".to_owned()), None, None, None]);
}

#[test]
fn every_op_is_found_again_by_its_name() {
    let source = format!("{MODULE}\n// -----\n{MODULE}");
    let engine = finished(&source, "--split-input-file --tosa-to-linalg-pipeline");
    let stage = engine.report().stages.len() - 2;
    let lines = engine.folded_text(stage).unwrap().lines().count();
    let traces: Vec<_> = (0..lines).filter_map(|line| engine.trace(&Target::Line(Pick { stage, line }))).collect();
    assert!(traces.iter().any(|trace| trace.name.line > 11));
    for trace in traces {
        assert_eq!(engine.trace(&Target::Named(stage, trace.name.clone())).map(|it| it.pick), Some(trace.pick));
    }
}

#[test]
fn a_failing_pass_says_why_it_left_the_op() {
    let source = "func.func @f(%x: tensor<*xf32>) -> tensor<*xf32> {
      %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<*xf32>) -> tensor<*xf32>
      return %0 : tensor<*xf32>
    }";
    let trace = finished(source, "tosa-to-linalg").trace(&Target::Source(2)).unwrap();
    assert_eq!((trace.relatives.len(), trace.history[0].what.as_str()), (1, "Not lowered"));
    assert!(trace.history[0].sentence.contains("unranked"));
}

#[test]
fn a_value_has_a_type_a_definition_and_uses() {
    let engine = finished(MODULE, "");
    let Pick { stage, line } = line_with(&engine, 0, "tosa.exp");
    let argument = engine.value(Pick { stage, line }, "%arg0").unwrap();
    assert_eq!((argument.ty.as_str(), argument.is_argument, argument.use_count), ("tensor<4xf32>", true, 2));
    let result = engine.value(Pick { stage, line }, "%0").unwrap();
    assert_eq!((result.definition.unwrap().line, result.uses[0].op.as_str()), (line, "tosa.add"));
    assert_eq!(engine.value(Pick { stage, line }, "%2"), None);
}

#[test]
fn sibling_regions_that_reuse_a_name_keep_their_values_apart() {
    let source = "func.func @f(%x: i32, %go: i1) {
      %0 = scf.while (%a = %x) : (i32) -> f32 {
        %f = arith.sitofp %a : i32 to f32
        scf.condition(%go) %f : f32
      } do {
      ^bb0(%b: f32):
        %i = arith.fptosi %b : f32 to i32
        scf.yield %i : i32
      }
      return
    }";
    let engine = finished(source, "");
    let ty = |text| engine.value(line_with(&engine, 0, text), "%arg2").unwrap().ty;
    assert_eq!([ty("scf.while"), ty("^bb0")], ["i32", "f32"]);
}

#[test]
fn a_value_is_found_by_the_name_that_the_user_gave_it() {
    let engine = finished(MODULE, "");
    let lines = |line, name| {
        let facts = engine.written_value(line, name)?;
        Some((facts.definition?.line + 1, facts.uses.iter().map(|used| used.line + 1).collect::<Vec<_>>()))
    };
    assert_eq!(lines(7, "%b"), Some((6, vec![7])));
    assert_eq!(lines(7, "%c"), Some((7, vec![8])));
    assert_eq!(lines(6, "%x"), Some((1, vec![2, 6])));
    assert_eq!(lines(6, "%nothing"), None);
}

#[test]
fn a_fused_op_leads_back_to_its_producers_and_its_consumer() {
    let engine = finished(MODULE, "tosa-to-linalg,linalg-fuse-elementwise-ops");
    let fused = engine.trace(&Target::Line(line_with(&engine, 2, "linalg.generic"))).unwrap();
    assert_eq!(fused.source_lines, [(2, 3), (6, 6), (7, 7)]);
    assert!(journey(&engine.trace(&Target::Source(6)).unwrap())[2].contains("1 linalg.generic"));
    let producer = engine.trace(&Target::Line(line_with(&engine, 1, "linalg.generic"))).unwrap();
    assert_eq!(producer.history.last().unwrap().what, "Fused into its user");
}
