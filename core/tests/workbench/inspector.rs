//! What the inspector tells of an op's operands, and how it works out an element.

use crate::common::finished;
use stepdown_core::engine::Engine;
use stepdown_core::engine::check::{Given, Inputs, Worked};
use stepdown_core::engine::trace::{Operand, Pick, Target};

const DSCNN: &str = include_str!("../../../static/examples/keras_dscnn_int8.mlir");
const LOWERING: &str = "tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith";

const LAYER: &str = r#"func.func @f(%image: tensor<1x2x2x1xi8>) -> tensor<1x2x2x2xi8> {
  %w = "tosa.const"() <{values = dense<[[[[1], [2]]], [[[-3], [4]]]]> : tensor<2x1x2x1xi8>}> : () -> tensor<2x1x2x1xi8>
  %b = "tosa.const"() <{values = dense<[100, -7]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %low = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %none = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %m = "tosa.const"() <{values = dense_resource<m> : tensor<2xi32>}> : () -> tensor<2xi32>
  %s = "tosa.const"() <{values = dense<[30, 33]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %sums = tosa.conv2d %image, %w, %b, %low, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>, stride = array<i64: 1, 1>} : (tensor<1x2x2x1xi8>, tensor<2x1x2x1xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi32>
  %out = tosa.rescale %sums, %m, %s, %none, %low {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<1x2x2x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
  return %out : tensor<1x2x2x2xi8>
}
{-# dialect_resources: { builtin: { m: "0x040000000000004000000040" } } #-}"#;

fn line_with(engine: &Engine, stage: usize, text: &str) -> Pick {
    let line = engine.folded_text(stage).and_then(|ir| ir.lines().position(|line| line.contains(text)));
    Pick { stage, line: line.unwrap_or(usize::MAX) }
}

/// Each operand and result as `role name = constant`.
fn told(engine: &Engine, stage: usize, op: &str) -> Vec<String> {
    let trace = engine.trace(&Target::Line(line_with(engine, stage, op)));
    let tell = |Operand { role, written_name, facts }: Operand| {
        let constant = facts.constant.map_or(String::new(), |constant| format!(" = {constant}"));
        format!("{role} {}{constant}", written_name.as_deref().unwrap_or("?"))
    };
    trace.into_iter().flat_map(|trace| [trace.operands, trace.results]).flatten().map(tell).collect()
}

fn checked(source: &str, pipeline: &str, inputs: &Inputs) -> Engine {
    let mut engine = finished(source, pipeline);
    engine.start_check(inputs);
    while engine.step_check() {}
    engine
}

fn steps(worked: Option<Worked>) -> Vec<String> {
    let steps = worked.into_iter().flat_map(|worked| worked.steps);
    steps.map(|step| format!("{}: {} = {}", step.what, step.formula, step.value).replace(":  = ", ": ")).collect()
}

#[test]
fn operands_have_their_roles_the_users_names_and_small_values() {
    let engine = finished(LAYER, LOWERING);
    assert_eq!(
        told(&engine, 0, "tosa.conv2d"),
        [
            "input %image",
            "weight %w = [1, 2, -3, 4]",
            "bias %b = [100, -7]",
            "input_zp %low = -128",
            "weight_zp %zero = 0",
            "result %sums"
        ]
    );
    assert_eq!(told(&engine, 1, "tosa.rescale")[..2], ["input %sums", "multiplier %m = [1073741824, 1073741824]"]);
    // The padded input is a pass's own, and the convolution's result has taken the place of the user's.
    let lowered = told(&engine, 4, "linalg.conv_2d");
    assert_eq!(lowered[..3], ["inputs[0] ?", "inputs[1] %w = [1, 2, -3, 4]", "inputs[2] ? = -128"]);
    assert_eq!(lowered.last().unwrap(), "result %sums");
}

#[test]
fn a_name_is_not_lent_to_what_an_upgrade_made_and_tells_results_apart() {
    let source = r#"func.func @f(%x: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %y = "tosa.negate"(%x) : (tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %pair:2 = tosa.rfft2d %y : (tensor<1x2x2xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xf32>)
  return %pair#1 : tensor<1x2x2xf32>
}"#;
    let engine = finished(source, "");
    assert_eq!(told(&engine, 0, "tosa.negate"), ["input1 %x", "input1_zp ? = 0.0", "output_zp ? = 0.0", "result %y"]);
    assert_eq!(told(&engine, 0, "tosa.rfft2d")[1..], ["output_real %pair#0", "output_imag %pair#1"]);
}

#[test]
fn a_rescale_has_its_scale_and_reads_a_zero_point_as_it_says() {
    let engine = finished(&LAYER.replace("output_unsigned = false", "output_unsigned = true"), "");
    let scale = engine.trace(&Target::Source(10)).unwrap().scale.unwrap();
    assert_eq!((scale.range.as_str(), scale.channels, scale.each.join(" ")), ("0.125 to 1.0", 2, "1.0 0.125".into()));
    assert_eq!(told(&engine, 0, "tosa.rescale")[4], "output_zp %low = 128 (stored as -128)");
    assert_eq!(engine.trace(&Target::Source(9)).unwrap().scale, None);
}

#[test]
fn an_element_of_a_layer_is_worked_out() {
    let mut inputs = Inputs::default();
    inputs.given.insert(0, Given::Typed("10, -20, 127, 5".into()));
    let mut engine = checked(LAYER, LOWERING, &inputs);
    let mut of = |stage, op, index: &[usize]| steps(engine.work_out(line_with(&engine, stage, op), index));
    assert_eq!(
        of(0, "tosa.conv2d", &[0, 0, 0, 1]),
        ["Sum of 2 products: (10 - (-128)) × (-3) + (-20 - (-128)) × 4 = 18", "Plus bias[1]: 18 + (-7) = 11"]
    );
    // An index is brought within the result.
    assert_eq!(
        of(0, "tosa.conv2d", &[9, 9, 9]),
        ["Sum of 1 product, with 1 more in the padding: (5 - (-128)) × 1 = 133", "Plus bias[0]: 133 + 100 = 233"]
    );
    assert_eq!(
        of(0, "tosa.rescale", &[]),
        [
            "input[0, 0, 0, 0]: 454",
            "Times 1.0, the scale of channel 0: round(454 × 1073741824 / 2^30) = 454",
            "Plus output_zp: 454 + (-128) = 326",
            "Limited to the range from -128 to 127: 127"
        ]
    );
    let lowered = of(4, "linalg.conv_2d", &[0, 0, 0, 1]);
    assert_eq!(lowered[1], "After 1 turn: -421", "{lowered:?}");
    assert_eq!(lowered[lowered.len() - 2..], ["arith.muli: (108, 4) = 432", "arith.addi: (-421, 432) = 11"]);
}

/// Works out some elements of each op that can be, and gives the names of those ops.
fn ops_that_agree(source: &str, stages: &[usize]) -> Vec<String> {
    let (mut engine, mut names) = (checked(source, LOWERING, &Inputs::default()), Vec::new());
    for &stage in stages.iter().filter(|&&stage| engine.folded_text(stage).is_some()).collect::<Vec<_>>() {
        let mut next = engine.trace(&Target::First(stage));
        while let Some(trace) = next {
            next = trace.next.and_then(|line| engine.trace(&Target::Line(Pick { stage, line })));
            let is_in_body = trace.results.first().is_none_or(|it| !it.facts.ty.starts_with("tensor"));
            if !trace.can_be_worked_out || is_in_body {
                continue;
            }
            for index in [[0; 5], [0, 1, 2, 3, 1], [usize::MAX; 5]] {
                // The run may not pass an op in a branch.
                let Some(Worked { steps, value, .. }) = engine.work_out(trace.pick, &index) else { continue };
                // A sum of floats may have been grouped otherwise.
                let own = steps.iter().rfind(|step| !step.what.contains("order of the run")).map(|step| &step.value);
                let is_near = |own: &String| match (own.parse::<f64>(), value.parse::<f64>()) {
                    (Ok(a), Ok(b)) if own.contains('.') => (a - b).abs() <= 1e-4 * b.abs().max(1.0),
                    _ => false,
                };
                assert!(own.is_some_and(|own| *own == value || is_near(own)), "{value} of {:?}: {steps:?}", trace.name);
                names.push(trace.name.name.clone());
            }
        }
    }
    names
}

#[test]
fn the_steps_end_in_what_the_run_computed() {
    let mut names = ops_that_agree(DSCNN, &[0, 4]);
    for example in include_str!("../../../static/examples/ops.mlir").split("// -----") {
        names.extend(ops_that_agree(example, &[0, 4]));
    }
    let tosa = "conv2d conv3d depthwise_conv2d transpose_conv2d matmul rescale avg_pool2d max_pool2d reduce_sum \
                reduce_product reduce_max argmax add mul negate clamp select cast table exp";
    let linalg = "linalg.generic linalg.conv_2d_nhwc_fhwc_q linalg.pooling_nhwc_sum linalg.reduce linalg.transpose";
    for name in tosa.split(' ').map(|op| format!("tosa.{op}")).chain(linalg.split(' ').map(str::to_owned)) {
        assert!(names.contains(&name), "no {name} was worked out");
    }
}

#[test]
fn the_page_is_told_of_a_switch_where_the_command_is_told_of_a_flag() {
    let faulty = include_str!("../../../static/examples/crashes/double_negation.mlir");
    let old = "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
      %0 = tosa.negate %x : (tensor<2xf32>) -> tensor<2xf32>\n return %0 : tensor<2xf32> }";
    for (source, as_mlir_22) in [(faulty, false), (old, true), (r#""my.op"() : () -> ()"#, true)] {
        let report = Engine::finished(source, "canonicalize", as_mlir_22).report();
        let message = report.diagnostics().next().unwrap();
        let (help, in_page) = (message.help.clone().unwrap(), message.help_in_page.clone().unwrap());
        assert!(help.contains("--") && !in_page.contains("--") && in_page.contains("As MLIR 22"), "{help}; {in_page}");
    }
}

#[test]
fn the_values_that_are_not_listed_are_counted() {
    let source = format!(
        "func.func @f(%x: i32) {{\n\"a.b\"({}) : ({}) -> ()\nreturn }}",
        ["%x"; 15].join(", "),
        ["i32"; 15].join(", ")
    );
    let trace = finished(&source, "").trace(&Target::Line(Pick { stage: 0, line: 2 })).unwrap();
    assert_eq!((trace.operands.len(), trace.unlisted_values), (12, 3));
}
