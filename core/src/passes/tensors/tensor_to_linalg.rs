//! `convert-tensor-to-linalg`: spells out `tensor.pad`, the one op of its dialect that the pass is about.

use crate::dialects::shaped::window::Window;
use crate::ir::{Op, OpView, ValueMap};
use crate::passes::build::{Extent, arith, linalg, tensor};
use crate::passes::general::canonicalize::tensor::pad::{padding, padding_value};
use crate::passes::general::canonicalize::tensor::{replace_through_casts, settled};
use crate::passes::{Pass, Scope, lower};
use crate::rewrite::{Legality, Rewriter, Rewritten, rule};

pub static PASS: Pass = Pass {
    name: "convert-tensor-to-linalg",
    title: "ConvertTensorToLinalgPass",
    doc: "Turns tensor.pad into a linalg.fill and a tensor.insert_slice.",
    scope: Scope::Module,
    options: &[],
    lowers: false,
    rules: &[&[rule!(
        fill_and_insert,
        [tensor::PAD],
        "Fills a larger tensor with the padding, and inserts the source."
    )
    .answers_to("DecomposePadOpPattern")]],
    run: |rw, root, rules| {
        let legality = |op: OpView| if op.is(tensor::PAD) { Legality::Illegal } else { Legality::Legal };
        lower(&PASS, rw, root, rules, &legality)
    },
};

/// Padding that depends on the position becomes a `tensor.generate` in place of the fill.
///
/// ```text
/// %r = tensor.pad %x low[1] high[2]   =>   %f = linalg.fill ins(%padding) outs(%empty)
///                                          %r = tensor.insert_slice %x into %f[1] [4] [1]
/// ```
fn fill_and_insert(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let (source, result, body) = (view.operand(0).ranked()?.id, view.result(0).ranked()?, view.regions()[0]);
    let [low, high] = padding(view).map(|side| side.into_iter().map(|it| settled(rw, it, 0)).collect::<Vec<_>>());
    let scalar = padding_value(view).ok().map(|scalar| {
        (scalar.id, scalar.defining_op().filter(|_| scalar.block() == view.entry(0)).map(|inner| inner.id))
    });

    let mut dynamic = Vec::new();
    for axis in result.dynamic_axes() {
        let size = tensor::size(rw, source, axis).value(rw);
        dynamic.push([low[axis], high[axis]].into_iter().fold(size, |size, amount: Extent| {
            let amount = amount.value(rw);
            arith::apply_folded(rw, arith::ADDI, &[size, amount])
        }));
    }
    let empty = tensor::empty(rw, &result.ty.with_shape(&result.shape), &dynamic);
    let whole = match scalar {
        Some((scalar, None)) => linalg::fill(rw, scalar, empty)?,
        Some((_, Some(constant))) => {
            let outside = rw.clone_op(constant, &mut ValueMap::default());
            linalg::fill(rw, rw.view(outside).result(0).id, empty)?
        }
        None => {
            let body = rw.clone_region(body, &mut ValueMap::default());
            rw.op(tensor::GENERATE).operands(&dynamic).result(&result.ty).region(body).value()
        }
    };
    let window = Window::contiguous(low, tensor::sizes(rw, source));
    let padded = tensor::insert_slice_op(rw, source, whole, &window).value();
    replace_through_casts(rw, op, &[padded])
}
