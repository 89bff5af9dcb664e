//! Operands and results that a `linalg.generic` does not need.

use super::GENERIC;
use super::nest::{Coverage, Nest, Operand, yielded};
use crate::diagnostic::{ensure, reason};
use crate::dialects::linalg::Structured;
use crate::ir::{AffineExpr, Op, OpView, Type, Value, ValueView};
use crate::known_faults::PARTLY_WRITTEN_INIT;
use crate::passes::build::{Extent, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};
use rustc_hash::FxHashMap;

pub const RULES: &[Rule] = &[
    rule!(start_from_empty, [GENERIC], "Replaces an init whose elements are never read by an empty tensor.")
        .answers_to("RemoveOutsDependency"),
    rule!(drop_unused_operands, [GENERIC], "Drops operands and results that are unused, or the same as another.")
        .answers_to("DeduplicateAndRemoveDeadOperandsAndResults"),
    rule!(drop_unused_accumulation, [GENERIC], "Stops accumulating into a result that nothing uses.")
        .answers_to("RemoveUnusedCycleInGenericOp"),
];

/// Whether the loops are sure to come to every element of the init.
fn writes_all(op: OpView, init: &Operand) -> bool {
    let Some(mut ranges) = Structured::of(op).and_then(Structured::loop_ranges) else { return false };
    let (shape, indices) = (op.module.type_of(init.value).shape().unwrap_or(&[]), &init.map.results);
    let is_covered = |(axis, (index, &size)): (usize, (&AffineExpr, &i64))| {
        size == 1 || (index.as_dim().is_some() && !indices[..axis].contains(index))
    };
    for position in indices.iter().filter_map(AffineExpr::as_dim) {
        ranges.get_mut(position).into_iter().for_each(|range| *range = 1);
    }
    // Any other loop must run at least once, which one of a dynamic range may not.
    shape.contains(&0) || (indices.iter().zip(shape).enumerate().all(is_covered) && ranges.iter().all(|&it| it > 0))
}

fn start_from_empty(rw: &mut Rewriter, op: Op) -> Rewritten {
    let nest = Nest::of(rw.view(op))?;
    let mut changed = false;
    for (position, init) in (nest.inputs.len()..).zip(&nest.inits) {
        let value = rw.value(init.value);
        let is_plain = value.ty().is_tensor() && value.ty().shaped().is_some_and(|shaped| shaped.layout.is_none());
        if is_plain && value.defined_by(tensor::EMPTY).is_none() && !rw.value(init.argument).is_used() {
            if !writes_all(rw.view(op), init) && !rw.reproduce(&PARTLY_WRITTEN_INIT) {
                continue;
            }
            let (ty, sizes) = (rw.type_of(init.value), tensor::sizes(rw, init.value));
            let empty = tensor::empty(rw, &ty, &Extent::split(&sizes).1);
            rw.set_operand(op, position, empty);
            changed = true;
        }
    }
    ensure!(changed, "each of its inits is needed, or is empty already");
    Ok(())
}

/// Whether the body does nothing with an init's element but yield it as that init's `element`.
fn is_only_passed_on(argument: ValueView, element: Value) -> bool {
    !argument.is_used() || (argument.has_one_use() && argument.id == element)
}

fn drop_unused_operands(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let old = Nest::of(view)?;
    let (last, elements) = yielded(rw, old.body).ok_or_else(|| reason!("its body is empty"))?;
    let mut coverage = Coverage::of(old.reductions.len(), &mut old.operands());
    let mut new = Nest { inputs: Vec::new(), inits: Vec::new(), reductions: old.reductions.clone(), ..old };

    let (mut seen, mut twins) = (FxHashMap::default(), Vec::new());
    for input in &old.inputs {
        if !rw.value(input.argument).is_used() && coverage.spare(input) {
            continue;
        }
        let first = *seen.entry((input.value, &input.map, None)).or_insert(new.inputs.len());
        if let Some(first) = new.inputs.get_mut(first) {
            // The argument with more uses stays, so that a long chain does not redirect them at each step.
            let uses = |argument| rw.module().uses(argument);
            let mut twin = input.argument;
            if uses(twin).nth(uses(twin).zip(uses(first.argument)).count()).is_some() {
                std::mem::swap(&mut twin, &mut first.argument);
            }
            twins.push((twin, first.argument));
            coverage.remove(input);
        } else {
            new.inputs.push(input.clone());
        }
    }

    // For each old result, the position of the new one that stands for it.
    let (mut heirs, mut kept_elements) = (Vec::new(), Vec::new());
    let on_tensors = !view.operand_types().any(Type::is_memref);
    for (position, (init, &element)) in old.inits.iter().zip(&elements).enumerate() {
        let argument = rw.value(init.argument);
        let is_dead = !view.result(position).is_used() && is_only_passed_on(argument, element);
        if on_tensors && is_dead && coverage.spare(init) {
            heirs.push(None);
            continue;
        }
        let first = *seen.entry((init.value, &init.map, Some(element))).or_insert(new.inits.len());
        if on_tensors && first < new.inits.len() && !argument.is_used() {
            heirs.push(Some(first));
            coverage.remove(init);
        } else {
            heirs.push(Some(new.inits.len()));
            new.inits.push(init.clone());
            kept_elements.push(element);
        }
    }
    ensure!(new.operands().count() < view.operands().len(), "it needs all of its operands");

    let attrs = view.attrs().clone();
    let generic = new.build(rw, &attrs)?;
    rw.set_operands(last, &kept_elements);
    twins.into_iter().for_each(|(twin, first)| rw.replace_all_uses(twin, first));
    let result = |heir: Option<usize>| heir.map_or(Value::MISSING, |at| rw.view(generic).result(at).id);
    let results: Vec<_> = heirs.into_iter().take(rw.view(op).results().len()).map(result).collect();
    rw.replace(op, &results)
}

fn drop_unused_accumulation(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    ensure!(view.results().any(|result| !result.is_used()), "all of its results are used");
    let nest = Nest::on_tensors(view)?;
    let (_, elements) = yielded(rw, nest.body).ok_or_else(|| reason!("its body is empty"))?;
    let step = nest.inits.iter().zip(elements).zip(view.results()).find_map(|((init, element), result)| {
        let (argument, element) = (rw.value(init.argument), rw.value(element));
        let step = element.defining_op().filter(|step| step.results().len() == 1 && step.is_removable())?;
        let is_cycle =
            argument.has_one_use() && element.has_one_use() && argument.users().any(|user| user.id == step.id);
        (is_cycle && !result.is_used()).then_some((step.id, argument.id))
    });
    let (step, argument) = step.ok_or_else(|| reason!("it accumulates into no unused result"))?;
    rw.replace(step, &[argument])
}
