//! Inferred origins, held against the truth: Stepdown's own passes are run, and their stages are opened again as dumps.

#![cfg(test)]

use crate::common::finished;
use crate::dumps::log_of;
use stepdown_core::engine::Engine;
use stepdown_core::engine::diff::{Comparison, Difference};
use stepdown_core::engine::excerpt::{Top, Window};
use stepdown_core::engine::limits::FOLLOWED_BYTES;
use stepdown_core::engine::sheet::{Folding, Shown};
use stepdown_core::engine::trace::{Pick, Target};

const NETWORKS: [&str; 5] = ["keras_dscnn_int8", "keras_unet_int8", "keras_while_f32", "torch_mlp", "softmax"];

const PASSES: [&str; 14] = [
    "--tosa-to-scf",
    "--tosa-optional-decompositions",
    "--tosa-to-linalg-named",
    "--tosa-to-linalg",
    "--tosa-to-arith=include-apply-rescale=true",
    "--tosa-to-tensor",
    "--canonicalize",
    "--cse",
    "--linalg-fuse-elementwise-ops",
    "--one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops'",
    "--convert-linalg-to-loops",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-arith-to-llvm",
];

/// Of each stage, spread evenly.
const LINES_ASKED: usize = 40;

fn as_dumps(texts: &[&str]) -> Engine {
    log_of(texts.iter().map(|&text| ("pass", text)))
}

/// How the inferred heirs of some ops compare with the logged ones.
#[derive(Clone, Copy, Debug, Default)]
struct Score {
    right: usize,
    /// Another of the ops that the op became.
    near: usize,
    missed: usize,
    wrong: usize,
}

impl Score {
    fn percent(self, count: usize) -> f64 {
        100.0 * count as f64 / (self.right + self.near + self.missed + self.wrong) as f64
    }
}

/// By pass; without locations and with them; for ops that stay and for ops that the pass took away.
fn scores() -> [[[Score; 2]; 2]; PASSES.len()] {
    let mut scores = [[[Score::default(); 2]; 2]; PASSES.len()];
    for network in NETWORKS {
        let path = format!("{}/../static/examples/{network}.mlir", env!("CARGO_MANIFEST_DIR"));
        let mut located = finished(&std::fs::read_to_string(path).unwrap(), "--mlir-print-debuginfo").text(0).unwrap();
        for (pass, scores) in PASSES.iter().zip(&mut scores) {
            let truth = finished(&located, pass);
            let next = finished(&located, &format!("--mlir-print-debuginfo {pass}")).text(1);
            let next =
                next.unwrap_or_else(|| panic!("{pass} fails on {network}: {:?}", truth.report().diagnostics().last()));
            let plain = [0, 1].map(|stage| truth.text(stage).unwrap());
            if plain[0] != plain[1] {
                judge(&truth, [as_dumps(&[&plain[0], &plain[1]]), as_dumps(&[&located, &next])], scores);
            }
            located = next;
        }
    }
    scores
}

fn judge(truth: &Engine, guesses: [Engine; 2], scores: &mut [[Score; 2]; 2]) {
    let lines = truth.folded_text(0).unwrap().lines().count();
    for line in (0..lines).step_by(lines.div_ceil(LINES_ASKED)) {
        let target = Target::Line(Pick { stage: 0, line });
        let Some(logged) = truth.trace(&target).filter(|trace| trace.pick.line == line) else { continue };
        let is_gone =
            logged.history.iter().any(|entry| ["Rep", "Fus", "Era"].iter().any(|it| entry.what.starts_with(it)));
        for (guess, scores) in guesses.iter().zip(&mut *scores) {
            let score = &mut scores[usize::from(is_gone)];
            let heir = guess.trace(&target).unwrap().relatives[1].anchor;
            match heir {
                heir if heir == logged.relatives[1].anchor => score.right += 1,
                Some(heir) if logged.relatives[1].lines.contains(&heir) => score.near += 1,
                Some(_) => score.wrong += 1,
                None => score.missed += 1,
            }
        }
    }
}

/// `--nocapture` shows the shares that docs/logs.md has.
#[test]
fn inferred_heirs_are_nearly_always_the_logged_ones() {
    let scores = scores();
    PASSES.iter().zip(&scores).for_each(|(pass, scores)| println!("{pass}\n  {:?}\n  {:?}", scores[0], scores[1]));
    // The least that is right, and the most that is wrong, in percent.
    for (locations, gone, floor, ceiling) in
        [(0, 0, 95.0, 1.0), (0, 1, 85.0, 5.0), (1, 0, 99.0, 0.5), (1, 1, 90.0, 3.0)]
    {
        let all = scores.iter().map(|pass| pass[locations][gone]).fold(Score::default(), |all, one| Score {
            right: all.right + one.right,
            near: all.near + one.near,
            missed: all.missed + one.missed,
            wrong: all.wrong + one.wrong,
        });
        let shares = [all.right, all.near, all.missed, all.wrong].map(|count| all.percent(count));
        println!("locations {locations}, gone {gone}: {all:?} {shares:.1?}");
        assert!(shares[0] >= floor && shares[3] <= ceiling);
    }
}

const MODULE: &str = "func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.sub %1, %0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
";

/// Each row that is not the same, as its kind and the first word after any results.
fn changes(engine: &Engine, before: usize, after: usize) -> Vec<String> {
    let texts = [before, after].map(|stage| engine.folded_text(stage).unwrap());
    let [old, new] = texts.each_ref().map(|text| text.lines().collect::<Vec<_>>());
    let rows = engine.diff(before, after).unwrap().into_iter().filter(|row| row.difference != Difference::Same);
    let told = rows.map(|row| {
        let line = row.after.map_or_else(|| old[row.before.unwrap()], |line| new[line]);
        let word = line.split_whitespace().find(|word| !word.starts_with(['%', '=']));
        format!("{:?} {}", row.difference, word.unwrap_or_default())
    });
    told.collect()
}

#[test]
fn an_op_is_followed_through_several_dumps_and_over_one_that_is_only_text() {
    let run = finished(MODULE, "--tosa-to-linalg --one-shot-bufferize --convert-linalg-to-loops");
    let [lowered, buffers, loops] = [1, 2, 3].map(|stage| run.text(stage).unwrap());
    let engine = as_dumps(&[MODULE, &lowered, "acme.all the rest\n", &buffers, &loops]);
    let [logged, inferred] =
        [(&run, 3), (&engine, 5)].map(|(engine, line)| engine.trace(&Target::Source(line)).unwrap());
    let anchors =
        |stages: [usize; 4], trace: &stepdown_core::engine::trace::Trace| stages.map(|it| trace.relatives[it].anchor);
    assert_eq!(anchors([0, 1, 3, 4], &inferred), anchors([0, 1, 2, 3], &logged));
    assert!(inferred.is_inferred() && !inferred.relatives[0].is_inferred && !logged.is_inferred());

    let line = loops.lines().position(|line| line.contains("math.absf")).unwrap();
    assert_eq!(engine.trace(&Target::Line(Pick { stage: 4, line })).unwrap().origins[0].op, "tosa.abs");
    assert_eq!(engine.diff(0, 4), run.diff(0, 3));
}

#[test]
fn a_diff_of_dumps_sees_another_operand_and_says_that_it_is_inferred() {
    let mut engine = as_dumps(&[MODULE, &MODULE.replace("sub %1, %0", "sub %0, %1")]);
    assert_eq!([changes(&engine, 0, 1), changes(&engine, 1, 0)], [["Changed tosa.sub"], ["Changed tosa.sub"]]);
    let is_inferred = |engine: &mut Engine| {
        let window = Window { top: Top::Row(0), above: 0, below: 9, columns: None };
        let shown = Shown::Diff(Comparison { before: 0, after: 1, side_by_side: false });
        engine.lines(shown, Folding::default(), window).unwrap().is_inferred
    };
    assert!(is_inferred(&mut engine) && !is_inferred(&mut finished(MODULE, "cse")));
}

#[test]
fn an_op_is_followed_through_only_so_much_of_a_long_log() {
    let padded = format!("{MODULE}// {}\n", "-".repeat(FOLLOWED_BYTES / 2));
    let engine =
        as_dumps(&[&padded, &padded.replace("sub %1", "sub %0"), &padded.replace("sub %1", "sub %x"), &padded]);
    let trace = engine.trace(&Target::First(1)).unwrap();
    let found: Vec<_> = trace.relatives.iter().map(|it| (it.anchor.is_some(), it.is_out_of_reach)).collect();
    assert_eq!(found, [(true, false), (true, false), (true, false), (false, true)]);
    assert!(changes(&engine, 0, 3).is_empty());
}

const FOREIGN: &str = "#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (0)>
module {
  acme.kernel @k(%arg0: i32 loc(#loc1)) {
    %0 = acme.load %arg0 {map = #map} : i32 loc(#loc1)
    %1 = acme.load %arg0 {map = #map1} : i32 loc(fused[#loc1, \"a)\"])
    acme.jump ^bb1
  ^bb1:
    %2 = acme.sub %0, %1 : i32
    acme.done %2
  }
}
#loc1 = loc(\"model.py\":1:2)
";

#[test]
fn text_is_compared_without_the_noise_of_its_names() {
    let renamed = FOREIGN.replace("%2", "%7").replace("%1", "%2").replace("bb1", "bb4").replace("#loc1", "#loc12");
    let renamed = renamed.replace("#map1", "#map3").replace(":1:2", ":5:5").replace('\n', "\r\n");
    let longer = FOREIGN.replace("  %0 =", "  %9 = acme.noise : i32\n    %0 =");
    let swapped = FOREIGN.replace("sub %0, %1", "sub %1, %0");
    let inline = FOREIGN.split_once('\n').unwrap().1.replace("#map}", "affine_map<(d0) -> (d0)>}");
    let engine = as_dumps(&[FOREIGN, &renamed, &longer, &swapped, &inline]);
    assert!(!engine.folded_text(0).unwrap().contains("loc") && engine.text(0).unwrap() == FOREIGN);
    let found = [1, 2, 3, 4].map(|stage| changes(&engine, 0, stage).join(", "));
    assert_eq!(found, ["", "Added acme.noise", "Changed acme.sub", "Removed #map"]);
}

#[test]
fn text_folds_its_constants_as_a_module_does_and_still_sees_them_change() {
    for count in [20, 200] {
        let values: Vec<_> = (0..count).map(|value| value.to_string()).collect();
        let source = format!(
            "func.func @f() {{\n%0 = arith.constant dense<[{}]> : tensor<{count}xi32>\n%1 = math.absi %0 : tensor<{count}xi32>\nreturn\n}}",
            values.join(", ")
        );
        let [parsed, other] = [source.clone(), source.replace("[0,", "[9,")]
            .map(|source| finished(&source, "--mlir-print-debuginfo").text(0).unwrap());
        let [text, other] = [&parsed, &other].map(|text| text.replace("math.absi", "acme.abs"));
        let engine = as_dumps(&[&parsed, &text, &other]);
        assert!(engine.folded_text(1).unwrap().contains(&format!("dense<…{count} values…>")));
        assert_eq!(changes(&engine, 0, 1), ["Removed math.absi", "Added acme.abs"]);
        assert_eq!(changes(&engine, 1, 2), ["Changed arith.constant"]);
    }
}

#[test]
fn a_long_text_of_few_different_lines_is_compared_exactly() {
    let line = |at: usize| format!("  %{} = acme.op{} %{at} : i32\n", at + 1, at % 7);
    let before: String = (0..20_000).map(line).collect();
    let after: String = (0..20_000).map(|at| line(at) + if at % 1000 == 0 { "  acme.barrier\n" } else { "" }).collect();
    assert_eq!(changes(&as_dumps(&[&before, &after]), 0, 1), ["Added acme.barrier"; 20]);
}
