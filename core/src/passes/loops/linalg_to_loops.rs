//! `convert-linalg-to-loops`: writes out the loops, loads and stores that a linalg op on buffers stands for.

use crate::diagnostic::{Result, Severity, counted, ensure, reason};
use crate::dialects::linalg::{STRUCTURED_OPS, Structured};
use crate::dialects::{linalg, memref, scf};
use crate::ir::{AffineExpr, AffineMap, DYNAMIC, Op, OpView, Type, Value, ValueMap};
use crate::limits;
use crate::passes::build::{Extent, affine, arith, parallel};
use crate::passes::general::canonicalize;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Greedy, Rewriter, Rewritten, Rule, Rules, rewrite_greedily, rule};
use crate::sorting::Sorting;

pub static PASS: Pass = Pass {
    name: "convert-linalg-to-loops",
    title: "ConvertLinalgToLoopsPass",
    doc: "Turns each linalg op on buffers into a nest of scf.for that loads, computes and stores one element at a time.",
    scope: Scope::Any,
    options: &[],
    lowers: false,
    rules: &[RULES, canonicalize::affine::maps::APPLY, canonicalize::MEMREF_DIMS, canonicalize::TENSOR_DIMS],
    run: |rw, root, rules| write_out_all(&PASS, rw, root, rules),
};

const RULES: &[Rule] = &[rule!(
    write_out_loops,
    STRUCTURED_OPS,
    "Becomes one scf.for for each loop, around a load of each element that the body reads, the body, and a store of each that it yields.",
).answers_to("LinalgRewritePattern")];

/// How to read and to write the element of a buffer at some indices.
pub(super) struct Accesses {
    /// An index, from the loops' counters.
    pub index: fn(&mut Rewriter, &AffineExpr, &[Value]) -> Value,
    pub load: fn(&mut Rewriter, Value, &[Value]) -> Value,
    /// The value comes before the buffer.
    pub store: fn(&mut Rewriter, Value, Value, &[Value]) -> Op,
}

const MEMREF_ACCESSES: Accesses = Accesses {
    index: affine::apply,
    load: |rw, buffer, indices| {
        let element = rw.value(buffer).element().clone();
        rw.op(memref::LOAD).operands(&[buffer]).operands(indices).result(&element).value()
    },
    store: |rw, value, buffer, indices| rw.op(memref::STORE).operands(&[value, buffer]).operands(indices).build(),
};

/// Applies the rules of a pass that writes out loops, and tells of the linalg ops that are left.
pub(super) fn write_out_all(pass: &Pass, rw: &mut Rewriter, root: Op, rules: &Rules) -> Result {
    rewrite_greedily(rw, root, rules, Greedy::default())?;
    let mut left = rw.module().preorder(root);
    for op in left.iter().map(|&op| rw.view(op)) {
        if let Some(nest) = Structured::of(op).filter(|_| !has_tensors(op)) {
            let lead = format!("'{}' cannot be lowered by {}: ", op.name(), pass.name);
            ensure_room(op, nest.reductions().len()).map_err(|reason| reason.after(&lead).at(op.span()))?;
        }
    }
    left.retain(|&op| Structured::of(rw.view(op)).is_some() && has_tensors(rw.view(op)));
    let Some(&first) = left.first() else { return Ok(()) };
    let remark =
        reason!(PassOrder, "{} leaves {} on tensors: loops need buffers", pass.name, counted(left.len(), "linalg op"))
            .run_before("one-shot-bufferize", pass.name);
    rw.concerning(first, |rw| {
        rw.tell(Severity::Remark, remark);
        Ok(())
    })
}

pub(super) fn ensure_room(op: OpView, loops: usize) -> Result {
    // The body is itself one level of nesting.
    let (depth, limit) = (op.ancestors().count() + loops + 1, limits::NESTING);
    ensure!(depth < limit, Limit, "its {loops} loops would nest past the limit of {limit} levels");
    Ok(())
}

fn has_tensors(op: OpView) -> bool {
    op.operand_types().any(Type::is_tensor)
}

fn write_out_loops(rw: &mut Rewriter, op: Op) -> Rewritten {
    let ranges = ranges_of(rw, op)?;
    nest_loops(rw, op, &ranges, &vec![true; ranges.len()], &mut Vec::new())?;
    rw.erase(op);
    Ok(())
}

/// The start, the end and the step of each of the op's loops.
pub(super) fn ranges_of(rw: &mut Rewriter, op: Op) -> Result<Vec<[Value; 3]>> {
    let view = rw.view(op);
    let nest = Structured::of(view).ok_or_else(|| reason!("it is no loop nest"))?;
    ensure!(!has_tensors(view), "it works on tensors, and loops need buffers");
    ensure!(view.operand_types().any(Type::is_memref), "it works on no buffer");
    let sources: Option<Vec<_>> = nest.loop_sources().into_iter().collect();
    let sources = sources.ok_or_else(|| reason!("no operand gives the range of one of its loops"))?;
    ensure_room(view, sources.len())?;

    let sizes = loop_sizes(rw, op, &sources);
    let range = |size: Extent| [arith::index(rw, 0), size.value(rw), arith::index(rw, 1)];
    Ok(sizes.into_iter().map(range).collect())
}

/// How often each loop runs, given the operand and the axis that say so. They are measured in the operands' order.
fn loop_sizes(rw: &mut Rewriter, op: Op, sources: &[(usize, usize)]) -> Vec<Extent> {
    let mut order: Vec<_> = sources.iter().zip(0..).collect();
    order.order();
    let mut sizes = vec![Extent::Static(0); sources.len()];
    for (&(operand, axis), position) in order {
        let buffer = rw.view(op).operand(operand);
        sizes[position] = match buffer.ty().shape().and_then(|shape| shape.get(axis)) {
            Some(&size) if size != DYNAMIC => Extent::Static(size),
            _ => {
                let operands = [buffer.id, arith::index(rw, axis as i64)];
                Extent::Dynamic(rw.op(memref::DIM).operands(&operands).result(&Type::Index).folded())
            }
        };
    }
    sizes
}

/// Builds the loops over the ranges, within those whose `counters` are given. `in_order` says of each loop of the op
/// whether it is an `scf.for`. The others are parallel, and neighbours among them share one op.
pub(super) fn nest_loops(
    rw: &mut Rewriter,
    op: Op,
    ranges: &[[Value; 3]],
    in_order: &[bool],
    counters: &mut Vec<Value>,
) -> Result {
    let Some(range) = ranges.first() else { return compute_element(rw, op, counters, &MEMREF_ACCESSES) };
    let together = in_order.iter().skip(counters.len()).zip(ranges).take_while(|&(&ordered, _)| !ordered).count();
    let (outer, inner) = ranges.split_at(together.max(1));
    let fill = |rw: &mut Rewriter, new: &[Value]| {
        counters.extend(new);
        nest_loops(rw, op, inner, in_order, counters)?;
        rw.op(if together > 0 { scf::REDUCE } else { scf::YIELD }).build();
        Ok(())
    };
    if together > 0 {
        return parallel::build(rw, outer, &[], fill).map(drop);
    }
    let body = rw.region(&[Type::Index], fill)?;
    rw.op(scf::FOR).operands(range).region(body).build();
    Ok(())
}

/// What the op does at one point of its loop nest.
pub(super) fn compute_element(rw: &mut Rewriter, op: Op, counters: &[Value], by: &Accesses) -> Result {
    let view = rw.view(op);
    let nest = Structured::of(view).ok_or_else(|| reason!("it is no loop nest"))?;
    let accesses: Vec<_> = view.operand_ids().into_iter().zip(nest.maps()).collect();
    let (arguments, inputs) = (view.region_arguments(), nest.inputs().len());
    let mut body: Vec<_> = view.children().map(|child| child.id).collect();
    let yielded = body.pop().map(|last| rw.view(last).operand_ids()).unwrap_or_default();

    let mut copies = ValueMap::default();
    for (argument, (operand, map)) in arguments.into_iter().zip(&accesses) {
        if !rw.value(*operand).ty().is_memref() {
            copies.values.insert(argument, *operand);
        } else if rw.value(argument).is_used() {
            let indices = by.indices(rw, map, counters);
            copies.values.insert(argument, (by.load)(rw, *operand, &indices));
        }
    }
    let stores: Vec<_> =
        accesses.iter().skip(inputs).map(|(init, map)| (*init, by.indices(rw, map, counters))).collect();
    for child in body {
        match counter_read_by(rw.view(child), counters) {
            Some(counter) => drop(copies.values.insert(rw.view(child).result(0).id, counter)),
            None => drop(rw.clone_op(child, &mut copies)),
        }
    }
    for (value, (init, indices)) in yielded.into_iter().zip(stores) {
        (by.store)(rw, copies.get(value), init, &indices);
    }
    Ok(())
}

fn counter_read_by(op: OpView, counters: &[Value]) -> Option<Value> {
    let position = op.int("dim").ok().filter(|_| op.is(linalg::INDEX))?;
    counters.get(usize::try_from(position).ok()?).copied()
}

impl Accesses {
    fn indices(&self, rw: &mut Rewriter, map: &AffineMap, counters: &[Value]) -> Vec<Value> {
        map.results.iter().map(|index| (self.index)(rw, index, counters)).collect()
    }
}
