//! One op's access to a buffer, with the subscripts that its element has in each buffer under the views.
//!
//! ```text
//! %v = memref.subview %a[2] [4] [3]
//! affine.load %v[%i]                     is also     %a[%i * 3 + 2]
//! ```

use super::memory::Memory;
use super::sharing::Sharing;
use crate::diagnostic::{Result, ensure};
use crate::dialects::affine::{Access, Applied};
use crate::dialects::memref::{self, subview_axes};
use crate::dialects::shaped::reassociation::groups;
use crate::dialects::shaped::window::Window;
use crate::dialects::shaped::{Extent, shape_of};
use crate::ir::{AffineExpr, AffineOp, Effects, Module, Op, OpView, Value, ValueView, View};
use crate::limits::AFFINE_TERMS;

/// How many views are looked through for one access, so that a long chain does not cost its square.
const MOST_VIEWS: usize = 32;

#[derive(Clone)]
pub struct Touch {
    pub op: Op,
    /// The one that the op names.
    pub buffer: Value,
    pub writes: bool,
    pub memory: Memory,
    /// That buffer and those under it, each with the element's subscripts, for as far as they are affine.
    /// There are none for an op that is no load or store, and so may touch any element.
    pub(super) places: Vec<(Value, Applied)>,
}

impl Touch {
    /// That of a load or a store, of the affine or the memref dialect, to compare with others of the same buffer.
    pub fn of(op: OpView) -> Option<Self> {
        let (buffer, indices) = match op.opcode() {
            memref::LOAD | memref::STORE => {
                let (buffer, operands) = (usize::from(op.is(memref::STORE)), op.operand_ids());
                (op.operand(buffer).id, Applied::identity(operands.get(buffer + 1..)?))
            }
            _ => Access::of(op).map(|access| (access.buffer, access.indices))?,
        };
        let places = std::iter::successors(Some((buffer, indices)), |(buffer, indices)| {
            let view = op.module.value(*buffer).defining_op()?;
            Some((view.operand(0).id, under_view(view, indices)?))
        });
        Some(Self { places: places.take(MOST_VIEWS).collect(), ..Self::anywhere(op, op.module.value(buffer)) })
    }

    /// The same, to compare with those of any buffer.
    pub fn with(self, sharing: &Sharing, module: &Module) -> Self {
        Self { memory: sharing.memory(module.value(self.buffer)), ..self }
    }

    fn anywhere(op: OpView, buffer: ValueView) -> Self {
        let writes = op.effects().intersects(Effects::WRITES | Effects::FREES);
        Self { op: op.id, buffer: buffer.id, writes, memory: Memory::under_views(buffer), places: Vec::new() }
    }

    /// Its subscripts in the buffer that it names. `None` unless it is a load or a store.
    pub fn indices(&self) -> Option<&Applied> {
        self.places.first().map(|place| &place.1)
    }
}

/// Those of all the ops within `root`, in order.
pub fn touches(root: OpView, sharing: &Sharing) -> Result<Vec<Touch>> {
    let mut found = Vec::new();
    for op in root.module.preorder(root.id).into_iter().map(|op| root.module.op(op)) {
        if let Some(touch) = Touch::of(op) {
            found.push(touch);
        } else if !(op.effects() - Effects::ALLOCATES).is_empty() {
            let buffers: Vec<_> = op.operands().filter(|operand| operand.ty().is_memref()).collect();
            ensure!(!op.effects().is_all() && !buffers.is_empty(), "it holds a '{}', which may do anything", op.name());
            found.extend(buffers.into_iter().map(|buffer| Touch::anywhere(op, buffer)));
        }
    }
    Ok(found.into_iter().map(|touch| touch.with(sharing, root.module)).collect())
}

/// The subscripts in a view's source of the element that has these in the view.
fn under_view(view: OpView, indices: &Applied) -> Option<Applied> {
    let under = match view.view_kind()? {
        View::Cast => indices.clone(),
        View::Window => under_window(view, indices)?,
        View::Expand => {
            let sizes = shape_of(view.result(0));
            let merged = groups(view).into_iter().map(|group| {
                let (first, rest) = indices.results.get(group.clone())?.split_first()?;
                let mut digits = rest.iter().zip(sizes.get(group.start + 1..group.end)?);
                digits.try_fold(first.clone(), |sum, (digit, &size)| (size > 0).then(|| sum.times(size).plus(digit)))
            });
            indices.with_results(merged.collect::<Option<Vec<_>>>()?)
        }
        View::Collapse => {
            let sizes = shape_of(view.operand(0));
            let mut digits = vec![AffineExpr::Const(0); sizes.len()];
            for (group, mut rest) in groups(view).into_iter().zip(indices.results.iter().cloned()) {
                for axis in group.clone().skip(1).rev() {
                    let size = AffineExpr::Const(sizes.get(axis).copied().filter(|&size| size > 0)?);
                    digits[axis] = AffineExpr::binary(AffineOp::Mod, rest.clone(), size.clone());
                    rest = AffineExpr::binary(AffineOp::FloorDiv, rest, size);
                }
                *digits.get_mut(group.start)? = rest;
            }
            indices.with_results(digits)
        }
        View::Reshape | View::Base | View::Reinterpret => return None,
    };
    under.results.iter().all(|subscript| subscript.terms() <= AFFINE_TERMS).then_some(under)
}

fn under_window(subview: OpView, indices: &Applied) -> Option<Applied> {
    let (window, mut under) = (Window::of(subview), indices.with_results([]));
    for offset in window.offsets {
        let start = match offset {
            Extent::Static(number) => vec![AffineExpr::Const(number)],
            Extent::Dynamic(value) => under.share(&Applied::identity(&[value])),
        };
        under.results.extend(start);
    }
    for (axis, index) in subview_axes(subview).ok()?.into_iter().zip(&indices.results) {
        let subscript = under.results.get_mut(axis)?;
        *subscript = subscript.plus(&index.times(window.strides.get(axis)?.known(subview)?));
    }
    Some(under)
}
