//! Sets the modules of another run after a stage of this one, for as long as a view compares the two.
//!
//! They are no stage of the run, so Check, the columns and the LLVM IR must never see them. The stages in between are put
//! aside meanwhile, so that ops are matched between those two directly.

use super::list::Stages;
use super::stage::{Content, Stage, Status};
use crate::ir::Module;
use std::rc::Rc;

/// For each part, the stages that made way.
#[must_use]
pub struct PutAside(Vec<(usize, Vec<Stage>)>);

impl Stages {
    /// The number of the other run's stage. The one before it is the LLVM IR's.
    pub fn beside_stage(&self) -> usize {
        self.count() + 1
    }

    /// Takes a module for each part. The stages up to `compared` stay as they are.
    pub fn set_beside(&mut self, compared: usize, modules: &[Option<Rc<Module>>]) -> PutAside {
        let (number, mut aside) = (self.beside_stage(), Vec::new());
        for (part, module) in self.parts.iter_mut().zip(modules) {
            let kept = part.stages.len().min(compared.saturating_add(1));
            aside.push((kept, part.stages.split_off(kept)));
            part.stages.resize_with(number + 1, || Stage::pending(String::new(), String::new()));
            if let Some((stage, module)) = part.stages.last_mut().zip(module.clone()) {
                (stage.status, stage.content) = (Status::Changed, Content::Module(module));
            }
        }
        PutAside(aside)
    }

    pub fn put_back(&mut self, aside: PutAside) {
        for (part, (kept, stages)) in self.parts.iter_mut().zip(aside.0) {
            part.stages.truncate(kept);
            part.stages.extend(stages);
        }
    }
}
