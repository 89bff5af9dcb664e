//! Where a buffer's elements lie: the one at indices `i` is at `offset + i[0] * strides[0] + i[1] * strides[1] + ...`.

use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::shaped::{agree, combined};
use crate::ir::{AffineExpr, AffineOp, Attr, DYNAMIC, Type, ValueView};
use std::fmt;
use std::ops::Range;

pub struct Strided {
    /// One for each axis.
    pub strides: Vec<i64>,
    pub offset: i64,
}

/// The layout that a memref's type states, unless that is the default.
pub fn layout<'m>(memref: ValueView<'m>) -> Option<&'m Attr> {
    memref.ty().shaped()?.layout.as_ref()
}

/// Whether a memref has the default layout, which is row-major without gaps, or `strided<[1]>`, which says the same.
pub fn is_contiguous(memref: ValueView) -> bool {
    has_default_layout(memref.ty())
}

/// As [`is_contiguous`], for a type.
pub fn has_default_layout(memref: &Type) -> bool {
    let layout = memref.shaped().and_then(|shaped| shaped.layout.as_ref());
    layout.is_none_or(|layout| *layout == Attr::Strided([1].into(), 0))
}

fn sum(a: i64, b: i64) -> i64 {
    combined(a, b, i64::checked_add)
}

/// Zero times an unknown number is still known.
fn product(a: i64, b: i64) -> i64 {
    if a == 0 || b == 0 { 0 } else { combined(a, b, i64::checked_mul) }
}

/// The strides of axes of these sizes that lie without gaps, of which the last has the stride `last`.
fn packed(sizes: &[i64], last: i64) -> Vec<i64> {
    let strides =
        sizes.iter().rev().scan(last, |stride, &size| Some(std::mem::replace(stride, product(*stride, size))));
    let mut strides: Vec<_> = strides.collect();
    strides.reverse();
    strides
}

impl Strided {
    /// The layout of a ranked memref.
    pub fn of(memref: ValueView) -> Result<Self> {
        Self::of_type(memref.ty())
    }

    pub fn of_type(memref: &Type) -> Result<Self> {
        let shape = memref.shape().unwrap_or(&[]);
        let layout = match memref.shaped().and_then(|shaped| shaped.layout.as_ref()) {
            None => {
                // MLIR does not multiply by a size of 0, but leaves the strides before it open.
                let sizes: Vec<_> = shape.iter().map(|&size| if size == 0 { DYNAMIC } else { size }).collect();
                Some(Self { strides: packed(&sizes, 1), offset: 0 })
            }
            Some(Attr::Strided(strides, offset)) => Some(Self { strides: strides.to_vec(), offset: *offset }),
            Some(Attr::Map(map)) if map.results.len() == 1 => {
                let mut layout = Self { strides: vec![0; shape.len()], offset: 0 };
                layout.add(&map.results[0], 1).map(|()| layout)
            }
            Some(_) => None,
        };
        layout
            .filter(|layout| layout.strides.len() == shape.len())
            .ok_or_else(|| reason!("the layout of {memref} cannot be written as strides and an offset"))
    }

    /// Adds `factor` times a term of a layout map; `None` if the term is not linear in the indices.
    fn add(&mut self, term: &AffineExpr, factor: i64) -> Option<()> {
        let number = |expr: &AffineExpr| if let AffineExpr::Const(number) = expr { *number } else { DYNAMIC };
        if let Some((a, b)) = term.sides(AffineOp::Add) {
            self.add(a, factor)?;
            self.add(b, factor)?;
        } else if !term.has_dims() {
            self.offset = sum(self.offset, product(factor, number(term)));
        } else if let Some((scaled, scale)) = term.sides(AffineOp::Mul).filter(|(_, scale)| !scale.has_dims()) {
            self.add(scaled, product(factor, number(scale)))?;
        } else {
            let stride = self.strides.get_mut(term.as_dim()?)?;
            *stride = sum(*stride, factor);
        }
        Some(())
    }

    pub fn attribute(&self) -> Attr {
        Attr::Strided(self.strides[..].into(), self.offset)
    }

    /// The layout of the part that starts at `offsets` and takes these `steps`.
    pub fn window(&self, offsets: &[i64], steps: &[i64]) -> Self {
        let scaled = |by: &[i64]| by.iter().zip(&self.strides).map(|(&a, &b)| product(a, b)).collect::<Vec<_>>();
        Self { strides: scaled(steps), offset: scaled(offsets).into_iter().fold(self.offset, sum) }
    }

    /// The layout once each axis is split into its group of the axes of `shape`.
    pub fn expanded(&self, shape: &[i64], groups: &[Range<usize>]) -> Self {
        let strides = groups.iter().zip(&self.strides).flat_map(|(group, &last)| packed(&shape[group.clone()], last));
        Self { strides: strides.chain(std::iter::repeat(1)).take(shape.len()).collect(), offset: self.offset }
    }

    /// The layout once each group of the axes of `shape` is merged, unless a group is known to have gaps.
    pub fn collapsed(&self, shape: &[i64], groups: &[Range<usize>]) -> Result<Self> {
        let merged = |group: &Range<usize>| {
            let last = group.clone().rfind(|&axis| shape[axis] != 1).unwrap_or(group.start);
            // A dynamic size may turn out to be 1, and then its stride says nothing.
            let stride = if shape[last] == DYNAMIC && last != group.start { DYNAMIC } else { self.strides[last] };
            for (axis, wanted) in group.clone().zip(packed(&shape[group.clone()], stride)) {
                ensure!(
                    shape[axis] == 1 || agree(self.strides[axis], wanted),
                    "axis {axis} has stride {}, but must have stride {wanted} to merge with the next without gaps",
                    self.strides[axis]
                );
            }
            Ok(stride)
        };
        Ok(Self { strides: groups.iter().map(merged).collect::<Result<_>>()?, offset: self.offset })
    }
}

impl fmt::Display for Strided {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.attribute().fmt(f)
    }
}
