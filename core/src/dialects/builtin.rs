//! The builtin dialect: the module, and the cast that a conversion leaves where types changed.

pub use ops::*;

use super::Bufferize;
use super::row::{Dialect, Folded, dialect, many, op, optional, rows};
use super::rules::{ANY, STRING_ATTR};
use crate::diagnostic::{Result, ensure};
use crate::ir::{Attr, NewOp, OpView, Traits};
use crate::known_faults::Faults;
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("builtin", &[ROWS]).complete();

rows![
    MODULE = op("builtin.module")
        .doc("Holds functions and globals, each known by its name.")
        .attributes(&[optional("sym_name", STRING_ATTR), optional("sym_visibility", STRING_ATTR)])
        .regions(&["body"])
        .is(Traits::ISOLATED.union(Traits::SYMBOL_TABLE).union(Traits::GRAPH).union(Traits::SINGLE_BLOCK))
        .syntax(parse_module, print_module)
        .default_dialect("builtin")
        .verify(verify_module),
    UNREALIZED_CONVERSION_CAST = op("builtin.unrealized_conversion_cast")
        .doc("Stands in for a change of type that a later conversion is expected to cancel.")
        .operands(&[many("inputs", ANY)])
        .results(&[many("outputs", ANY)])
        .is(Traits::PURE)
        .template("{{ $inputs : $type(inputs)}} to $type(outputs)$attrs")
        .verify(verify_cast)
        .fold(fold_cast)
        .bufferize(Bufferize::Never),
];

fn parse_module(p: &mut Parser, op: &mut NewOp) -> Result {
    if p.at("@") {
        op.attrs.set("sym_name", Attr::string(&p.symbol()?));
    }
    p.attr_dict_with_keyword(&mut op.attrs)?;
    let body = p.region(&[])?;
    p.entry_block(body);
    op.regions.push(body);
    Ok(())
}

fn print_module(p: &mut Printer, op: OpView) {
    if let Some(name) = op.symbol_name() {
        p.text(" ").attr(&Attr::symbol(name));
    }
    p.attr_dict_with_keyword(op, &["sym_name"]).text(" ").region(op.regions()[0], false, true);
}

fn verify_module(op: OpView) -> Result {
    ensure!(op.module.arguments(op.body(0)?).is_empty(), "its block cannot have arguments");
    for (name, _) in op.attrs().iter() {
        let allowed = name.contains('.') || name == "sym_name" || name == "sym_visibility";
        ensure!(allowed, "its attribute '{name}' needs a dialect's prefix, as in 'my.{name}'");
    }
    super::func::verify_visibility(op)
}

fn verify_cast(op: OpView) -> Result {
    ensure!(op.results().len() > 0, "it needs at least one result");
    Ok(())
}

/// A cast to the same types, or back to those before another cast, is no cast.
fn fold_cast(op: OpView, _: &mut Faults) -> Option<Folded> {
    let undone = op.operand(0).defined_by(op.opcode()).filter(|earlier| earlier.result_ids() == op.operand_ids());
    let source = [Some(op), undone].into_iter().flatten().find(|cast| cast.operand_types().eq(op.result_types()))?;
    Some(Folded::Each(source.operands().map(|input| Folded::Value(input.id)).collect()))
}
