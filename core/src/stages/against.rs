//! A second file's module as the last stage, for `--against`.
//!
//! Its spans start past the end of the source, so a span alone says which of the two texts it points into.

use super::list::Stages;
use super::stage::{Content, Stage, Status};
use crate::diagnostic::{Severity, reason, start_of_second};
use crate::import::dumps::{first_heading, is_log};
use crate::import::module::read_valid;
use crate::import::source::Source;
use crate::pipeline::Settings;
use std::rc::Rc;

impl Stages {
    /// Adds the stage to every part, under the file's name. The passes must have run.
    pub fn add_against(&mut self, file: Rc<Source>, settings: &Settings) {
        let start = start_of_second(&self.source.text);
        let text = "\n".repeat(start) + &file.text;
        let (module, remarks) = read_valid(&text, start..text.len(), settings);
        let module = match first_heading(&file.text).filter(|_| module.is_err() && is_log(&file.text)) {
            Some(heading) => Err(vec![
                reason!(Syntax, "this is a compiler's log, and only one module can be compared with")
                    .or_set(
                        "print one of its stages with --from-log and --stage=N, and compare with that",
                        "open it by itself, download one of its stages, and compare with that",
                    )
                    .at((start + heading.start..start + heading.end).into()),
            ]),
            None => module.map(Rc::new),
        };
        for part in &mut self.parts {
            let mut stage = Stage::pending(file.name.clone(), String::new());
            stage.messages.clone_from(&remarks.messages);
            match &module {
                Ok(module) => (stage.status, stage.content) = (Status::Changed, Content::Module(module.clone())),
                Err(errors) => {
                    stage.status = Status::Failed;
                    stage.messages.extend(errors.iter().map(|error| (Severity::Error, error.clone())));
                }
            }
            part.stages.push(stage);
        }
        self.against = Some(file);
    }

    /// The number of the second file's stage.
    pub fn against_stage(&self) -> Option<usize> {
        self.against.as_ref().and(self.count().checked_sub(1))
    }
}
