//! Follows one op through the stages: what it came from, and what it became.

mod history;
mod lineage;
mod operands;
mod relatives;

pub use super::listing::Pick;
pub use history::HistoryEntry;
pub(crate) use operands::operand_role;
pub use operands::{Operand, Scale};
pub use relatives::{Relatives, Tally};

use super::extents::{Extent, extents};
use super::graph::function_of;
use super::indexing::has_indexing;
use super::listing::{PartOp, Viewer};
use super::llvm_ir;
use crate::diagnostic::{Lines, Place};
use crate::eval::workable;
use crate::import::link::OpName;
use crate::ir::{OpView, Traits};
use crate::stages::descent::reach;
use serde::{Deserialize, Serialize};

/// The ways to point at an op.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    Line(Pick),
    /// As `Line`, on the way from the op on that line of stage 0: the [`Trace::followed`] of the op before.
    Along(Pick, usize),
    /// A line of the user's text, from 1.
    Source(u32),
    Named(usize, #[serde(with = "WholeName")] OpName),
    /// The first op of a stage that is no module or function.
    First(usize),
}

/// A link leaves an `occurrence` of 0 out, but the worker's messages cannot skip a field.
#[derive(Serialize, Deserialize)]
#[serde(remote = "OpName")]
struct WholeName {
    line: u32,
    name: String,
    occurrence: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The op's first line.
    pub pick: Pick,
    #[serde(with = "WholeName")]
    pub name: OpName,
    pub meaning: String,
    /// Each op of the user's text that it goes back to. The first is the one that it leads back to.
    pub origins: Vec<Origin>,
    /// What Graph calls the function that it is in, if the stage has several.
    pub function: Option<String>,
    /// False if a pass made it.
    pub is_in_input: bool,
    /// Whether it is a linalg op or an affine loop, or is within one.
    pub has_indexing: bool,
    /// Whether Check's values can show how it computes an element.
    pub can_be_worked_out: bool,
    /// Whether it can stand in a function, as a function or a module cannot.
    pub can_be_isolated: bool,
    pub history: Vec<HistoryEntry>,
    pub operands: Vec<Operand>,
    pub results: Vec<Operand>,
    /// How many more of both the op has.
    pub unlisted_values: usize,
    pub scale: Option<Scale>,
    /// The lines of the ops above and below it.
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// For each stage that has IR, from the input on.
    pub relatives: Vec<Relatives>,
    /// The lines of LLVM IR that its relatives in the last stage became, in order.
    pub llvm_ir_lines: Vec<usize>,
    /// The number of a pinned run's last stage, and what the same op of the input became there.
    pub pinned: Option<(usize, Relatives)>,
    /// The first and last line of each op in the user's text that it goes back to.
    pub source_lines: Vec<(u32, u32)>,
}

impl Trace {
    /// Those in a stage of this run, or in the pinned run's last.
    pub fn relatives_in(&self, stage: usize) -> Option<&Relatives> {
        self.relatives.get(stage).or(self.pinned.as_ref().filter(|pinned| pinned.0 == stage).map(|pinned| &pinned.1))
    }

    /// Whether some of its relatives rest on a match that no log vouches for.
    pub fn is_inferred(&self) -> bool {
        self.relatives.iter().any(|found| found.is_inferred)
    }

    /// Whether the pass that made the stage left the op's relatives as they were.
    pub fn reads_as_before(&self, stage: usize) -> bool {
        let likeness = |stage: usize| Some(self.relatives.get(stage).filter(|it| !it.lines.is_empty())?.likeness);
        likeness(stage).is_some() && likeness(stage) == stage.checked_sub(1).and_then(likeness)
    }

    /// The line, in stage 0, of the op that this one leads back to.
    pub fn followed(&self) -> Option<usize> {
        self.relatives.first()?.anchor
    }

    /// A relative, as a target that leads back to the same op of the input as this one does.
    pub fn along(&self, pick: Pick) -> Target {
        self.followed().map_or(Target::Line(pick), |followed| Target::Along(pick, followed))
    }

    /// The op's heir in the next stage that has one.
    pub fn onward(&self) -> Option<Target> {
        self.anchors().find(|pick| pick.stage > self.pick.stage).map(|pick| self.along(pick))
    }

    /// What it came from, in the nearest stage before.
    pub fn back(&self) -> Option<Target> {
        self.anchors().rfind(|pick| pick.stage < self.pick.stage).map(|pick| self.along(pick))
    }

    fn anchors(&self) -> impl DoubleEndedIterator<Item = Pick> {
        self.relatives.iter().enumerate().filter_map(|(stage, found)| Some(Pick { stage, line: found.anchor? }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub op: String,
    pub place: Place,
}

/// `None` if there is no op there.
pub(crate) fn trace(viewer: Viewer, target: &Target) -> Option<Trace> {
    let lines = viewer.stages.lines();
    let extents = extents(viewer, &lines);
    let (stage, picked) = resolve(viewer, target, &extents, &lines)?;
    let (part, op) = (viewer.stages.parts.get(picked.part)?, viewer.op(stage, picked)?);
    let (listing, input) = (viewer.listing(stage)?, viewer.listing(0)?);
    let line = listing.line_of(picked)?;

    let mut name = OpName { line: lines.place(op.span()).line, name: op.name().to_owned(), occurrence: 0 };
    name.occurrence = namesakes(viewer, stage, &name, &lines).iter().position(|&other| other == picked)?;
    let followed = match target {
        Target::Along(_, line) => input.op_at(*line).filter(|followed| followed.part == picked.part),
        _ => None,
    };
    let reach = reach(viewer.stages, part, stage);
    let lineage = lineage::lineage(viewer.stages, part, stage, op.id, followed.map(|followed| followed.op), &reach);
    let relatives = (0..).zip(&lineage).map(|(other, kin)| Relatives {
        is_inferred: !part.shares_handles(stage, other),
        is_out_of_reach: !reach.contains(&other),
        ..Relatives::of(viewer, other, picked.part, kin)
    });
    let relatives: Vec<_> = relatives.collect();

    let in_input = relatives.first()?;
    let written = in_input.outermost(viewer, 0).into_iter().filter(|(_, op)| op.span().end > 0);
    let source_lines = extents.iter().filter(|it| in_input.has(input.line_of(it.op))).map(|it| (it.first, it.last));
    let [operands, results] = operands::operands(viewer, &listing, stage, picked, op);
    let starts = || listing.ops().map(|(start, _)| start);
    Some(Trace {
        pick: Pick { stage, line },
        name,
        meaning: op.kind().spec().map_or(UNKNOWN, |spec| spec.doc).to_owned(),
        origins: written.map(|(_, op)| Origin { op: op.name().to_owned(), place: lines.place(op.span()) }).collect(),
        function: function_of(viewer, stage, picked),
        is_in_input: part.shares_handles(0, stage) && input.line_of(picked).is_some(),
        has_indexing: has_indexing(op),
        can_be_worked_out: workable(op).is_some(),
        can_be_isolated: op.ancestors().any(OpView::is_function),
        history: history::history(part, stage, op.id),
        unlisted_values: op.operands().len() + op.results().len() - operands.len() - results.len(),
        operands,
        results,
        scale: operands::scale(op),
        previous: starts().take_while(|&start| start < line).last(),
        next: starts().find(|&start| start > line),
        source_lines: source_lines.collect(),
        pinned: None,
        llvm_ir_lines: llvm_ir_lines(viewer, &relatives).unwrap_or_default(),
        relatives,
    })
}

/// What an op of the input became in one stage. It prints no other.
pub(crate) fn descendants(viewer: Viewer, input: PartOp, stage: usize) -> Option<Relatives> {
    let part = viewer.stages.parts.get(input.part)?;
    let lineage = lineage::lineage(viewer.stages, part, 0, input.op, None, &reach(viewer.stages, part, 0));
    Some(Relatives::of(viewer, stage, input.part, lineage.get(stage)?))
}

fn llvm_ir_lines(viewer: Viewer, relatives: &[Relatives]) -> Option<Vec<usize>> {
    let last = viewer.stages.count().checked_sub(1).filter(|_| llvm_ir::is_offered(viewer.stages))?;
    let (relatives, listing, translated) = (relatives.get(last)?, viewer.listing(last)?, viewer.listing(last + 1)?);
    let is_related = |&line: &usize| translated.op_at(line).is_some_and(|op| relatives.has(listing.line_of(op)));
    Some((0..translated.owners.len()).filter(is_related).collect())
}

/// The stage and the op that a target points at.
fn resolve(viewer: Viewer, target: &Target, extents: &[Extent], lines: &Lines) -> Option<(usize, PartOp)> {
    Some(match *target {
        Target::Line(Pick { stage, line }) | Target::Along(Pick { stage, line }, _) => {
            // A line of LLVM IR stands for its op in the last stage.
            (stage.min(viewer.stages.count().checked_sub(1)?), viewer.listing(stage)?.op_at(line)?)
        }
        Target::Source(line) => (0, extents.iter().rfind(|it| (it.first..=it.last).contains(&line))?.op),
        Target::Named(stage, ref name) => (stage, *namesakes(viewer, stage, name, lines).get(name.occurrence)?),
        Target::First(stage) => {
            let is_inner = |&op: &PartOp| viewer.op(stage, op).is_some_and(|op| !op.has(Traits::ISOLATED));
            (stage, viewer.listing(stage)?.ops().map(|(_, op)| op).find(is_inner)?)
        }
    })
}

/// The ops of a stage that have this name and go back to this line of the source.
fn namesakes(viewer: Viewer, stage: usize, name: &OpName, lines: &Lines) -> Vec<PartOp> {
    let fits = |op: OpView| op.name() == name.name && lines.place(op.span()).line == name.line;
    let Some(listing) = viewer.listing(stage) else { return Vec::new() };
    listing.ops().map(|(_, op)| op).filter(|&op| viewer.op(stage, op).is_some_and(fits)).collect()
}

const UNKNOWN: &str = "Stepdown does not know this op, and passes it through as it is.";
