//! `tosa-reduce-transposes`: moves each transpose up through elementwise ops, to where it cancels or costs nothing.
//!
//! The ops that feed a transpose, its fan-in, are first copied with their axes reordered. The transpose then gives way to
//! the copy of its input, unless something else needs the original fan-in, which would then be computed twice. Whichever
//! of the two is left unused goes at the end.

mod fan_in;

use crate::diagnostic::{Result, ensure};
use crate::dialects::tosa;
use crate::ir::{Op, OpView, Value};
use crate::passes::permutation::is_identity;
use crate::passes::{Pass, Scope};
use crate::rewrite::{Rewriter, Rule, Rules};
use fan_in::Copies;
use rustc_hash::FxHashMap;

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
    perms: Vec<i64>,
    fan_in: Vec<Op>,
    replacement: Value,
}

fn run(rw: &mut Rewriter, function: Op, _: &Rules) -> Result {
    let module = rw.module();
    if rw.view(function).regions().iter().any(|&body| module.blocks(body).len() != 1) {
        return Ok(());
    }
    let mut transposes = module.postorder(function);
    transposes.retain(|&op| rw.view(op).is(tosa::TRANSPOSE));
    let mut copies = FxHashMap::default();
    let mut candidates = Vec::new();
    for transpose in transposes {
        candidates.extend(candidate(rw, transpose, &mut copies).ok());
        rw.check_growth()?;
    }
    drop_wasteful(rw, &mut candidates);
    // Backwards, since an earlier transpose may be a later one's replacement.
    for Candidate { transpose, replacement, .. } in candidates.into_iter().rev() {
        rw.working_on(transpose, &CANCEL_TRANSPOSE, |rw| rw.replace(transpose, &[replacement]))?;
    }
    for op in rw.module().preorder(function).into_iter().rev() {
        if op != function && rw.view(op).is_dead() {
            rw.erase_unused(op);
        }
    }
    Ok(())
}

fn candidate(rw: &mut Rewriter, transpose: Op, copies: &mut FxHashMap<Vec<i64>, Copies>) -> Result<Candidate> {
    let view = rw.view(transpose);
    let (input, result, perms) = (view.operand(0).ranked()?, view.result(0).ranked()?, view.ints("perms")?.to_vec());
    ensure!(!is_identity(&perms), "it moves no axis");
    let fan_in = fan_in::collect(view.operand(0))?;
    let copies = copies.entry(perms.clone()).or_default();
    fan_in.iter().try_for_each(|&op| copies.add(rw, op, &perms))?;
    let replacement = copies.of(input.id);
    ensure!(rw.type_of(replacement) == result.ty, "the copy of its input is not a {}", result.ty);
    Ok(Candidate { transpose, perms, fan_in, replacement })
}

/// Keeps the candidates whose fan-in feeds only equal transposes, and the fan-ins of others that are kept.
fn drop_wasteful(rw: &Rewriter, candidates: &mut Vec<Candidate>) {
    let mut covering = FxHashMap::<(Op, &[i64]), usize>::default();
    for candidate in candidates.iter() {
        candidate.fan_in.iter().for_each(|&op| *covering.entry((op, &candidate.perms)).or_default() += 1);
    }
    let mut kept = vec![true; candidates.len()];
    let mut settled = false;
    while !std::mem::replace(&mut settled, true) {
        for (Candidate { perms, fan_in, .. }, kept) in candidates.iter().zip(&mut kept).rev().filter(|(_, kept)| **kept)
        {
            let goes_too = |user: OpView| match user.is(tosa::TRANSPOSE) {
                true => user.ints("perms").is_ok_and(|theirs| theirs == perms),
                false => covering.get(&(user.id, perms)).is_some_and(|&count| count > 0),
            };
            let mut ops = fan_in.iter().map(|&op| rw.view(op));
            if !ops.all(|op| op.is(tosa::CONST) || op.result(0).users().all(goes_too)) {
                (*kept, settled) = (false, false);
                fan_in.iter().for_each(|&op| *covering.entry((op, perms)).or_insert(1) -= 1);
            }
        }
    }
    let mut kept = kept.into_iter();
    candidates.retain(|_| kept.next() == Some(true));
}
