//! Functions, and the ops that end their blocks.

use super::attributes::{
    ALIGNMENT, CONVENTION, LINKED, MEMORY_EFFECTS, UNNAMED_ADDRESS, VISIBILITY, parse_words, print_words, unit,
};
use super::types::{FunctionType, VALUE, function_type, is_compatible, is_first_class, is_void};
use crate::diagnostic::{Result, ensure, refuse};
use crate::dialects::cf::{ARMS, conditional_jump, jump};
use crate::dialects::func::verify_visibility;
use crate::dialects::function_syntax::{DICTIONARIES, Header, attrs_at, print_body, print_header, verify_signature};
use crate::dialects::row::{at_most_one, many, one, op, optional, required, rows};
use crate::dialects::rules::{ANY_ATTR, I1, STRING_ATTR, ensure_types_match};
use crate::ir::{Attr, AttrRule, AttrSpec, Control, Effects, NewOp, OpView, Signature, Traits};
use crate::text::{Parser, Printer};

pub const FUNCTION_TYPE: AttrRule =
    AttrRule::Where("an !llvm.func type", |attr| attr.as_type().and_then(FunctionType::of).is_some());
const WORDS: &[AttrSpec] = &[LINKED, VISIBILITY, UNNAMED_ADDRESS, CONVENTION];
/// The attributes that a function's own syntax spells.
const SPELLED: [&str; 8] =
    ["sym_name", "function_type", "linkage", "visibility_", "unnamed_addr", "CConv", "arg_attrs", "res_attrs"];

rows![
    FUNC = op("llvm.func")
        .doc("Defines a function with at most one result, or with no body declares one that is defined elsewhere.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("function_type", FUNCTION_TYPE),
            optional("sym_visibility", STRING_ATTR),
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            LINKED,
            VISIBILITY,
            UNNAMED_ADDRESS,
            CONVENTION,
            MEMORY_EFFECTS,
            ALIGNMENT,
            optional("section", STRING_ATTR),
            optional("passthrough", ANY_ATTR),
            unit("dso_local"),
            unit("no_inline"),
            unit("always_inline"),
            unit("no_unwind"),
            unit("will_return"),
        ])
        .regions(&["body"])
        .is(Traits::ISOLATED)
        .syntax(parse_function, print_function)
        .verify(verify_function)
        .control(Control::Function),
    RETURN = op("llvm.return")
        .doc("Ends a function, and gives its result if it has one.")
        .operands(&[at_most_one("arg", VALUE)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $arg : $type(arg)}}")
        .verify(verify_return)
        .control(Control::Return),
    BR = jump("llvm.br").operands(&[many("destOperands", VALUE)]),
    COND_BR =
        conditional_jump("llvm.cond_br").operands(&[one("condition", I1), many(ARMS[0], VALUE), many(ARMS[1], VALUE)]),
    UNREACHABLE = op("llvm.unreachable")
        .doc("Ends a block that control never reaches the end of.")
        .is(Traits::TERMINATOR)
        .template("$attrs")
        .effects(Effects::WRITES)
        .control(Control::Branch),
];

pub fn type_of<'m>(function: OpView<'m>) -> Result<&'m FunctionType> {
    function.read("function_type", |attr| FunctionType::of(attr.as_type()?))
}

/// What an `llvm.func` takes and gives.
pub fn signature<'m>(function: OpView<'m>) -> Result<&'m Signature> {
    Ok(&type_of(function)?.signature)
}

/// Whether a call does more than run the body: it gathers further arguments, or copies what one points to.
pub fn needs_own_frame(function: OpView) -> bool {
    let is_copied =
        |index| attrs_at(function, "arg_attrs", index).any(|(name, _)| matches!(name, "llvm.byval" | "llvm.inalloca"));
    type_of(function).is_ok_and(|ty| ty.is_variadic || (0..ty.signature.inputs.len()).any(is_copied))
}

fn parse_function(p: &mut Parser, op: &mut NewOp) -> Result {
    parse_words(p, op, WORDS)?;
    let header = Header::parse(p, true)?;
    let Signature { inputs, mut results } = header.signature();
    ensure!(results.len() <= 1, "a function of LLVM gives at most one result, so several must be put in a struct");
    if let Some(ty) = inputs.iter().chain(results.iter().filter(|ty| !is_void(ty))).find(|ty| !is_first_class(ty)) {
        refuse!(TypeConstraint, "a function of LLVM cannot take or give {ty}");
    }
    op.attrs.set("function_type", Attr::Type(function_type(inputs, results.pop(), header.is_variadic)));
    op.attrs.set("sym_name", Attr::Unit);
    p.attr_dict_with_keyword(&mut op.attrs)?;
    header.finish(p, op, true)
}

fn print_function(p: &mut Printer, op: OpView) {
    let Ok(ty) = type_of(op) else { return };
    print_words(p, op, WORDS);
    print_header(p, op, &ty.signature, ty.is_variadic);
    p.attr_dict_with_keyword(op, &SPELLED);
    print_body(p, op);
}

fn verify_function(op: OpView) -> Result {
    verify_visibility(op)?;
    let ty = op.read("function_type", Attr::as_type)?;
    ensure!(is_compatible(ty), TypeConstraint, "its type is {ty}, but LLVM does not have all the types in that");
    let linkage = op.case("linkage")?;
    ensure!(linkage != "common", "only a global can have the linkage common");
    ensure!(
        op.entry(0).is_some() || matches!(linkage, "external" | "extern_weak"),
        "it has no body, so its linkage must be external or extern_weak, not {linkage}"
    );
    ensure!(!op.flag("no_inline") || !op.flag("always_inline"), "it cannot be both no_inline and always_inline");
    verify_signature(op, signature(op)?)
}

fn verify_return(op: OpView) -> Result {
    let Some(function) = op.ancestors().find(|around| around.is(ops::FUNC)) else { return Ok(()) };
    ensure_types_match(op.operands(), signature(function)?.results.iter(), "the function's result list")
        .map_err(|mismatch| mismatch.label(function.span(), "the function's signature"))
}
