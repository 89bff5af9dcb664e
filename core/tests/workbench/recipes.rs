//! What is advised for an op that TOSA lacks verifies in MLIR 22's form, lowers, and computes what that op means.

#![cfg(test)]

use crate::common::{TO_LOOPS, finished};
use crate::fixes::{applied, messages};
use regex::Regex;
use stepdown_core::Code;

const X: [f64; 4] = [-4.0, -0.5, 2.0, 7.0];
const Y: [f64; 4] = [4.0, 0.25, 2.0, 9.0];
const MATRIX: &str = "tensor<2x2xf32>";

/// Holds the help against the fix, and gives what the fixed module computes. `%x` and `%y` are 2x2 matrices.
fn computed(op: &str, element: &str, result: &str) -> Vec<f64> {
    let ty = MATRIX.replace("f32", element);
    let constant = |values: [f64; 4]| {
        let [a, b, c, d] = values.map(|it| if element == "f32" { format!("{it:?}") } else { it.ceil().to_string() });
        format!("\"tosa.const\"() <{{values = dense<[[{a}, {b}], [{c}, {d}]]> : {ty}}}> : () -> {ty}")
            .replace("-0]", "0]")
    };
    let (x, y, inputs) = (constant(X), constant(Y), vec![&*ty; op.matches('%').count()].join(", "));
    let source = format!(
        "func.func @main() -> {result} {{\n  %x = {x}\n  %y = {y}\n  %r = {op} : ({inputs}) -> {result}\n  return %r : {result}\n}}"
    );
    let [error] = &messages(&source, "")[..] else { panic!("{op}: {:?}", messages(&source, "")) };
    let ([fix], Some(help), Code::UnknownOp) = (&error.fixes[..], &error.help, error.code) else {
        panic!("{op}: {error:?}")
    };
    let fixed = applied(&source, fix);
    let named = Regex::new(r"tosa\.\w+").unwrap();
    let is_unused = |name: &&str| !fixed.contains(name) && !help.contains("for ");
    assert_eq!(named.find_iter(help).map(|name| name.as_str()).find(is_unused), None, "{fixed}");
    assert_eq!(messages(&fixed, "--as-mlir-22"), [], "{fixed}");

    let printed = finished(&fixed, TO_LOOPS).execute(&Default::default()).unwrap();
    let elements = printed.split(['<', '>']).nth(1).unwrap().replace("true", "1").replace("false", "0");
    let number = |text: &str| match text.strip_prefix("0x") {
        Some(bits) => f32::from_bits(u32::from_str_radix(bits, 16).unwrap()).into(),
        None => text.parse().unwrap(),
    };
    elements.split(['[', ']', ',', ' ']).filter(|text| !text.is_empty()).map(number).collect()
}

fn assert_computes(op: &str, element: &str, result: &str, expected: &[f64]) {
    let found = computed(op, element, result);
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-5 * b.abs().max(0.1);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{op}: {found:?}, not {expected:?}"
    );
}

#[test]
fn elementwise_ops_of_floats() {
    type Meaning = fn(f64, f64) -> f64;
    let ops: &[(&str, Meaning)] = &[
        ("tosa.relu %x", |x, _| x.max(0.0)),
        ("relu %x", |x, _| x.max(0.0)),
        ("\"tosa.relu6\"(%x)", |x, _| x.clamp(0.0, 6.0)),
        ("tosa.hardtanh %x", |x, _| x.clamp(-1.0, 1.0)),
        ("tosa.leaky_relu %x {alpha = 0.2 : f32}", |x, _| if x > 0.0 { x } else { 0.2 * x }),
        ("tosa.prelu %x, %y", |x, y| if x > 0.0 { x } else { y * x }),
        ("tosa.elu %x", |x, _| if x > 0.0 { x } else { x.exp_m1() }),
        ("tosa.gelu %x", |x, _| x * libm::erfc(-x / 2f64.sqrt()) / 2.0),
        ("tosa.silu %x", |x, _| x / (1.0 + (-x).exp())),
        ("tosa.hard_sigmoid %x", |x, _| (x / 6.0 + 0.5).clamp(0.0, 1.0)),
        ("tosa.hardswish %x", |x, _| x * (x / 6.0 + 0.5).clamp(0.0, 1.0)),
        ("tosa.softplus %x", |x, _| x.exp().ln_1p()),
        ("tosa.sqrt %y", |_, y| y.sqrt()),
        ("tosa.square %x", |x, _| x * x),
        ("tosa.div %x, %y", |x, y| x / y),
        ("tosa.divide %x, %y", |x, y| x / y),
        ("tosa.tan %x", |x, _| x.tan()),
        ("tosa.log2 %y", |_, y| y.log2()),
        ("tosa.log10 %y", |_, y| y.log10()),
        ("tosa.exp2 %x", |x, _| x.exp2()),
        ("tosa.sign %x", |x, _| x.signum()),
        ("tosa.log1p %y", |_, y| y.ln_1p()),
        ("tosa.expm1 %x", |x, _| x.exp_m1()),
        ("tosa.sinh %x", |x, _| x.sinh()),
        ("tosa.cosh %x", |x, _| x.cosh()),
        ("tosa.dropout %x", |x, _| x),
    ];
    for (op, meaning) in ops {
        assert_computes(op, "f32", MATRIX, &[0, 1, 2, 3].map(|at| meaning(X[at], Y[at])));
    }
}

#[test]
fn comparisons_and_integers() {
    assert_computes("tosa.less %x, %y", "f32", "tensor<2x2xi1>", &[1.0, 1.0, 0.0, 1.0]);
    assert_computes("tosa.less_equal %y, %x", "f32", "tensor<2x2xi1>", &[0.0, 0.0, 1.0, 0.0]);
    assert_computes("tosa.not_equal %x, %y", "i32", "tensor<2x2xi1>", &[1.0, 1.0, 0.0, 1.0]);
    assert_computes("tosa.relu %x", "i8", "tensor<2x2xi8>", &[0.0, 0.0, 2.0, 7.0]);
    assert_computes("tosa.divide %x, %y", "i32", "tensor<2x2xi32>", &[-1.0, 0.0, 1.0, 0.0]);
    for element in ["f32", "i32"] {
        assert_computes("tosa.argmin %y {axis = 1 : i32}", element, "tensor<2xi32>", &[1.0, 0.0]);
    }
}

#[test]
fn ops_along_an_axis() {
    let share = |own: usize, other: usize| X[own].exp() / (X[own].exp() + X[other].exp());
    let of_rows = [share(0, 1), share(1, 0), share(2, 3), share(3, 2)];
    assert_computes("tosa.softmax %x", "f32", MATRIX, &of_rows);
    assert_computes("tosa.log_softmax %x {dim = -1}", "f32", MATRIX, &of_rows.map(f64::ln));
    let of_columns = [share(0, 2), share(1, 3), share(2, 0), share(3, 1)];
    assert_computes("\"tosa.softmax\"(%x) <{axis = 0 : i32}>", "f32", MATRIX, &of_columns);
    assert_computes("tosa.reduce_mean %x {axis = 1 : i32}", "f32", "tensor<2x1xf32>", &[-2.25, 4.5]);
    assert_computes("tosa.mean %x {axis = 0 : i32}", "f32", "tensor<2xf32>", &[-1.0, 3.25]);
    assert_computes("tosa.mean %x", "f32", "tensor<f32>", &[1.125]);
    assert_computes("tosa.flatten %x", "f32", "tensor<4xf32>", &X);
}

#[test]
fn a_recipe_that_the_op_says_too_little_for_is_only_told() {
    let source = "func.func @f(%x: tensor<?xf32>) {
      %0 = tosa.mean %x {axis = 0 : i32} : (tensor<?xf32>) -> tensor<1xf32>
      %1 = tosa.leaky_relu %x : (tensor<?xf32>) -> tensor<?xf32>
      %2 = tosa.layer_norm %x : (tensor<?xf32>) -> tensor<?xf32>
      return
    }";
    let found = messages(source, "");
    assert_eq!(found.iter().filter(|error| error.help.is_some() && error.fixes.is_empty()).count(), 3, "{found:?}");
}
