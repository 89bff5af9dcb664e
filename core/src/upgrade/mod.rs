//! Brings what other versions of LLVM wrote to MLIR 22's form, keeping its meaning. It runs before the verifier, so a
//! step trusts nothing about its op, and leaves one that no version accepted for the verifier to refuse.

mod attributes;
mod names;
mod operands;
mod other_dialects;
mod quantization;
mod ranks;
mod site;
mod spellings;
mod windows;

pub use spellings::OTHER_VERSIONS;

use crate::diagnostic::{Reason, Result, Span, counted, reason};
use crate::ir::{Module, Opcode};
use rustc_hash::FxHashMap;
use site::Site;
use std::sync::LazyLock;

/// One kind of change.
pub struct Step {
    pub name: &'static str,
    /// The versions of LLVM that wrote the other form.
    pub versions: &'static str,
    /// The ops that it is tried on; none stands for all.
    ops: &'static [Opcode],
    /// What it changes, as a clause.
    pub change: &'static str,
    /// Says whether the op had the other form, or why it has no present one.
    apply: fn(&mut Site) -> Result<bool>,
}

/// `step!(function, "16 to 20", &[tosa::ABS], "what it changes")`. The step is named after its function.
macro_rules! step {
    ($apply:ident, $versions:expr, $ops:expr, $change:expr $(,)?) => {
        $crate::upgrade::Step {
            name: stringify!($apply),
            versions: $versions,
            ops: $ops,
            change: $change,
            apply: $apply,
        }
    };
}

use step;

/// In the order in which they are tried on an op. The number of operands tells an old op from a present one, so the
/// steps that add operands come after those that ask.
pub static STEPS: LazyLock<Vec<&Step>> = LazyLock::new(|| {
    let families = [
        spellings::STEPS,
        names::STEPS,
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

/// Upgrades a module that was parsed with [`OTHER_VERSIONS`], and gives a remark for each step that changed something.
pub fn upgrade(module: &mut Module, mut respelled: Vec<Span>) -> Result<Vec<Reason>> {
    respelled.sort_unstable();
    let mut applied = vec![(Span::default(), 0); STEPS.len()];
    try_steps(module, &respelled, false, &mut applied)?;
    if applied.iter().zip(STEPS.iter()).any(|(&(_, count), step)| count > 0 && step.versions != spellings::NEWER) {
        try_steps(module, &[], true, &mut applied)?;
    }
    let mut applied: Vec<_> = applied.into_iter().zip(STEPS.iter()).filter(|((_, count), _)| *count > 0).collect();
    applied.sort_by_key(|((first, _), _)| *first);
    let remark = |((first, count), step): ((Span, usize), &&Step)| {
        reason!("upgraded {} from LLVM {}: {} [{}]", counted(count, "op"), step.versions, step.change, step.name)
            .at(first)
    };
    Ok(applied.into_iter().map(remark).collect())
}

/// One round over the module. `applied` has, for each step, where it first applied and to how many ops.
fn try_steps(module: &mut Module, respelled: &[Span], seems_old: bool, applied: &mut [(Span, usize)]) -> Result {
    for op in module.preorder(module.root) {
        let (span, kind) = (module.op(op).span(), module.op(op).kind().clone());
        let mut site = Site::open(module, op, respelled.binary_search(&span).is_ok(), seems_old);
        let mut pending = steps_for(kind.name());
        while let Some((&at, later)) = pending.split_first() {
            let step = STEPS[at];
            let lead = || format!("'{}', as LLVM {} wrote it, cannot be upgraded: ", kind.name(), step.versions);
            pending = later;
            if (step.apply)(&mut site).map_err(|reason| reason.after(&lead()).at(span))? {
                let (first, count) = applied[at];
                applied[at] = (if count == 0 { span } else { first.min(span) }, count + 1);
                // The step may have renamed the op.
                let steps = steps_for(site.op().name());
                pending = &steps[steps.partition_point(|&other| other <= at)..];
            }
        }
        site.close();
    }
    Ok(())
}
