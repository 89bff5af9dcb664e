//! What the tensor and memref dialects have in common: the ops that both have, and the checks and folds on sizes.

pub mod reassociation;
pub mod window;

use super::row::{Folded, Row, op};
use super::rules::index;
use crate::diagnostic::{Result, counted, ensure};
use crate::ir::{Attr, DYNAMIC, Hazard, OpView, Opcode, Slot, Traits, Type, Value, ValueView, View};

const INDEX_RESULT: &[Slot] = &[index("result")];

/// An op from a `source` to a `dest` of another type.
pub const fn conversion(opcode: Opcode) -> Row {
    op(opcode)
        .is(Traits::PURE)
        .template(" $source$attrs : $type(source) to $type(dest)")
        .fold(|op, _| unchanged(op, op.operand(0)))
}

pub const fn dim(opcode: Opcode) -> Row {
    op(opcode)
        .hazard(Hazard::Axis)
        .results(INDEX_RESULT)
        .is(Traits::PURE)
        .template("$attrs $source, $index : $type(source)")
        .result_name(|_, _| Some("dim".into()))
}

pub const fn rank(opcode: Opcode) -> Row {
    op(opcode)
        .results(INDEX_RESULT)
        .is(Traits::PURE)
        .fold(|op, _| Some(folded_index(op.operand(0).ty().rank()? as i64)))
}

/// An op that takes its new sizes from the elements of a `shape` operand.
pub const fn reshape(opcode: Opcode) -> Row {
    op(opcode)
        .is(Traits::PURE)
        .view(View::Reshape)
        .template(" $source($shape)$attrs : $signature")
        .result_name(|_, _| Some("reshape".into()))
}

/// Whether a tensor or memref can be the `shape` of a [`reshape`].
pub fn holds_sizes(ty: &Type) -> bool {
    ty.rank() == Some(1) && (ty.element().is_signless_int() || *ty.element() == Type::Index)
}

/// A size, offset or stride: a number where it is known, and otherwise a value of type `index`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Static(i64),
    Dynamic(Value),
}

impl Extent {
    /// The value's number if it is a constant, and otherwise the value.
    pub fn of_view(value: ValueView) -> Self {
        value.constant().and_then(Attr::as_i64).map_or(Self::Dynamic(value.id), Self::Static)
    }

    /// The numbers, with the next of `values` in the place of each `DYNAMIC`.
    pub fn join<'m>(numbers: &[i64], mut values: impl Iterator<Item = ValueView<'m>>) -> Vec<Self> {
        let extent = |&number: &i64| match number {
            DYNAMIC => Self::Dynamic(values.next().map_or(Value::MISSING, |value| value.id)),
            _ => Self::Static(number),
        };
        numbers.iter().map(extent).collect()
    }

    /// The two lists in which an op keeps extents: all of them with `DYNAMIC` for each value, and the values.
    pub fn split(extents: &[Self]) -> (Vec<i64>, Vec<Value>) {
        let mut values = Vec::new();
        let number = |extent: &Self| match *extent {
            Self::Static(number) => number,
            Self::Dynamic(value) => {
                values.push(value);
                DYNAMIC
            }
        };
        (extents.iter().map(number).collect(), values)
    }

    /// The number, also where a constant op holds it.
    pub fn known(self, op: OpView) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic(value) => op.module.value(value).constant()?.as_i64(),
        }
    }

    pub fn folded(self) -> Folded {
        match self {
            Self::Static(number) => folded_index(number),
            Self::Dynamic(value) => Folded::Value(value),
        }
    }
}

/// The sizes of a value that its row requires to be ranked.
pub fn shape_of<'m>(value: ValueView<'m>) -> &'m [i64] {
    value.ty().shape().unwrap_or(&[])
}

pub fn dynamic_count(sizes: &[i64]) -> usize {
    sizes.iter().filter(|&&size| size == DYNAMIC).count()
}

/// Whether two sizes, offsets or strides could be equal.
pub fn agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// `operation` on two sizes, offsets or strides; `DYNAMIC` if either is, or if it overflows.
pub fn combined(a: i64, b: i64, operation: fn(i64, i64) -> Option<i64>) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { operation(a, b).unwrap_or(DYNAMIC) }
}

/// A size as a type writes it.
pub fn spelled(size: i64) -> String {
    if size == DYNAMIC { "?".to_owned() } else { size.to_string() }
}

pub fn ensure_same_element(a: ValueView, b: ValueView) -> Result {
    ensure!(a.element() == b.element(), "{} holds {}, but {} holds {}", a.role(), a.element(), b.role(), b.element());
    Ok(())
}

/// Checks that two values could have the same sizes, and have the same element type.
pub fn ensure_alike(a: ValueView, b: ValueView) -> Result {
    ensure_shapes_agree(a, b)?;
    ensure_same_element(a, b)
}

pub fn ensure_shapes_agree(a: ValueView, b: ValueView) -> Result {
    ensure!(a.ty().shape_agrees(b.ty()), "{} is {}, but {} has other sizes: {}", a.role(), a.ty(), b.role(), b.ty());
    Ok(())
}

/// Checks that a slot has an operand for each `?` of the result.
pub fn ensure_dynamic_sizes(op: OpView, slot: &str) -> Result {
    let (given, wanted) = (op.slot(slot).len(), dynamic_count(shape_of(op.result(0))));
    ensure!(
        given == wanted,
        "it is given {}, but needs one for each '?' of {}",
        counted(given, "size"),
        op.result(0).ty()
    );
    Ok(())
}

/// Checks that the `indices` name one element of the operand at that position.
pub fn ensure_indexed(op: OpView, operand: usize) -> Result {
    let (given, indexed) = (op.slot("indices").len(), op.operand(operand));
    ensure!(given == shape_of(indexed).len(), "it needs an index for each axis of {}, but has {given}", indexed.ty());
    Ok(())
}

/// Checks a list of extents: `array` has an entry for each of `rank` axes, and `slot` an operand for each dynamic one.
pub fn ensure_extents(op: OpView, slot: &str, array: &str, rank: usize) -> Result {
    let numbers = op.ints(array)?;
    ensure!(numbers.len() == rank, "it needs {} in its {slot}, but has {}", counted(rank, "value"), numbers.len());
    let (given, wanted) = (op.slot(slot).len(), dynamic_count(numbers));
    ensure!(given == wanted, "its {array} leaves {} to its {slot}, which has {given}", counted(wanted, "value"));
    Ok(())
}

/// The checks of a [`reshape`] that tensors and memrefs share.
pub fn verify_reshape(op: OpView) -> Result {
    ensure_same_element(op.operand(0), op.result(0))?;
    let (shape, result) = (op.operand(1).ty(), op.result(0).ty());
    if let Some(rank) = result.rank() {
        ensure!(
            shape.shape() == Some(&[rank as i64]),
            "its result has rank {rank}, so its shape must hold exactly {}, but is {shape}",
            counted(rank, "size")
        );
    }
    Ok(())
}

fn folded_index(number: i64) -> Folded {
    Folded::Constant(Attr::int(number, &Type::Index))
}

/// Folds the op to `value`, if that has the result's type.
pub fn unchanged(op: OpView, value: ValueView) -> Option<Folded> {
    (value.ty() == op.result(0).ty()).then_some(Folded::Value(value.id))
}

/// Keeps the op, with each operand for which `better` has another value replaced by it.
pub fn with_operands<'m>(
    op: OpView<'m>,
    better: impl Fn(usize, ValueView<'m>) -> Option<ValueView<'m>>,
) -> Option<Folded> {
    let operands = op.operands().enumerate().map(|(index, operand)| better(index, operand).unwrap_or(operand).id);
    let operands: Vec<_> = operands.collect();
    (operands != op.operand_ids()).then(|| Folded::InPlace(operands, op.attrs().clone()))
}

/// Folds a [`dim`] of a constant axis: to the size that the type states, or else as `dynamic` does for that axis.
pub fn fold_dim(op: OpView, dynamic: impl FnOnce(usize) -> Option<Folded>) -> Option<Folded> {
    let axis = usize::try_from(op.operand(1).constant_int()?).ok()?;
    match *op.operand(0).ty().shape()?.get(axis)? {
        DYNAMIC => dynamic(axis),
        size => Some(folded_index(size)),
    }
}

/// The size of an axis of the result of an op whose operands start with one for each `?`.
pub fn given_size(op: OpView, axis: usize) -> Option<Folded> {
    Some(Extent::join(shape_of(op.result(0)), op.operands()).get(axis)?.folded())
}

/// Whether `ty` has the rank of `other`, and states every size that `other` states.
pub fn is_as_static(ty: &Type, other: &Type) -> bool {
    let (Some(ours), Some(theirs)) = (ty.shape(), other.shape()) else { return false };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(&ours, &theirs)| ours != DYNAMIC || theirs == DYNAMIC)
}
