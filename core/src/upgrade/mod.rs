//! Brings what other versions of LLVM wrote to MLIR 22's form, keeping its meaning. It runs before the verifier, so a
//! step trusts nothing about its op, and leaves one that no version accepted for the verifier to refuse.

mod attributes;
mod before_16;
mod former;
mod names;
mod operands;
mod other_dialects;
mod quantization;
mod ranks;
mod recipes;
mod site;
mod spellings;
mod step;
mod windows;

pub use recipes::{Recipe, advise_on_missing_op, recipe_for};
pub use spellings::OTHER_VERSIONS;

use crate::diagnostic::{Advice, Code, Errors, Reason, Result, Span, counted, reason};
use crate::ir::{Module, OpSpec, Opcode};
use crate::sorting::Sorting;
use rustc_hash::{FxHashMap, FxHashSet};
use site::Site;
use std::sync::LazyLock;
use step::Step;

const REFUSED: &str = "mlir-opt 22 would refuse this text";

/// In the order in which they are tried on an op. The number of operands tells an old op from a present one, so the
/// steps that add operands come after those that ask.
pub static STEPS: LazyLock<Vec<&Step>> = LazyLock::new(|| {
    let families = [
        spellings::STEPS,
        names::STEPS,
        before_16::STEPS,
        other_dialects::STEPS,
        attributes::STEPS,
        windows::STEPS,
        operands::STEPS,
        quantization::STEPS,
        ranks::STEPS,
    ];
    families.into_iter().flatten().collect()
});

/// The positions of the steps that name an op. Under the empty name are those for any other.
pub static STEPS_BY_OP: LazyLock<FxHashMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let steps_for = |op| (0..STEPS.len()).filter(move |&at| STEPS[at].ops.is_empty() || STEPS[at].ops.contains(&op));
    STEPS
        .iter()
        .flat_map(|step| step.ops)
        .chain(&[Opcode::UNKNOWN])
        .map(|&op| (op.name(), steps_for(op).collect()))
        .collect()
});

fn steps_for(op: &str) -> &'static [usize] {
    STEPS_BY_OP.get(op).or_else(|| STEPS_BY_OP.get("")).map_or(&[], Vec::as_slice)
}

/// What one step has changed.
#[derive(Clone, Default)]
struct Tally {
    places: Vec<Span>,
    /// Whether MLIR 22 would refuse any of those ops.
    is_refused: bool,
    /// An op to which it only added operands, which may as well have been forgotten.
    lacked_operands: Option<&'static OpSpec>,
}

/// Upgrades a module that was parsed with [`OTHER_VERSIONS`], and gives a remark for each step that changed something.
///
/// It leaves alone the ops at the `damaged` places, and adds to those the ops that it cannot upgrade.
pub fn upgrade(
    module: &mut Module,
    respelled: Vec<Span>,
    damaged: &mut FxHashSet<Span>,
    errors: &mut Errors,
) -> Vec<Reason> {
    let mut tallies = vec![Tally::default(); STEPS.len()];
    let mut respelled = FxHashSet::from_iter(respelled);
    for seems_old in [false, true] {
        for op in module.preorder(module.root) {
            let span = module.op(op).span();
            if damaged.contains(&span) || errors.is_full() {
                continue;
            }
            if let Err(error) = try_steps(Site::open(module, op, respelled.contains(&span), seems_old), &mut tallies) {
                errors.push(error.at(span).coded(Code::CannotUpgrade));
                damaged.insert(span);
            }
        }
        respelled.clear();
        let is_older = |(tally, step): (&Tally, &&Step)| !tally.places.is_empty() && step.versions != spellings::NEWER;
        if !tallies.iter().zip(STEPS.iter()).any(is_older) {
            break;
        }
    }
    remarks(tallies)
}

fn try_steps(mut site: Site, tallies: &mut [Tally]) -> Result {
    let (span, kind) = (site.op().span(), site.op().kind().clone());
    let mut pending = steps_for(kind.name());
    while let Some((&at, later)) = pending.split_first() {
        let (step, (operands, attributes)) = (STEPS[at], site.counts());
        let lead = || format!("'{}', as LLVM {} wrote it, cannot be upgraded: ", kind.name(), step.versions);
        (pending, site.may_pass_mlir_22) = (later, false);
        if (step.apply)(&mut site).map_err(|reason| reason.after(&lead()))? {
            let tally = &mut tallies[at];
            tally.places.push(span);
            tally.is_refused |= !site.may_pass_mlir_22;
            let only_gained_operands = site.counts().0 > operands && site.counts().1 == attributes;
            tally.lacked_operands = tally.lacked_operands.or(kind.spec().filter(|_| only_gained_operands));
            // The step may have renamed the op.
            let steps = steps_for(site.op().name());
            pending = &steps[steps.partition_point(|&other| other <= at)..];
        }
    }
    site.close();
    Ok(())
}

/// A whole old module has many, so that `mlir-opt` would refuse it is said once, and again where it may be a surprise.
fn remarks(tallies: Vec<Tally>) -> Vec<Reason> {
    let first_place = |(tally, step): (Tally, &&'static Step)| Some((*tally.places.iter().min()?, tally, *step));
    let mut applied: Vec<_> = tallies.into_iter().zip(STEPS.iter()).filter_map(first_place).collect();
    applied.order_by_key(|(first, ..)| *first);
    let mut is_refusal_told = false;
    let remark = |(first, tally, step): (Span, Tally, &Step)| {
        let (ops, Step { versions, change, name, .. }) = (counted(tally.places.len(), "op"), step);
        let remark = reason!(Upgraded, "upgraded {ops} from LLVM {versions}: {change} [{name}]").at(first);
        let refusal = match tally.lacked_operands {
            Some(spec) => {
                let operands: Vec<_> = spec.operands.iter().map(|slot| slot.name).collect();
                format!("{REFUSED}: '{}' takes the operands {}", spec.name(), operands.join(", "))
            }
            None if tally.is_refused && !is_refusal_told => REFUSED.to_owned(),
            None => return remark,
        };
        is_refusal_told = true;
        remark.note(refusal).advise(Advice::AsUpgraded(tally.places))
    };
    applied.into_iter().map(remark).collect()
}
