//! The page's op reference, and its explorer of indexing maps.

use stepdown_core::engine::Engine;
use stepdown_core::engine::indexing::{Cell, Indexing};
use stepdown_core::engine::reference::{OpReference, named, search};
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
        Cell::Other | Cell::Earlier => '.',
        Cell::Reduced => 'o',
        Cell::Current => 'X',
    };
    let image: Vec<String> = operands[0].cells.iter().map(|row| row.iter().map(sign).collect()).collect();
    assert_eq!(image, [".....", "..ooo", "..ooo", "..Xoo", "....."]);
    assert_eq!(operands[0].slice, "0, 0:5, 0:5, 0");
    assert!(operands[2].is_read && operands[2].is_written);
}

fn tiled_nest(rows: i64, columns: i64, point: &[i64]) -> Option<Indexing> {
    let ty = format!("memref<{rows}x{columns}xf32>");
    let source = format!(
        "func.func @main(%a: {ty}, %b: {ty}) {{
          affine.for %i = 0 to {rows} step 2 {{
            affine.for %j = 0 to {columns} step 2 {{
              affine.for %ii = affine_map<(d0) -> (d0)>(%i) to affine_map<(d0) -> (d0 + 2)>(%i) {{
                affine.for %jj = affine_map<(d0) -> (d0)>(%j) to min affine_map<(d0) -> (d0 + 2, {columns})>(%j) {{
                  %x = affine.load %a[%ii, %jj] : {ty}
                  affine.store %x, %b[%ii, %jj] : {ty}
                }}
              }}
            }}
          }}
          return
        }}"
    );
    let engine = Engine::finished(&source, "", false);
    let line = engine.folded_text(0)?.lines().position(|line| line.contains("affine.for"))?;
    engine.indexing(Pick { stage: 0, line }, point)
}

#[test]
fn a_tiled_nest_shows_its_order_of_visits() {
    let Indexing { loops, is_rectangular, operands } = tiled_nest(4, 3, &[0, 1, 1, 5]).unwrap();
    assert!(!is_rectangular);
    assert_eq!(loops.iter().map(|it| (it.counter, it.range)).collect::<Vec<_>>(), [(0, 2), (2, 2), (1, 2), (2, 1)]);
    assert_eq!(operands[1].element, [1, 2]);
    assert_eq!(operands[1].expressions, ["%arg4", "%arg5"]);
    assert_eq!(operands[1].visits, [[1, 2, 5], [3, 4, 6], [7, 8, 11], [9, 10, 12]]);
    assert_eq!(operands[1].cells[1], [Cell::Earlier, Cell::Earlier, Cell::Current]);
    assert_eq!(operands[1].cells[2], [Cell::Other; 3]);
}

#[test]
fn the_order_is_known_far_into_a_large_nest() {
    let Indexing { operands, .. } = tiled_nest(100_000, 100_000, &[40_000, 30_000]).unwrap();
    assert_eq!(operands[0].slice, "80000:80008, 60000:60012");
    assert_eq!(operands[0].visits[1][..4], [3, 4, 7, 8]);
    assert_eq!(operands[0].visits[7][11], 96);
}

#[test]
fn the_neighbours_far_into_a_long_reduction_are_marked() {
    let source = "func.func @f(%a: tensor<1x25088xf32>, %b: tensor<25088x4xf32>, %c: tensor<1x4xf32>) -> tensor<1x4xf32> {
      %0 = linalg.matmul ins(%a, %b : tensor<1x25088xf32>, tensor<25088x4xf32>) outs(%c : tensor<1x4xf32>) -> tensor<1x4xf32>
      return %0 : tensor<1x4xf32>
    }";
    let engine = Engine::finished(source, "", false);
    let Indexing { operands, .. } = engine.indexing(Pick { stage: 0, line: 2 }, &[0, 0, 21_000]).unwrap();
    assert_eq!(operands[0].cells[0][..3], [Cell::Current, Cell::Reduced, Cell::Reduced]);
}

#[test]
fn an_index_that_is_known_only_at_run_time_is_said_to_be_assumed() {
    let source = "func.func @f(%m: memref<16xf32>, %n: index) {
      affine.for %i = 0 to 8 {
        %c2 = arith.constant 2 : index
        %v = affine.load %m[%i + symbol(%n)] : memref<16xf32>
        affine.store %v, %m[%i + symbol(%c2)] : memref<16xf32>
      }
      return
    }";
    let Indexing { operands, .. } =
        Engine::finished(source, "", false).indexing(Pick { stage: 0, line: 2 }, &[]).unwrap();
    assert_eq!(Vec::from_iter(operands.iter().map(|it| it.is_assumed)), [true, false]);
    assert_eq!(operands[1].element, [2]);
}

#[test]
fn a_search_ranks_names_above_meanings_and_knows_those_of_frameworks() {
    let entries = entries();
    let found = |words| search(&entries, words).iter().map(|entry| &entry.name["tosa.".len()..]).collect::<Vec<_>>();
    assert_eq!(found("conv")[..4], ["conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"]);
    assert!(found("conv").contains(&"cast"));
    let best = [
        ("relu", "clamp"),
        ("torch.nn.ReLU6", "clamp"),
        ("max pool", "max_pool2d"),
        ("nn.Linear", "matmul"),
        ("tosa.transpose", "transpose"),
        ("Permute", "transpose"),
        ("LayerNorm", "rsqrt"),
    ];
    for (words, op) in best {
        assert_eq!(found(words).first(), Some(&op), "{words}");
    }
    assert_eq!((found(" ").len(), found("tosa.").len()), (entries.len(), entries.len()));
    assert!(found("zebra").is_empty() && found("€").is_empty());
}

#[test]
fn an_address_may_leave_out_the_dialect() {
    let entries = entries();
    let name = |wanted| named(&entries, wanted).map(|entry| entry.name.as_str());
    for entry in &entries {
        assert_eq!([name(&entry.name), name(&entry.name["tosa.".len()..])], [Some(entry.name.as_str()); 2]);
    }
    assert_eq!([name("relu"), name("conv2"), name("")], [Some("tosa.clamp"), None, None]);
}
