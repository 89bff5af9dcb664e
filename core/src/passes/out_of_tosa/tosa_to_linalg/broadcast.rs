//! Broadcasting. A size that is statically 1 only needs a 0 in an indexing map; one that is 1 at run time needs a copy.

use crate::diagnostic::Result;
use crate::dialects::scf;
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Ranked, Value};
use crate::passes::build::{Extent, arith, linalg, tensor};
use crate::rewrite::Rewriter;

/// Index constants, each made once for a block.
#[derive(Default)]
struct Indices(Vec<(usize, Value)>);

impl Indices {
    fn get(&mut self, rw: &mut Rewriter, number: usize) -> Value {
        let known = self.0.iter().find(|(known, _)| *known == number).map(|&(_, value)| value);
        known.unwrap_or_else(|| {
            let value = arith::index(rw, number as i64);
            self.0.push((number, value));
            value
        })
    }

    fn dim(&mut self, rw: &mut Rewriter, tensor: Value, axis: usize) -> Value {
        let axis = self.get(rw, axis);
        rw.op(tensor::DIM).operands(&[tensor, axis]).result(&crate::ir::Type::Index).value()
    }
}

/// Operands that agree on every size that is not statically 1, and the sizes of their result.
pub struct Broadcast {
    pub operands: Vec<Value>,
    pub sizes: Vec<Extent>,
}

/// The operands all have one rank.
pub fn broadcast(rw: &mut Rewriter, operands: &[Ranked]) -> Result<Broadcast> {
    let mut indices = Indices::default();
    let rank = operands.first().map_or(0, Ranked::rank);
    let (sizes, deciders): (Vec<_>, Vec<_>) =
        (0..rank).map(|axis| result_size(rw, &mut indices, operands, axis)).unzip();
    let mut stretched = Vec::new();
    for operand in operands {
        let mut value = operand.id;
        for axis in operand.dynamic_axes() {
            if operands.len() > 1 && deciders[axis] != Some(value) {
                value = stretch_if_one(rw, &mut indices, &Ranked { id: value, ..operand.clone() }, axis, sizes[axis])?;
            }
        }
        stretched.push(value);
    }
    Ok(Broadcast { operands: stretched, sizes })
}

/// The result's size on one axis, and the operand that alone decides it, if one does.
fn result_size(rw: &mut Rewriter, indices: &mut Indices, operands: &[Ranked], axis: usize) -> (Extent, Option<Value>) {
    if let Some(known) = operands.iter().find(|operand| ![1, DYNAMIC].contains(&operand.shape[axis])) {
        return (Extent::Static(known.shape[axis]), Some(known.id));
    }
    let dynamic: Vec<_> = operands.iter().filter(|operand| operand.shape[axis] == DYNAMIC).collect();
    let Some((first, others)) = dynamic.split_first() else { return (Extent::Static(1), None) };
    let mut largest = indices.dim(rw, first.id, axis);
    for other in others {
        let size = indices.dim(rw, other.id, axis);
        largest = arith::apply(rw, arith::MAXUI, &[largest, size]);
    }
    (Extent::Dynamic(largest), others.is_empty().then_some(first.id))
}

/// An `scf.if` that repeats the operand along an axis if that turns out to have size 1.
fn stretch_if_one(
    rw: &mut Rewriter,
    indices: &mut Indices,
    operand: &Ranked,
    axis: usize,
    size: Extent,
) -> Result<Value> {
    let one = indices.get(rw, 1);
    let actual = indices.dim(rw, operand.id, axis);
    let is_one = arith::compare(rw, "eq", actual, one);
    let yielding = |rw: &mut Rewriter, value| {
        rw.op(scf::YIELD).operands(&[value]).build();
        Ok(())
    };
    let then = rw.region(&[], |rw, _| {
        let mut indices = Indices::default();
        let extent = |(other, &known): (usize, &i64)| match known {
            _ if other == axis => size,
            DYNAMIC => Extent::Dynamic(indices.dim(rw, operand.id, other)),
            _ => Extent::Static(known),
        };
        let sizes: Vec<_> = operand.shape.iter().enumerate().map(extent).collect();
        let init = tensor::empty_sized(rw, &sizes, &operand.element);
        let map = reading_first(operand.rank(), operand.rank(), |other| other == axis);
        let repeated = linalg::elementwise(rw, &[operand.id], vec![map], init, |_, scalars| Ok(scalars[0]))?;
        let repeated = tensor::cast(rw, repeated, &operand.ty);
        yielding(rw, repeated)
    })?;
    let otherwise = rw.region(&[], |rw, _| yielding(rw, operand.id))?;
    Ok(rw.op(scf::IF).operands(&[is_one]).result(&operand.ty).region(then).region(otherwise).value())
}

/// The map of an operand of that rank that follows the loops, but stays at 0 on the axes that it is broadcast along.
pub fn reading_first(loops: usize, rank: usize, is_broadcast: impl Fn(usize) -> bool) -> AffineMap {
    let index = |axis| if is_broadcast(axis) { AffineExpr::Const(0) } else { AffineExpr::Dim(axis) };
    AffineMap::new(loops, (0..rank).map(index))
}
