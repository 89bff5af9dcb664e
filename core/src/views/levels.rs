//! Groups the passes of a run by the level of IR that they work on.
//!
//! A lowering only goes down. So a pass that works on any level, or on one that the pipeline has left, joins the group before it.

use crate::passes::LEVELS;
use crate::stages::Stages;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// For a pipeline in which no pass says what the IR is.
const ANY_LEVEL: &str = "Passes";
const SECOND_FILE: &str = "File";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelOfPasses {
    pub name: String,
    pub stages: Range<usize>,
}

pub(super) fn levels(stages: &Stages) -> Vec<LevelOfPasses> {
    if stages.is_log() {
        return Vec::new();
    }
    let passes = 1..stages.against_stage().unwrap_or(stages.count());
    let level_of_stage = |stage| level_of(stages.name(stage)?);
    let mut lowest = passes.clone().find_map(level_of_stage).unwrap_or((0, ANY_LEVEL));
    let mut groups: Vec<LevelOfPasses> = Vec::new();
    for stage in passes {
        lowest = level_of_stage(stage).map_or(lowest, |own| own.max(lowest));
        match groups.last_mut() {
            Some(group) if group.name == lowest.1 => group.stages.end += 1,
            _ => groups.push(LevelOfPasses { name: lowest.1.to_owned(), stages: stage..stage + 1 }),
        }
    }
    groups.extend(
        stages.against_stage().map(|file| LevelOfPasses { name: SECOND_FILE.to_owned(), stages: file..file + 1 }),
    );
    groups
}

/// How far down the pass's level is, and its name.
fn level_of(pass: &str) -> Option<(usize, &'static str)> {
    let depth = LEVELS.iter().position(|level| level.passes.iter().any(|known| known.name == pass))?;
    Some((depth, LEVELS[depth].word?))
}
