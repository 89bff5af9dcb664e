//! Stages that another program made: each is a module's text within the source, and none has a log.
//!
//! None of them fails: what we cannot read is still what that program printed, and can be shown and compared as text.

use super::list::{Part, Stages};
use super::stage::{Content, Stage, Status};
use crate::diagnostic::Severity;
use crate::import::module::read_valid;
use crate::import::source::Source;
use crate::pipeline::Settings;
use std::ops::Range;
use std::rc::Rc;

pub struct Dump {
    pub name: String,
    /// In bytes of the source.
    pub range: Range<usize>,
}

/// A dump that cannot be read stays text, with a warning that says why, and the dumps after it are still read.
pub fn stages_of(source: Rc<Source>, dumps: Vec<Dump>, settings: &Settings) -> Stages {
    let mut part = Part { range: 0..source.text.len(), was_upgraded: false, is_log: false, stages: Vec::new() };
    let mut previous = None;
    for Dump { name, range } in dumps {
        let Some(text) = source.text.get(range.clone()) else { continue };
        let (module, remarks) = read_valid(&source.text, range.clone(), settings);
        let mut stage = Stage::pending(name, String::new());
        let has_changed = previous.replace(text).is_some_and(|previous| previous != text);
        stage.status = if has_changed { Status::Changed } else { Status::Unchanged };
        stage.messages = remarks.messages;
        stage.content = match module {
            Ok(module) => Content::Module(Rc::new(module)),
            Err(errors) => {
                stage.messages.extend(errors.into_iter().take(1).map(|first| (Severity::Warning, first)));
                Content::Text(range)
            }
        };
        part.stages.push(stage);
    }
    Stages { source, against: None, printing: settings.printing, parts: vec![part] }
}
