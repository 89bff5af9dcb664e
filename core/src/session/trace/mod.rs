//! Follows one op through the stages: what it came from, and what it became.

mod history;
mod lineage;
mod rules;
mod source;
mod values;

pub use history::Deed;
pub use rules::describe_rule;
pub use values::{Mention, ValueFacts};

use super::Session;
use super::listing::{Listing, PartOp};
use super::origins::{Family, is_in};
use crate::assist::permalink::OpName;
use crate::diagnostic::{Lines, Place};
use crate::ir::{Op, OpView, Traits};
use indexmap::IndexMap;
use lineage::{Kin, lineage};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A line of a stage, from 0, and so the op that it is part of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub stage: usize,
    pub line: usize,
}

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
    /// False if a pass made it.
    pub is_in_input: bool,
    /// Whether it is a linalg op, or is within one.
    pub has_indexing: bool,
    pub history: Vec<Deed>,
    pub operands: Vec<ValueFacts>,
    pub results: Vec<ValueFacts>,
    /// The lines of the ops above and below it.
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// For each stage that has IR, from the input on.
    pub relatives: Vec<Relatives>,
    /// The first and last line of each op in the user's text that it goes back to.
    pub source_lines: Vec<(u32, u32)>,
}

impl Trace {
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

/// What an op came from or became, in one stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relatives {
    /// In order.
    pub lines: Vec<usize>,
    /// The first line of the op's heir or, in an earlier stage, of the op that it leads back to.
    pub anchor: Option<usize>,
    /// The ops that are not within another of them, by name. The anchor's come first, and start with it.
    pub ops: Vec<Tally>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub first: Mention,
    pub count: usize,
}

impl Session {
    /// `None` if there is no op there.
    pub fn trace(&self, target: &Target) -> Option<Trace> {
        let source = &self.runs.first()?.source.text;
        let lines = Lines::new(source);
        let extents = self.extents(source, &lines);
        let (stage, picked) = match target {
            Target::Line(Pick { stage, line }) | Target::Along(Pick { stage, line }, _) => {
                (*stage, self.listing(*stage)?.op_at(*line)?)
            }
            Target::Source(line) => (0, extents.iter().rfind(|it| (it.first..=it.last).contains(line))?.op),
            Target::Named(stage, name) => (*stage, *self.namesakes(*stage, name, &lines).get(name.occurrence)?),
            Target::First(stage) => {
                let is_inner = |&op: &PartOp| self.view(*stage, op).is_some_and(|op| !op.has(Traits::ISOLATED));
                (*stage, self.listing(*stage)?.ops().map(|(_, op)| op).find(is_inner)?)
            }
        };
        let (run, listing, op) = (self.runs.get(picked.part)?, self.listing(stage)?, self.view(stage, picked)?);
        let line = listing.line_of(picked)?;

        let mut name = OpName { line: lines.place(op.span()).line, name: op.name().to_owned(), occurrence: 0 };
        name.occurrence = self.namesakes(stage, &name, &lines).iter().position(|&other| other == picked)?;
        let followed = match target {
            Target::Along(_, line) => self.listing(0)?.op_at(*line).filter(|followed| followed.part == picked.part),
            _ => None,
        };
        let lineage = lineage(run, stage, op.id, followed.map(|followed| followed.op));
        let relatives: Vec<_> =
            (0..).zip(&lineage).map(|(stage, kin)| self.relatives(stage, picked.part, kin)).collect();
        let (input, first_relatives) = (self.listing(0)?, relatives.first()?);
        let in_input =
            |op: PartOp| input.line_of(op).is_some_and(|line| first_relatives.lines.binary_search(&line).is_ok());
        let source_lines = extents.iter().filter(|it| in_input(it.op)).map(|it| (it.first, it.last)).collect();
        let written = self.outermost(0, &input, first_relatives).filter(|(_, op)| op.span().end > 0);
        let origins =
            written.map(|(_, op)| Origin { op: op.name().to_owned(), place: lines.place(op.span()) }).collect();
        let [operands, results] = self.values_of(&listing, picked.part, op);
        let starts = || listing.ops().map(|(start, _)| start);
        Some(Trace {
            pick: Pick { stage, line },
            name,
            meaning: op.kind().spec().map_or(UNKNOWN, |spec| spec.doc).to_owned(),
            origins,
            is_in_input: input.line_of(picked).is_some(),
            has_indexing: super::indexing::structured_at(op).is_some(),
            history: history::history(run, op.id),
            operands,
            results,
            previous: starts().take_while(|&start| start < line).last(),
            next: starts().find(|&start| start > line),
            relatives,
            source_lines,
        })
    }

    /// The ops of a stage that have this name and go back to this line of the source.
    fn namesakes(&self, stage: usize, name: &OpName, lines: &Lines) -> Vec<PartOp> {
        let fits = |op: OpView| op.is(&name.name) && lines.place(op.span()).line == name.line;
        let Some(listing) = self.listing(stage) else { return Vec::new() };
        listing.ops().map(|(_, op)| op).filter(|&op| self.view(stage, op).is_some_and(fits)).collect()
    }

    fn relatives(&self, stage: usize, part: usize, kin: &Kin) -> Relatives {
        let module = self.runs.get(part).and_then(|run| run.module(stage));
        let Some((listing, module)) = self.listing(stage).zip(module) else { return Relatives::default() };
        // The syntax of a named linalg op leaves its body out, so the op stands in for what is within it.
        let shown = |op: Op| {
            let outward = std::iter::successors(is_in(module, op).then(|| module.op(op)), |op| op.parent());
            outward.map(|op| op.id).find(|&op| listing.line_of(PartOp { part, op }).is_some())
        };
        let is_spelled_out = |op: &&Op| is_in(module, **op) && !is_implied_terminator(module.op(**op), &listing, part);
        let family: Family = kin.family.iter().filter(is_spelled_out).filter_map(|&op| shown(op)).collect();
        let is_kin = |op: PartOp| op.part == part && family.contains(&op.op);
        let mut relatives = Relatives {
            lines: (0..listing.owners.len()).filter(|&line| listing.op_at(line).is_some_and(is_kin)).collect(),
            anchor: kin.lead.and_then(shown).and_then(|op| listing.line_of(PartOp { part, op })),
            ops: Vec::new(),
        };
        let mut tallies = IndexMap::<_, _, FxBuildHasher>::default();
        for (line, op) in self.outermost(stage, &listing, &relatives) {
            let first = || Mention { line, op: op.name().to_owned() };
            tallies.entry(op.name()).or_insert_with(|| Tally { first: first(), count: 0 }).count += 1;
        }
        relatives.ops = tallies.into_values().collect();
        relatives
    }

    /// The anchor, and then the other relatives that are not within one, each with its first line.
    fn outermost<'s>(
        &'s self,
        stage: usize,
        listing: &Listing,
        Relatives { lines, anchor, .. }: &Relatives,
    ) -> impl Iterator<Item = (usize, OpView<'s>)> {
        let starting = move |line: usize| listing.op_at(line).filter(|&op| listing.line_of(op) == Some(line));
        let is_related = move |op: PartOp| listing.line_of(op).is_some_and(|line| lines.binary_search(&line).is_ok());
        let others = lines.iter().copied().filter(move |&line| Some(line) != *anchor);
        anchor.iter().copied().chain(others).filter_map(move |line| {
            let (op, view) = starting(line).and_then(|op| Some((op, self.view(stage, op)?)))?;
            let is_within = view.ancestors().any(|outer| is_related(PartOp { op: outer.id, ..op }));
            (Some(line) == *anchor || !is_within).then_some((line, view))
        })
    }
}

/// Such as the `scf.yield` of a loop without results. The op around it is not its stand-in.
fn is_implied_terminator(op: OpView, listing: &Listing, part: usize) -> bool {
    op.has(Traits::TERMINATOR) && listing.line_of(PartOp { part, op: op.id }).is_none()
}

const UNKNOWN: &str = "Stepdown does not know this op, and passes it through as it is.";
