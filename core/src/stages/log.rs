//! Makes stages from another compiler's log, and bounds how many of its dumps are in memory.

use super::dump::LazyDump;
use super::list::{Part, Stages};
use super::stage::{Content, Stage, Status};
use crate::diagnostic::Result;
use crate::import::dumps::{Ir, LoggedStage, stages_in};
use crate::import::source::Source;
use crate::limits::{LOG_BYTES_HELD, LOG_BYTES_READ_AT_ONCE};
use crate::pipeline::Settings;
use std::rc::Rc;

/// So many dumps stay in memory whatever their size, since one view may need them all.
const FEWEST_HELD: usize = 3;

impl Stages {
    /// It reads no dump.
    pub fn of_log(source: Rc<Source>, settings: &Settings) -> Result<Self> {
        let mut latest = None;
        let stage = |LoggedStage { name, options, has_changed, has_failed, ir, messages }| {
            match ir {
                Ir::Own(patchwork) => {
                    latest = Some(Rc::new(LazyDump::new(source.clone(), settings.clone(), patchwork)))
                }
                Ir::Fragments(patchwork, why) => {
                    latest = Some(Rc::new(LazyDump::new(source.clone(), settings.clone(), patchwork).only_text(why)))
                }
                Ir::AsBefore => {}
                Ir::Missing => latest = None,
            }
            let mut stage = Stage::pending(name, options);
            stage.status = match (has_failed, has_changed) {
                (true, _) => Status::Failed,
                (false, true) => Status::Changed,
                (false, false) => Status::Unchanged,
            };
            (stage.content, stage.messages) = (latest.clone().map_or(Content::Nothing, Content::Dump), messages);
            stage
        };
        let stages = stages_in(&source.text)?.into_iter().map(stage).collect();
        let part = Part { range: 0..source.text.len(), was_upgraded: false, is_log: true, stages };
        Ok(Self { source, against: None, printing: settings.printing, parts: vec![part] })
    }

    pub fn is_log(&self) -> bool {
        self.parts.iter().any(|part| part.is_log)
    }

    /// Reads the last dump and the first ones. In a small log those are all, so its report is complete from the start.
    pub fn read_first_dumps(&self) {
        self.parts.iter().filter_map(|part| part.stages.last()).for_each(|last| _ = last.module());
        let mut bytes = 0;
        for stage in self.parts.iter().flat_map(|part| &part.stages) {
            bytes += stage.dump().filter(|_| stage.status != Status::Unchanged).map_or(0, |dump| dump.bytes());
            if bytes > LOG_BYTES_READ_AT_ONCE {
                break;
            }
            stage.module();
        }
    }

    /// Frees the modules of a log once they are too many. The last stays, since each report asks for it.
    pub fn forget_dumps(&mut self) {
        for part in self.parts.iter_mut().filter(|part| part.is_log) {
            let held_by = |sharing: &[Stage]| sharing.first()?.dump()?.bytes_held();
            let held: Vec<_> = part.stages.chunk_by(Stage::shares_ir_with).filter_map(held_by).collect();
            if held.len() <= FEWEST_HELD || held.iter().sum::<usize>() <= LOG_BYTES_HELD {
                continue;
            }
            for sharing in part.stages.chunk_by_mut(|one, next| one.shares_ir_with(next)).rev().skip(1) {
                let Some(dump) = sharing.first().and_then(Stage::dump).filter(|it| it.bytes_held().is_some()) else {
                    continue;
                };
                let forgotten = Rc::new(dump.forgotten());
                for stage in sharing {
                    // The counts are kept, so that the report does not lose them.
                    stage.ops_by_dialect();
                    stage.content = Content::Dump(forgotten.clone());
                }
            }
        }
    }
}
