//! Views of the first elements of a buffer, with one axis or none.

use crate::dialects::shaped::window::LISTS;
use crate::ir::{Attr, Opcode, Shaped, Type, Value};
use crate::passes::build::Extent;
use crate::rewrite::Rewriter;

/// The type with its layout spelled out, as `strided<[1]>` or `strided<[]>`.
pub fn with_unit_strides(ty: &Type) -> Type {
    let layout = Attr::Strided(vec![1; ty.rank().unwrap_or(0)].into(), 0);
    ty.shaped().map_or_else(|| ty.clone(), |shaped| Shaped { layout: Some(layout), ..shaped.clone() }.into())
}

/// Builds an op that takes offsets, sizes and strides.
pub fn start_of(rw: &mut Rewriter, opcode: Opcode, buffer: Value, sizes: &[Extent], ty: &Type) -> Value {
    let (stated, given) = Extent::split(sizes);
    let view = rw.op(opcode).segments(&[&[buffer], &[], &given, &[]]).result(ty);
    let lists = LISTS.into_iter().zip([vec![0], stated, vec![1; sizes.len()]]);
    lists.fold(view, |view, ((_, name), numbers)| view.attr(name, Attr::i64s(&numbers))).value()
}
