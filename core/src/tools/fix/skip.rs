//! The fix for a pass that Stepdown lacks: go past it. The flag does that whatever the module, so it needs no trial run.

use crate::diagnostic::{Advice, Edit, Fix, Reason};
use crate::pipeline::{Invocation, Pipeline};

pub(super) fn skipping(pipeline: &Pipeline) -> Fix {
    let edit = Edit::Pipeline(pipeline.skipping_missing().field_text());
    Fix { title: "Skip the passes that Stepdown lacks".to_owned(), edit }
}

/// A name that is taken for a typo keeps the pipeline from being read, but may be a pass of another project.
pub(crate) fn for_unread_pipeline(error: &Reason, text: &str, as_mlir_22: bool) -> Vec<Fix> {
    let read = |mut invocation: Invocation| {
        invocation.settings.as_mlir_22 |= as_mlir_22;
        invocation.settings.skip_missing = true;
        Pipeline::of(&invocation)
    };
    let pipeline = error.advice().contains(&Advice::SkipMissing).then(|| Invocation::from_text(text).and_then(read));
    pipeline.iter().flatten().map(skipping).collect()
}
