//! Takes axes of size 1 away from a tensor or a memref, and puts them back.

use crate::diagnostic::{Result, ensure};
use crate::dialects::memref::{self, layout::Strided};
use crate::dialects::shaped::window::{Window, kept_axes};
use crate::ir::{DYNAMIC, Shaped, Type, Value};
use crate::passes::build::{Extent, arith, tensor};
use crate::passes::general::canonicalize::tensor::reshapes::reshape;
use crate::passes::general::canonicalize::tensor::valid;
use crate::rewrite::Rewriter;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Squeeze {
    ByReshapes,
    BySlices,
}

/// For each axis, whether it goes.
pub struct Dropped(pub Vec<bool>);

impl Dropped {
    pub fn any(&self) -> bool {
        self.0.contains(&true)
    }

    /// Of one item for each axis, those of the axes that stay.
    pub fn kept<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        items.into_iter().zip(&self.0).filter(|&(_, &goes)| !goes).map(|(item, _)| item).collect()
    }

    pub fn shape(&self, ty: &Type) -> Vec<i64> {
        self.kept(ty.shape().into_iter().flatten().copied())
    }

    /// An axis that goes joins the one before it that stays, or else the first.
    fn groups(&self) -> Vec<Range<usize>> {
        let mut starts = self.kept(0..);
        starts.iter_mut().take(1).for_each(|first| *first = 0);
        let ends = starts.iter().skip(1).copied().chain([self.0.len()]);
        starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
    }
}

impl Squeeze {
    pub fn take_away(self, rw: &mut Rewriter, value: Value, dropped: &Dropped) -> Result<Value> {
        let ty = rw.type_of(value);
        ensure!(ty.shaped().is_some_and(|it| it.layout.is_none()), "an operand has a layout or an encoding");
        let to = ty.with_shape(&dropped.shape(&ty));
        let squeezed = match self {
            Self::ByReshapes => reshape(rw, value, &dropped.groups(), &[], &to),
            Self::BySlices if ty.is_memref() => subview(rw, value, &to)?,
            Self::BySlices => {
                let window = whole(tensor::sizes(rw, value));
                tensor::extract_slice(rw, value, &window, &to)
            }
        };
        valid(rw, squeezed)
    }

    /// Gives a tensor like `full`, with the elements of `value`.
    pub fn put_back(self, rw: &mut Rewriter, value: Value, dropped: &Dropped, full: Value) -> Value {
        match self {
            Self::ByReshapes => {
                let groups: Vec<_> = dropped.groups().into_iter().map(Vec::from_iter).collect();
                tensor::expand_shape(rw, value, &groups, &rw.type_of(full))
            }
            Self::BySlices => {
                let window = whole(tensor::sizes(rw, full));
                tensor::insert_slice_op(rw, value, full, &window).folded()
            }
        }
    }
}

fn whole(sizes: Vec<Extent>) -> Window {
    Window::contiguous(vec![Extent::Static(0); sizes.len()], sizes)
}

fn subview(rw: &mut Rewriter, buffer: Value, to: &Type) -> Result<Value> {
    let (from, full) = (rw.value(buffer).ranked()?.shape, Strided::of(rw.value(buffer))?);
    let shape = to.shape().unwrap_or(&[]);
    let kept = kept_axes(&from, shape.len(), |axis, kept| from[axis] == shape[kept]);
    let layout = Strided { strides: kept.into_iter().flatten().map(|axis| full.strides[axis]).collect(), ..full };
    let ty = to.shaped().map_or(Type::None, |it| Shaped { layout: Some(layout.attribute()), ..it.clone() }.into());
    let size = |(axis, &size): (usize, &i64)| match size {
        DYNAMIC => {
            let axis = arith::index(rw, axis as i64);
            Extent::Dynamic(rw.op(memref::DIM).operands(&[buffer, axis]).result(&Type::Index).folded())
        }
        _ => Extent::Static(size),
    };
    let window = whole(from.iter().enumerate().map(size).collect());
    Ok(tensor::windowed(rw, memref::SUBVIEW, &[buffer], &window).result(&ty).value())
}
