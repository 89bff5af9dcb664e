//! The stages of a whole source. Stage 0 is the input, and every part has the same stages under the same names.

use super::origins::Origins;
use super::stage::{Content, Stage, Status};
use crate::diagnostic::Lines;
use crate::import::source::Source;
use crate::ir::{Module, Op};
use crate::pipeline::Printing;
use std::ops::Range;
use std::rc::Rc;

pub struct Stages {
    pub source: Rc<Source>,
    /// The file whose module is the last stage, if there is one.
    pub against: Option<Rc<Source>>,
    pub printing: Printing,
    /// Without `--split-input-file` there is one.
    pub parts: Vec<Part>,
}

/// A stretch of the source that is a module of its own, and succeeds or fails by itself.
pub struct Part {
    pub range: Range<usize>,
    /// Whether it was written for another version of TOSA.
    pub was_upgraded: bool,
    /// Whether its stages are another compiler's dumps. Then stage 0 may be a pass's, and any may be only text.
    pub is_log: bool,
    pub stages: Vec<Stage>,
}

impl Stages {
    pub fn count(&self) -> usize {
        self.parts.first().map_or(0, |part| part.stages.len())
    }

    pub fn name(&self, stage: usize) -> Option<&str> {
        Some(&self.parts.first()?.stages.get(stage)?.name)
    }

    pub fn lines(&self) -> Lines<'_> {
        self.source.lines(self.against.as_deref())
    }
}

impl Part {
    pub fn module(&self, stage: usize) -> Option<&Rc<Module>> {
        self.stages.get(stage)?.module()
    }

    /// Of a log, the first dump that can be read.
    pub fn input(&self) -> Option<&Rc<Module>> {
        if self.is_log { self.stages.iter().find_map(Stage::module) } else { self.module(0) }
    }

    pub fn origins(&self, stage: usize) -> Option<&Origins> {
        self.stages.get(stage)?.origins()
    }

    /// Whether the stage has the very IR of the one before. It reads no dump.
    pub fn repeats(&self, stage: usize) -> bool {
        let before = stage.checked_sub(1).and_then(|before| self.stages.get(before));
        self.stages.get(stage).zip(before).is_some_and(|(stage, before)| stage.shares_ir_with(before))
    }

    /// The stage at which the part failed.
    pub fn failure(&self) -> Option<(usize, &Stage)> {
        self.stages.iter().enumerate().find(|(_, stage)| stage.status == Status::Failed)
    }

    /// Whether an op's handle means the same op in both stages, as it does unless another program made one between them.
    pub fn shares_handles(&self, one: usize, other: usize) -> bool {
        let mut between = self.stages.iter().take(one.max(other) + 1).skip(one.min(other) + 1);
        between.all(|stage| stage.log.is_some() || matches!(stage.content, Content::Nothing))
    }

    /// The op of stage `earlier` on whose behalf `op` of `stage` was made; `op` itself if it is that old.
    pub fn source_of(&self, op: Op, stage: usize, earlier: usize) -> Op {
        (earlier + 1..=stage).rev().map_while(|pass| self.origins(pass)).fold(op, |op, origins| origins.source_of(op))
    }
}
