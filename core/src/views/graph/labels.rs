//! The few words that fit on a node or an edge.

use crate::dialects::bufferization::gives_empty_tensor;
use crate::dialects::linalg::Structured;
use crate::dialects::{LoopNest, linalg, row, tensor};
use crate::ir::{Attr, OpView, Traits, Type, ValueView};
use indexmap::IndexSet;

const LONGEST: usize = 44;
const LISTED: usize = 3;

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.to_owned(),
    }
}

pub fn list(items: IndexSet<String>) -> String {
    let first = items.iter().take(LISTED).map(String::as_str).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(LISTED) {
        0 => shortened(&first),
        more => format!("{} +{more}", shortened(&first)),
    }
}

pub fn function(op: OpView) -> String {
    op.symbol_name().map_or_else(|| "module".to_owned(), |name| shortened(&format!("@{name}")))
}

/// Nearly every value is a tensor, so that word is left out where sizes follow.
pub fn shape(ty: &Type) -> String {
    let text = ty.to_string();
    let inner = text.strip_prefix("tensor<").and_then(|rest| rest.strip_suffix('>'));
    shortened(inner.filter(|_| ty.rank() != Some(0)).unwrap_or(&text))
}

pub fn region(op: OpView, index: usize) -> String {
    let names: &[&str] = match op.regions().len() {
        _ if op.is_conditional() && op.regions().len() == 2 => &["then", "else"],
        1 if op.is_loop() => &["loop body"],
        2 if op.is_loop() => &["loop condition", "loop body"],
        _ => &[],
    };
    names.get(index).map_or_else(|| format!("region {index}"), |&name| name.to_owned())
}

pub fn detail(op: OpView) -> String {
    if has_written_body(op) {
        return body(op);
    }
    let symbol = op.attrs().iter().map(|(_, attr)| attr).find(|attr| matches!(attr, Attr::Symbol(_)));
    let symbol = symbol.map(|symbol| shortened(&symbol.to_string()));
    symbol.or_else(|| op.results().next().and_then(literal)).unwrap_or_default()
}

/// Whether the op's region says more than its name and its operands do.
fn has_written_body(op: OpView) -> bool {
    let Some(row) = row(op.kind()) else { return false };
    matches!(row.loop_nest, Some(LoopNest::Generic | LoopNest::Map | LoopNest::Reduce)) || op.is(tensor::GENERATE)
}

fn body(op: OpView) -> String {
    let computing = op.children().filter(|inner| !inner.has(Traits::TERMINATOR) && !inner.has(Traits::CONSTANT));
    let names = computing.map(|inner| inner.name().split_once('.').map_or(inner.name(), |(_, name)| name).to_owned());
    let names: IndexSet<_> = names.collect();
    let computed = if names.is_empty() { "copy".to_owned() } else { list(names) };
    let reduces = Structured::of(op).is_some_and(|structured| structured.reductions().contains(&true));
    if reduces { format!("reduce by {computed}") } else { computed }
}

/// A folded value as its user lists it. An empty tensor tells nothing that the result's shape does not.
pub fn folded(value: ValueView) -> Option<String> {
    let op = value.defining_op().filter(|&op| !gives_empty_tensor(op))?;
    if op.is(linalg::FILL) {
        return Some(format!("fill {}", op.operands().next().and_then(literal).unwrap_or_default()));
    }
    Some(literal(value).unwrap_or_else(|| shape(value.ty())))
}

/// A scalar constant, the number that a splat repeats, or the sizes of a shape.
fn literal(value: ValueView) -> Option<String> {
    let text = match value.constant()? {
        scalar @ (Attr::Int(..) | Attr::Float(_)) => scalar.to_string(),
        Attr::Dense(sizes) if *sizes.ty().element() == Type::Index && sizes.count() <= LONGEST as u64 => {
            format!("{:?}", sizes.to_i64s()?)
        }
        splat @ Attr::Dense(dense) if dense.is_splat() => splat.to_string(),
        _ => return None,
    };
    let text = text.split(" : ").next()?.trim_start_matches("dense<").trim_end_matches('>');
    // The printer pads a float to six decimals and an exponent.
    let float = text.parse::<f64>().ok().filter(|_| text.contains('.'));
    Some(shortened(&float.map_or_else(|| text.to_owned(), |float| format!("{float:?}"))))
}
