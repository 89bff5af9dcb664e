//! Lists the passes of a command's calls, each with the nests that it is written in. Older names of nests are upgraded.

use super::invocation::Passes;
use super::older_passes::Asked;
use super::spelling::Written;
use super::syntax::{self, ANY, Element, FUNCTION, MODULE};
use crate::diagnostic::{Reason, Result, closest, ensure, reason};
use crate::limits;

/// What nests were called up to LLVM 14, and what they are called now.
const OLDER_NESTS: [(&str, &str); 3] = [("builtin.func", FUNCTION), ("func", FUNCTION), ("module", MODULE)];

#[derive(Default)]
pub(super) struct Flattener {
    pub as_mlir_22: bool,
    pub passes: Vec<Asked>,
    pub remarks: Vec<Reason>,
    /// The older names of nests that have been met.
    pub older_nests: Vec<&'static str>,
}

impl Flattener {
    pub fn add_call(&mut self, call: &Passes) -> Result {
        for (name, options) in &call.flags {
            self.add_pass(name, options, &[], true)?;
        }
        let Some(text) = &call.pipeline else { return Ok(()) };
        ensure!(call.flags.is_empty(), "passes are given both by --pass-pipeline and by flags of their own");
        match &syntax::parse(text)?[..] {
            [Element::Nest(anchor, elements)] if matches!(self.upgraded_nest(anchor), MODULE | ANY) => {
                self.add(elements, &[], false)
            }
            [_, ..] if self.as_mlir_22 && !call.is_bare => {
                Err(reason!("MLIR 22 takes a pipeline only within 'builtin.module(...)'")
                    .help(format!("write builtin.module({text})")))
            }
            elements => self.add(elements, &[], true),
        }
    }

    pub fn add(&mut self, elements: &[Element], path: &[&str], as_flags: bool) -> Result {
        elements.iter().try_for_each(|element| match element {
            Element::Pass(name, options) => self.add_pass(name, options, path, as_flags),
            Element::Nest(anchor, inner) => {
                let anchor = self.upgraded_nest(anchor);
                // MLIR takes any name, and runs nothing where no op has it. So only a remark tells of a typo.
                let older = OLDER_NESTS.iter().find(|(older, _)| *older == anchor).map(|&(_, now)| now);
                if let Some(meant) = older.or(closest(anchor, [MODULE, FUNCTION])).filter(|&meant| meant != anchor) {
                    let remark = reason!("the passes within {anchor}(...) run only on ops of that name");
                    self.remarks.push(remark.help(format!("did you mean '{meant}'?")));
                }
                self.add(inner, &[path, &[anchor]].concat(), as_flags)
            }
        })
    }

    fn upgraded_nest<'a>(&mut self, anchor: &'a str) -> &'a str {
        let found = OLDER_NESTS.iter().find(|(older, _)| *older == anchor && !self.as_mlir_22);
        let Some(&(older, now)) = found else { return anchor };
        if !self.older_nests.contains(&older) {
            self.older_nests.push(older);
            let remark = reason!("upgraded the nest {older}(...) to {now}(...)");
            self.remarks.push(remark.note("mlir-opt 22 would not run the passes within it"));
        }
        now
    }

    fn add_pass(&mut self, name: &str, options: &str, path: &[&str], as_flag: bool) -> Result {
        ensure_room(self.passes.len())?;
        let written = Written { name: name.to_owned(), options: options.to_owned(), path: owned(path) };
        self.passes.push(Asked { written, as_flag, is_upgraded: false });
        Ok(())
    }
}

pub(super) fn ensure_room(passes: usize) -> Result {
    ensure!(passes < limits::PASSES, Limit, "the pipeline has more than the limit of {} passes", limits::PASSES);
    Ok(())
}

pub(super) fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|&anchor| anchor.to_owned()).collect()
}
