//! The func dialect: functions, calls and returns.

pub use ops::*;

use super::Bufferize;
use super::function_syntax::{DICTIONARIES, Header, print_body, print_header, verify_signature};
use super::row::{Dialect, dialect, many, op, optional, required, rows};
use super::rules::{ANY, STRING_ATTR, SYMBOL_ATTR, UNIT_ATTR, ensure_types_match, parent_among};
use crate::diagnostic::{Advice, Result, ensure, reason, refuse};
use crate::ir::{Attr, AttrRule, Control, Effects, NewOp, OpView, Signature, Traits, Type};
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("func", &[ROWS]);

const SIGNATURE: AttrRule =
    AttrRule::Where("a function type", |attr| attr.as_type().and_then(Type::signature).is_some());
pub const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];
/// The attributes that a function's own syntax spells.
const IN_SIGNATURE: [&str; 5] = ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

rows![
    FUNC = op("func.func")
        .doc("Defines a function, or with no body declares one that is defined elsewhere.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("function_type", SIGNATURE),
            optional("sym_visibility", STRING_ATTR),
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            optional("no_inline", UNIT_ATTR),
        ])
        .regions(&["body"])
        .is(Traits::ISOLATED)
        .syntax(parse_function, print_function)
        .default_dialect("func")
        .verify(verify_function)
        .control(Control::Function)
        .bufferize(Bufferize::Function),
    RETURN = op("func.return")
        .doc("Ends a function, and gives its results.")
        .operands(&[many("operands", ANY)])
        .is(Traits::TERMINATOR.union(Traits::PURE))
        .template("$attrs{{ $operands : $type(operands)}}")
        .verify(verify_return)
        .control(Control::Return)
        .bufferize(Bufferize::Return),
    CALL = op("func.call")
        .doc("Calls a function of the same module by name.")
        .operands(&[many("operands", ANY)])
        .results(&[many("results", ANY)])
        .attributes(&[
            required("callee", SYMBOL_ATTR),
            optional("arg_attrs", DICTIONARIES),
            optional("res_attrs", DICTIONARIES),
            optional("no_inline", UNIT_ATTR),
        ])
        .template(" $callee($operands)$attrs : $signature")
        .verify_symbol(verify_call)
        .effects(Effects::all())
        .control(Control::Call)
        .bufferize(Bufferize::Call),
];

pub fn signature<'m>(function: OpView<'m>) -> Result<&'m Signature> {
    function.read("function_type", |attr| attr.as_type()?.signature())
}

fn parse_function(p: &mut Parser, op: &mut NewOp) -> Result {
    let visibility = VISIBILITIES.into_iter().find(|word| p.eat(word));
    let header = Header::parse(p, false)?;
    p.attr_dict_with_keyword(&mut op.attrs)?;
    if let Some(name) = IN_SIGNATURE[..3].iter().find(|name| op.attrs.get(name).is_some()) {
        refuse!("'{name}' is given by the function's own syntax, and cannot be among its attributes");
    }
    op.attrs.set("function_type", Attr::Type(Type::Function(header.signature().into())));
    visibility.into_iter().for_each(|word| op.attrs.set("sym_visibility", Attr::string(word)));
    header.finish(p, op, visibility.is_none())
}

fn print_function(p: &mut Printer, op: OpView) {
    let Ok(signature) = signature(op) else { return };
    if let Ok(visibility) = op.read("sym_visibility", Attr::as_str) {
        p.text(" ").text(visibility);
    }
    print_header(p, op, signature, false);
    p.attr_dict_with_keyword(op, &IN_SIGNATURE);
    print_body(p, op);
}

pub fn verify_visibility(symbol: OpView) -> Result {
    let visibility = symbol.read("sym_visibility", Attr::as_str).unwrap_or("public");
    ensure!(VISIBILITIES.contains(&visibility), "its visibility must be public, private or nested, not '{visibility}'");
    Ok(())
}

fn verify_function(op: OpView) -> Result {
    verify_visibility(op)?;
    if op.entry(0).is_none() && op.read("sym_visibility", Attr::as_str).unwrap_or("public") == "public" {
        return Err(reason!("it has no body, so it cannot be public").help("write 'func.func private'"));
    }
    verify_signature(op, signature(op)?)
}

fn verify_return(op: OpView) -> Result {
    let function = parent_among(op, &[FUNC])?;
    let wanted = &signature(function)?.results;
    ensure_types_match(op.operands(), wanted.iter(), "the function's result list").map_err(|mismatch| {
        let returned = op.operand_types().map(Type::to_string).collect::<Vec<_>>().join(", ");
        let advice = match op.operands().len() {
            0 => Advice::Words("return a value for each result of the function".into()),
            1 => Advice::FunctionResult(returned),
            _ => Advice::FunctionResult(format!("({returned})")),
        };
        mismatch.label(function.span(), "the function's signature").advise(advice)
    })
}

fn verify_call(op: OpView, callee: OpView) -> Result {
    ensure!(callee.is(FUNC), "it names a '{}', which is no function", callee.name());
    ensure_types_match(op.operands(), signature(callee)?.inputs.iter(), "the callee's argument list")?;
    ensure_types_match(op.results(), signature(callee)?.results.iter(), "the callee's result list")
}
