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
use crate::assist::permalink::OpName;
use crate::diagnostic::{Lines, Place};
use crate::ir::{OpView, Traits};
use indexmap::IndexMap;
use lineage::{Family, lineage};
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
    /// Where it, or the op that it goes back to, is written.
    pub place: Option<Place>,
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

/// What an op came from or became, in one stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relatives {
    /// In order.
    pub lines: Vec<usize>,
    /// The first line of the longest stretch, since constants and shared ops stray far from the rest.
    pub anchor: Option<usize>,
    /// The ops that are not within another of them, by name.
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
            Target::Line(Pick { stage, line }) => (*stage, self.listing(*stage)?.op_at(*line)?),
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
        // An op's body is part of it, but a function's is a whole program.
        let seed = if op.has(Traits::ISOLATED) { vec![op.id] } else { op.module.preorder(op.id) };
        let families = lineage(run, stage, seed.into_iter().collect());
        let in_input = |op: PartOp| op.part == picked.part && families.first().is_some_and(|it| it.contains(&op.op));
        let [operands, results] = self.values_of(&listing, picked.part, op);
        let starts = || listing.ops().map(|(start, _)| start);
        Some(Trace {
            pick: Pick { stage, line },
            name,
            meaning: op.kind().spec().map_or(UNKNOWN, |spec| spec.doc).to_owned(),
            place: (op.span().end > 0).then(|| lines.place(op.span())),
            is_in_input: self.listing(0)?.line_of(picked).is_some(),
            has_indexing: super::indexing::structured_at(op).is_some(),
            history: history::history(run, op.id),
            operands,
            results,
            previous: starts().take_while(|&start| start < line).last(),
            next: starts().find(|&start| start > line),
            relatives: (0..).zip(&families).map(|(stage, family)| self.relatives(stage, picked.part, family)).collect(),
            source_lines: extents.iter().filter(|it| in_input(it.op)).map(|it| (it.first, it.last)).collect(),
        })
    }

    /// The ops of a stage that have this name and go back to this line of the source.
    fn namesakes(&self, stage: usize, name: &OpName, lines: &Lines) -> Vec<PartOp> {
        let fits = |op: OpView| op.is(&name.name) && lines.place(op.span()).line == name.line;
        let Some(listing) = self.listing(stage) else { return Vec::new() };
        listing.ops().map(|(_, op)| op).filter(|&op| self.view(stage, op).is_some_and(fits)).collect()
    }

    fn relatives(&self, stage: usize, part: usize, family: &Family) -> Relatives {
        let Some(listing) = self.listing(stage) else { return Relatives::default() };
        let is_kin = |op: PartOp| op.part == part && family.contains(&op.op);
        let lines: Vec<_> = (0..listing.owners.len()).filter(|&line| listing.op_at(line).is_some_and(is_kin)).collect();
        let longest = lines.chunk_by(|above, below| above + 1 == *below).max_by_key(|stretch| stretch.len());
        let anchor = longest.and_then(<[_]>::first).copied();
        Relatives { anchor, ops: self.tally(stage, &listing, &lines, family), lines }
    }

    fn tally(&self, stage: usize, listing: &Listing, lines: &[usize], family: &Family) -> Vec<Tally> {
        let mut tallies = IndexMap::<_, _, FxBuildHasher>::default();
        for &line in lines {
            let starting = listing.op_at(line).filter(|&op| listing.line_of(op) == Some(line));
            let Some(op) = starting.and_then(|op| self.view(stage, op)) else { continue };
            if !op.ancestors().any(|outer| family.contains(&outer.id)) {
                let first = Mention { line, op: op.name().to_owned() };
                tallies.entry(op.name()).or_insert(Tally { first, count: 0 }).count += 1;
            }
        }
        tallies.into_values().collect()
    }
}

const UNKNOWN: &str = "Stepdown does not know this op, and passes it through as it is.";
