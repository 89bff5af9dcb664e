//! The outline of the input's layers.

use crate::common::finished;
use stepdown_core::engine::layers::{LayerRequest, Layers};

const RESNET: &str = include_str!("../../../static/examples/torch_resnet18_elided.mlir");

fn all() -> LayerRequest {
    LayerRequest { count: usize::MAX, ..LayerRequest::default() }
}

/// Each row as its line in the source, its op with a dot for each level, its name and its shape.
fn rows(layers: Option<Layers>) -> Vec<String> {
    let rows = layers.into_iter().flat_map(|layers| layers.rows);
    rows.map(|it| format!("{} {}{} '{}' {}", it.source_line, ".".repeat(it.depth), it.op, it.name, it.shape)).collect()
}

#[test]
fn a_network_is_listed_without_its_constants_and_can_be_searched() {
    let engine = finished(RESNET, "");
    let top = rows(engine.layers(&LayerRequest { count: 3, ..all() }));
    assert_eq!(top, ["2 @main '' ", "127 .tosa.transpose '' 1x224x224x3xf32", "128 .tosa.conv2d '' 1x112x112x64xf32"]);

    let convolutions = LayerRequest { search: "CONV".into(), ..all() };
    let lines: Vec<_> = engine.layers(&convolutions).unwrap().rows.iter().map(|row| row.line).collect();
    assert_eq!(lines.len(), RESNET.matches("tosa.conv2d").count());
    let around = |selected| {
        let layers = engine.layers(&LayerRequest { selected, ..convolutions.clone() }).unwrap();
        (layers.previous, layers.selected, layers.next)
    };
    assert_eq!(around(None), (None, None, Some(lines[0])));
    assert_eq!(around(Some(lines[1])), (Some(lines[0]), Some(1), Some(lines[2])));
    assert_eq!(around(Some(lines[1] + 1)), (Some(lines[1]), None, Some(lines[2])));

    let past_the_end = engine.layers(&LayerRequest { first: 999, count: 5, ..convolutions }).unwrap();
    assert_eq!((past_the_end.first, past_the_end.rows.len()), (lines.len() - 5, 5));
    assert_eq!(finished("func.func @broken(", "").layers(&all()), None);
}

#[test]
fn rows_have_the_names_of_their_locations_and_nest_in_control_flow() {
    let source = r#"func.func private @outside(memref<4xf32>)
        func.func @f(%x: tensor<4xf32>, %m: memref<4xf32>, %go: i1) {
          %0 = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32> loc(fused["Exp:", "model/exp"])
          %1 = tosa.abs %0 : (tensor<4xf32>) -> tensor<4xf32> loc(callsite("head"("a.py":1:2) at "b.py":3:4))
          scf.if %go {
            %zero = arith.constant 0.0 : f32
            linalg.fill ins(%zero : f32) outs(%m : memref<4xf32>) loc("a.py":5:6)
            func.call @outside(%m) : (memref<4xf32>) -> ()
          }
          return
        }"#;
    let engine = finished(source, "");
    let expected = [
        "2 @f '' ",
        "3 .tosa.exp 'model/exp' 4xf32",
        "4 .tosa.abs 'head' 4xf32",
        "5 .scf.if '' ",
        "7 ..linalg.fill '' memref<4xf32>",
        "8 ..func.call @outside '' ",
    ];
    assert_eq!(rows(engine.layers(&all())), expected);
    assert_eq!(rows(engine.layers(&LayerRequest { search: "4xf32 model".into(), ..all() })), expected[1..2]);
}
