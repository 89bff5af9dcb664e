//! Where a buffer lies in its memory, as numbers and values.

use super::layout::Strided;
use crate::diagnostic::Result;
use crate::dialects::shaped::window::Window;
use crate::dialects::shaped::{Extent, shape_of};
use crate::ir::{DYNAMIC, OpView, ValueView};

#[derive(Clone, PartialEq)]
pub struct Placement {
    pub offset: Extent,
    pub sizes: Vec<Extent>,
    pub strides: Vec<Extent>,
}

impl Placement {
    /// What a `memref.extract_strided_metadata` gives: the numbers that its source's type states, or else its results.
    pub fn extracted(op: OpView) -> Result<Self> {
        let (source, rank) = (op.operand(0), shape_of(op.operand(0)).len());
        let result = |index| Extent::Dynamic(op.result(index).id);
        let list = |first: usize| (first..first + rank).map(result).collect();
        Self { offset: result(1), sizes: list(2), strides: list(2 + rank) }.with_numbers_of(source)
    }

    /// What a `memref.reinterpret_cast` is given.
    pub fn given(op: OpView) -> Self {
        let Window { offsets, sizes, strides } = Window::of(op);
        Self { offset: offsets[0], sizes, strides }
    }

    /// The offset, the sizes and the strides, in the order in which both ops have them.
    pub fn extents(&self) -> impl Iterator<Item = Extent> {
        [&self.offset].into_iter().chain(&self.sizes).chain(&self.strides).copied()
    }

    /// With the numbers that the buffer's type states.
    pub fn with_numbers_of(self, buffer: ValueView) -> Result<Self> {
        let layout = Strided::of(buffer)?;
        let stated =
            |(extent, &number): (Extent, &i64)| if number == DYNAMIC { extent } else { Extent::Static(number) };
        Ok(Self {
            offset: stated((self.offset, &layout.offset)),
            sizes: self.sizes.into_iter().zip(shape_of(buffer)).map(stated).collect(),
            strides: self.strides.into_iter().zip(&layout.strides).map(stated).collect(),
        })
    }
}
