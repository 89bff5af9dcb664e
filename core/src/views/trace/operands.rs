//! An op's operands and results, by their role and by the user's own names; and what a rescale's come to.

use crate::dialects::tosa;
use crate::ir::{Count, OpView, Slot, Value, ValueView};
use crate::numeric::wrap_unsigned;
use crate::stages::Part;
use crate::views::listing::{Listing, PartOp, Viewer};
use crate::views::values::{ValueFacts, elements_of, facts, written_name};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Of one op's operands, and of its results.
const LISTED_VALUES: usize = 12;
/// A rescale with more channels is told no scale.
const SCALED_CHANNELS: usize = 1 << 16;
const LISTED_SCALES: usize = 512;

/// An operand, or a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Operand {
    /// Such as `input_zp`, or `inputs[1]`.
    pub role: String,
    /// What the user's text calls the value, or the one whose place it has taken.
    pub written_name: Option<String>,
    pub facts: ValueFacts,
}

/// What a rescale multiplies by: `multiplier / 2^shift`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The one scale, or the least and the greatest.
    pub range: String,
    pub channels: usize,
    /// Those of the first channels, if they are not all the same.
    pub each: Vec<String>,
}

/// The op's operands, and its results.
pub(super) fn operands(viewer: Viewer, listing: &Listing, stage: usize, at: PartOp, op: OpView) -> [Vec<Operand>; 2] {
    let line_of = |op: OpView| listing.line_of(PartOp { op: op.id, ..at });
    let heirs = viewer.stages.parts.get(at.part).map_or_else(Vec::new, |part| heirs_of_input(part, stage));
    [(op.operand_ids(), false), (op.result_ids(), true)].map(|(mut values, is_result)| {
        values.truncate(LISTED_VALUES);
        let names = viewer.names(op, &values);
        let operand = |(index, (value, name)): (usize, (Value, String))| {
            let role = if is_result { result_role(op, index) } else { operand_role(op, index) };
            let mut facts = facts(op.module.value(value), name, &line_of);
            facts.constant = unsigned_zero_point(op, &role).or(facts.constant);
            // Several values may have one heir, as after cse, and then the one that stayed names it.
            let forebears = heirs.iter().filter(|(_, heir)| *heir == value).map(|(written, _)| *written);
            let written = forebears.clone().find(|written| written.id == value).into_iter().chain(forebears);
            let written_name = written.filter_map(|it| written_name(it, &viewer.stages.source.text)).next();
            Operand { role, written_name, facts }
        };
        values.into_iter().zip(names).enumerate().map(operand).collect()
    })
}

/// Each value of the input, with the one that stands for it in `stage`. None where no log says.
fn heirs_of_input(part: &Part, stage: usize) -> Vec<(ValueView<'_>, Value)> {
    let Some(input) = part.module(0).filter(|_| part.shares_handles(0, stage)) else { return Vec::new() };
    let mut heirs = Vec::new();
    for op in input.preorder(input.root).into_iter().map(|op| input.op(op)) {
        heirs.extend([op.result_ids(), op.region_arguments()].concat().into_iter().map(|it| (input.value(it), it)));
    }
    for origins in (1..=stage).filter_map(|pass| part.origins(pass)) {
        heirs.iter_mut().for_each(|(_, heir)| *heir = origins.heir_of_value(*heir));
    }
    heirs
}

pub(crate) fn operand_role(op: OpView, index: usize) -> String {
    let (count, attrs) = (op.operands().len(), op.attrs());
    let named = op.kind().spec().and_then(|it| slot_name(it.operands, &|at| it.operand_range(at, count, attrs), index));
    named.unwrap_or_else(|| format!("operands[{index}]"))
}

fn result_role(op: OpView, index: usize) -> String {
    match op.results().len() {
        1 => "result".to_owned(),
        count => {
            let named = op.kind().spec().and_then(|it| slot_name(it.results, &|at| it.result_range(at, count), index));
            named.unwrap_or_else(|| format!("results[{index}]"))
        }
    }
}

fn slot_name(slots: &[Slot], range: &dyn Fn(usize) -> Range<usize>, index: usize) -> Option<String> {
    let (slot, range) = slots.iter().zip((0..).map(range)).find(|(_, range)| range.contains(&index))?;
    Some(match slot.count {
        Count::Many => format!("{}[{}]", slot.name, index - range.start),
        _ => slot.name.to_owned(),
    })
}

/// A rescale may read a zero point as unsigned whatever its type says, and then the stored number would mislead.
fn unsigned_zero_point(op: OpView, role: &str) -> Option<String> {
    let side = role.strip_suffix("_zp").filter(|_| op.is(tosa::RESCALE))?;
    let zero_point = op.slot(role).next().filter(|_| op.flag(&format!("{side}_unsigned")))?;
    let stored = elements_of(zero_point, 1)?.get(0).as_int().filter(|&stored| stored < 0)?;
    Some(format!("{} (stored as {stored})", wrap_unsigned(stored, zero_point.element().width()?)))
}

/// `None` unless the op has a multiplier and a shift, and both are known without a run.
pub(super) fn scale(op: OpView) -> Option<Scale> {
    let [multipliers, shifts] = ["multiplier", "shift"].map(|slot| elements_of(op.slot(slot).next()?, SCALED_CHANNELS));
    let (multipliers, shifts) = (multipliers?, shifts?);
    let channels = usize::try_from(multipliers.count()).ok().filter(|count| (1..=SCALED_CHANNELS).contains(count))?;
    let of_channel = |channel| {
        let (multiplier, shift) = (multipliers.get(channel).as_i64()?, shifts.get(channel).as_i64()?);
        Some(libm::scalbn(multiplier as f64, i32::try_from(shift).ok()?.checked_neg()?) as f32)
    };
    let scales = (0..channels).map(of_channel).collect::<Option<Vec<_>>>()?;
    let (least, greatest) = (scales.iter().copied().reduce(f32::min)?, scales.iter().copied().reduce(f32::max)?);
    if least == greatest {
        return Some(Scale { range: format!("{least:?}"), channels, each: Vec::new() });
    }
    let each = scales.iter().take(LISTED_SCALES).map(|scale| format!("{scale:?}")).collect();
    Some(Scale { range: format!("{least:?} to {greatest:?}"), channels, each })
}
