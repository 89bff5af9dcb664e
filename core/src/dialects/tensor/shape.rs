//! Ops that read or change a tensor's shape, and leave its elements as they are.

use crate::diagnostic::{Result, counted, ensure};
use crate::dialects::row::{Folded, one, rows};
use crate::dialects::rules::{ANY_TENSOR, RANKED_TENSOR, index, indices, types};
use crate::dialects::shaped::window::Window;
use crate::dialects::shaped::{self, ensure_alike, is_as_static, reassociation, unchanged, with_operands};
use crate::dialects::{Bufferize, memref, tensor};
use crate::ir::{OpView, Traits, TypeRule, ValueView, View, element_count};
use crate::known_faults::Faults;

const WITH_AXES: TypeRule = types("a tensor with at least one axis", |ty| ty.is_tensor() && ty.rank() != Some(0));
const SIZES: TypeRule =
    types("a tensor of rank 1 that holds signless integers or indices", |ty| ty.is_tensor() && shaped::holds_sizes(ty));

rows![
    DIM = shaped::dim("tensor.dim")
        .doc("Gives the size of one axis of a tensor.")
        .operands(&[one("source", WITH_AXES), index("index")])
        .fold(fold_dim)
        .is(Traits::TAKES_ANY_SHAPE)
        .bufferize(Bufferize::Measure(memref::DIM)),
    RANK = shaped::rank("tensor.rank")
        .doc("Gives the number of axes of a tensor.")
        .operands(&[one("tensor", ANY_TENSOR)])
        .template(" $tensor$attrs : $type(tensor)")
        .result_name(|_, _| Some("rank".into()))
        .is(Traits::TAKES_ANY_SHAPE)
        .bufferize(Bufferize::Measure(memref::RANK)),
    CAST = shaped::conversion("tensor.cast")
        .doc("Gives the same tensor under a type that states more or fewer of its sizes.")
        .operands(&[one("source", ANY_TENSOR)])
        .results(&[one("dest", ANY_TENSOR)])
        .result_name(|_, _| Some("cast".into()))
        .verify(|op| ensure_alike(op.operand(0), op.result(0)))
        .view(View::Cast)
        .bufferize(Bufferize::View(memref::CAST)),
    RESHAPE = shaped::reshape("tensor.reshape")
        .doc("Gives the same elements under the sizes that another tensor holds.")
        .operands(&[one("source", ANY_TENSOR), one("shape", SIZES)])
        .results(&[one("result", ANY_TENSOR)])
        .verify(verify_reshape)
        .fold(fold_reshape)
        .bufferize(Bufferize::View(memref::RESHAPE)),
    COLLAPSE_SHAPE = reassociation::collapse("tensor.collapse_shape")
        .doc("Merges each group of neighbouring axes of a tensor into one axis.")
        .operands(&[one("src", RANKED_TENSOR)])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("collapsed".into()))
        .verify(reassociation::verify_collapse)
        .bufferize(Bufferize::View(memref::COLLAPSE_SHAPE)),
    EXPAND_SHAPE = reassociation::expand("tensor.expand_shape")
        .doc("Splits each axis of a tensor into a group of neighbouring axes.")
        .operands(&[one("src", RANKED_TENSOR), indices("output_shape")])
        .results(&[one("result", RANKED_TENSOR)])
        .result_name(|_, _| Some("expanded".into()))
        .verify(reassociation::verify_expand)
        .bufferize(Bufferize::View(memref::EXPAND_SHAPE)),
];

fn verify_reshape(op: OpView) -> Result {
    shaped::verify_reshape(op)?;
    ensure_same_count(op.operand(0), op.result(0))
}

fn ensure_same_count(source: ValueView, result: ValueView) -> Result {
    let count = |value: ValueView| element_count(value.ty().shape()?);
    if let (Some(before), Some(after)) = (count(source), count(result)) {
        ensure!(before == after, "its source has {}, but its result has {after}", counted(before as usize, "element"));
    }
    Ok(())
}

/// What `value` is cast from, if that cast only forgets sizes.
fn before_cast(value: ValueView) -> Option<ValueView> {
    let source = value.defined_by(tensor::CAST)?.operand(0);
    let same_encoding = source.ty().shaped()?.layout == value.ty().shaped()?.layout;
    (same_encoding && is_as_static(source.ty(), value.ty())).then_some(source)
}

fn fold_dim(op: OpView, _: &mut Faults) -> Option<Folded> {
    let source = op.operand(0).defining_op();
    shaped::fold_dim(op, |axis| match source?.opcode() {
        tensor::GENERATE => shaped::given_size(source?, axis),
        tensor::EXTRACT_SLICE => {
            let sizes = Window::of(source?).sizes;
            Some(sizes.get(axis).filter(|_| Some(sizes.len()) == op.operand(0).ty().rank())?.folded())
        }
        _ => with_operands(op, |_, operand| before_cast(operand)),
    })
}

/// The splat that the op's first operand is, with the sizes of the op's result.
pub fn reshaped_splat(op: OpView) -> Option<Folded> {
    let (dense, ty) = (op.operand(0).constant()?.as_dense()?, op.result(0).ty());
    let fits = dense.is_splat() && dense.ty().element() == ty.element() && ty.static_shape().is_some();
    fits.then(|| Folded::Constant(dense.retyped(ty.clone()).into()))
}

fn fold_reshape(op: OpView, _: &mut Faults) -> Option<Folded> {
    let source = op.operand(0);
    let skipping_earlier = || {
        let earlier = source.defined_by(op.opcode())?.operand(0);
        ensure_same_count(earlier, op.result(0)).ok()?;
        with_operands(op, |index, _| (index == 0).then_some(earlier))
    };
    let to_same_sizes = || unchanged(op, source).filter(|_| has_sizes(source, op.operand(1)));
    reshaped_splat(op).or_else(skipping_earlier).or_else(to_same_sizes)
}

/// Whether a reshape of `tensor` that keeps its type is known to keep its sizes, which `sizes` holds.
fn has_sizes(tensor: ValueView, sizes: ValueView) -> bool {
    let Some(shape) = tensor.ty().shape() else { return false };
    let is_size = |(axis, size): (usize, ValueView)| match size.defined_by(tensor::DIM) {
        Some(dim) => dim.operand(0).id == tensor.id && dim.operand(1).constant_int() == Some(axis as i128),
        None => size.constant_int().is_some_and(|size| shape.get(axis).is_some_and(|&own| size == own.into())),
    };
    shape.len() <= 1
        || sizes.defined_by(tensor::FROM_ELEMENTS).is_some_and(|sizes| sizes.operands().enumerate().all(is_size))
}
