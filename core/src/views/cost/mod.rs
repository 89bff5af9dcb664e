//! What a stage costs: its multiply-adds, its constants and its heap memory, counted without running it.
//!
//! `walk` follows the program's sizes, counters and buffers, but never its elements, and enters what each op costs in a
//! `ledger`. `layers` then traces the entries to the ops of the input. A figure is exact or unknown, and never a guess.

mod branches;
mod bytes;
mod edges;
mod elided;
mod figures;
mod known;
mod layers;
mod ledger;
mod loops;
mod number;
mod products;
mod sums;
mod values;
mod walk;
mod work;

pub use figures::{Figures, grouped};

use super::listing::{PartOp, Pick, Viewer};
use crate::stages::Stages;
use layers::Layers;
use ledger::Cause;
use serde::{Deserialize, Serialize};
use walk::Walk;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageCost {
    pub total: Figures,
    /// A sentence for each reason that a figure is unknown.
    pub why_unknown: Vec<String>,
    /// Those that cost anything, in the order of the input. Their figures add up to the total.
    pub layers: Vec<LayerCost>,
}

/// What was made from one op of the input, and from the constants that it is the first to use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LayerCost {
    /// Its line in the input's stage. `None` for the rest, which leads back to no op.
    pub op: Option<Pick>,
    /// Its line in the user's text, from 1.
    pub source_line: Option<u32>,
    pub name: String,
    /// That of its result, as in `1x25x5x64xi32`.
    pub shape: String,
    /// Its `peak_bytes` are those that it holds at the moment of the stage's peak.
    pub figures: Figures,
}

/// As [`of_stage`], with each layer's place in the listing.
pub(crate) fn cost(viewer: Viewer, stage: usize, by_layer: bool) -> Option<StageCost> {
    let locate = |stage, op| Some(Pick { stage, line: viewer.listing(stage)?.line_of(op)? });
    of_stage(viewer.stages, stage, by_layer, &locate)
}

/// `None` if no part has a module at that stage. The parts of a split input count as run one after the other.
pub(crate) fn of_stage(
    stages: &Stages,
    stage: usize,
    by_layer: bool,
    locate: &dyn Fn(usize, PartOp) -> Option<Pick>,
) -> Option<StageCost> {
    let (mut cost, lines) = (None, stages.lines());
    for (index, part) in stages.parts.iter().enumerate() {
        let Some(module) = part.module(stage) else { continue };
        let layers = Layers::of(stages, part, stage, by_layer);
        let mut ledger = Walk::through(module, products::multiply_adds(module, &|op| layers.is_from_product(op)));
        for &constant in &layers.merged.in_stage {
            ledger.enter(constant, elided::UNKNOWN_BYTES, Cause::Merged);
        }
        let total = ledger.close();
        let cost = cost.get_or_insert(StageCost { total: Figures::ZERO, why_unknown: Vec::new(), layers: Vec::new() });
        let is_new_peak = total.peak_bytes > cost.total.peak_bytes;
        let peak_bytes = cost.total.peak_bytes.zip(total.peak_bytes).map(|(ours, theirs)| ours.max(theirs));
        cost.total = Figures { peak_bytes, ..cost.total.plus(total) };
        for sentence in ledger.why_unknown(module, &lines) {
            if !cost.why_unknown.contains(&sentence) {
                cost.why_unknown.push(sentence);
            }
        }
        let earlier = cost.layers.len();
        for (op, figures) in if by_layer { layers.sum(module, &ledger.entries) } else { Vec::new() } {
            cost.layers.push(LayerCost {
                op: op.and_then(|op| locate(layers.input_stage, PartOp { part: index, op: op.id })),
                source_line: op.map(|op| lines.place(op.span()).line),
                name: op.map_or("the rest", |op| op.name()).to_owned(),
                shape: op.map_or_else(String::new, layers::shape),
                figures,
            });
        }
        // Only one part holds memory at the moment of the peak.
        let (before, ours) = cost.layers.split_at_mut(earlier);
        for layer in if is_new_peak { before } else { ours } {
            layer.figures.peak_bytes = layer.figures.peak_bytes.map(|_| 0);
        }
    }
    cost
}
