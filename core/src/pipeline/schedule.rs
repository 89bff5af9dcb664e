//! Turns what was written into a [`Pipeline`]: a flat list of passes, each with the ops that it runs on.
//!
//! Where Stepdown is more lenient than `mlir-opt`, in nesting or in older options, the pipeline gets a remark.

use super::flags::FLAGS;
use super::invocation::{Invocation, Passes, Typed};
use super::spelling::Written;
use super::steps::{Pipeline, Scheduled, Step, lacking};
use super::syntax::{self, ANY, Element, FUNCTION, MODULE};
use super::{older_options, options};
use crate::diagnostic::{Reason, Result, closest, ensure, reason, refuse};
use crate::limits;
use crate::passes::{PASSES, Pass, Scope};

/// MLIR's one named pipeline for TOSA, and the passes that it stands for.
pub const NAMED_PIPELINE: &str = "tosa-to-linalg-pipeline";
pub const TOSA_TO_LINALG_PIPELINE: &str = "func.func(tosa-optional-decompositions, canonicalize, tosa-infer-shapes, \
    tosa-make-broadcastable, tosa-to-linalg-named, canonicalize, tosa-layerwise-constant-fold, tosa-make-broadcastable), \
    tosa-validate, func.func(tosa-to-linalg)";

impl Pipeline {
    /// From the text of the page's pipeline field, and its switch.
    pub fn parse(text: &str, as_mlir_22: bool) -> Result<Self> {
        let mut invocation = Invocation::from_text(text)?;
        invocation.settings.as_mlir_22 |= as_mlir_22;
        Self::of(&invocation)
    }

    pub fn of(invocation: &Invocation) -> Result<Self> {
        let mut scheduler = Scheduler { as_mlir_22: invocation.settings.as_mlir_22, ..Scheduler::default() };
        invocation.calls().try_for_each(|call| scheduler.add_call(call))?;
        let Scheduler { steps, mut remarks, nested, .. } = scheduler;
        remarks.extend(what_is_left_out(&invocation.typed));
        if !nested.is_empty() {
            let names = nested.join(", ");
            let remark = reason!("named at module level, but run on each func.func: {names}");
            remarks.push(remark.help(format!("for mlir-opt, write func.func({names}) within builtin.module(...)")));
        }
        let (settings, own_flags) = (invocation.settings.clone(), invocation.typed.own_flags.clone());
        Ok(Self { settings, steps, remarks, own_flags })
    }
}

fn what_is_left_out(Typed { replaced, filters, dropped, .. }: &Typed) -> Vec<Reason> {
    let mut remarks = Vec::new();
    for pipeline in replaced {
        let remark = reason!("as in mlir-opt, only the last --pass-pipeline counts, so this does not run: {pipeline}");
        remarks.push(remark.help("write all the passes in one pipeline"));
    }
    if !filters.is_empty() {
        remarks.push(reason!("left out of the pipe, as Stepdown runs no other program: {}", filters.join(", ")));
    }
    if !dropped.is_empty() {
        remarks.push(reason!("left out, as only a test harness or a debugger needs it: {}", dropped.join(", ")));
    }
    remarks
}

#[derive(Default)]
struct Scheduler {
    as_mlir_22: bool,
    steps: Vec<Step>,
    remarks: Vec<Reason>,
    /// The function passes that were nested although `mlir-opt` would not have nested them.
    nested: Vec<&'static str>,
    /// Whether a missing pass has been met. No later one will run, so none is worth an error or a remark.
    is_past_dead_end: bool,
}

impl Scheduler {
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

    fn add(&mut self, elements: &[Element], path: &[&str], as_flags: bool) -> Result {
        elements.iter().try_for_each(|element| match element {
            Element::Pass(name, options) => self.add_pass(name, options, path, as_flags),
            Element::Nest(anchor, inner) => {
                let known = [MODULE, FUNCTION, ANY];
                if !known.contains(anchor) {
                    let unknown = reason!("passes run on builtin.module or func.func, not on '{anchor}'");
                    return Err(unknown.suggest(anchor, known));
                }
                self.add(inner, &[path, &[anchor]].concat(), as_flags)
            }
        })
    }

    fn add_pass(&mut self, name: &str, options: &str, path: &[&str], as_flag: bool) -> Result {
        ensure!(self.steps.len() < limits::PASSES, "the pipeline has more than the limit of {} passes", limits::PASSES);
        if name == NAMED_PIPELINE {
            ensure!(options.trim().is_empty(), "{NAMED_PIPELINE} has no options");
            let module = path.strip_suffix(&[FUNCTION]).unwrap_or(path);
            return self.add(&syntax::parse(TOSA_TO_LINALG_PIPELINE)?, module, false);
        }
        if name == "tosa-validate"
            && let Some([target, own]) = older_options::split_validation(options)
        {
            self.allow_older_validation(&target, &own)?;
            self.add_pass("tosa-attach-target", &target, path, as_flag)?;
            return self.add_pass(name, &own, path, as_flag);
        }
        let written = |path| Written { name: name.to_owned(), options: options.to_owned(), path };
        let step = match PASSES.iter().find(|pass| pass.name == name) {
            Some(&pass) => {
                let path = self.nest(pass, path, as_flag)?;
                match options::settings(pass, options) {
                    Ok(settings) => Step::Scheduled(Scheduled { pass, settings, path }),
                    Err(_) if self.is_past_dead_end => Step::Missing { written: written(path), is_placed: true },
                    Err(error) => return Err(error),
                }
            }
            None => {
                self.ensure_no_typo(name, as_flag)?;
                self.is_past_dead_end = true;
                Step::Missing { written: written(owned(path)), is_placed: !as_flag || !path.is_empty() }
            }
        };
        self.steps.push(step);
        Ok(())
    }

    fn allow_older_validation(&mut self, target: &str, own: &str) -> Result {
        let own_group = if own.is_empty() { String::new() } else { format!("{{{own}}}") };
        let older =
            reason!("since MLIR 22, tosa-validate takes its profile, extension and level from tosa-attach-target")
                .help(format!("write tosa-attach-target{{{target}}}, tosa-validate{own_group}"));
        if self.as_mlir_22 {
            return Err(older);
        }
        self.remarks.push(older.note("Stepdown runs those two passes in its place"));
        Ok(())
    }

    fn ensure_no_typo(&self, name: &str, as_flag: bool) -> Result {
        let flags = FLAGS.iter().map(|flag| flag.name).filter(|_| as_flag);
        let names = PASSES.iter().map(|pass| pass.name).chain([NAMED_PIPELINE]).chain(flags);
        match closest(name, names).filter(|_| !self.is_past_dead_end) {
            Some(meant) => Err(lacking(name).help(format!("did you mean '{meant}'?"))),
            None => Ok(()),
        }
    }

    /// Where the pass runs, if it is written at `path`.
    fn nest(&mut self, pass: &'static Pass, path: &[&str], as_flag: bool) -> Result<Vec<String>> {
        let (name, mut path, will_run) = (pass.name, path.to_vec(), !self.is_past_dead_end);
        let is_strict = self.as_mlir_22 && will_run;
        match (pass.scope, path.last().copied().unwrap_or(MODULE)) {
            (Scope::Module, FUNCTION) if is_strict => {
                refuse!("{name} runs on the whole module, so it cannot stand within func.func(...)")
            }
            (Scope::Module, FUNCTION) => {
                path.pop();
                let moved = reason!("{name} stands within func.func(...), but is run on the whole module");
                self.remarks.extend(will_run.then(|| moved.help("for mlir-opt, move it out of func.func(...)")));
            }
            (Scope::Function, MODULE) if as_flag => path.push(FUNCTION),
            (Scope::Function | Scope::FunctionLike, MODULE) if is_strict => {
                return Err(reason!("{name} runs on functions, and MLIR 22 does not nest it by itself")
                    .help(format!("write --pass-pipeline='builtin.module(func.func({name}))'")));
            }
            (Scope::Function | Scope::FunctionLike, MODULE) => {
                path.push(FUNCTION);
                self.nested.extend(will_run.then_some(name));
            }
            _ => {}
        }
        Ok(owned(&path))
    }
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|&anchor| anchor.to_owned()).collect()
}
