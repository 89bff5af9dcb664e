//! Drops attributes, and replaces weights by splats.

use super::all_ops;
use crate::ir::{Attr, Dense, Module, Name, Op, OpView, Presence, SEGMENT_SIZES, Type};

/// An op, and the name of one of its attributes.
type Entry = (Op, Name);

fn entries_where(module: &Module, wanted: impl Fn(OpView, &str, &Attr) -> bool) -> Vec<Entry> {
    let entries = all_ops(module).flat_map(|op| op.attrs().entries().iter().map(move |entry| (op, entry)));
    entries.filter(|(op, (name, attr))| wanted(*op, name, attr)).map(|(op, (name, _))| (op.id, name.clone())).collect()
}

fn replace(module: &mut Module, entries: &[Entry], by: fn(&Attr) -> Option<Attr>) -> bool {
    for (op, name) in entries {
        let mut attrs = module.op(*op).attrs().clone();
        if let Some(new) = attrs.remove(name).as_ref().and_then(by) {
            attrs.set(name.clone(), new);
        }
        module.set_attrs(*op, attrs);
    }
    true
}

pub fn optional(module: &Module) -> Vec<Entry> {
    entries_where(module, |op, name, _| {
        let declared = op.kind().spec().and_then(|spec| spec.attribute(name));
        name != SEGMENT_SIZES && !declared.is_some_and(|attribute| matches!(attribute.presence, Presence::Required))
    })
}

pub fn drop(module: &mut Module, entries: &[Entry]) -> bool {
    replace(module, entries, |_| None)
}

pub fn weights(module: &Module) -> Vec<Entry> {
    entries_where(module, |_, _, attr| splat(attr).is_some())
}

pub fn make_splats(module: &mut Module, entries: &[Entry]) -> bool {
    replace(module, entries, splat)
}

/// A splat of the first element, or of 1 for a resource. Lists of indices are shapes, not weights.
fn splat(attr: &Attr) -> Option<Attr> {
    let ty = attr.ty().filter(|ty| ty.static_shape().is_some_and(|shape| !shape.contains(&0)))?;
    let element = match (attr, ty.element()) {
        (Attr::Dense(dense), Type::Int(_) | Type::Float(_)) if !dense.is_splat() => dense.get(0),
        (Attr::Resource(..), element @ (Type::Int(_) | Type::Float(_))) => Attr::number(1.0, element),
        _ => return None,
    };
    Some(Dense::splat(ty, element).into())
}
