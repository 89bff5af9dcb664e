//! The ml_program dialect: the global variables of a model.

pub use ops::*;

use super::Bufferize;
use super::func::{VISIBILITIES, verify_visibility};
use super::row::{Dialect, dialect, one, op, optional, required, rows};
use super::rules::{ANY, ANY_ATTR, STRING_ATTR, SYMBOL_ATTR, TYPE_ATTR, UNIT_ATTR, is_in_symbol_table};
use crate::diagnostic::{Result, ensure, reason};
use crate::ir::{Attr, Effects, Name, NewOp, OpView, ValueView};
use crate::text::{Parser, Printer};

pub static DIALECT: Dialect = dialect("ml_program", &[ROWS]);

rows![
    GLOBAL = op("ml_program.global")
        .doc("Declares a global variable, which keeps its value between calls.")
        .attributes(&[
            required("sym_name", STRING_ATTR),
            required("type", TYPE_ATTR),
            optional("is_mutable", UNIT_ATTR),
            optional("value", ANY_ATTR),
            optional("sym_visibility", STRING_ATTR),
        ])
        .syntax(parse_global, print_global)
        .verify(verify_global)
        .bufferize(Bufferize::Global),
    GLOBAL_LOAD = op("ml_program.global_load")
        .doc("Reads a global variable.")
        .attributes(&[required("global", SYMBOL_ATTR)])
        .results(&[one("result", ANY)])
        .effects(Effects::READS)
        .template(" $global : $type(result)$attrs")
        .result_name(name_after_global)
        .verify_symbol(|op, global| verify_access(op.result(0), global))
        .bufferize(Bufferize::GlobalLoad),
    GLOBAL_STORE = op("ml_program.global_store")
        .doc("Writes a mutable global variable.")
        .attributes(&[required("global", SYMBOL_ATTR)])
        .operands(&[one("value", ANY)])
        .template(" $global = $value : $type(value)$attrs")
        .verify_symbol(verify_store)
        .effects(Effects::WRITES)
        .bufferize(Bufferize::GlobalStore),
];

fn parse_global(p: &mut Parser, op: &mut NewOp) -> Result {
    op.attrs.set("sym_visibility", Attr::string(VISIBILITIES[p.one_of(&VISIBILITIES)?]));
    if p.eat("mutable") {
        op.attrs.set("is_mutable", Attr::Unit);
    }
    op.attrs.set("sym_name", Attr::string(&p.symbol()?));
    if p.at("(") {
        op.attrs.set("value", p.within("(", ")", Parser::attr)?);
    }
    op.attrs.set("type", Attr::Type(p.colon_type()?));
    p.attr_dict(&mut op.attrs)
}

fn print_global(p: &mut Printer, op: OpView) {
    p.text(" ").text(op.read("sym_visibility", Attr::as_str).unwrap_or("public"));
    p.text(if op.flag("is_mutable") { " mutable " } else { " " }).attr(&Attr::symbol(op.symbol_name().unwrap_or("")));
    if let Some(value) = op.attr("value") {
        p.text("(").attr(value).text(")");
    }
    p.text(" : ").types(op.read("type", Attr::as_type));
    p.attr_dict(op, &["sym_name", "type", "is_mutable", "value", "sym_visibility"]);
}

/// The global's name, with what a value's name cannot hold spelled in hex.
fn name_after_global(op: OpView, _: usize) -> Option<Name> {
    let global = op.attr("global")?.as_symbol().filter(|name| !name.is_empty())?;
    let spell = |byte: u8| match byte {
        b' ' => "_".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"$._-".contains(&byte) => char::from(byte).to_string(),
        _ => format!("{byte:X}"),
    };
    let name: String = global.bytes().map(spell).collect();
    Some(if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }.into())
}

fn verify_global(op: OpView) -> Result {
    verify_visibility(op)?;
    ensure!(is_in_symbol_table(op), "it must stand directly within a module");
    if !op.flag("is_mutable") && op.attr("value").is_none() {
        return Err(reason!("it has no initial value, and can never be given one")
            .help("write a value in parentheses after its name, or make it 'mutable'"));
    }
    Ok(())
}

fn verify_access(value: ValueView, global: OpView) -> Result {
    ensure!(global.is(GLOBAL), "it names a '{}', which is no global variable", global.name());
    let held = global.read("type", Attr::as_type)?;
    ensure!(value.ty() == held, "{} is {}, but the variable holds {held}", value.role(), value.ty());
    Ok(())
}

fn verify_store(op: OpView, global: OpView) -> Result {
    verify_access(op.operand(0), global)?;
    ensure!(global.flag("is_mutable"), "the variable that it writes is not declared 'mutable'");
    Ok(())
}
