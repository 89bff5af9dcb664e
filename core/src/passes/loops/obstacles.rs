//! Why a pass leaves a loop as it is, and how the user learns of it.
//!
//! Every reason goes into the log, from which the page shows it at its loop. A function gets one remark for all its
//! loops with a dependence, and one for all that are beyond the analysis.

use crate::diagnostic::{Reason, Result, Severity, counted, reason};
use crate::ir::Op;
use crate::known_faults::Fault;
use crate::rewrite::{Rewriter, Rule};

pub enum Obstacle {
    /// The pass is not meant for such a loop, here or in MLIR.
    Form(Reason),
    /// A dependence that MLIR 22 respects too.
    Dependence(Reason),
    /// One that it overlooks.
    Overlooked(&'static Fault, Reason),
    /// The analysis cannot tell. With a fault, MLIR 22 is known to go ahead without knowing either.
    Beyond(Option<&'static Fault>, Reason),
}

/// The loops of one function that a rule has left alone.
pub struct Obstacles {
    rule: &'static Rule,
    /// What such a loop is not, such as "tiled".
    done: &'static str,
    dependent: Vec<(Op, Reason)>,
    beyond: Vec<(Op, Reason)>,
}

impl Obstacles {
    pub fn new(rule: &'static Rule, done: &'static str) -> Self {
        Self { rule, done, dependent: Vec::new(), beyond: Vec::new() }
    }

    /// Whether to change the loop: if nothing is in the way, or only what `--as-mlir-22` is to overlook.
    pub fn allow(&mut self, rw: &mut Rewriter, op: Op, verdict: Result<(), Obstacle>) -> Result<bool> {
        let Err(obstacle) = verdict else { return Ok(true) };
        let (fault, reason) = match &obstacle {
            Obstacle::Form(reason) | Obstacle::Dependence(reason) => (None, reason),
            Obstacle::Overlooked(fault, reason) => (Some(*fault), reason),
            Obstacle::Beyond(fault, reason) => (*fault, reason),
        };
        let overlook = |rw: &mut Rewriter| fault.filter(|fault| rw.reproduce(fault)).ok_or_else(|| reason.clone());
        if rw.attempt(self.rule, op, overlook).is_ok() {
            return Ok(true);
        }
        match obstacle {
            Obstacle::Form(_) => {}
            Obstacle::Dependence(reason) => self.dependent.push((op, reason)),
            Obstacle::Beyond(_, reason) => self.beyond.push((op, reason)),
            Obstacle::Overlooked(fault, reason) => self.tell(rw, op, fault.remark().note(reason.message()))?,
        }
        Ok(false)
    }

    /// Tells of the first loop of each kind, and counts the others.
    pub fn remark(&self, rw: &mut Rewriter) -> Result {
        let lead = format!("this loop is not {}: ", self.done);
        if let Some((op, reason)) = self.dependent.first() {
            self.tell(rw, *op, with_count(reason.clone().after(&lead), self.dependent.len(), "with a dependence"))?;
        }
        if let Some((op, reason)) = self.beyond.first() {
            let remark = reason!("{lead}{}", reason.message())
                .note("that is beyond Stepdown's dependence analysis, and MLIR may do more");
            self.tell(rw, *op, with_count(remark, self.beyond.len(), "beyond it"))?;
        }
        Ok(())
    }

    pub fn tell(&self, rw: &mut Rewriter, op: Op, remark: Reason) -> Result {
        rw.working_on(op, self.rule, |rw| {
            rw.tell(Severity::Remark, remark);
            Ok(())
        })
    }
}

/// A remark at the first of so many loops, which counts the others.
pub fn with_count(remark: Reason, loops: usize, like: &str) -> Reason {
    match loops {
        0 | 1 => remark,
        _ => remark.note(format!("the function has {} {like}", counted(loops - 1, "more loop"))),
    }
}
