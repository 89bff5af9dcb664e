//! Ordinary mistakes: each is one message of the right kind, and its fix gives back the text that was meant.

#![cfg(test)]

use crate::common::finished;
use crate::fixes::{applied, messages};
use stepdown_core::engine::limits::ERRORS;
use stepdown_core::{Code, Diagnostic, Severity};

const RIGHT: &str = r#"!row = tensor<2x1xf32>
func.func @total(%input: tensor<2x3xf32>) -> tensor<2x1xf32> {
  %size = tosa.abs %input : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %sum = tosa.add %size, %input : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %cut = tosa.clamp %sum {min_val = 0.000000e+00 : f32, max_val = 6.0 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %most = tosa.reduce_max %cut {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %power = tosa.exp %most : (tensor<2x1xf32>) -> tensor<2x1xf32>
  return %power : tensor<2x1xf32>
}
func.func @main(%x: tensor<2x3xf32>, %open: tensor<?xi8>, %other: !row) -> tensor<2x1xf32> {
  %0 = call @total(%x) : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %1 = tosa.maximum %0, %0 : (tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %two = "tosa.const"() {values = dense<2.0> : tensor<f32>} : () -> tensor<f32>
  %turned = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  cf.br ^exit
^exit:
  return %1 : tensor<2x1xf32>
}
"#;

/// What is right, what is written for it wherever it stands, and the kind of that mistake.
const MISTAKES: &[(&str, &str, Code)] = &[
    ("%size, %input", "%szie, %input", Code::UndefinedValue),
    ("return %power", "return %result", Code::UndefinedValue),
    ("return %1", "return %2", Code::UndefinedValue),
    ("%0, %0", "%o, %o", Code::UndefinedValue),
    ("br ^exit", "br ^exti", Code::UndefinedBlock),
    ("call @total", "call @totl", Code::UndefinedSymbol),
    (": !row", ": !rwo", Code::UndefinedAlias),
    ("return %power", "retrun %power", Code::UnknownOp),
    ("call @", "cal @", Code::UnknownOp),
    ("tosa.exp", "exp", Code::UnknownOp),
    ("tosa.exp", "tosa.Exp", Code::UnknownOp),
    ("tosa.exp", "toas.exp", Code::UnknownOp),
    ("tosa.maximum", "tosa.max", Code::UnknownOp),
    ("tosa.clamp", "tosa.clip", Code::UnknownOp),
    ("func.func @total", "func.fucn @total", Code::UnknownOp),
    ("f32", "float32", Code::UnknownType),
    ("xf32", "xfp32", Code::UnknownType),
    ("1xf32", "1xf23", Code::UnknownType),
    ("3xf32", "3xtorch.float32", Code::UnknownType),
    ("xi8", "xint8", Code::UnknownType),
    ("tensor<", "Tensor<", Code::UnknownType),
    ("<?x", "<Nx", Code::UnknownType),
    ("<?x", "<-1x", Code::Syntax),
    ("%size, %input", "%size %input", Code::Syntax),
    ("%size, %input", "(%size, %input)", Code::Syntax),
    ("%size = tosa", "%size tosa", Code::Syntax),
    ("%size = tosa", "size = tosa", Code::Syntax),
    ("%most : (tensor<2x1xf32>) -> tensor<2x1xf32>", "%most : tensor<2x1xf32>", Code::Syntax),
    ("%most : (", "%most (", Code::Syntax),
    ("%power : tensor<2x1xf32>", "%power", Code::Syntax),
    ("%power : tensor<2x1xf32>", "%power : tensor<2x1xf32>;", Code::Syntax),
    ("abs %input", "abs input", Code::Syntax),
    ("%power = ", "", Code::UndefinedValue),
    ("%0 : (tensor<2x1xf32>, ", "%0 : (", Code::Arity),
    ("%most : (tensor<2x1xf32>) ->", "%most : (tensor<2x1xf32>) =>", Code::Syntax),
    ("axis = 1", "axis: 1", Code::Syntax),
    ("array<i32", "array<i64", Code::Attribute),
    ("\"tosa.const\"() {", "tosa.const {", Code::Syntax),
    (
        "\"tosa.const\"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>",
        "tosa.const dense<1.0> : tensor<1xf32>",
        Code::Syntax,
    ),
    ("IGNORE}", "IGNORE", Code::Syntax),
    ("IGNORE", "ignore", Code::Syntax),
    ("6.0 : f32", "6 : f32", Code::Syntax),
    ("(%input: ", "(%input ", Code::Syntax),
    ("{\n  %size", "\n  %size", Code::UnknownOp),
    ("}\nfunc.func @main", "func.func @main", Code::Syntax),
    ("%1 : tensor<2x1xf32>\n}", "%1 : tensor<2x1xf32>", Code::Syntax),
    ("0.000000e+00 : f32", "0.0", Code::Attribute),
    ("axis = 1", "axis = -1", Code::Attribute),
    ("axis = 1", "dim = 1", Code::Attribute),
    ("min_val", "minval", Code::Attribute),
    ("%power : tensor<2x1xf32>", "%power : tensor<2xf32>", Code::TypeMismatch),
    ("-> tensor<2x1xf32> {\n  %0", "-> tensor<2xf32> {\n  %0", Code::TypeMismatch),
];

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

fn fixed(source: &str, message: &Diagnostic) -> String {
    applied(source, message.fixes.first().unwrap_or_else(|| panic!("no fix for {message:#?} in\n{source}")))
}

#[test]
fn each_is_one_error_whose_fix_gives_what_was_meant() {
    assert_eq!(messages(RIGHT, ""), []);
    let failures = MISTAKES.iter().filter_map(|&(meant, written, code)| {
        let wrong = RIGHT.replace(meant, written);
        let found = messages(&wrong, "");
        let gives_right = |fix| without_spaces(&applied(&wrong, fix)) == without_spaces(RIGHT);
        let holds = matches!(&found[..], [only] if only.code == code && only.fixes.first().is_some_and(gives_right));
        (!holds).then(|| format!("{written:?}: {found:?}"))
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn several_are_named_at_once_and_each_has_its_own_fix() {
    let mistakes = [("%size, %input", "%szie, %input"), ("axis = 1", "axis = -1"), ("return %1", "retrun %1")];
    let mut source = mistakes.into_iter().fold(RIGHT.to_owned(), |text, (meant, written)| text.replace(meant, written));
    for left in (1..=mistakes.len()).rev() {
        let found = messages(&source, "");
        assert_eq!(found.iter().filter(|error| error.fixes.len() == 1).count(), left, "{found:#?}");
        source = fixed(&source, &found[left - 1]);
    }
    assert_eq!(source, RIGHT);
}

#[test]
fn a_result_type_is_carried_through_users_functions_and_calls() {
    for (meant, written) in [("2x1xf32", "2x2xf32"), ("2x1xf32", "2xf32")] {
        let wrong = RIGHT.replace(meant, written).replacen(written, meant, 1);
        let [error] = &messages(&wrong, "")[..] else { panic!("{:#?}", messages(&wrong, "")) };
        assert_eq!(fixed(&wrong, error), RIGHT);
    }
    let unranked = RIGHT.replace("2x1x", "*x").replacen("*x", "2x1x", 1);
    let found = messages(&unranked, "--tosa-to-linalg");
    assert_eq!(applied(&unranked, &found[0].fixes[1]), RIGHT);
}

#[test]
fn a_wrong_element_type_is_carried_too() {
    let source = "func.func @f(%x: tensor<2xf32>) -> tensor<2xi1> {
      %0 = tosa.equal %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
      %1 = tosa.logical_not %0 : (tensor<2xi1>) -> tensor<2xi1>
      return %1 : tensor<2xi1>
    }";
    let wrong = source.replace("i1", "f32");
    let [error] = &messages(&wrong, "")[..] else { panic!() };
    assert_eq!(fixed(&wrong, error), source);
}

#[test]
fn the_type_of_a_scalar_is_corrected_too() {
    let source = "func.func @f(%x: f32, %n: i32) -> f32 {\n  return %x : f32\n}";
    for wrong in [source.replace("-> f32", "-> i32"), source.replace("%x : f32", "%x : f16")] {
        let [error] = &messages(&wrong, "")[..] else { panic!() };
        assert_eq!(fixed(&wrong, error), source);
    }
}

#[test]
fn forgotten_operands_are_said_to_be_refused_and_are_offered() {
    let source = "// naïve
func.func @f(%x: tensor<2xf32>, %shift: f32) -> tensor<2xf32> {
  %square = tosa.mul %x, %x
    : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> // stays
  return %square : tensor<2xf32>
}";
    let [remark] = &messages(source, "")[..] else { panic!() };
    assert_eq!((remark.severity, remark.code), (Severity::Remark, Code::Upgraded));
    assert_eq!(
        remark.notes,
        ["mlir-opt 22 would refuse this text: 'tosa.mul' takes the operands input1, input2, shift"]
    );
    let upgraded = fixed(source, remark);
    let ops = r#"
  %shift_1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %square = tosa.mul %x, %x, %shift_1 : (tensor<2xf32>, tensor<2xf32>, tensor<1xi8>) -> tensor<2xf32> // stays
"#;
    assert!(upgraded.contains(ops), "{upgraded}");
    assert_eq!(messages(&upgraded, "--as-mlir-22"), []);
}

#[test]
fn a_function_of_llvm_14_is_renamed() {
    let old = RIGHT.replace("func.func", "func");
    let [remark] = &messages(&old, "")[..] else { panic!() };
    assert_eq!(fixed(&old, remark), RIGHT);
}

#[test]
fn errors_past_the_limit_are_only_said_to_be_there() {
    let ops = [
        ("%# = tosa.abs %x (tensor<*xf64>)", ""),
        ("%# = tosa.abs %x : (tensor<*xf64>) -> tensor<2xi8>", ""),
        ("%# = tosa.abs %x : (tensor<*xf64>) -> tensor<*xf64>", "--tosa-to-linalg"),
        ("%# = tosa.abs %x : (tensor<*xf64>) -> tensor<*xf64>", "--tosa-validate"),
    ];
    for (op, pipeline) in ops {
        for (count, are_more) in [(ERRORS, false), (ERRORS + 1, true), (100 * ERRORS, true)] {
            let body: String = (0..count).map(|index| op.replace('#', &index.to_string()) + "\n").collect();
            let source = format!("func.func @f(%x: tensor<*xf64>) {{\n{body}return\n}}");
            let found = finished(&source, pipeline).report().stages.pop().unwrap().diagnostics;
            assert_eq!(found.len(), ERRORS, "{op}");
            assert_eq!(found[ERRORS - 1].notes.iter().any(|note| note.contains("limit of 50")), are_more, "{op}");
        }
    }
}

#[test]
fn a_diagnostic_as_the_first_release_serialized_it_still_reads() {
    let json =
        r#"{"severity":"Error","message":"m","place":{"line":1,"column":2,"end_column":3},"notes":[],"help":"h"}"#;
    let read: Diagnostic = serde_json::from_str(json).unwrap();
    assert_eq!((read.code, read.help.as_deref()), (Code::Other, Some("h")));
    let written = serde_json::to_string(&read).unwrap();
    let with_later_fields = json
        .replace("3}", r#"3,"is_in_second_file":false}"#)
        .replace(r#""h"}"#, r#""h","code":"other","labels":[],"repeats":[],"fixes":[],"help_in_page":null}"#);
    assert_eq!(written, with_later_fields);
}
