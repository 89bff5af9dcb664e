//! Calls, by name or through a pointer.

use super::attributes::{CONVENTION, FAST_MATH, MEMORY_EFFECTS, TAIL, parse_words, print_words, unit};
use super::function::{self, FUNCTION_TYPE, type_of};
use super::types::{FunctionType, VALUE, is_pointer, is_void};
use crate::diagnostic::{Result, ensure};
use crate::dialects::function_syntax::{
    DICTIONARIES, attrs_at, parse_results, print_results, set_dictionaries, types_of, unnamed,
};
use crate::dialects::row::{at_most_one, defaulted, many, op, optional, rows};
use crate::dialects::rules::{I32_ARRAY, SYMBOL_ATTR, ensure_types_match};
use crate::ir::{Attr, AttrRule, Attrs, Control, Effects, NewOp, OpView, SEGMENT_SIZES};
use crate::text::{Parser, Printer};

const NO_BUNDLES: AttrRule =
    AttrRule::Where("array<i32>, since Stepdown has no operand bundles", |attr| *attr == Attr::i32s(&[]));
/// The attributes that a call's own syntax spells.
const SPELLED: [&str; 7] =
    ["callee", "CConv", "TailCallKind", "var_callee_type", "arg_attrs", "res_attrs", SEGMENT_SIZES];

rows![
    CALL = op("llvm.call")
        .doc("Calls a function by name, or with no name the one that its first operand points to.")
        .operands(&[many("callee_operands", VALUE)])
        .results(&[at_most_one("result", VALUE)])
        .attributes(&[
            optional("callee", SYMBOL_ATTR),
            optional("var_callee_type", FUNCTION_TYPE),
            FAST_MATH,
            CONVENTION,
            TAIL,
            MEMORY_EFFECTS,
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            unit("no_inline"),
            unit("always_inline"),
            unit("no_unwind"),
            unit("will_return"),
            defaulted("op_bundle_sizes", NO_BUNDLES, || Attr::i32s(&[])),
            optional(SEGMENT_SIZES, I32_ARRAY),
        ])
        .syntax(parse_call, print_call)
        .derived_attrs(add_segments)
        .verify(verify_call)
        .verify_symbol(verify_callee)
        .effects(Effects::all())
        .control(Control::Call),
];

/// MLIR has a second slot, for the operands of bundles.
fn add_segments(op: OpView, attrs: &mut Attrs) {
    attrs.set(SEGMENT_SIZES, Attr::i32s(&[op.operands().len() as i64, 0]));
}

/// How many operands come before the arguments: the pointer, if no function is named.
fn pointers(op: OpView) -> usize {
    usize::from(op.attr("callee").is_none())
}

fn parse_call(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_words(p, op, &[CONVENTION, TAIL])?;
    let pointer = p.at("%").then(|| p.operand()).transpose()?;
    if pointer.is_none() {
        op.attrs.set("callee", Attr::symbol(&p.symbol()?));
    }
    let operands = p.within("(", ")", Parser::operands)?;
    if p.eat("vararg") {
        op.attrs.set("var_callee_type", Attr::Type(p.within("(", ")", Parser::ty)?));
    }
    p.attr_dict(&mut op.attrs)?;
    p.expect(":")?;
    if let Some(pointer) = pointer {
        let ty = p.ty()?;
        p.resolve_into(op, &[pointer], &[ty])?;
        p.expect(",")?;
    }
    let arguments = p.list("(", ")", unnamed)?;
    p.expect("->")?;
    let results = parse_results(p)?;
    op.results = types_of(&results).into_iter().collect();
    ensure!(!op.results.iter().any(is_void), "a call that gives nothing is written with '-> ()'");
    set_dictionaries(op, &arguments, &results);
    p.resolve_into(op, &operands, &types_of(&arguments))
}

fn print_call(p: &mut Printer, op: OpView) {
    let (pointer, arguments) = (op.operands().take(pointers(op)), op.operands().skip(pointers(op)));
    print_words(p, op, &[CONVENTION, TAIL]);
    p.text(" ").each(op.attr("callee"), Printer::attr).values(pointer.clone());
    p.text("(").values(arguments.clone()).text(")");
    p.each(op.attr("var_callee_type"), |p, ty| p.text(" vararg(").attr(ty).text(")"));
    p.attr_dict(op, &SPELLED).text(" : ").each(pointer, |p, pointer| p.ty(pointer.ty()).text(", ")).text("(");
    p.each(arguments.enumerate(), |p, (index, argument)| {
        p.ty(argument.ty()).dictionary_between(" ", attrs_at(op, "arg_attrs", index), "")
    });
    let result = op.result_types().next();
    print_results(p.text(")"), op, result.map_or(&[], std::slice::from_ref));
}

fn verify_call(op: OpView) -> Result {
    let is_whole = |sizes: &[i64]| sizes == [op.operands().len() as i64, 0];
    ensure!(
        op.attr(SEGMENT_SIZES).and_then(Attr::as_ints).is_none_or(is_whole),
        Arity,
        "its {SEGMENT_SIZES} must be its number of operands, and 0"
    );
    ensure!(
        pointers(op) == 0 || is_pointer(op.operand(0).ty()),
        "it names no function, so its first operand must be a pointer to one"
    );
    let Some(stated) = op.attr("var_callee_type").and_then(|ty| FunctionType::of(ty.as_type()?)) else { return Ok(()) };
    ensure!(stated.is_variadic, "the type in its vararg(...) must end with '...'");
    verify_against(op, stated)
}

fn verify_callee(op: OpView, callee: OpView) -> Result {
    ensure!(callee.is(function::ops::FUNC), "it names a '{}', which is no llvm.func", callee.name());
    let ty = type_of(callee)?;
    ensure!(
        !ty.is_variadic || op.attr("var_callee_type").is_some(),
        "the callee takes any number of arguments, so the call must state its type in vararg(...)"
    );
    verify_against(op, ty)
}

fn verify_against(op: OpView, callee: &FunctionType) -> Result {
    let inputs = &callee.signature.inputs;
    let fixed = op.operands().skip(pointers(op)).take(if callee.is_variadic { inputs.len() } else { usize::MAX });
    ensure_types_match(fixed, inputs.iter(), "the callee's argument list")?;
    ensure_types_match(op.results(), callee.signature.results.iter(), "the callee's result list")
}
