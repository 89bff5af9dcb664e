//! Runs one scheduled pass on each op that it is anchored at.
//!
//! A pass that succeeds leaves valid IR, unless verifying is switched off. Invalid IR is told as a bug of the pass, and
//! never as a mistake of the user's.

use super::settings::Settings;
use super::steps::Scheduled;
use super::syntax::ANY;
use crate::diagnostic::{Code, Errors, Reason, Result, Severity, reason};
use crate::dialects;
use crate::dialects::affine::{self, Standing};
use crate::dialects::{builtin, func, tosa};
use crate::ir::{Module, Op, OpView, Traits, Type};
use crate::limits::ERRORS;
use crate::passes::{self, Pass, Scope};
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

/// An error in one function does not keep the pass from the others. After it the module is half rewritten, and
/// only the log and the messages are of use.
pub fn run_pass(
    module: Module,
    scheduled: &Scheduled,
    as_mlir_22: bool,
    verify: Verify,
    detail: LogDetail,
) -> (Finished, Result<(), Vec<Reason>>) {
    let pass = scheduled.pass;
    let (roots, rules) = (anchors(&module, scheduled), Rules::new(pass.all_rules()));
    let mut rw = Rewriter::new(module, scheduled.settings.clone(), as_mlir_22, detail);
    let mut failures = 0;
    for root in roots {
        let Err(error) = (pass.run)(&mut rw, root, &rules) else { continue };
        failures += 1;
        let is_past_limit = failures > ERRORS || error.code() == Some(Code::Limit);
        rw.tell(Severity::Error, error);
        if is_past_limit {
            break;
        }
    }
    let (mut finished, is_intact) = rw.finish(Ok(()));
    finished.messages.extend(is_intact.err().map(|error| (Severity::Error, error)));
    let mut errors = Errors::default();
    for (severity, message) in std::mem::take(&mut finished.messages) {
        match severity {
            // A pass that fails may leave its work half done, which is no fault of a rule.
            Severity::Error if message.code() == Some(Code::Internal) && !errors.is_empty() => {}
            Severity::Error => errors.push(message.coded(Code::Pass)),
            _ => finished.messages.push((severity, message.coded(Code::Pass))),
        }
    }
    let is_due = verify == Verify::Always || (verify == Verify::IfChanged && finished.has_changed());
    let check = if verify == Verify::IfChanged { dialects::verify_edits } else { dialects::verify };
    let outcome = match errors.is_empty() {
        false => Err(with_shape_advice(errors.into_sorted(), &finished.module)),
        true if is_due => check(&finished.module).map_err(|reason| {
            if let Some(refusal) = too_early(pass, &finished.module, &reason) {
                return vec![refusal];
            }
            let error = reason.after(&format!("internal error: {} left invalid IR: ", pass.name));
            vec![error.recoded(Code::Internal).help("this is a bug in Stepdown; please report it")]
        }),
        true => Ok(()),
    };
    (finished, outcome)
}

/// The refusal for a lowering after which an affine op is `invalid`, because an index of its is no longer affine.
fn too_early(pass: &'static Pass, module: &Module, invalid: &Reason) -> Option<Reason> {
    let has_lost_index = |op: &OpView| {
        Some(op.span()) == invalid.span()
            && affine::DIALECT.has(*op)
            && op.operands().any(|index| *index.ty() == Type::Index && Standing::of(index) == Standing::Neither)
    };
    let op = module
        .preorder(module.root)
        .into_iter()
        .map(|op| module.op(op))
        .find(has_lost_index)
        .filter(|_| pass.lowers)?;
    let refusal =
        reason!(PassOrder, "{} converts an index of '{}', which takes only affine ones", pass.name, op.name());
    Some(refusal.run_before("lower-affine", pass.name).at(op.span()))
}

/// For each error at which a TOSA op still stands.
fn with_shape_advice(errors: Vec<Reason>, module: &Module) -> Vec<Reason> {
    let ops = module.preorder(module.root).into_iter().map(|op| module.op(op));
    let ops: Vec<_> = ops.filter(|&op| tosa::DIALECT.has(op) && op.operands().len() > 0).collect();
    let advised = |error: Reason| match ops.iter().rfind(|op| Some(op.span()) == error.span()) {
        Some(&op) => passes::with_shape_advice(error, op),
        None => error,
    };
    errors.into_iter().map(advised).collect()
}
