//! Format, and going on from a stage.

use crate::common::finished;

#[test]
fn format_keeps_comments_and_names_what_went() {
    let source = "\u{feff}// top\r\n!t = tensor<4xf32>\r\nfunc.func @f(%x: !t) -> !t attributes {url = \"a\\\"//b\"} {\r\n\
                  // above é\r\n%y = tosa.exp   %x : (!t) -> !t // beside\r\nreturn %y : !t }\r\n// end\r\n\
                  {-# dialect_resources: { builtin: { spare: \"0x0400000001\" } }, external_resources: { a: { b: true } } #-}";
    let formatted = finished(source, "").formatted().unwrap();
    let expected = r#"// top
module {
  func.func @f(%arg0: tensor<4xf32>) -> tensor<4xf32> attributes {url = "a\22//b"} {
    // above é
    %0 = tosa.exp %arg0 : (tensor<4xf32>) -> tensor<4xf32> // beside
    return %0 : tensor<4xf32>
  }
}
// end
"#;
    assert_eq!(formatted.module, expected);
    assert_eq!(
        formatted.changes,
        [
            "replaced 2 value names",
            "replaced 1 alias name",
            "dropped 1 unused resource",
            "dropped the external resources"
        ]
    );
    let again = finished(expected, "").formatted().unwrap();
    assert_eq!((again.module.as_str(), again.changes.len()), (expected, 0));
}

#[test]
fn format_keeps_parts_locations_and_constants_whatever_the_flags() {
    let part =
        "func.func @f() {\n// note\n%0 = arith.constant dense<[1, 2, 3]> : tensor<3xi8> loc(\"here\")\nreturn }\n";
    let flags = "--split-input-file --mlir-elide-elementsattrs-if-larger=1";
    let module = finished(&format!("{part}// -----\n{part}"), flags).formatted().unwrap().module;
    for (kept, count) in [("// -----", 1), ("// note\n    %cst", 2), ("[1, 2, 3]", 2), ("loc(\"here\")", 2)] {
        assert_eq!(module.matches(kept).count(), count, "{kept} in {module}");
    }
    assert_eq!(finished(&format!("{part}// -----\nwrong"), flags).formatted(), None);
}

#[test]
fn going_on_from_any_stage_ends_in_the_same_ir() {
    let whole = finished(include_str!("../../../static/examples/dense_layer.mlir"), "--tosa-to-linalg-pipeline --cse");
    let last = whole.report().stages.len() - 1;
    for stage in 0..=last {
        let rest = whole.continued_from(stage).unwrap();
        let engine = finished(&rest.module, &rest.pipeline.unwrap());
        assert_eq!((engine.report().stages.len() - 1, engine.report().pipeline.len()), (last - stage, 0));
        assert_eq!(engine.text(last - stage), whole.text(last));
    }
}
