//! A global, with its first value.

use super::constants;
use super::spelling::{self, alignment, words};
use super::writer::Writer;
use crate::diagnostic::{Result, reason};
use crate::ir::{Attr, OpView};

pub fn write(writer: &mut Writer, op: OpView) -> Result {
    let ty = op.read("global_type", Attr::as_type)?;
    let (mut linkage, is_elided) =
        (words(op, &["linkage"])?, op.attr("value").is_some_and(|value| op.module.is_elided(value)));
    let value = match (op.attr("value"), op.entry(0).and_then(|body| op.module.last_op(body))) {
        _ if is_elided => None,
        (Some(value), _) => Some(constants::of_attr(op.module, value, ty, writer.constants)?),
        (None, Some(end)) => {
            let constant = end.operand(0).defining_op().and_then(|given| constants::of_op(given, writer.constants));
            Some(
                constant
                    .ok_or_else(|| reason!("Stepdown translates an initializer only if it returns a constant"))??,
            )
        }
        (None, None) => (!matches!(op.case("linkage")?, "external" | "extern_weak")).then(|| "undef".into()),
    };
    if is_elided || (value.is_none() && linkage.is_empty()) {
        linkage = "external ".into();
    }
    writer.elided.extend(is_elided.then(|| op.span()));

    let word = |attribute, word| if op.attr(attribute).is_some() { word } else { "" };
    let space = op.int("addr_space")?;
    let before = [
        linkage.as_str(),
        word("dso_local", "dso_local "),
        &words(op, &["visibility_"])?,
        word("thread_local_", "thread_local "),
        &words(op, &["unnamed_addr"])?,
        &if space == 0 { String::new() } else { format!("addrspace({space}) ") },
        word("externally_initialized", "externally_initialized "),
        if op.attr("constant").is_some() { "constant" } else { "global" },
    ]
    .concat();
    let section = op.attr("section").and_then(Attr::as_str).map(|name| spelling::string(name.as_bytes()));
    let after = [value.map(|value| format!(" {value}")), section.map(|name| format!(", section {name}"))];
    let after: String = after.into_iter().flatten().chain([alignment(op)?]).collect();
    let (name, ty) = (spelling::symbol(op.read("sym_name", Attr::as_str)?), spelling::ty(ty)?);
    writer.line(Some(op.id), format_args!("{name} = {before} {ty}{after}"));
    Ok(())
}
