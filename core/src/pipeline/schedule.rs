//! Turns what was asked for into a flat list of passes, each with the ops that it runs on.

use super::flags::Passes;
use super::syntax::{self, Element};
use super::{Invocation, Step, options, steps};
use crate::diagnostic::{Reason, Result, closest, ensure, reason, refuse};
use crate::limits;
use crate::passes::{OptionKind, PASSES, Pass, PassOption, Scope};
use crate::rewrite::Settings;

pub(super) const MODULE: &str = "builtin.module";
pub(super) const FUNCTION: &str = "func.func";
/// Stands for every op that passes can run on.
pub(super) const ANY: &str = "any";

/// MLIR's one named pipeline for TOSA, and the passes that it stands for.
pub const NAMED_PIPELINE: &str = "tosa-to-linalg-pipeline";
pub const TOSA_TO_LINALG_PIPELINE: &str = "func.func(tosa-optional-decompositions, canonicalize, tosa-infer-shapes, \
    tosa-make-broadcastable, tosa-to-linalg-named, canonicalize, tosa-layerwise-constant-fold, tosa-make-broadcastable), \
    tosa-validate, func.func(tosa-to-linalg)";

pub struct Scheduled {
    pub pass: &'static Pass,
    pub settings: Settings,
    /// The names of the ops to go down through from the top module.
    pub path: Vec<&'static str>,
}

#[derive(Default)]
pub struct Schedule {
    pub passes: Vec<Scheduled>,
    /// The first pass that we do not have, and those after it. The run goes up to there.
    pub unreached: Vec<Step>,
    /// Which of [`Self::steps`] we lack and were given with no nest, so that only `mlir-opt` knows where they run.
    pub(super) unplaced: Vec<usize>,
    pub remarks: Vec<Reason>,
    as_mlir_22: bool,
    /// The function passes that we nested although `mlir-opt` would not have.
    nested: Vec<&'static str>,
}

impl Scheduled {
    /// With every option, or with those that are not at their default.
    fn step(&self, defaults: bool) -> Step {
        let spelled = |((name, value), option): (&(&str, String), &PassOption)| match option.kind {
            _ if !defaults && value == option.default => None,
            OptionKind::ListOf(_) | OptionKind::RuleNames if defaults => {
                (!value.is_empty()).then(|| format!("{name}={{{value}}}"))
            }
            _ if value.contains(' ') => Some(format!("{name}={{{value}}}")),
            _ => Some(format!("{name}={value}")),
        };
        let options = self.settings.0.iter().zip(self.pass.options).filter_map(spelled).collect::<Vec<_>>().join(" ");
        Step { name: self.pass.name.to_owned(), options, path: self.path.clone() }
    }
}

impl Schedule {
    pub fn of(invocation: &Invocation) -> Result<Self> {
        let mut schedule = Self { as_mlir_22: invocation.as_mlir_22, ..Self::default() };
        invocation.calls().try_for_each(|call| schedule.add_call(call))?;
        for pipeline in &invocation.replaced {
            let remark =
                reason!("as in mlir-opt, only the last --pass-pipeline counts, so this does not run: {pipeline}");
            schedule.remarks.push(remark.help("write all the passes in one pipeline"));
        }
        if !invocation.filters.is_empty() {
            let programs = invocation.filters.join(", ");
            schedule.remarks.push(reason!("left out of the pipe, as Stepdown runs no other program: {programs}"));
        }
        if !invocation.dropped.is_empty() {
            schedule.remarks.push(reason!(
                "left out, as only a test harness or a debugger needs it: {}",
                invocation.dropped.join(", ")
            ));
        }
        if !schedule.nested.is_empty() {
            let names = schedule.nested.join(", ");
            let remark = reason!("named at module level, but run on each func.func: {names}");
            schedule
                .remarks
                .push(remark.help(format!("for mlir-opt, write func.func({names}) within builtin.module(...)")));
        }
        Ok(schedule)
    }

    fn add_call(&mut self, call: &Passes) -> Result {
        for (name, options) in &call.flags {
            self.add_pass(name, options, &[], true)?;
        }
        let Some(text) = &call.pipeline else { return Ok(()) };
        ensure!(call.flags.is_empty(), "passes are given both by --pass-pipeline and by flags of their own");
        match &syntax::parse(text)?[..] {
            [Element::Nest(MODULE | ANY, elements)] => self.add(elements, &[], false),
            [_, ..] if self.as_mlir_22 && !call.is_bare => {
                Err(reason!("MLIR 22 takes a pipeline only within 'builtin.module(...)'")
                    .help(format!("write builtin.module({text})")))
            }
            elements => self.add(elements, &[], true),
        }
    }

    fn add(&mut self, elements: &[Element], path: &[&'static str], as_flags: bool) -> Result {
        elements.iter().try_for_each(|element| match element {
            Element::Pass(name, options) => self.add_pass(name, options, path, as_flags),
            Element::Nest(name, inner) => {
                let known = [MODULE, FUNCTION, ANY];
                let anchor = known.into_iter().find(|known| known == name);
                let anchor = anchor.ok_or_else(|| {
                    reason!("passes run on builtin.module or func.func, not on '{name}'").suggest(name, known)
                })?;
                self.add(inner, &[path, &[anchor]].concat(), as_flags)
            }
        })
    }

    fn add_pass(&mut self, name: &str, options: &str, path: &[&'static str], as_flag: bool) -> Result {
        ensure!(
            self.passes.len() + self.unreached.len() < limits::PASSES,
            "the pipeline has more than the limit of {} passes",
            limits::PASSES
        );
        if name == NAMED_PIPELINE {
            ensure!(options.trim().is_empty(), "{NAMED_PIPELINE} has no options");
            let module = path.strip_suffix(&[FUNCTION]).unwrap_or(path);
            return self.add(&syntax::parse(TOSA_TO_LINALG_PIPELINE)?, module, false);
        }
        if name == "tosa-validate"
            && let Some([target, own]) = super::older_options::split_validation(options)
        {
            let own_group = if own.is_empty() { String::new() } else { format!("{{{own}}}") };
            let older = reason!("since MLIR 22, {name} takes its profile, extension and level from tosa-attach-target")
                .help(format!("write tosa-attach-target{{{target}}}, {name}{own_group}"));
            if self.as_mlir_22 {
                return Err(older);
            }
            self.remarks.push(older.note("Stepdown runs those two passes in its place"));
            self.add_pass("tosa-attach-target", &target, path, as_flag)?;
            return self.add_pass(name, &own, path, as_flag);
        }
        let known = PASSES.iter().find(|pass| pass.name == name);
        let Some(&pass) = known.filter(|_| self.unreached.is_empty()) else {
            let flags = super::FLAGS.iter().map(|flag| flag.name).filter(|_| as_flag);
            let names = PASSES.iter().map(|pass| pass.name).chain([NAMED_PIPELINE]).chain(flags);
            if let Some(meant) = closest(name, names).filter(|_| known.is_none() && self.unreached.is_empty()) {
                return Err(lacking(name).help(format!("did you mean '{meant}'?")));
            }
            if known.is_none() && as_flag && path.is_empty() {
                self.unplaced.push(self.passes.len() + self.unreached.len());
            }
            self.unreached.push(Step { name: name.to_owned(), options: options.to_owned(), path: path.to_vec() });
            return Ok(());
        };
        let mut path = path.to_vec();
        match (pass.scope, path.last().copied().unwrap_or(MODULE)) {
            (Scope::Module, FUNCTION) if self.as_mlir_22 => {
                refuse!("{name} runs on the whole module, so it cannot stand within func.func(...)")
            }
            (Scope::Module, FUNCTION) => {
                path.pop();
                self.remarks.push(
                    reason!("{name} stands within func.func(...), but is run on the whole module")
                        .help("for mlir-opt, move it out of func.func(...)"),
                );
            }
            (Scope::Function, MODULE) if as_flag => path.push(FUNCTION),
            (Scope::Function | Scope::FunctionLike, MODULE) if self.as_mlir_22 => {
                return Err(reason!("{name} runs on functions, and MLIR 22 does not nest it by itself")
                    .help(format!("write --pass-pipeline='builtin.module(func.func({name}))'")));
            }
            (Scope::Function | Scope::FunctionLike, MODULE) => {
                path.push(FUNCTION);
                self.nested.push(pass.name);
            }
            _ => {}
        }
        self.passes.push(Scheduled { pass, settings: options::settings(pass, options)?, path });
        Ok(())
    }

    /// Every pass that was asked for, whether we have it or not.
    pub fn steps(&self) -> Vec<Step> {
        self.passes.iter().map(|scheduled| scheduled.step(false)).chain(self.unreached.iter().cloned()).collect()
    }

    /// What `--dump-pass-pipeline` prints.
    pub fn listing(&self) -> String {
        let steps = self.passes.iter().map(|scheduled| scheduled.step(true));
        steps::listing(&steps.chain(self.unreached.iter().cloned()).collect::<Vec<_>>())
    }

    /// The error of the first pass that we do not have, once those before it have run.
    pub fn dead_end(&self) -> Option<Reason> {
        let reason = lacking(&self.unreached.first()?.name);
        let reason =
            if self.passes.is_empty() { reason } else { reason.note("the passes before it ran without an error") };
        Some(reason.help("end the pipeline before it, and give the result to mlir-opt"))
    }
}

fn lacking(name: &str) -> Reason {
    reason!("Stepdown has no pass or flag '{name}'")
}
