//! What changed between two stages, and which rules did it.

#![allow(clippy::unwrap_used, reason = "a test's helpers may fail loudly")]

use crate::common::finished;
use expect_test::expect;
use stepdown_core::engine::Engine;
use stepdown_core::engine::diff::Difference;
use stepdown_core::engine::rules::RuleUse;

/// The start of each line that is not the same.
fn changes(engine: &Engine, before: usize, after: usize) -> String {
    let line = |stage, index| engine.folded_text(stage).unwrap().lines().nth(index).unwrap().to_owned();
    let rows = engine.diff(before, after).unwrap().into_iter().filter(|row| row.difference != Difference::Same);
    rows.map(|row| {
        let text = row.after.map_or_else(|| line(before, row.before.unwrap()), |index| line(after, index));
        format!("{:?} {}\n", row.difference, text.split(" : ").next().unwrap().trim())
    })
    .collect()
}

fn function(body: &str) -> String {
    format!("func.func @f(%x: T) -> T {{\n{body}\n}}").replace('T', "tensor<4xf32>")
}

#[test]
fn new_numbers_are_no_change_but_another_operand_is() {
    let source = function(
        "%a = tosa.exp %x : (T) -> T
         %b = tosa.exp %x : (T) -> T
         %c = tosa.add %a, %b : (T, T) -> T
         %d = tosa.abs %c : (T) -> T
         return %d : T",
    );
    expect![[r#"
        Removed %1 = tosa.exp %arg0
        Changed %1 = tosa.add %0, %0
    "#]]
    .assert_eq(&changes(&finished(&source, "cse"), 0, 1));
}

#[test]
fn renumbered_aliases_are_no_change() {
    let source = r#"func.func @f() {
      %dead = affine.apply affine_map<() -> (7)>()
      "my.op"() {map = affine_map<(d0) -> (d0 + 1)>} : () -> ()
      return
    }"#;
    expect![[r#"
        Removed #map = affine_map<() -> (7)>
        Removed %0 = affine.apply #map()
    "#]]
    .assert_eq(&changes(&finished(source, "cse"), 0, 1));
}

#[test]
fn each_removed_op_comes_before_what_it_became() {
    let source = function("%a = tosa.exp %x : (T) -> T\n%b = tosa.abs %a : (T) -> T\nreturn %b : T");
    let engine = finished(&source, "tosa-to-linalg,cse");
    let starts = |line: &str| line.split(" {").next().unwrap().to_owned() + "\n";
    expect![[r#"
        Added #map = affine_map<(d0) -> (d0)>
        Removed %0 = tosa.exp %arg0
        Added %0 = tensor.empty()
        Added %1 = linalg.generic
        Added ^bb0(%in: f32, %out: f32):
        Added %3 = math.exp %in
        Added linalg.yield %3
        Added } -> tensor<4xf32>
        Removed %1 = tosa.abs %0
        Added %2 = linalg.generic
        Added ^bb0(%in: f32, %out: f32):
        Added %3 = math.absf %in
        Added linalg.yield %3
        Added } -> tensor<4xf32>
    "#]]
    .assert_eq(&changes(&engine, 0, 2).lines().map(starts).collect::<String>());
}

#[test]
fn hoisted_constants_move_and_the_op_that_they_pass_does_not() {
    let source = r#"func.func @f(%x: f32) -> (f32, f32, f32) {
      %a = math.exp %x : f32
      %one = arith.constant 1.0 : f32
      %two = arith.constant 2.0 : f32
      return %a, %one, %two : f32, f32, f32
    }"#;
    expect![[r#"
        Moved %cst = arith.constant 2.000000e+00
        Moved %cst_0 = arith.constant 1.000000e+00
        Moved %cst = arith.constant 1.000000e+00
        Moved %cst_0 = arith.constant 2.000000e+00
    "#]]
    .assert_eq(&changes(&finished(source, "canonicalize"), 0, 1));
}

#[test]
fn a_refined_type_is_a_change_in_place() {
    let source =
        function("%a = tosa.exp %x : (T) -> tensor<?xf32>\n%b = tosa.abs %a : (tensor<?xf32>) -> T\nreturn %b : T");
    expect![[r#"
        Changed %0 = tosa.exp %arg0
        Changed %1 = tosa.abs %0
    "#]]
    .assert_eq(&changes(&finished(&source, "tosa-infer-shapes"), 0, 1));
}

#[test]
fn a_diff_has_every_line_of_both_stages_once_and_in_order() {
    let model = include_str!("../../../static/examples/keras_while_f32.mlir");
    let source = format!("{model}\n// -----\n{}", include_str!("../../../static/examples/softmax.mlir"));
    let engine = finished(&source, "--split-input-file --tosa-to-scf --tosa-to-linalg-pipeline --canonicalize");
    let last = engine.report().stages.len() - 1;
    let all_lines = |stage| Vec::from_iter(0..engine.folded_text(stage).unwrap().trim_end().lines().count());
    for (before, after) in (1..=last).map(|stage| (stage - 1, stage)).chain([(0, last), (last, 0)]) {
        let rows = engine.diff(before, after).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().filter_map(|row| row.before)), all_lines(before));
        assert_eq!(Vec::from_iter(rows.iter().filter_map(|row| row.after)), all_lines(after));
    }
    assert_eq!(changes(&engine, last, last), "");
    assert_eq!(engine.diff(0, last + 1), None);
}

fn listed(uses: &[RuleUse]) -> String {
    let line = |used: &RuleUse| {
        format!("{} x{} from line {}: {}\n", used.rule, used.count, used.first.unwrap().line, used.sentence)
    };
    uses.iter().map(line).collect()
}

#[test]
fn rules_are_counted_by_op_however_often_they_are_tried() {
    let clamp = "tosa.clamp %b {min_val = 0.0 : f32, max_val = 6.0 : f32} : (T) -> T";
    let source = function(&format!(
        "%a = tosa.exp %x : (T) -> T\n%b = tosa.abs %a : (T) -> T\n%c = {clamp}\n%dead = tosa.log %x : (T) -> T\nreturn %c : T"
    ));
    let engine = finished(&source, "canonicalize,tosa-to-linalg");
    let (tidied, lowered) = (engine.rules(1).unwrap(), engine.rules(2).unwrap());
    expect![[r#"
        erase_unused x1 from line 5: Erases an op that has no effect and whose results nothing uses.
    "#]]
    .assert_eq(&listed(&tidied.fired));
    expect![[r#"
        drop_boundless_clamp x1 from line 4: 'tosa.clamp': its range is not all of f32
        merge_clamps x1 from line 4: 'tosa.clamp': its input does not come from tosa.clamp
    "#]]
    .assert_eq(&listed(&tidied.declined));
    expect![[r#"
        lower_elementwise x3 from line 2: Computes each element in the body of a linalg.generic, whose indexing maps do the broadcasting.
    "#]]
    .assert_eq(&listed(&lowered.fired));
    assert_eq!((engine.rules(0), engine.rules(3)), (None, None));
}

#[test]
fn a_failed_pass_tells_which_rule_declined() {
    let source = "func.func @f(%x: tensor<4x8xf32>) -> tensor<*xf32> {
      %0 = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<4x8xf32>) -> tensor<*xf32>
      return %0 : tensor<*xf32>
    }";
    expect![[r#"
        lower_reduction x1 from line 2: 'tosa.reduce_sum': its result is unranked
    "#]]
    .assert_eq(&listed(&finished(source, "tosa-to-linalg").rules(1).unwrap().declined));
}

#[test]
fn the_passes_on_loop_bodies_say_why_they_leave_an_op() {
    let source = "func.func @f(%a: memref<f32>, %b: memref<f32>, %x: f32) {
        affine.for %i = 0 to 3 {
          affine.store %x, %a[] : memref<f32>
          affine.store %x, %b[] : memref<f32>
          %y = affine.load %a[] : memref<f32>
        }
        return
      }";
    let declined = |pass| listed(&finished(source, pass).rules(1).unwrap().declined);
    expect![[r#"
        unroll_loop x1 from line 2: 'affine.for': it has fewer turns than the factor of 4; unroll-up-to-factor would unroll it
        hoist_affine_invariant x1 from line 3: 'affine.store': another op in the loop, 'affine.load', uses the same buffer
        hoist_affine_invariant x1 from line 5: 'affine.load': another op in the loop, 'affine.store', writes the same buffer
        forward_store x1 from line 5: 'affine.load': 'affine.store' may write the element between two accesses, through a buffer that may be the same memory
    "#]].assert_eq(
        &["affine-loop-unroll", "affine-loop-invariant-code-motion", "affine-scalrep"].map(declined).concat(),
    );
}

#[test]
fn fusion_says_why_it_leaves_two_nests_apart() {
    let declined = |source: &str| {
        let reasons = |part: &str| listed(&finished(part, "affine-loop-fusion").rules(1).unwrap().declined);
        source.split("// -----").map(reasons).collect::<String>()
    };
    expect![[r#"
        fuse_producer x1 from line 6: 'affine.for': fusing would do 1.68 times the work, and compute-tolerance allows 1.3
        fuse_producer x1 from line 5: 'affine.for': it cannot go into the nest that reads its buffer, where iteration (i) reads what (i - 1) wrote
        fuse_producer x1 from line 5: 'affine.for': a 'memref.copy' has to run after the first nest and before the second
        fuse_producer x1 from line 5: 'affine.for': the other nest may reach further, so it would run iterations that it does not have
        fuse_producer x1 from line 7: 'affine.for': how often a loop runs is not known, and so neither is the cost of fusing
        fuse_producer x1 from line 5: 'affine.for': a subscript is no plain sum of counters and symbols
    "#]].assert_eq(&declined(include_str!("../../../tests/files/affine-loop-fusion/declining.mlir")));
    expect![[r#"
        fuse_producer x1 from line 7: 'affine.for': a 'memref.copy' between the two nests writes memory that one of them writes
        fuse_producer x1 from line 6: 'affine.for': its iteration (4) reads an element, and would run after (3) of the other nest, which writes it
        fuse_producer x1 from line 5: 'affine.for': it updates a buffer in place, and would do so twice
        fuse_producer x1 from line 5: 'affine.for': elements that may be read later would no longer be written
        sink_sequential_loops x1 from line 10: 'affine.for': the turns of a loop that would move outwards may depend on each other
    "#]].assert_eq(&declined(include_str!("../../../tests/files/affine-loop-fusion/faults.mlir")));
}
