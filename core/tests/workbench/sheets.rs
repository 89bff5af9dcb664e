//! What a column shows: folds, Focus and Find.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail loudly")]

use crate::common::{TO_LLVM, finished};
use expect_test::expect;
use stepdown_core::engine::Engine;
use stepdown_core::engine::diff::Comparison;
use stepdown_core::engine::excerpt::{Kind, Line, Top, Window};
use stepdown_core::engine::sheet::{Folded, Folding, Shown};
use stepdown_core::engine::trace::{Pick, Target, Trace};

const NETWORK: &str = include_str!("../../../static/examples/keras_dscnn_int8.mlir");

fn lines(engine: &mut Engine, shown: Shown, folding: Folding) -> Vec<Line> {
    engine.lines(shown, folding, Window { top: Top::Row(0), above: 0, below: 1 << 20, columns: None }).unwrap().lines
}

/// The start of each line, with a bar between lines that stand side by side.
fn shown(engine: &mut Engine, shown: Shown, folding: Folding) -> String {
    let start = |line: &Line| line.text.split([':', '{']).next().unwrap().trim_end().to_owned();
    let text = |line: &Line| if line.note.kind == Kind::Fold { format!("[{}]", line.text) } else { start(line) };
    let lines = lines(engine, shown, folding);
    let rows = lines.chunk_by(|line, next| line.row == next.row);
    rows.map(|row| Vec::from_iter(row.iter().map(text)).join("|") + "\n").collect()
}

fn diff(before: usize, after: usize, side_by_side: bool) -> Shown {
    Shown::Diff(Comparison { before, after, side_by_side })
}

fn focus(trace: &Trace, stages: &[usize]) -> Folding {
    let picks =
        stages.iter().flat_map(|&stage| trace.relatives[stage].lines.iter().map(move |&line| Pick { stage, line }));
    Folding { folded: Folded::AllBut(picks.collect()), ..Folding::default() }
}

/// That many constants, which are added up, and then on the last line but two an `exp`.
fn sum_of_constants(count: usize) -> String {
    let constant = |n| format!("%c{n} = \"tosa.const\"() <{{values = dense<{n}.5> : T}}> : () -> T\n");
    let add = |n| format!("%v{} = tosa.add %v{n}, %c{n} : (T, T) -> T\n", n + 1);
    let body: String = (0..count).map(constant).chain((0..count).map(add)).collect();
    format!("func.func @f(%v0: T) -> T {{\n{body}%e = tosa.exp %v{count} : (T) -> T\nreturn %e : T\n}}")
        .replace('T', "tensor<4xf32>")
}

#[test]
fn a_run_of_constants_is_one_line_until_it_is_opened() {
    let mut engine = finished(&sum_of_constants(5), "");
    let text = |engine: &mut Engine, folding| shown(engine, Shown::Stage(0), folding);
    let third = Pick { stage: 0, line: 4 };
    assert!(text(&mut engine, Folding::default()).contains("@f(%arg0\n[5 constants]\n    %5 = tosa.add"));
    assert!(
        text(&mut engine, Folding { opened: vec![Pick { stage: 0, line: 8 }], ..Folding::default() }).contains('[')
    );
    assert!(
        !text(&mut engine, Folding { opened: vec![Pick { stage: 0, line: 8 }, third], ..Folding::default() })
            .contains('[')
    );
    let found = text(&mut engine, Folding { found: Some(third), ..Folding::default() });
    assert!(found.contains("[2 constants]\n    %2 = \"tosa.const\"() <\n[2 constants]\n"), "{found}");
    let whole = text(&mut engine, Folding { folded: Folded::Nothing, ..Folding::default() });
    assert_eq!(whole.lines().count(), engine.folded_text(0).unwrap().trim_end().lines().count());
    assert_eq!(text(&mut engine, Folding { opened: vec![third], ..Folding::default() }), whole);
    assert!(!text(&mut finished(&sum_of_constants(3), ""), Folding::default()).contains('['));
}

#[test]
fn at_every_level_a_network_opens_on_its_code() {
    let mut engine = finished(NETWORK, TO_LLVM);
    // The last is LLVM IR.
    for stage in 0..=engine.report().stages.len() {
        let lines = lines(&mut engine, Shown::Stage(stage), Folding::default());
        let is_constant = |line: &&Line| {
            let words = [
                "tosa.const",
                "arith.constant",
                "memref.global",
                "get_global",
                "mlir.global",
                "mlir.constant",
                "= private",
            ];
            words.iter().any(|word| line.text.contains(word))
        };
        assert!(lines.iter().take(25).any(|line| line.note.kind == Kind::Fold), "stage {stage}");
        let longest = lines.split(|line| !is_constant(&line)).map(<[Line]>::len).max().unwrap();
        assert!(longest < 4, "stage {stage} has {longest} constants in a row");

        let window = Window { top: Top::Row(0), above: 0, below: 1, columns: None };
        let opening = engine.lines(Shown::Stage(stage), Folding::default(), window).unwrap().opening_row.unwrap();
        let firsts = ["tosa.conv2d", "tensor.pad", "memref.alloc", "llvm.add", "add i64"];
        assert!(firsts.iter().any(|op| lines[opening].text.contains(op)), "stage {stage}: {}", lines[opening].text);

        let all =
            self::lines(&mut engine, Shown::Stage(stage), Folding { folded: Folded::Nothing, ..Folding::default() });
        let products =
            |lines: &[Line]| lines.iter().filter(|line| line.text.contains("mul") && !is_constant(line)).count();
        assert_eq!(products(&lines), products(&all), "stage {stage}");
    }
}

#[test]
fn a_diff_folds_what_is_unchanged_and_tells_what_became_of_a_run_of_constants() {
    let mut engine = finished(&sum_of_constants(9), "tosa-to-arith");
    expect![[r#"
        module
          func.func @f(%arg0
        [Constants: 9 removed, 9 added]
            %0 = tosa.add %arg0, %cst
            %1 = tosa.add %0, %cst_0
            %2 = tosa.add %1, %cst_1
        [10 unchanged lines]
    "#]]
    .assert_eq(&shown(&mut engine, diff(0, 1, false), Folding::default()));
    let opened = Folding { opened: vec![Pick { stage: 0, line: 16 }], ..Folding::default() };
    assert!(!shown(&mut engine, diff(0, 1, true), opened).contains("unchanged"));
}

#[test]
fn focus_leaves_what_an_op_became_with_its_maps_below() {
    let mut engine = finished(&sum_of_constants(5), "tosa-to-linalg");
    let trace = engine.trace(&Target::Source(12)).unwrap();
    expect![[r#"
        [38 other lines]
        %15 = tensor.empty()
        %16 = linalg.generic
        ^bb0(%in
          %17 = math.exp %in
          linalg.yield %17
        } -> tensor<4xf32>
        [3 other lines]
        From further up
        #map = affine_map<(d0) -> (d0)>
    "#]]
    .assert_eq(&shown(&mut engine, Shown::Stage(1), focus(&trace, &[1])));
    expect![[r#"
        [12 other lines]|[38 other lines]
        %10 = tosa.exp %9|%15 = tensor.empty()
        [3 other lines]|%16 = linalg.generic
        |^bb0(%in
        |  %17 = math.exp %in
        |  linalg.yield %17
        |} -> tensor<4xf32>
        |[3 other lines]
        |From further up
        |#map = affine_map<(d0) -> (d0)>
    "#]]
    .assert_eq(&shown(&mut engine, diff(0, 1, true), focus(&trace, &[0, 1])));
    let opened = Folding { opened: vec![Pick { stage: 1, line: 0 }], ..focus(&trace, &[1]) };
    let text = shown(&mut engine, Shown::Stage(1), opened);
    assert!(text.starts_with("#map") && !text.contains("From further up") && !text.contains("return"), "{text}");
}

#[test]
fn focus_has_each_relative_of_a_convolution_once_and_starts_them_on_one_row() {
    let mut engine = finished(NETWORK, TO_LLVM);
    let line = NETWORK.lines().position(|line| line.contains("tosa.conv2d")).unwrap();
    let trace = engine.trace(&Target::Source(u32::try_from(line).unwrap() + 1)).unwrap();
    for (stage, relatives) in trace.relatives.iter().enumerate() {
        let lines = lines(&mut engine, Shown::Stage(stage), focus(&trace, &[stage]));
        assert_eq!([lines[0].note.kind, lines[1].note.kind], [Kind::Fold, Kind::Plain], "stage {stage}");
        let code = lines.iter().filter(|line| line.note.kind == Kind::Plain && !line.text.starts_with('#'));
        let mut numbers = Vec::from_iter(code.map(|line| line.note.of.unwrap().line));
        numbers.sort_unstable();
        assert_eq!(numbers, relatives.lines, "stage {stage}");
    }
    let report = engine.report();
    let changing = (1..report.stages.len()).filter(|&stage| !trace.reads_as_before(stage));
    expect![[r#"
        tosa-to-linalg-named
        one-shot-bufferize
        expand-realloc
        canonicalize
        ownership-based-buffer-deallocation
        canonicalize
        canonicalize
        convert-linalg-to-loops
        expand-strided-metadata
        lower-affine
        convert-scf-to-cf
        convert-to-llvm"#]]
    .assert_eq(&Vec::from_iter(changing.map(|stage| &*report.stages[stage].name)).join("\n"));
}

#[test]
fn find_sees_folded_lines_and_both_sides_of_a_diff() {
    let mut engine = finished(&sum_of_constants(9), "tosa-to-arith");
    let [old, new] = [0, 1].map(|stage| Pick { stage, line: 5 });
    assert_eq!(engine.lines_with(Shown::Stage(1), "DENSE<3.5"), Some(vec![new]));
    assert_eq!(engine.lines_with(diff(0, 1, false), "dense<3.5"), Some(vec![old, new]));
    let mut count = |shown| engine.lines_with(shown, "tosa.exp").unwrap().len();
    assert_eq!([count(diff(0, 1, false)), count(diff(0, 1, true))], [1, 2]);
    assert_eq!(engine.lines_with(Shown::Stage(1), ""), Some(Vec::new()));
}

#[test]
fn a_constant_whose_resource_has_other_data_is_changed() {
    let with = |byte: &str| {
        let function = "func.func @f() -> T { %w = arith.constant dense_resource<w> : T  return %w : T }";
        let data = format!("{{-# dialect_resources: {{builtin: {{w: \"0x01000000{}\"}}}} #-}}", byte.repeat(32));
        function.replace('T', "tensor<32xi8>") + &data
    };
    for (second, lines) in [("01", 0), ("02", 2)] {
        let mut engine = Engine::open(with("01"), "", false).against("second.mlir", &with(second));
        while engine.step() {}
        let text = shown(&mut engine, diff(0, 1, false), Folding::default());
        assert_eq!(text.matches("arith.constant").count(), lines, "{text}");
    }
}
