//! The fix for a pass that Stepdown lacks: go past it. The flag does that whatever the module, so it needs no trial run.

use crate::diagnostic::Fix;
use crate::pipeline::Pipeline;

pub(super) fn skipping(pipeline: &Pipeline) -> Fix {
    pipeline.skipping_missing().as_fix("Skip the passes that Stepdown lacks".to_owned())
}
