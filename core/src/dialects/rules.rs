//! The sets of types and attributes that rows of several dialects ask for, and checks that their verifiers share.

use super::row::{many, one};
use crate::diagnostic::{Result, counted, ensure};
use crate::ir::{Attr, AttrRule, OpView, Opcode, Slot, Traits, Type, TypeRule, ValueView};

pub const fn types(wants: &'static str, accepts: fn(&Type) -> bool) -> TypeRule {
    TypeRule { wants, accepts }
}

pub const ANY: TypeRule = types("any type", |_| true);
pub const INDEX: TypeRule = types("index", |ty| *ty == Type::Index);
pub const I1: TypeRule = types("i1", |ty| *ty == Type::I1);
pub const ANY_TENSOR: TypeRule = types("a tensor", Type::is_tensor);
pub const RANKED_TENSOR: TypeRule = types("a ranked tensor", |ty| ty.is_tensor() && ty.rank().is_some());

pub const fn index(name: &'static str) -> Slot {
    one(name, INDEX).always(|| Type::Index)
}

pub const fn indices(name: &'static str) -> Slot {
    many(name, INDEX).always(|| Type::Index)
}

pub const ANY_ATTR: AttrRule = AttrRule::Where("any attribute", |_| true);
pub const UNIT_ATTR: AttrRule = AttrRule::Where("written without a value", |attr| *attr == Attr::Unit);
pub const BOOL_ATTR: AttrRule = AttrRule::Where("true or false", |attr| matches!(attr, Attr::Int(_, Type::I1)));
pub const I32_ATTR: AttrRule = AttrRule::Where("an i32", |attr| matches!(attr, Attr::Int(_, Type::I32)));
pub const I64_ATTR: AttrRule = AttrRule::Where("an i64", |attr| matches!(attr, Attr::Int(_, Type::I64)));
pub const STRING_ATTR: AttrRule = AttrRule::Where("a string", |attr| matches!(attr, Attr::String(..)));
pub const TYPE_ATTR: AttrRule = AttrRule::Where("a type", |attr| matches!(attr, Attr::Type(_)));
pub const SYMBOL_ATTR: AttrRule = AttrRule::Where("a name such as @main", |attr| attr.as_symbol().is_some());
pub const ELEMENTS_ATTR: AttrRule = AttrRule::Where("the elements of a tensor, such as dense<...>", Attr::is_elements);
pub const I32_ARRAY: AttrRule =
    AttrRule::Where("an array<i32: ...>", |attr| matches!(attr, Attr::DenseArray(Type::I32, _)));
pub const I64_ARRAY: AttrRule =
    AttrRule::Where("an array<i64: ...>", |attr| matches!(attr, Attr::DenseArray(Type::I64, _)));

/// Checks that `values` are, one for one, of the types that `receiver` (such as "the function") takes.
pub fn ensure_types_match<'a, 'b>(
    values: impl ExactSizeIterator<Item = ValueView<'a>>,
    wanted: impl ExactSizeIterator<Item = &'b Type>,
    receiver: &str,
) -> Result {
    ensure!(
        values.len() == wanted.len(),
        TypeMismatch,
        "it has {} where {receiver} has {}",
        counted(values.len(), "value"),
        wanted.len()
    );
    for (value, wanted) in values.zip(wanted) {
        ensure!(value.ty() == wanted, TypeMismatch, "{} is {} where {receiver} has {wanted}", value.role(), value.ty());
    }
    Ok(())
}

/// The op around `op`, which must be one of these.
pub fn parent_among<'m>(op: OpView<'m>, allowed: &[Opcode]) -> Result<OpView<'m>> {
    let parent = op.parent().filter(|parent| allowed.iter().any(|allowed| allowed.name() == parent.name()));
    parent.ok_or_else(|| {
        crate::diagnostic::reason!(Structure, "it must stand directly within {}", Opcode::any_of(allowed))
    })
}

/// Whether the op around `op` keeps symbols, or may do so for all that we know of it.
pub fn is_in_symbol_table(op: OpView) -> bool {
    op.parent().is_none_or(|parent| parent.has(Traits::SYMBOL_TABLE) || parent.kind().spec().is_none())
}
