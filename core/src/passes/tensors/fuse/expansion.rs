//! A structured op next to a reshape splits its loops, so that it works on the tensor of higher rank. The reshapes that
//! this leaves on its other side move on in the same way, until they cancel or get stuck.

use super::nest::{Nest, axes_by_loop, index_ops, picked_loops};
use super::{ensure_one_use, has_one_use};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::linalg::STRUCTURED_OPS;
use crate::dialects::shaped::reassociation::groups;
use crate::ir::{AffineExpr, AffineMap, AffineOp, Attr, Attrs, Def, Op, Value};
use crate::passes::build::{Extent, affine, linalg, tensor};
use crate::passes::general::canonicalize::linalg::shapes::structured;
use crate::passes::general::canonicalize::tensor::reshapes::{COLLAPSE, EXPAND, output_shape, reshape};
use crate::passes::general::canonicalize::tensor::{like, valid};
use crate::rewrite::{Point, Rewriter, Rewritten, Rule, rule};
use rustc_hash::FxHashSet;
use std::ops::Range;

const RENUMBER_INDEX: Rule =
    Rule::step("renumber_index", "Computes the position in a loop that was split from the positions in its parts.");

pub const RULES: &[Rule] = &[
    rule!(expand_producer, [EXPAND], "Splits the loops of the linalg op before it, and expands that op's operands.")
        .answers_to("FoldReshapeWithGenericOpByExpansion"),
    rule!(expand_consumer, STRUCTURED_OPS, "Splits its loops to read an input as it was before a collapse_shape.")
        .answers_to("FoldWithProducerReshapeOpByExpansion"),
    RENUMBER_INDEX,
];

fn expand_consumer(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = structured(rw.view(op))?;
    let collapses = view.inputs().enumerate().filter_map(|(position, input)| {
        let collapse = input.defined_by(COLLAPSE).filter(|&collapse| has_one_use(collapse))?;
        Some((position, collapse.operand(0).id, groups(collapse)))
    });
    let mut outcome = Err(reason!("none of its inputs comes from a '{COLLAPSE}' with no other use"));
    for (position, source, groups) in collapses.collect::<Vec<_>>() {
        outcome = outcome.or_else(|_| {
            rw.concerning(op, |rw| {
                let sizes = tensor::sizes(rw, source);
                let results = expand(rw, op, position, &groups, &sizes, Some(source))?;
                rw.replace(op, &results)
            })
        });
    }
    outcome
}

fn expand_producer(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let Def::Result(producer, result) = view.operand(0).def() else { return Err(reason!("its source is an argument")) };
    let position = structured(rw.view(producer))?.inputs().len() + result as usize;
    ensure_one_use(rw.view(producer))?;
    let (groups, sizes, late) = (groups(view), output_shape(view), late_sizes(rw, op, producer)?);
    let stated = view.result(0).ty().shape() == Some(&Extent::split(&sizes).0);
    ensure!(stated, "its result's type and its sizes differ in what they state");
    let (block, previous) = (rw.view(producer).block(), rw.view(producer).previous().map(|previous| previous.id));

    let results = rw.concerning(producer, |rw| expand(rw, producer, position, &groups, &sizes, None))?;
    let start = block.map(|block| match previous {
        Some(previous) => Point { block, before: rw.view(previous).next().map(|next| next.id) },
        None => rw.point_at_start(block),
    });
    rw.at(start, |rw| late.into_iter().for_each(|size| rw.move_here(size)));
    let collapsed = rw.value(results.get(result as usize).copied().unwrap_or(Value::MISSING));
    let expanded = collapsed.defined_by(COLLAPSE).map_or(collapsed, |collapse| collapse.operand(0)).id;
    rw.replace(op, &[expanded])?;
    rw.replace(producer, &results)
}

/// The ops after `producer` that the sizes of `reshape` are computed by, in their order.
fn late_sizes(rw: &Rewriter, reshape: Op, producer: Op) -> Result<Vec<Op>> {
    let reshape = rw.view(reshape);
    let mut needed: FxHashSet<_> = reshape.operands().skip(1).map(|size| size.id).collect();
    if needed.is_empty() {
        return Ok(Vec::new());
    }
    ensure!(reshape.block() == rw.view(producer).block(), "its source is computed in another block");
    let mut late = Vec::new();
    for op in std::iter::successors(reshape.previous(), |op| op.previous()).take_while(|op| op.id != producer) {
        if op.results().any(|result| needed.contains(&result.id)) {
            ensure!(op.is_pure(), "its sizes cannot be computed any earlier");
            needed.extend(rw.module().preorder(op.id).into_iter().flat_map(|inner| rw.view(inner).operand_ids()));
            late.push(op.id);
        }
    }
    late.reverse();
    Ok(late)
}

/// The ranges of the new loops, and which of them each old loop becomes.
struct Loops {
    sizes: Vec<Extent>,
    parts: Vec<Range<usize>>,
}

impl Loops {
    /// For an operand whose axes these old loops index: the new loop of each new axis, and the groups of those axes.
    fn of_operand(&self, old: &[usize]) -> (Vec<usize>, Vec<Range<usize>>) {
        let (mut loops, mut groups) = (Vec::new(), Vec::new());
        for part in old.iter().filter_map(|&at| self.parts.get(at)) {
            groups.push(loops.len()..loops.len() + part.len());
            loops.extend(part.clone());
        }
        (loops, groups)
    }
}

/// Builds `op` again, such that the axes of its operand at `position` are split by `groups` into these `sizes`, and
/// gives the results in their old shapes. `source` is that operand in its new shape, if it exists already.
fn expand(
    rw: &mut Rewriter,
    op: Op,
    position: usize,
    groups: &[Range<usize>],
    sizes: &[Extent],
    source: Option<Value>,
) -> Result<Vec<Value>> {
    let mut nest = Nest::on_tensors(rw.view(op))?;
    let picked: Option<Vec<_>> = nest.operands().map(|operand| picked_loops(&operand.map)).collect();
    let picked = picked.ok_or_else(|| reason!("the maps of the linalg op do more than pick loops"))?;
    ensure!(!groups.is_empty(), "the reshaped tensor has no axes");

    let mut loops = Loops { sizes: Vec::new(), parts: Vec::new() };
    for (at, range) in structured(rw.view(op))?.loop_sources().into_iter().enumerate() {
        let (operand, axis) = range.ok_or_else(|| reason!("loop {at} has no range"))?;
        let (start, operand) = (loops.sizes.len(), rw.view(op).operand(operand).id);
        match picked[position].iter().zip(groups).find(|&(&other, _)| other == at) {
            Some((_, group)) => loops.sizes.extend(&sizes[group.clone()]),
            None => loops.sizes.push(tensor::size(rw, operand, axis)),
        }
        loops.parts.push(start..loops.sizes.len());
    }

    for (at, (operand, old)) in nest.inputs.iter_mut().chain(&mut nest.inits).zip(&picked).enumerate() {
        let ((new, groups), ty) = (loops.of_operand(old), rw.type_of(operand.value));
        let sizes: Vec<_> = new.iter().map(|&at| loops.sizes[at]).collect();
        let shape = Extent::split(&sizes).0;
        operand.map = AffineMap::picking(loops.sizes.len(), new);
        if let Some(source) = source.filter(|_| at == position) {
            operand.value = source;
        } else if ty.is_tensor() && ty.shape() != Some(&shape) {
            let expanded = reshape(rw, operand.value, &groups, &sizes, &ty.with_shape(&shape));
            operand.value = valid(rw, expanded)?;
        }
    }
    let kinds =
        nest.reductions.iter().zip(&loops.parts).flat_map(|(&reduces, part)| part.clone().map(move |_| reduces));
    nest.reductions = kinds.collect();

    let expanded = rebuild(rw, op, &nest)?;
    rw.revisit_body(expanded);
    renumber(rw, expanded, &loops)?;
    let results = rw.view(expanded).result_ids().into_iter().zip(rw.view(op).result_ids());
    let collapse = |((new, old), picked): ((Value, Value), &Vec<usize>)| match rw.type_of(old) {
        ty if ty == rw.type_of(new) => new,
        ty => reshape(rw, new, &loops.of_operand(picked).1, &[], &ty),
    };
    Ok(results.zip(&picked[nest.inputs.len()..]).map(collapse).collect())
}

/// The ops that exist at every rank keep their names.
fn rebuild(rw: &mut Rewriter, op: Op, nest: &Nest) -> Result<Op> {
    let operands: Vec<_> = nest.operands().map(|operand| operand.value).collect();
    let types: Vec<_> = nest.inits.iter().map(|init| rw.type_of(init.value)).collect();
    Ok(match rw.view(op).opcode() {
        linalg::FILL | linalg::COPY => like(rw, op).operands(&operands).results(&types).build(),
        linalg::TRANSPOSE => {
            let axes = nest.inputs.first().and_then(|input| axes_by_loop(&input.map)).unwrap_or_default();
            let permutation = Attr::i64s(&axes.into_iter().map(|axis| axis as i64).collect::<Vec<_>>());
            like(rw, op).operands(&operands).results(&types).attr("permutation", permutation).build()
        }
        _ => nest.build(rw, &Attrs::default())?,
    })
}

/// Computes the position in each old loop from those in its parts.
fn renumber(rw: &mut Rewriter, op: Op, loops: &Loops) -> Result {
    let scaled = AffineExpr::binary(AffineOp::Mul, AffineExpr::Dim(1), AffineExpr::Symbol(0));
    let step = AffineExpr::Dim(0).plus(&scaled);
    for (index, at) in index_ops(rw.view(op)) {
        let Some(part) = loops.parts.get(at).filter(|&part| *part != (at..at + 1)) else { continue };
        rw.working_on(index, &RENUMBER_INDEX, |rw| {
            let inner: Vec<_> = part.clone().skip(1).map(|at| (linalg::index(rw, at), loops.sizes[at])).collect();
            let mut position = linalg::index(rw, part.start);
            for (inner, size) in inner {
                let size = size.value(rw);
                position = affine::apply_composed(rw, &step, &[inner, position], &[size]);
            }
            rw.replace(index, &[position])
        })?;
    }
    Ok(())
}
