//! Turns what was written into a [`Pipeline`]: a flat list of passes, each with the ops that it runs on.
//!
//! Where Stepdown is more lenient than `mlir-opt`, in nesting or in what is older, the pipeline gets a remark.

use super::conflicts::{ensure_fit_for_input, losing_comments};
use super::flags::FLAGS;
use super::flatten::{Flattener, ensure_room, owned};
use super::invocation::{Invocation, Typed};
use super::named::{NAMED_PIPELINES, named_pipeline};
use super::older_passes::{self, Asked};
use super::settings::Settings;
use super::spelling::Written;
use super::steps::{Pipeline, Scheduled, Step};
use super::syntax::{self, ANY, Element, FUNCTION, MODULE};
use super::{lacking, older_options, options, removed};
use crate::diagnostic::{Advice, Reason, Result, closest, ensure, reason, refuse};
use crate::passes::{PASSES, Pass, Scope};

impl Pipeline {
    /// From the text of the page's pipeline field, and its switch.
    pub fn parse(text: &str, as_mlir_22: bool) -> Result<Self> {
        Self::of(&Invocation::from_field(text, as_mlir_22)?)
    }

    pub fn of(invocation: &Invocation) -> Result<Self> {
        let Settings { as_mlir_22, skip_missing, .. } = invocation.settings;
        let mut flat = Flattener { as_mlir_22, ..Flattener::default() };
        invocation.calls().try_for_each(|call| flat.add_call(call))?;
        let Flattener { mut passes, mut remarks, older_nests, .. } = flat;
        if !as_mlir_22 {
            passes = older_passes::upgrade(&passes, !older_nests.is_empty(), &mut remarks);
        }
        let mut scheduler = Scheduler { as_mlir_22, skip_missing, remarks, ..Scheduler::default() };
        passes.iter().try_for_each(|pass| scheduler.add_asked(pass))?;
        let Scheduler { steps, mut remarks, nested, .. } = scheduler;
        remarks.extend(what_is_left_out(&invocation.typed));
        if !nested.is_empty() {
            let names = nested.join(", ");
            let remark = reason!("named at module level, but run on each func.func: {names}");
            remarks.push(remark.help(format!("for mlir-opt, write func.func({names}) within builtin.module(...)")));
        }
        ensure_fit_for_input(invocation, !steps.is_empty())?;
        let (settings, own_flags) = (invocation.settings.clone(), invocation.typed.own_flags.clone());
        let mut pipeline = Self { settings, steps, remarks, own_flags };
        if let Some(flag) = losing_comments(invocation).filter(|_| pipeline.settings.expecting.is_some()) {
            pipeline.remarks.push(reason!("--verify-diagnostics is left out, since {flag} keeps no comments"));
            pipeline = pipeline.without_expectations();
        }
        Ok(pipeline)
    }
}

fn what_is_left_out(Typed { replaced, filters, dropped, ignored, .. }: &Typed) -> Vec<Reason> {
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
    if !ignored.is_empty() {
        let remark = reason!("left out, as a flag of mlir-opt that Stepdown lacks: {}", ignored.join(", "));
        remarks.push(remark.note("the IR is the same, and only printed in another way"));
    }
    remarks
}

#[derive(Default)]
struct Scheduler {
    as_mlir_22: bool,
    skip_missing: bool,
    steps: Vec<Step>,
    remarks: Vec<Reason>,
    /// The function passes that were nested although `mlir-opt` would not have nested them.
    nested: Vec<&'static str>,
    /// Whether the run ends at a missing pass. No later one will run, so none is worth an error or a remark.
    is_past_dead_end: bool,
    /// Whether the upgrade wrote the pass at hand, so that its nest is not worth a remark.
    is_upgraded: bool,
}

impl Scheduler {
    fn add_asked(&mut self, Asked { written, as_flag, is_upgraded }: &Asked) -> Result {
        self.is_upgraded = *is_upgraded;
        let path: Vec<_> = written.path.iter().map(String::as_str).collect();
        self.add_pass(&written.name, &written.options, &path, *as_flag)
    }

    fn add_pass(&mut self, name: &str, options: &str, path: &[&str], as_flag: bool) -> Result {
        ensure_room(self.steps.len())?;
        if let Some(named) = named_pipeline(name) {
            ensure!(options.trim().is_empty() || named.options_of.is_some(), "{name} has no options");
            let with_options = |element| match element {
                Element::Pass(pass, _) if named.options_of == Some(pass) => Element::Pass(pass, options),
                other => other,
            };
            let elements: Vec<_> = syntax::parse(named.passes)?.into_iter().map(with_options).collect();
            let module = path.strip_suffix(&[FUNCTION]).unwrap_or(path);
            let mut flat = Flattener::default();
            flat.add(&elements, module, false)?;
            return flat.passes.iter().try_for_each(|pass| self.add_asked(pass));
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
                let (only_in_mlir, others) = lacking::split_options(name, options);
                match options::settings(pass, &others) {
                    Ok(settings) if only_in_mlir.is_empty() || self.skip_missing => {
                        let lacks = only_in_mlir.iter().map(|option| lacking::no_such_option(name, option));
                        self.remarks.extend(lacks.map(|remark| remark.note("the pass runs without it")));
                        Step::Scheduled(Scheduled { pass, settings, path })
                    }
                    Ok(_) => {
                        self.is_past_dead_end = true;
                        Step::Missing { written: written(path), is_placed: true }
                    }
                    Err(_) if self.is_past_dead_end => Step::Missing { written: written(path), is_placed: true },
                    Err(error) => {
                        let older = older_options::upgrade(name, options).and_then(|it| it.reasons.into_iter().next());
                        return Err(older.unwrap_or(error));
                    }
                }
            }
            None => {
                self.ensure_no_typo(name, as_flag)?;
                self.is_past_dead_end = !self.skip_missing;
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

    /// A word that is nearly ours is refused before any pass runs.
    fn ensure_no_typo(&self, name: &str, as_flag: bool) -> Result {
        let is_known = lacking::is_pass_of_mlir_22(name) || removed::successor(name).is_some();
        if self.is_past_dead_end || self.skip_missing || is_known {
            return Ok(());
        }
        let flags = FLAGS.iter().map(|flag| flag.name).filter(|_| as_flag);
        // Until LLVM 15, the flags for dumps and for timing had no prefix.
        let prefixed = flags.clone().find(|flag| flag.strip_prefix("mlir-") == Some(name));
        let names =
            PASSES.iter().map(|pass| pass.name).chain(NAMED_PIPELINES.iter().map(|named| named.name)).chain(flags);
        match prefixed.or_else(|| closest(name, names)) {
            Some(meant) => {
                let typo = lacking::no_such_pass(name);
                Err(match FLAGS.iter().any(|flag| flag.name == meant) {
                    true => typo.help(format!("did you mean '{meant}'?")),
                    false => typo.rename(name, meant).or_advise(Advice::SkipMissing),
                })
            }
            None => Ok(()),
        }
    }

    /// Where the pass runs, if it is written at `path`.
    fn nest(&mut self, pass: &'static Pass, path: &[&str], as_flag: bool) -> Result<Vec<String>> {
        let (name, mut path, will_run) = (pass.name, path.to_vec(), !self.is_past_dead_end);
        let (is_strict, is_told) = (self.as_mlir_22 && will_run, will_run && !self.is_upgraded);
        match (pass.scope, path.last().copied().unwrap_or(MODULE)) {
            (Scope::Module, FUNCTION) if is_strict => {
                refuse!("{name} runs on the whole module, so it cannot stand within func.func(...)")
            }
            (Scope::Module, FUNCTION) => {
                path.pop();
                let moved = reason!("{name} stands within func.func(...), but is run on the whole module");
                self.remarks.extend(is_told.then(|| moved.help("for mlir-opt, move it out of func.func(...)")));
            }
            (Scope::Function, MODULE) if as_flag => path.push(FUNCTION),
            (Scope::Function | Scope::FunctionLike, MODULE) if is_strict => {
                return Err(reason!("{name} runs on functions, and MLIR 22 does not nest it by itself")
                    .help(format!("write --pass-pipeline='builtin.module(func.func({name}))'")));
            }
            (Scope::Function | Scope::FunctionLike, MODULE) => {
                path.push(FUNCTION);
                self.nested.extend(is_told.then_some(name));
            }
            (Scope::Module | Scope::Function, other) if is_strict && ![MODULE, FUNCTION, ANY].contains(&other) => {
                refuse!("{name} cannot run on {other}, so it cannot stand within {other}(...)")
            }
            _ => {}
        }
        Ok(owned(&path))
    }
}
