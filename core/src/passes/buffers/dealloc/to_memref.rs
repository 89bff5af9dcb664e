//! `convert-bufferization-to-memref`: lowers clones to allocations and copies, and deallocations too.

use super::helper::{list_type, store};
use super::{legality_of_others, lower as deallocs};
use crate::diagnostic::{Result, ensure};
use crate::dialects::memref::layout::Strided;
use crate::dialects::shaped::{agree, ensure_alike};
use crate::dialects::{bufferization, memref};
use crate::ir::{DYNAMIC, Op, Shaped, Type, Value};
use crate::passes::build::arith;
use crate::passes::build::ownership::counted_loop;
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, Rule, Rules, rule};

pub static PASS: Pass = Pass {
    name: "convert-bufferization-to-memref",
    title: "ConvertBufferizationToMemRefPass",
    doc: "Lowers bufferization.clone and bufferization.dealloc to memref, and lets no other op of that dialect stay.",
    scope: Scope::Any,
    options: &[],
    lowers: true,
    rules: &[RULES, deallocs::RULES],
    run,
};

const RULES: &[Rule] =
    &[rule!(lower_clone, [bufferization::CLONE], "Allocates a buffer of the same sizes, and copies into it.")
        .answers_to("CloneOpConversion")];

fn run(rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    deallocs::ensure_room_for_helper(rw.view(root))?;
    lower(&PASS, rw, root, rules, &|op| {
        if bufferization::DIALECT.has(op) { Legality::Illegal } else { legality_of_others(op) }
    })
}

fn lower_clone(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure_alike(view.operand(0), view.result(0))?;
    let (source, ty) = (view.operand(0).id, view.result(0).ty().clone());
    let copy = match ty.shape() {
        Some(shape) => allocate_ranked(rw, source, &ty, shape)?,
        None => allocate_unranked(rw, source, &ty)?,
    };
    rw.op(memref::COPY).operands(&[source, copy]).build();
    rw.replace(op, &[copy])
}

/// A buffer's type with these sizes, and the layout of a new allocation.
fn packed(ty: &Type, shape: &[i64]) -> Type {
    let packed = |shaped: &Shaped| Shaped { shape: Some(shape.to_vec()), layout: None, ..shaped.clone() }.into();
    ty.shaped().map_or_else(|| ty.clone(), packed)
}

fn allocate_ranked(rw: &mut Rewriter, like: Value, ty: &Type, shape: &[i64]) -> Result<Value> {
    let packed = packed(ty, shape);
    let (has, wanted) = (Strided::of_type(&packed)?, Strided::of_type(ty)?);
    ensure!(
        agree(has.offset, wanted.offset) && has.strides.iter().zip(&wanted.strides).all(|(&a, &b)| agree(a, b)),
        "its result is laid out as {wanted}, but a new buffer as {has}"
    );
    let size = |axis: usize| {
        let axis = arith::index(rw, axis as i64);
        rw.op(memref::DIM).operands(&[like, axis]).result(&Type::Index).folded()
    };
    let sizes: Vec<_> = (0..shape.len()).filter(|&axis| shape[axis] == DYNAMIC).map(size).collect();
    let buffer = rw.op(memref::ALLOC).segments(&[&sizes, &[]]).result(&packed).value();
    Ok(if packed == *ty { buffer } else { arith::cast(rw, memref::CAST, buffer, ty) })
}

/// Allocates the elements in one row, and views that under the sizes, which a loop gathers.
fn allocate_unranked(rw: &mut Rewriter, like: Value, ty: &Type) -> Result<Value> {
    let [zero, one] = [0, 1].map(|number| arith::index(rw, number));
    let rank = arith::cast(rw, memref::RANK, like, &Type::Index);
    let sizes = rw.op(memref::ALLOCA).segments(&[&[rank], &[]]).result(&list_type(DYNAMIC, &Type::Index)).value();
    let count = counted_loop(rw, [zero, rank, one], &[one], |rw, axis, so_far| {
        let size = rw.op(memref::DIM).operands(&[like, axis]).result(&Type::Index).folded();
        store(rw, size, sizes, axis);
        Ok(vec![arith::apply(rw, arith::MULI, &[so_far[0], size])])
    })?;
    let count = rw.view(count).result_ids();
    let row = rw.op(memref::ALLOC).segments(&[&count, &[]]).result(&packed(ty, &[DYNAMIC])).value();
    Ok(rw.op(memref::RESHAPE).operands(&[row, sizes]).result(ty).value())
}
