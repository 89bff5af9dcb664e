//! `tosa-to-mlprogram`: variables.

use crate::diagnostic::{Result, reason, refuse};
use crate::dialects::{find_symbol, ml_program, tosa};
use crate::ir::{Attr, Op, OpView, Type};
use crate::passes::build::tensor;
use crate::passes::{Pass, Scope, lower_only_its_ops};
use crate::rewrite::{Rewriter, Rewritten, Rule, TypeConverter, rule};

pub static PASS: Pass = Pass {
    name: "tosa-to-mlprogram",
    title: "TosaToMLProgram",
    doc: "Turns TOSA's variables into globals of the ml_program dialect.",
    scope: Scope::Module,
    options: &[],
    lowers: true,
    rules: &[RULES],
    run: |rw, root, rules| lower_only_its_ops(&PASS, rw, root, rules, &TypeConverter::KEEP),
};

const RULES: &[Rule] = &[
    rule!(lower_variable, [tosa::VARIABLE], "Declares a private, mutable global with the same name and first value.")
        .answers_to("VariableOpConverter"),
    rule!(lower_variable_read, [tosa::VARIABLE_READ], "Loads from the global.").answers_to("VariableReadOpConverter"),
    rule!(lower_variable_write, [tosa::VARIABLE_WRITE], "Stores to the global.").answers_to("VariableWriteOpConverter"),
];

fn lower_variable(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (name, ty) = (view.read("sym_name", Some)?.clone(), tosa::variable_type(view)?);
    let value = view.attr("initial_value").cloned();
    let global = rw.op(ml_program::GLOBAL).attr("sym_name", name).attr("type", Attr::Type(ty));
    let global = global.attr("is_mutable", Attr::Unit).attr("sym_visibility", Attr::string("private"));
    value.into_iter().fold(global, |global, value| global.attr("value", value)).build();
    rw.replace(op, &[])
}

/// The symbol of the variable that an op reads or writes, and the type that it holds.
fn variable_of(op: OpView) -> Result<(Attr, Type)> {
    let name = op.read("name", Attr::as_str)?;
    let variable = find_symbol(op, name).ok_or_else(|| reason!("no variable @{name} is declared in its module"))?;
    let ty = match variable.opcode() {
        tosa::VARIABLE => tosa::variable_type(variable)?,
        ml_program::GLOBAL if variable.flag("is_mutable") => variable.read("type", Attr::as_type)?.clone(),
        _ => refuse!("@{name} is a '{}', and no variable", variable.name()),
    };
    Ok((Attr::symbol(name), ty))
}

fn lower_variable_read(rw: &mut Rewriter, op: Op) -> Rewritten {
    let ((symbol, declared), wanted) = (variable_of(rw.view(op))?, rw.view(op).result(0).ty().clone());
    let loaded = rw.op(ml_program::GLOBAL_LOAD).attr("global", symbol).result(&declared).value();
    let loaded = tensor::conform(rw, loaded, &wanted)?;
    rw.replace(op, &[loaded])
}

fn lower_variable_write(rw: &mut Rewriter, op: Op) -> Rewritten {
    let (symbol, declared) = variable_of(rw.view(op))?;
    let value = tensor::conform(rw, rw.view(op).operand(0).id, &declared)?;
    rw.op(ml_program::GLOBAL_STORE).attr("global", symbol).operands(&[value]).build();
    rw.replace(op, &[])
}
