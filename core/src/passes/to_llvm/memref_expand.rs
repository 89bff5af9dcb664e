//! `memref-expand`: spells out a `memref.reshape` of known rank as a view with explicit sizes and strides.

use crate::diagnostic::reason;
use crate::dialects::memref;
use crate::ir::{Attr, DYNAMIC, Op, OpView, Type, Value};
use crate::passes::build::{Extent, arith};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, rule};

pub static PASS: Pass = Pass {
    name: "memref-expand",
    title: "ExpandOpsPass",
    doc: "Turns each memref.reshape to a known rank into a memref.reinterpret_cast.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[&[rule!(
        expand_reshape,
        [memref::RESHAPE],
        "Loads the sizes that the type leaves open, multiplies them to strides, and views the memory with those."
    )
    .answers_to("MemRefReshapeOpConverter")]],
    run: |rw, root, rules| lower(&PASS, rw, root, rules, &legality),
};

fn legality(op: OpView) -> Legality {
    if op.is(memref::RESHAPE) && op.result(0).ty().rank().is_some() {
        Legality::Illegal
    } else if arith::DIALECT.has(op) || memref::DIALECT.has(op) {
        Legality::Legal
    } else {
        Legality::Tolerated
    }
}

fn expand_reshape(rw: &mut Rewriter, op: Op) -> Rewritten {
    let reshape = rw.view(op);
    let (source, shape, result) = (reshape.operand(0).id, reshape.operand(1).id, reshape.result(0).ranked()?);

    let (mut sizes, mut strides, mut stride) = (Vec::new(), Vec::new(), Extent::Static(1));
    for (axis, &stated) in result.shape.iter().enumerate().rev() {
        // MLIR makes a constant of each static size, even where nothing uses it.
        let size = if stated == DYNAMIC { load_size(rw, shape, axis) } else { arith::index(rw, stated) };
        sizes.push(if stated == DYNAMIC { Extent::Dynamic(size) } else { Extent::Static(stated) });
        strides.push(stride);
        stride = match stride {
            _ if axis == 0 => break,
            Extent::Static(inner) if stated != DYNAMIC => Extent::Static(
                inner.checked_mul(stated).ok_or_else(|| reason!("the strides of {} overflow an index", result.ty))?,
            ),
            _ => {
                let inner = stride.value(rw);
                Extent::Dynamic(arith::apply(rw, arith::MULI, &[inner, size]))
            }
        };
    }
    sizes.reverse();
    strides.reverse();

    let ((static_sizes, sizes), (static_strides, strides)) = (Extent::split(&sizes), Extent::split(&strides));
    let view = rw.op(memref::REINTERPRET_CAST).segments(&[&[source], &[], &sizes, &strides]).result(&result.ty);
    let view = view.attr("static_offsets", Attr::i64s(&[0])).attr("static_sizes", Attr::i64s(&static_sizes));
    let view = view.attr("static_strides", Attr::i64s(&static_strides)).value();
    rw.replace(op, &[view])
}

fn load_size(rw: &mut Rewriter, shape: Value, axis: usize) -> Value {
    let element = rw.value(shape).element().clone();
    let position = arith::index(rw, axis as i64);
    let size = rw.op(memref::LOAD).operands(&[shape, position]).result(&element).value();
    if element == Type::Index { size } else { arith::cast(rw, arith::INDEX_CAST, size, &Type::Index) }
}
