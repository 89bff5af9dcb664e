//! Builds views of a buffer, and the op that takes one apart.

use super::{Extent, tensor};
use crate::diagnostic::Result;
use crate::dialects::memref::layout::Strided;
use crate::dialects::memref::{self, Placement};
use crate::dialects::shaped::window::Window;
use crate::ir::{Shaped, Type, Value, ValueView};
use crate::rewrite::Rewriter;

/// Takes a buffer apart with `memref.extract_strided_metadata`: into its memory, and where it lies in that.
pub fn take_apart(rw: &mut Rewriter, buffer: Value) -> Result<(Value, Placement)> {
    let (rank, base) = (rw.value(buffer).ranked()?.rank(), memref::base_type(rw.value(buffer).ty()));
    Strided::of(rw.value(buffer))?;
    let op = rw.op(memref::EXTRACT_STRIDED_METADATA).operands(&[buffer]).result(&base);
    let op = op.results(&vec![Type::Index; 1 + 2 * rank]).build();
    Ok((rw.view(op).result(0).id, Placement::extracted(rw.view(op))?))
}

/// `memref.reinterpret_cast`.
pub fn reinterpret(rw: &mut Rewriter, memory: Value, placement: Placement, ty: &Type) -> Value {
    let window = Window { offsets: vec![placement.offset], sizes: placement.sizes, strides: placement.strides };
    tensor::windowed(rw, memref::REINTERPRET_CAST, &[memory], &window).result(ty).value()
}

/// The type of a view of `source` that has this shape, and this layout or else the default.
pub fn view_type(source: ValueView, shape: &[i64], layout: Option<Strided>) -> Type {
    let ty = source.ty().with_shape(shape);
    let Some(shaped) = ty.shaped() else { return ty };
    Shaped { layout: layout.map(|layout| layout.attribute()), ..shaped.clone() }.into()
}

/// `memref.subview` that keeps these axes, with the most static type that it can have.
pub fn subview(rw: &mut Rewriter, source: Value, window: &Window, axes: &[usize]) -> Result<Value> {
    let [offsets, sizes, steps] = [&window.offsets, &window.sizes, &window.strides].map(|list| Extent::split(list).0);
    let whole = Strided::of(rw.value(source))?.window(&offsets, &steps);
    let kept = |list: &[i64]| axes.iter().map(|&axis| list[axis]).collect::<Vec<_>>();
    let layout = Strided { strides: kept(&whole.strides), offset: whole.offset };
    let ty = view_type(rw.value(source), &kept(&sizes), Some(layout));
    Ok(tensor::windowed(rw, memref::SUBVIEW, &[source], window).result(&ty).value())
}
