//! Turns what was asked for into a flat list of passes, each with the ops that it runs on.

use super::syntax::{self, Element};
use super::{Invocation, options};
use crate::diagnostic::{Reason, Result, ensure, reason, refuse};
use crate::limits;
use crate::passes::{PASSES, Pass, Scope};
use crate::rewrite::Settings;

const MODULE: &str = "builtin.module";
const FUNCTION: &str = "func.func";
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
    pub remarks: Vec<Reason>,
    as_mlir_22: bool,
    /// The function passes that we nested although `mlir-opt` would not have.
    nested: Vec<&'static str>,
}

impl Scheduled {
    /// The options that are not at their default, as `name=value name=value`.
    pub fn given_options(&self) -> String {
        let given =
            self.settings.0.iter().zip(self.pass.options).filter(|((_, value), option)| value != option.default);
        given.map(|((name, value), _)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }
}

impl Schedule {
    pub fn of(invocation: &Invocation) -> Result<Self> {
        let mut schedule = Self { as_mlir_22: invocation.as_mlir_22, ..Self::default() };
        for (name, options) in &invocation.pass_flags {
            schedule.add_pass(name, options, &[], true)?;
        }
        if let Some(text) = &invocation.pipeline {
            ensure!(
                invocation.pass_flags.is_empty(),
                "passes are given both by --pass-pipeline and by flags of their own"
            );
            match &syntax::parse(text)?[..] {
                [Element::Nest(MODULE | ANY, elements)] => schedule.add(elements, &[], false)?,
                [_, ..] if schedule.as_mlir_22 && !invocation.bare_pipeline => {
                    return Err(reason!("MLIR 22 takes a pipeline only within 'builtin.module(...)'")
                        .help(format!("write builtin.module({text})")));
                }
                elements => schedule.add(elements, &[], true)?,
            }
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
            self.passes.len() < limits::PASSES,
            "the pipeline has more than the limit of {} passes",
            limits::PASSES
        );
        if name == NAMED_PIPELINE {
            ensure!(options.trim().is_empty(), "{NAMED_PIPELINE} has no options");
            let module = path.strip_suffix(&[FUNCTION]).unwrap_or(path);
            return self.add(&syntax::parse(TOSA_TO_LINALG_PIPELINE)?, module, false);
        }
        let Some(&pass) = PASSES.iter().find(|pass| pass.name == name) else {
            let flags = super::FLAGS.iter().map(|flag| flag.name).filter(|_| as_flag);
            let unknown = reason!("Stepdown has no pass{} '{name}'", if as_flag { " or flag" } else { "" });
            return Err(unknown.suggest(name, PASSES.iter().map(|pass| pass.name).chain([NAMED_PIPELINE]).chain(flags)));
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

    /// The pipeline with every option, one pass to a line, as `--dump-pass-pipeline` prints it.
    pub fn listing(&self) -> String {
        let (count, text) = nested_listing(&self.passes, MODULE, 0);
        format!("Pass Manager with {count} passes:\n{text}\n")
    }
}

/// The text of `anchor(...)`, and how many entries it has.
fn nested_listing(passes: &[Scheduled], anchor: &str, depth: usize) -> (usize, String) {
    let indent = "  ".repeat(depth);
    let groups = passes.chunk_by(|a, b| a.path.get(depth).is_some() && a.path.get(depth) == b.path.get(depth));
    let entry = |group: &[Scheduled]| match group[0].path.get(depth) {
        Some(inner) => nested_listing(group, inner, depth + 1).1,
        None => {
            let options: Vec<_> = group[0].settings.0.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let options = if options.is_empty() { String::new() } else { format!("{{{}}}", options.join(" ")) };
            format!("{indent}  {}{options}", group[0].pass.name)
        }
    };
    let entries: Vec<_> = groups.map(entry).collect();
    (entries.len(), format!("{indent}{anchor}(\n{}\n{indent})", entries.join(",\n")))
}
