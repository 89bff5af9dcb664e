//! A window: the offsets, sizes and strides that pick a part of a tensor or memref.

use super::{Extent, ensure_extents, ensure_same_element, shape_of};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::row::{Row, op, required};
use crate::dialects::rules::I64_ARRAY;
use crate::ir::{AttrSpec, DYNAMIC, OpView, Opcode, Traits, Type, ValueView};

const ATTRS: &[AttrSpec] = &[
    required("static_offsets", I64_ARRAY),
    required("static_sizes", I64_ARRAY),
    required("static_strides", I64_ARRAY),
];

/// An op that gives a window of its `source`.
pub const fn windowed(opcode: Opcode) -> Row {
    op(opcode).attributes(ATTRS).is(Traits::PURE).template(
        " $source[$mixed(offsets, static_offsets)] [$mixed(sizes, static_sizes)] [$mixed(strides, static_strides)]\
         $attrs : $type(source) to $type(result)",
    )
}

/// The slot and the attribute of each list.
pub const LISTS: [(&str, &str); 3] =
    [("offsets", "static_offsets"), ("sizes", "static_sizes"), ("strides", "static_strides")];

#[derive(PartialEq)]
pub struct Window {
    pub offsets: Vec<Extent>,
    pub sizes: Vec<Extent>,
    pub strides: Vec<Extent>,
}

impl Window {
    pub fn of(op: OpView) -> Self {
        let [offsets, sizes, strides] =
            LISTS.map(|(slot, array)| Extent::join(op.ints(array).unwrap_or(&[]), op.slot(slot)));
        Self { offsets, sizes, strides }
    }

    /// The window of these sizes that skips no element.
    pub fn contiguous(offsets: Vec<Extent>, sizes: Vec<Extent>) -> Self {
        Self { strides: vec![Extent::Static(1); sizes.len()], offsets, sizes }
    }
}

/// The op's offsets, sizes and strides, with `DYNAMIC` for those that are operands.
pub fn numbers<'m>(op: OpView<'m>) -> [&'m [i64]; 3] {
    LISTS.map(|(_, array)| op.ints(array).unwrap_or(&[]))
}

/// Whether the op's window starts at the first element and skips none.
pub fn is_leading(op: OpView) -> bool {
    let window = Window::of(op);
    let all_are = |extents: &[Extent], number| extents.iter().all(|extent| extent.known(op) == Some(number));
    all_are(&window.offsets, 0) && all_are(&window.strides, 1)
}

/// Checks that the op's window lies within `whole`, and that `part` has its sizes.
pub fn verify(op: OpView, whole: ValueView, part: ValueView) -> Result {
    let shape = shape_of(whole);
    LISTS.iter().try_for_each(|(slot, array)| ensure_extents(op, slot, array, shape.len()))?;
    let [offsets, sizes, strides] = numbers(op);
    ensure_not_negative(op)?;
    if kept_axes(sizes, shape_of(part).len(), |axis, kept| sizes[axis] == shape_of(part)[kept]).is_none() {
        let picked = Type::tensor(sizes, whole.element()).to_string();
        let picked = if whole.ty().is_memref() { picked.replacen("tensor", "memref", 1) } else { picked };
        return Err(reason!("its sizes pick a {picked}, but {} is {}", part.role(), part.ty())
            .note("only axes of size 1 may be left out, and a size is '?' exactly where it is given as a value"));
    }
    ensure_same_element(whole, part)?;
    (0..shape.len()).try_for_each(|axis| ensure_within(axis, shape[axis], [offsets[axis], sizes[axis], strides[axis]]))
}

/// Checks the offsets and sizes that the op states as numbers.
pub fn ensure_not_negative(op: OpView) -> Result {
    for (noun, list) in ["offset", "size"].into_iter().zip(numbers(op)) {
        if let Some(number) = list.iter().find(|&&number| number < 0 && number != DYNAMIC) {
            return Err(reason!("its {noun} {number} is negative"));
        }
    }
    Ok(())
}

/// Checks that the elements which an offset, a size and a stride pick lie on an axis of that length.
pub fn ensure_within(axis: usize, length: i64, [offset, size, stride]: [i64; 3]) -> Result {
    if length == DYNAMIC || offset == DYNAMIC {
        return Ok(());
    }
    ensure!(offset < length, "it starts at index {offset} of axis {axis}, which has size {length}");
    if size != DYNAMIC && stride != DYNAMIC {
        let last = i128::from(offset) + (i128::from(size) - 1) * i128::from(stride);
        ensure!(last < length.into(), "it reaches index {last} of axis {axis}, which has size {length}");
    }
    Ok(())
}

/// The axes of a window that a part of that rank keeps, if it drops only axes of size 1. `matches` says whether an axis
/// of the window can be an axis of the part.
pub fn kept_axes(sizes: &[i64], rank: usize, matches: impl Fn(usize, usize) -> bool) -> Option<Vec<usize>> {
    let mut kept = Vec::new();
    for (axis, &size) in sizes.iter().enumerate() {
        if kept.len() < rank && matches(axis, kept.len()) {
            kept.push(axis);
        } else if size != 1 {
            return None;
        }
    }
    (kept.len() == rank).then_some(kept)
}
