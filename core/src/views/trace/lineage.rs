//! What one op came from and became, through all the stages of a run.

use crate::ir::{Op, Traits};
use crate::stages::descent::Descent;
use crate::stages::origins::{Family, Work, principal};
use crate::stages::{Part, Stages};
use std::ops::Range;

/// An op's relatives in one stage.
#[derive(Clone, Default)]
pub(super) struct Kin {
    pub family: Family,
    /// The one of them to which following the op leads.
    pub lead: Option<Op>,
}

/// For each stage that has IR, what `op` of `stage` came from or became.
///
/// A shared or fused op has several origins. It leads back to `followed`, an op of the input, if that is one of them,
/// and otherwise to the op that it was made from.
pub(super) fn lineage(
    stages: &Stages,
    part: &Part,
    stage: usize,
    op: Op,
    followed: Option<Op>,
    reach: &Range<usize>,
) -> Vec<Kin> {
    let mut lineage = backward(stages, part, stage, op, reach.start);
    if let Some(followed) = followed.filter(|_| reach.start == 0) {
        for (earlier, (ours, theirs)) in
            lineage[..stage].iter_mut().zip(onward(stages, part, 0, followed, stage)).enumerate()
        {
            let shared: Family = ours.family.intersection(&theirs.family).copied().collect();
            let mut leads = [ours.lead, theirs.lead].into_iter().flatten();
            let on_the_way = leads.find(|lead| shared.contains(lead));
            ours.lead = on_the_way.or_else(|| principal(&shared, part.module(earlier)?)).or(ours.lead);
        }
    }
    lineage.extend(onward(stages, part, stage, op, reach.end).into_iter().skip(1));
    lineage
}

/// An op's body is part of it, but a function's is a whole program.
fn alone(part: &Part, stage: usize, op: Op) -> Kin {
    let with_body = part.module(stage).filter(|module| !module.op(op).has(Traits::ISOLATED));
    let family = with_body.map_or(vec![op], |module| module.preorder(op));
    Kin { family: family.into_iter().collect(), lead: Some(op) }
}

/// From the input up to `stage`. The stages before `first` are left empty.
fn backward(stages: &Stages, part: &Part, stage: usize, op: Op, first: usize) -> Vec<Kin> {
    let mut kin = alone(part, stage, op);
    let mut lineage = vec![kin.clone()];
    for pass in (first + 1..=stage).rev() {
        // Matching two dumps means reading them, which is spared once nothing is left to follow.
        if kin.family.is_empty() {
            break;
        }
        // A dump that is only text is stepped over.
        if let Some(descent) = Descent::of(stages, part, pass) {
            descent.ascend(&mut kin.family);
            kin.lead = kin.lead.and_then(|lead| descent.source_of(lead));
        }
        lineage.push(kin.clone());
    }
    lineage.resize(stage + 1, Kin::default());
    lineage.reverse();
    lineage
}

/// From `stage` to the last that has IR. The stages from `end` on are left empty.
fn onward(stages: &Stages, part: &Part, stage: usize, op: Op, end: usize) -> Vec<Kin> {
    let mut kin = alone(part, stage, op);
    let mut lineage = vec![kin.clone()];
    for pass in (stage + 1..part.stages.len()).take_while(|&pass| part.stages[pass].has_ir()) {
        if pass >= end {
            kin = Kin::default();
        }
        let step = (!kin.family.is_empty()).then(|| Descent::of(stages, part, pass).zip(part.module(pass))).flatten();
        if let Some((descent, after)) = step {
            descent.descend(&mut kin.family, after);
            // An heir can fold away, as the addition of a bias of zeros does, and leave the rest of the work standing.
            let rest = || principal(&kin.family, after).filter(|&op| Work::of(after.op(op)) >= Work::Transforms);
            kin.lead = kin.lead.and_then(|lead| descent.heir(lead, after).or_else(rest));
        }
        lineage.push(kin.clone());
    }
    lineage
}
