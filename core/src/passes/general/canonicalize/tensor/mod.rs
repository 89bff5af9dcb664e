//! The canonical forms of the tensor dialect. Most rules move static sizes into the types, and casts out of the way.

pub mod casts;
pub mod elements;
mod grouping;
pub mod pad;
pub mod placement;
pub mod reshapes;
pub mod sizes;
pub mod slices;

use crate::diagnostic::{Reason, Result, reason};
use crate::dialects::shaped::is_as_static;
use crate::dialects::{memref, verify_op};
use crate::ir::{Op, OpView, Opcode, Type, Value, ValueMap, ValueView};
use crate::passes::build::{Extent, tensor};
use crate::rewrite::{OpBuilder, Rewriter, Rewritten};

/// The op that gives `value`, which must be such an op.
pub fn producer<'m>(value: ValueView<'m>, opcode: Opcode) -> Result<OpView<'m>> {
    // This is the most common reason of all, and joining its words is quicker than formatting them.
    let words = || [&value.role(), " does not come from a '", opcode.name(), "'"].concat();
    value.defined_by(opcode).ok_or_else(|| Reason::new(words()))
}

/// Whether `ty` states all that `other` states, about the same kind of tensor.
fn refines(ty: &Type, other: &Type) -> bool {
    let encoding = |ty: &Type| ty.shaped().and_then(|shaped| shaped.layout.clone());
    is_as_static(ty, other) && encoding(ty) == encoding(other)
}

/// What `value` is cast from, where that cast only forgets sizes.
pub fn before_cast(value: ValueView) -> Result<ValueView> {
    let source = value.defined_by(tensor::CAST).ok_or_else(|| reason!("its source is no cast"))?.operand(0);
    refines(source.ty(), value.ty()).then_some(source).ok_or_else(|| reason!("the cast before it adds sizes"))
}

/// The type that a cast gives, where that cast only adds sizes.
pub fn refined_by(cast: OpView) -> Result<Type> {
    let to = cast.result(0).ty();
    refines(to, cast.operand(0).ty()).then(|| to.clone()).ok_or_else(|| reason!("the cast forgets sizes"))
}

pub fn nothing_to_learn() -> Reason {
    reason!("its types already state every size that is known")
}

/// The extent as a number, if it is a constant that is at least `least`.
pub fn settled(rw: &Rewriter, extent: Extent, least: i64) -> Extent {
    match extent {
        Extent::Dynamic(value) => match Extent::of(rw, value) {
            Extent::Static(number) if number >= least => Extent::Static(number),
            _ => extent,
        },
        Extent::Static(_) => extent,
    }
}

/// Starts an op with the name, the attributes and copies of the regions of `op`.
pub fn like(rw: &mut Rewriter, op: Op) -> OpBuilder<'_> {
    let view = rw.view(op);
    let (opcode, attrs, regions) = (view.opcode(), view.attrs().clone(), view.regions().to_vec());
    let copies: Vec<_> = regions.into_iter().map(|region| rw.clone_region(region, &mut ValueMap::default())).collect();
    copies.into_iter().fold(rw.op(opcode).attrs(&attrs), OpBuilder::region)
}

/// A value that was just built, unless its op is invalid: dynamic sizes can hide a contradiction that static ones show.
pub fn valid(rw: &Rewriter, value: Value) -> Result<Value> {
    rw.value(value).defining_op().map_or(Ok(()), verify_op).map(|()| value)
}

/// A tensor or a buffer as a `to`, through a cast if need be.
fn conform(rw: &mut Rewriter, value: Value, to: &Type) -> Result<Value> {
    if !to.is_memref() || rw.value(value).ty() == to {
        return tensor::conform(rw, value, to);
    }
    let cast = rw.op(memref::CAST).operands(&[value]).result(to).value();
    valid(rw, cast)
}

/// Replaces the op by values that were just built, cast to the types of its results.
pub fn replace_through_casts(rw: &mut Rewriter, op: Op, values: &[Value]) -> Rewritten {
    let types: Vec<_> = rw.view(op).result_types().cloned().collect();
    let cast = |(&value, ty)| valid(rw, value).and_then(|value| conform(rw, value, ty));
    let values = values.iter().zip(&types).map(cast).collect::<Result<Vec<_>>>()?;
    rw.replace(op, &values)
}

/// Replaces the op by its like on other operands, whose one result has type `ty`.
pub fn replace_by_like(rw: &mut Rewriter, op: Op, operands: &[Value], ty: &Type) -> Rewritten {
    let value = like(rw, op).operands(operands).result(ty).value();
    replace_through_casts(rw, op, &[value])
}
