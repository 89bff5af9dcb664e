//! The page's op reference, and its explorer of indexing maps.

use stepdown_core::engine::Engine;
use stepdown_core::engine::indexing::{Cell, Indexing};
use stepdown_core::engine::reference::OpReference;
use stepdown_core::engine::trace::Pick;
use stepdown_core::{Options, run};

fn entries() -> Vec<OpReference> {
    Engine::op_reference(include_str!("../../../static/examples/ops.mlir"))
}

fn mentions(ir: &str, op: &str) -> bool {
    ir.contains(&format!("{op} ")) || ir.contains(&format!("\"{op}\""))
}

#[test]
fn every_tosa_op_has_an_example() {
    let listed = include_str!("../../../docs/reference/ops.md").lines().filter_map(|row| row.strip_prefix("| `tosa."));
    let ops: Vec<_> = listed.filter_map(|row| row.split_once('`')).map(|(name, _)| format!("tosa.{name}")).collect();
    assert_eq!(entries().into_iter().map(|entry| entry.name).collect::<Vec<_>>(), ops);
    assert_eq!(ops.len(), 94);
}

#[test]
fn every_example_runs_and_loses_its_op_to_the_pass_that_is_named() {
    for OpReference { name, lowered_by, source, pipeline, .. } in entries() {
        let outcome = run(&source, &pipeline, &Options::default());
        let output = outcome.output().unwrap_or_else(|| panic!("{name}: {:?}", outcome.diagnostics));
        assert_eq!(mentions(output, &name), lowered_by.is_none(), "{name}: {output}");
        assert!(lowered_by.is_none_or(|pass| pipeline.contains(&pass)), "{name}");
    }
}

fn indexing(op: &str, lowered: &str, point: &[i64]) -> Option<Indexing> {
    let entry = entries().into_iter().find(|entry| entry.name == op)?;
    let mut engine = Engine::open(&entry.source, &entry.pipeline, false);
    engine.step();
    let line = engine.folded_text(1)?.lines().position(|line| line.contains(lowered))?;
    engine.indexing(Pick { stage: 1, line }, point)
}

#[test]
fn a_broadcast_operand_stays_in_its_one_row() {
    let Indexing { loops, operands, .. } = indexing("tosa.add", "arith.addf", &[1, 9]).unwrap();
    assert_eq!(loops.iter().map(|it| (it.at, it.range)).collect::<Vec<_>>(), [(1, 2), (2, 3)]);
    let used: Vec<_> = operands.iter().map(|it| (it.element.as_slice(), it.is_read, it.is_written)).collect();
    assert_eq!(used, [(&[1, 2][..], true, false), (&[0, 2], true, false), (&[1, 2], false, true)]);
    assert_eq!(indexing("tosa.add", "return", &[]), None);
}

#[test]
fn a_convolution_shows_its_window() {
    let Indexing { operands, .. } = indexing("tosa.conv2d", "linalg.conv", &[0, 1, 2, 1, 2, 0]).unwrap();
    let sign = |cell: &Cell| match cell {
        Cell::Other => '.',
        Cell::Reduced => 'o',
        Cell::Current => 'X',
    };
    let image: Vec<String> = operands[0].cells.iter().map(|row| row.iter().map(sign).collect()).collect();
    assert_eq!(image, [".....", "..ooo", "..ooo", "..Xoo", "....."]);
    assert_eq!(operands[0].slice, "0, 0:5, 0:5, 0");
    assert!(operands[2].is_read && operands[2].is_written);
}
