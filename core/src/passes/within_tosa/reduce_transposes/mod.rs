//! `tosa-reduce-transposes`: moves each transpose up through elementwise ops, to where it cancels or costs nothing.
//!
//! The ops that feed a transpose, its fan-in, are first copied with their axes reordered. The transpose then gives way to
//! the copy of its input, unless something else needs the original fan-in, which would then be computed twice. Whichever
//! of the two is left unused goes at the end.

mod fan_in;

use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{Module, Op, OpView, Value};
use crate::passes::buffers::aliases::reached_from;
use crate::passes::permutation::is_identity;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use fan_in::{Walk, feeders};
use rustc_hash::{FxHashMap, FxHashSet};

const CANCEL_TRANSPOSE: Rule =
    Rule::step("cancel_transpose", "Replaces a transpose by a value that already has its layout.");

pub static PASS: Pass = Pass {
    name: "tosa-reduce-transposes",
    title: "TosaReduceTransposes",
    doc: "Moves transposes up through elementwise ops until they cancel, or merge into a constant or a reshape.",
    scope: Scope::Function,
    options: &[],
    lowers: false,
    rules: &[&[fan_in::HOIST_TRANSPOSE, CANCEL_TRANSPOSE]],
    run,
};

/// A transpose whose fan-in has been copied.
struct Candidate {
    transpose: Op,
    replacement: Value,
}

/// The work for one order of axes.
#[derive(Default)]
struct Layout {
    copies: Walk,
    /// The inputs of its candidates.
    inputs: Vec<Value>,
}

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let module = rw.module();
    if rw.view(function).regions().iter().any(|&body| module.blocks(body).len() != 1) {
        return Ok(());
    }
    let mut transposes = module.postorder(function);
    transposes.retain(|&op| rw.view(op).is(tosa::TRANSPOSE));
    let (mut movable, mut layouts, mut candidates) = (Walk::default(), FxHashMap::default(), Vec::new());
    for transpose in transposes {
        candidates.extend(candidate(rw, transpose, &mut movable, &mut layouts).ok());
        rw.check_growth()?;
    }
    drop_wasteful(rw.module(), &layouts, &mut candidates);
    // Backwards, since an earlier transpose may be a later one's replacement.
    for Candidate { transpose, replacement } in candidates.into_iter().rev() {
        rw.working_on(transpose, &CANCEL_TRANSPOSE, |rw| rw.replace(transpose, &[replacement]))?;
    }
    for op in rw.module().preorder(function).into_iter().rev() {
        if op != function && rw.view(op).is_dead() {
            rw.erase_unused(op);
        }
    }
    Ok(())
}

fn candidate(
    rw: &mut Rewriter,
    transpose: Op,
    movable: &mut Walk,
    layouts: &mut FxHashMap<Vec<i64>, Layout>,
) -> Result<Candidate> {
    let view = rw.view(transpose);
    let (input, result, perms) = (view.operand(0).ranked()?.id, view.result(0).ranked()?, view.ints("perms")?.to_vec());
    ensure!(!is_identity(&perms), "it moves no axis");
    movable.ensure_movable(rw, input)?;
    let layout = layouts.entry(perms.clone()).or_default();
    let replacement = layout.copies.transposed(rw, input, &perms)?;
    ensure!(rw.type_of(replacement) == result.ty, "the copy of its input is not a {}", result.ty);
    layout.inputs.push(input);
    Ok(Candidate { transpose, replacement })
}

/// Keeps the candidates whose fan-in feeds only equal transposes, and the fan-ins of others that are kept.
fn drop_wasteful(module: &Module, layouts: &FxHashMap<Vec<i64>, Layout>, candidates: &mut Vec<Candidate>) {
    let mut wasteful = FxHashSet::default();
    for (perms, layout) in layouts {
        let staying = needed_anyway(module, perms, &layout.inputs);
        let users = staying.into_iter().flat_map(|value| module.value(value).users());
        wasteful.extend(users.filter(|&user| transposes_by(user, perms)).map(|user| user.id));
    }
    candidates.retain(|candidate| !wasteful.contains(&candidate.transpose));
}

fn transposes_by(op: OpView, perms: &[i64]) -> bool {
    op.is(tosa::TRANSPOSE) && op.ints("perms").is_ok_and(|theirs| theirs == perms)
}

/// The values of these fan-ins that would stay beside their copies. Constants cost nothing, and do not count.
///
/// One that stays needs those that feed it, and makes it a waste to copy those that it feeds.
fn needed_anyway(module: &Module, perms: &[i64], inputs: &[Value]) -> FxHashSet<Value> {
    let feeders = |value| feeders(module.value(value));
    let fan_ins = reached(inputs.to_vec(), &feeders, &|value| module.value(value).defined_by(tosa::CONST).is_none());
    let is_copied = |user: &OpView| !user.is(tosa::TRANSPOSE) && fan_ins.contains(&user.result(0).id);
    let has_other_user =
        |&value: &Value| !module.value(value).users().all(|user| transposes_by(user, perms) || is_copied(&user));
    let neighbours = |value| {
        let fed = module.value(value).users().filter(is_copied).map(|user| user.result(0).id);
        fed.chain(feeders(value)).collect()
    };
    reached(fan_ins.iter().copied().filter(has_other_user).collect(), &neighbours, &|value| fan_ins.contains(&value))
}

/// The values that count, among the `starts` and those to which they lead.
fn reached(starts: Vec<Value>, next: &dyn Fn(Value) -> Vec<Value>, counts: &dyn Fn(Value) -> bool) -> FxHashSet<Value> {
    let all = reached_from(starts, &mut |value| if counts(value) { next(value) } else { Vec::new() });
    all.into_iter().filter(|&value| counts(value)).collect()
}
