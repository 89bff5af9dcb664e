//! Builds a `linalg.generic` or a `tensor.pad` again without its axes of size 1.

use super::squeeze::{Dropped, Squeeze};
use crate::diagnostic::{Result, ensure};
use crate::dialects::shaped::shape_of;
use crate::ir::{AffineExpr, AffineMap, Attrs, Op, ValueMap};
use crate::passes::build::affine::sum;
use crate::passes::build::{Extent, arith, linalg, tensor};
use crate::passes::general::canonicalize::linalg::shapes::structured;
use crate::passes::general::canonicalize::tensor::pad::{padding, padding_value};
use crate::passes::general::canonicalize::tensor::{settled, valid};
use crate::passes::tensors::fuse::nest::{Nest, index_ops};
use crate::rewrite::Rewriter;

/// A loop goes if the first axis that it indexes has size 1. An axis goes if it has size 1 and its index is then 0.
///
/// ```text
/// linalg.generic (i, j) -> (i, j)  ins(tensor<1x8xf32>)   =>   linalg.generic (j) -> (j)  ins(tensor<8xf32>)
/// ```
pub fn from_generic(rw: &mut Rewriter, op: Op, squeeze: Squeeze) -> Result {
    let view = rw.view(op);
    let (mut nest, sources, counters) = (Nest::of(view)?, structured(view)?.loop_sources(), index_ops(view));
    let is_unit = |(operand, axis): (usize, usize)| shape_of(view.operand(operand)).get(axis) == Some(&1);
    let loops = Dropped(sources.into_iter().map(|source| source.is_some_and(is_unit)).collect());
    let mut renamed = vec![AffineExpr::Const(0); loops.0.len()];
    loops.kept(0..).into_iter().enumerate().for_each(|(new, old): (_, usize)| renamed[old] = AffineExpr::Dim(new));
    nest.reductions = loops.kept(nest.reductions);

    let (inputs, mut has_changed, mut full_inits) = (nest.inputs.len(), false, Vec::new());
    for (position, operand) in nest.inputs.iter_mut().chain(&mut nest.inits).enumerate() {
        let indices: Vec<_> = operand.map.results.iter().map(|index| index.substitute(&renamed, &[])).collect();
        let axes = indices.iter().zip(shape_of(rw.value(operand.value)));
        let dropped = Dropped(axes.map(|(index, &size)| size == 1 && *index == AffineExpr::Const(0)).collect());
        let (map, full) = (AffineMap::new(nest.reductions.len(), dropped.kept(indices)), operand.value);
        has_changed |= map != std::mem::replace(&mut operand.map, map.clone());
        if dropped.any() {
            operand.value = squeeze.take_away(rw, full, &dropped)?;
        }
        if position >= inputs && rw.value(full).ty().is_tensor() {
            full_inits.push((full, dropped));
        }
    }
    ensure!(has_changed, "it has no loop of one turn, and no axis of size 1");
    ensure!(nest.is_bounded(), "a loop would be left without a range");

    let generic = nest.build(rw, &Attrs::default())?;
    for (counter, old) in counters {
        let new = renamed.get(old).and_then(AffineExpr::as_dim);
        if new != Some(old) {
            let position = rw.at(rw.point_before(counter), |rw| match new {
                Some(new) => linalg::index(rw, new),
                None => arith::index(rw, 0),
            });
            rw.replace(counter, &[position])?;
        }
    }
    let results = rw.view(generic).result_ids().into_iter().zip(full_inits);
    let results: Vec<_> = results
        .map(
            |(result, (full, dropped))| {
                if dropped.any() { squeeze.put_back(rw, result, &dropped, full) } else { result }
            },
        )
        .collect();
    rw.replace(op, &results)
}

pub fn from_pad(rw: &mut Rewriter, op: Op, squeeze: Squeeze) -> Result {
    let view = rw.view(op);
    let (source, result, scalar) = (view.operand(0).ranked()?, view.result(0).ranked()?, padding_value(view)?);
    let [low, high] = padding(view).map(|side| side.into_iter().map(|it| settled(rw, it, 0)).collect::<Vec<_>>());
    let is_unit = |axis: usize| {
        [source.shape[axis], result.shape[axis]] == [1; 2] && [low[axis], high[axis]] == [Extent::Static(0); 2]
    };
    let (dropped, nofold) = (Dropped((0..source.rank()).map(is_unit).collect()), view.attr("nofold").cloned());
    ensure!(dropped.any(), "it has no axis of size 1 without padding");
    let scalar = match scalar.defining_op().filter(|_| scalar.block() == view.entry(0)).map(|inner| inner.id) {
        Some(constant) => {
            let outside = rw.clone_op(constant, &mut ValueMap::default());
            rw.view(outside).result(0).id
        }
        None => scalar.id,
    };

    let (squeezed, ty) =
        (squeeze.take_away(rw, source.id, &dropped)?, result.ty.with_shape(&dropped.shape(&result.ty)));
    let sides = [&low, &high].map(|side| dropped.kept(side.iter().copied()));
    let padded = tensor::pad(rw, squeezed, [&sides[0], &sides[1]], scalar, &ty)?;
    if let Some((pad, nofold)) = rw.value(valid(rw, padded)?).defining_op().map(|pad| pad.id).zip(nofold) {
        rw.set_attr(pad, "nofold", nofold);
    }
    let full = match squeeze {
        // A reshape takes only the type from it.
        Squeeze::ByReshapes => result.id,
        Squeeze::BySlices => {
            let size = |axis: usize| {
                let size = tensor::size(rw, source.id, axis);
                sum(rw, &[size, low[axis], high[axis]]).value(rw)
            };
            let dynamic: Vec<_> = result.dynamic_axes().map(size).collect();
            tensor::empty(rw, &result.ty, &dynamic)
        }
    };
    let restored = squeeze.put_back(rw, padded, &dropped, full);
    rw.replace(op, &[restored])
}
