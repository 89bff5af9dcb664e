//! Runs one scheduled pass.

use super::settings::Settings;
use super::steps::Scheduled;
use super::syntax::ANY;
use crate::diagnostic::Result;
use crate::dialects;
use crate::dialects::{builtin, func};
use crate::ir::{Module, Op, OpView, Traits};
use crate::passes::Scope;
use crate::rewrite::{Finished, LogDetail, Rewriter, Rules};

/// The ops that the pass runs on.
pub fn anchors(module: &Module, scheduled: &Scheduled) -> Vec<Op> {
    let mut ops = vec![module.op(module.root)];
    for name in &scheduled.path {
        let is_named = |op: &OpView| match op.kind().spec() {
            Some(_) => op.has(Traits::ISOLATED) && (op.name() == name || name == ANY),
            None => op.name() == name,
        };
        ops = ops.into_iter().flat_map(OpView::children).filter(is_named).collect();
    }
    let in_scope = |op: &OpView| match scheduled.pass.scope {
        Scope::Any => true,
        Scope::Module => op.is(builtin::MODULE),
        Scope::Function => op.is(func::FUNC),
        Scope::FunctionLike => op.is_function(),
    };
    ops.into_iter().filter(in_scope).map(|op| op.id).collect()
}

/// When the IR is verified after a pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Verify {
    /// For IR that was valid before the pass.
    IfChanged,
    Always,
    Never,
}

impl Verify {
    pub fn of(settings: &Settings, is_last: bool) -> Self {
        match (settings.verify_only_last, is_last) {
            (false, _) => Self::IfChanged,
            (true, true) => Self::Always,
            (true, false) => Self::Never,
        }
    }
}

/// After an error the module is half rewritten, and only the log and the messages are of use.
pub fn run_pass(
    module: Module,
    scheduled: &Scheduled,
    as_mlir_22: bool,
    verify: Verify,
    detail: LogDetail,
) -> (Finished, Result) {
    let pass = scheduled.pass;
    let (roots, rules) = (anchors(&module, scheduled), Rules::new(pass.all_rules()));
    let mut rw = Rewriter::new(module, scheduled.settings.clone(), as_mlir_22, detail);
    let outcome = roots.into_iter().try_for_each(|root| (pass.run)(&mut rw, root, &rules));
    let (finished, outcome) = rw.finish(outcome);
    let check = |()| {
        dialects::verify(&finished.module).map_err(|reason| {
            reason
                .after(&format!("internal error: {} left invalid IR: ", pass.name))
                .help("this is a bug in Stepdown; please report it")
        })
    };
    let is_due = verify == Verify::Always || (verify == Verify::IfChanged && finished.has_changed());
    let outcome = if is_due { outcome.and_then(check) } else { outcome };
    (finished, outcome)
}
