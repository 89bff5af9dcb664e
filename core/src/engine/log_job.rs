//! `--from-log` on a command line: tells what the log says, and then lists its stages or works on one of them.

use super::command::PartJob;
use crate::diagnostic::{Severity, counted, reason};
use crate::stages::{Constants, Printer, Stage, Stages, Status};
use crate::text::Output;
use crate::tools::check::{PartCheck, Verdict};

impl PartJob<'_> {
    /// What to print, and whether all went well, in the log too. A failed compilation still has IR to show.
    pub(super) fn run_log(&mut self) -> (Vec<Output>, bool) {
        let Some(mut stages) = self.read_log() else { return (Vec::new(), false) };
        for part in &stages.parts {
            (0..part.stages.len()).for_each(|index| self.tell_messages(part, index));
        }
        let is_clean = stages.parts.iter().flat_map(|part| &part.stages).flat_map(Stage::errors).next().is_none();
        let result = self.result_of(&mut stages);
        self.kept = self.job.invocation.command.summarises().then_some(stages);
        match result {
            Some(output) => (vec![output], is_clean),
            None => (Vec::new(), false),
        }
    }

    /// Up to the stage that `--stage` names.
    fn read_log(&mut self) -> Option<Stages> {
        let read = Stages::of_log(self.job.source.clone(), &self.job.pipeline.settings);
        let mut stages = self.or_tell(read)?;
        self.terminal.lap("Parser");
        let (command, count) = (&self.job.invocation.command, stages.count());
        match command.stage {
            Some(stage) if stage >= count => {
                let error = reason!("there is no stage {stage}: the log has {}", counted(count, "stage"));
                self.tell(Severity::Error, error.note("stages count from 0").help("see them with --list-stages"));
                return None;
            }
            Some(stage) => stages.parts.first_mut()?.stages.truncate(stage + 1),
            None => {}
        }
        self.job.against.iter().for_each(|file| stages.add_against(file.clone(), &self.job.pipeline.settings));
        Some(stages)
    }

    fn result_of(&mut self, stages: &mut Stages) -> Option<Output> {
        let command = &self.job.invocation.command;
        if command.check {
            self.check_log(stages)?;
            self.terminal.lap("Check");
        }
        if command.list_stages {
            return Some(list(stages).into());
        }
        let part = stages.parts.first()?;
        let index = stages.against_stage().or_else(|| part.stages.iter().rposition(|stage| stage.dump().is_some()))?;
        let (last, needs_module) = (&part.stages[index], command.executes() || stages.printing.llvm_ir);
        if command.summarises() && !needs_module {
            return Some(String::new().into());
        }
        if command.stage.is_none() && stages.against.is_none() && !command.check && !needs_module {
            let remark =
                reason!("the log has {}, and this is the IR of '{}'", counted(stages.count(), "stage"), last.name);
            self.tell(Severity::Remark, remark.help("see them with --list-stages, and print one with --stage=N"));
        }
        let Some(module) = last.module() else {
            let dump = last.dump()?;
            let severity = if needs_module { Severity::Error } else { Severity::Remark };
            self.tell(severity, dump.refusal()?.1.clone().note(format!("it is stage {index}, {}", last.name)));
            return (!needs_module).then(|| dump.text().into());
        };
        if command.executes()
            && let Some(text) = self.execute(part)?
        {
            return Some(text.into());
        }
        if stages.printing.llvm_ir {
            return Some(self.translate(module)?.into());
        }
        if command.summarises() {
            return Some(String::new().into());
        }
        let end = if stages.printing.local_scope { "" } else { "\n" };
        Some((Printer::new(stages, Constants::Full).stage(index)? + end).into())
    }

    /// Tells a line for each stage. `None` if one differs, or if all that changed had to be stepped over.
    fn check_log(&mut self, stages: &mut Stages) -> Option<()> {
        let mut check = PartCheck::start(stages.parts.first()?, &self.job.invocation.run_on);
        let (mut told, mut differs, mut stepped_over) = (0, false, Vec::new());
        for index in 0..stages.count() {
            let (part, name) = (stages.parts.first()?, stages.name(index)?);
            let work = format!("check: stage {index}, {}", name.escape_debug());
            let verdict = check.step(part, &mut |steps| self.terminal.progress(&work, steps))?;
            self.terminal.write(&format!("{work}: {}\n", verdict.summary()));
            match verdict {
                Verdict::Differs { message, .. } => {
                    differs = true;
                    self.tell_at(Some(index), Severity::Error, message.clone());
                }
                // The second file is what the check is for, so it is not stepped over.
                Verdict::CannotRun(message) | Verdict::NothingCompared(message)
                    if stages.against_stage() == Some(index) =>
                {
                    differs = true;
                    self.tell_at(Some(index), Severity::Error, message.clone());
                }
                Verdict::CannotRun(message) | Verdict::NothingCompared(message) => {
                    stepped_over.push(format!("{} (stage {index})", name.escape_debug()));
                    self.tell_at(Some(index), Severity::Warning, message.clone());
                }
                Verdict::Reference | Verdict::Same | Verdict::DiffersSince(_) | Verdict::NotRun => {}
            }
            told = self.tell_remarks(&check, told);
            stages.forget_dumps();
        }
        if !stepped_over.is_empty() {
            self.terminal.write(&format!("check: stepped over {}\n", stepped_over.join(", ")));
        }
        let has_compared = check.evidence().bears_on_log(check.verdicts());
        if !differs && !has_compared {
            self.tell(Severity::Error, reason!(CannotRun, "the log has no two dumps that could be compared"));
        }
        let has_passed = !differs && has_compared;
        self.document.add_check(0, &check, has_passed, stages, self.lines);
        has_passed.then(|| self.tell_agreement(&check))
    }
}

/// A line for each stage: its number, its status and its pass. It reads no dump.
fn list(stages: &Stages) -> String {
    let line = |(index, stage): (usize, &Stage)| {
        let status = match stage.status {
            Status::Failed => "failed",
            _ if index == 0 => "first",
            Status::Unchanged => "unchanged",
            _ => "changed",
        };
        format!("{index:<4} {status:<10} {}\n", stage.name.escape_debug())
    };
    stages.parts.iter().flat_map(|part| &part.stages).enumerate().map(line).collect()
}
