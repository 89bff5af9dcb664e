//! A pinned run beside the current one, and the levels of a run's passes.

#![cfg(test)]

use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::link::Pinned;
use stepdown_core::engine::report::PinnedReport;
use stepdown_core::engine::trace::{Pick, Target};
use stepdown_core::engine::{Engine, Pin};

const SOURCE: &str = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}";
const FUSED: &str = "tosa-to-linalg,linalg-fuse-elementwise-ops,cse";

/// The finished engine, and how many steps it took.
fn run(source: &str, pipeline: &str, pinned: &str, earlier: Option<Pin>) -> (Engine, usize) {
    let pinned = Pinned { pipeline: pinned.into(), as_mlir_22: false };
    let mut engine = Engine::open(source, pipeline, false).pinning(&pinned, earlier);
    let steps = std::iter::from_fn(|| engine.step().then_some(())).count();
    (engine, steps)
}

fn pinned_report(pipeline: &str, pinned: &str) -> PinnedReport {
    *run(SOURCE, pipeline, pinned, None).0.report().pinned.unwrap()
}

#[test]
fn the_pinned_passes_run_again_only_for_another_source_or_pin() {
    let (first, afresh) = run(SOURCE, "cse", FUSED, None);
    let (second, steps) = run(SOURCE, "canonicalize", FUSED, first.into_pin());
    assert_eq!((afresh, steps), (6, 2));
    let edited = SOURCE.replace("exp", "log");
    let (third, steps) = run(&edited, "cse", FUSED, second.into_pin());
    assert_eq!(steps, afresh);
    assert_eq!(run(&edited, "cse", "cse,cse,cse", third.into_pin()).1, afresh);
}

#[test]
fn the_pinned_stage_is_no_stage_of_the_run() {
    let (mut engine, _) = run(SOURCE, "tosa-to-linalg,cse", FUSED, None);
    let report = engine.report();
    let before = report.pinned.as_ref().unwrap().stage;
    let text =
        engine.comparing(Some(Comparison { before, after: 1, side_by_side: true }), |engine| engine.text(before));
    assert_eq!(text, Engine::finished(SOURCE, FUSED, false).text(3));
    assert_eq!((engine.text(before), engine.report()), (None, report));
}

#[test]
fn an_op_is_followed_into_the_pinned_run_and_back() {
    let (engine, _) = run(SOURCE, "cse", "tosa-to-linalg", None);
    let listing = Engine::finished(SOURCE, "tosa-to-linalg", false).folded_text(1).unwrap();
    let line_of = |op| listing.lines().position(|line| line.contains(op)).unwrap();
    let (stage, relatives) = engine.trace(&Target::Source(3)).unwrap().pinned.unwrap();
    assert!(relatives.lines.contains(&line_of("math.absf")) && !relatives.lines.contains(&line_of("math.exp")));
    let back = engine.trace(&Target::Line(Pick { stage, line: line_of("math.exp") })).unwrap();
    assert_eq!((back.pick.stage, back.name.name.as_str()), (0, "tosa.exp"));
}

#[test]
fn the_report_names_the_passes_that_differ_and_what_went_wrong() {
    let report = pinned_report("tosa-to-linalg,cse,canonicalize", FUSED);
    assert_eq!(
        (report.removed, report.added),
        (vec!["linalg-fuse-elementwise-ops".into()], vec!["canonicalize".into()])
    );

    let failed = pinned_report("", "cse,one-shot-bufferize");
    assert!(failed.problem.unwrap().starts_with("Pass 2 of the pinned run, one-shot-bufferize, failed: "));
    assert_eq!(failed.last.unwrap().name, "cse");
    let unread = pinned_report("", "builtin.module(");
    assert!(unread.last.is_none() && unread.problem.unwrap().starts_with("The pinned pipeline cannot be read"));
    let split =
        run(&format!("{SOURCE}\n// -----\n{SOURCE}"), "--split-input-file", "cse", None).0.report().pinned.unwrap();
    assert_eq!((split.last, split.problem.unwrap().as_str()), (None, "The two pipelines split the input differently."));
}

#[test]
fn passes_of_any_level_or_of_an_earlier_one_join_the_group_before() {
    let levels = |pipeline| {
        let levels = Engine::open(SOURCE, pipeline, false).report().levels;
        Vec::from_iter(levels.iter().map(|level| format!("{} {:?}", level.name, level.stages))).join(", ")
    };
    let pipeline = "cse,tosa-to-linalg,one-shot-bufferize,canonicalize,tosa-to-arith,convert-linalg-to-loops";
    assert_eq!(levels(pipeline), "TOSA 1..3, Buffers 3..6, Loops 6..7");
    assert_eq!((levels("cse,cse").as_str(), levels("").as_str()), ("Passes 1..3", ""));
}
