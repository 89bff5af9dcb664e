//! Writes the structured ops.

use super::{MEMOIZED_MAPS, Named, Structured};
use crate::ir::{Attr, Attrs, OpView, Presence, SEGMENT_SIZES, Value, ValueView, Values};
use crate::text::Printer;

/// The attributes that `linalg.generic` writes before its operands.
const TRAITS: [&str; 4] = ["doc", "indexing_maps", "iterator_types", "library_call"];

fn group<'m>(p: &mut Printer, keyword: &str, values: impl Values<'m>) {
    if values.len() > 0 {
        p.text(keyword).values(values.clone()).text(" : ").types(values.map(ValueView::ty)).text(")");
    }
}

fn operands(p: &mut Printer, op: OpView) {
    if let Some(structured) = Structured::of(op) {
        group(p, " ins(", structured.inputs());
        group(p, " outs(", structured.inits());
    }
}

fn results(p: &mut Printer, op: OpView) {
    if op.results().len() > 0 {
        p.text(" -> ").write(|w| w.result_types(op.result_types()));
    }
}

pub fn generic(p: &mut Printer, op: OpView) {
    p.text(" {").each(op.attrs().iter().filter(|(name, _)| TRAITS.contains(name)), |p, (name, attr)| {
        let kinds = attr.as_array().unwrap_or(&[]).iter().filter_map(Attr::as_case);
        match p.text(name).text(" = ") {
            p if name != "iterator_types" => p.attr(attr),
            p => p.text("[").each(kinds, |p, kind| p.text("\"").text(kind).text("\"")).text("]"),
        }
    });
    p.text("}");
    operands(p, op);
    let others = op.attrs().iter().filter(|(name, _)| !TRAITS.contains(name) && *name != SEGMENT_SIZES);
    p.dictionary_between(" attrs =  ", others, "").text(" ").region(op.regions()[0], true, true);
    results(p, op);
}

pub fn named(p: &mut Printer, op: OpView) {
    let mut elided = vec![SEGMENT_SIZES, MEMOIZED_MAPS];
    if let Some(maps) = op.attr("indexing_maps").filter(|_| Named::of(op.kind()).is_some_and(Named::takes_maps)) {
        p.text(" indexing_maps = ").attr(maps);
        elided.push("indexing_maps");
    }
    operands(p.attr_dict(op, &elided), op);
    results(p, op);
}

/// The operands, the op's list of axes if it has one, and the other attributes.
pub fn rearrangement(p: &mut Printer, op: OpView) {
    operands(p, op);
    let axes = op.kind().spec().and_then(|spec| spec.attributes.first()).map(|axes| axes.name);
    if let Some(name) = axes {
        p.text(" ").text(name).text(" = [").integers(op.ints(name).unwrap_or(&[])).text("] ");
    }
    p.attr_dict(op, axes.as_slice());
}

pub fn map(p: &mut Printer, op: OpView) {
    with_short_or_long_body(p, op, |scalars| _ = scalars.pop());
}

pub fn reduce(p: &mut Printer, op: OpView) {
    with_short_or_long_body(p, op, |scalars| scalars.rotate_right(1));
}

fn with_short_or_long_body(p: &mut Printer, op: OpView, arrange: fn(&mut Vec<Value>)) {
    let Some(body) = op.entry(0) else { return };
    let arguments = op.module.arguments(body);
    let mut arranged = arguments.to_vec();
    arrange(&mut arranged);
    if let [payload, end] = op.children().take(3).collect::<Vec<_>>()[..]
        && !arranged.is_empty()
        && payload.kind().spec().is_some()
        && payload.operand_ids() == arranged
        && end.operands().len() == 1
        && end.operand(0).defining_op().is_some_and(|source| source.id == payload.id)
    {
        p.text(" { ").text(payload.name()).dictionary_between(" ", shown_attrs(payload).iter(), "").text(" }");
        return rearrangement(p, op);
    }
    rearrangement(p, op);
    p.indented(|p| {
        p.newline().text("(").each(arguments.iter().copied(), Printer::argument).text(") ");
        p.region(op.regions()[0], false, true)
    });
}

/// The short form spells out every default of its op but that of `fastmath`.
fn shown_attrs(payload: OpView) -> Attrs {
    let mut attrs = payload.attrs().clone();
    for attribute in payload.kind().spec().map_or(&[][..], |spec| spec.attributes) {
        if let (Presence::Default(default), None) = (attribute.presence, attrs.get(attribute.name))
            && attribute.name != "fastmath"
        {
            attrs.set(attribute.name, default());
        }
    }
    attrs
}
