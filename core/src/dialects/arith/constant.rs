//! `arith.constant`.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::Bufferize;
use crate::dialects::row::{one, op, required, rows};
use crate::dialects::rules::ANY;
use crate::ir::{Attr, AttrRule, Name, NewOp, OpView, Traits, Type};
use crate::text::{Parser, Printer};

const VALUE: AttrRule = AttrRule::Where("a number, or the elements of a tensor or vector", |attr| {
    matches!(attr, Attr::Int(..) | Attr::Float(_) | Attr::Verbatim(..)) || attr.is_elements()
});

rows![
    CONSTANT = op("arith.constant")
        .doc("Gives a constant scalar, tensor or vector.")
        .attributes(&[required("value", VALUE)])
        .results(&[one("result", ANY).same_as("value")])
        .is(Traits::CONSTANT.union(Traits::PURE))
        .syntax(parse, print)
        .result_name(name)
        .verify(verify)
        .bufferize(Bufferize::Constant),
];

fn parse(p: &mut Parser, op: &mut NewOp) -> Result {
    p.attr_dict(&mut op.attrs)?;
    let (start, value) = (p.here(), p.attr()?);
    op.results.push(value.ty().ok_or_else(|| reason!("a constant must be {}", VALUE.wants()).at(start))?);
    op.attrs.set("value", value);
    Ok(())
}

fn print(p: &mut Printer, op: OpView) {
    p.attr_dict(op, &["value"]).text(" ").each(op.attr("value"), Printer::attr);
}

fn name(op: OpView, _: usize) -> Option<Name> {
    Some(match op.attr("value")? {
        Attr::Int(value, Type::I1) => if *value == 0 { "false" } else { "true" }.into(),
        Attr::Int(value, Type::Index) => format!("c{value}").into(),
        Attr::Int(value, ty) => format!("c{value}_{ty}").into(),
        Attr::Verbatim(value, ty @ Type::Int(_)) => format!("c{value}_{ty}").into(),
        _ => "cst".into(),
    })
}

fn verify(op: OpView) -> Result {
    let ty = op.result(0).ty();
    if ty.is_int() && !ty.is_signless_int() {
        return Err(reason!("an integer constant must be signless, but this one is {ty}")
            .help(format!("write i{}", ty.width().unwrap_or(32))));
    }
    let is_scalable = ty.shaped().is_some_and(|shaped| !shaped.scalable_axes.is_empty());
    ensure!(
        !is_scalable || op.read("value", Attr::scalar_or_splat).is_ok(),
        "the length of {ty} is not known until it runs, so all its elements must be the same"
    );
    Ok(())
}
