//! Ends loops that seem endless, long before the limit on a whole run would.

use crate::diagnostic::{Result, reason};
use crate::eval::machine::Machine;
use crate::eval::plan::Plan;
use crate::limits::{OPEN_LOOP_STEPS, OPEN_LOOP_TURNS, RUN_ELEMENTS};

/// The turns of one loop since it was entered.
#[derive(Default)]
pub struct Turns {
    count: u64,
    /// The steps of the run after the last free turn.
    steps_before: u64,
}

impl Turns {
    /// Counts a turn of a loop that does not say how many it will take.
    pub fn count(&mut self, machine: &Machine) -> Result {
        self.count += 1;
        if self.count <= OPEN_LOOP_TURNS {
            self.steps_before = machine.budget.steps();
        } else if machine.budget.steps() - self.steps_before > OPEN_LOOP_STEPS {
            let limit = format!("{OPEN_LOOP_STEPS} steps after its first {OPEN_LOOP_TURNS} turns");
            return Err(reason!(Limit, "its loop seems endless: it passes the limit of {limit}"));
        }
        Ok(())
    }
}

/// The loops that branches have made in one region, from the outermost in. Every cycle has a branch back to its
/// earliest block, which is its head.
#[derive(Default)]
pub struct Cycles(Vec<Cycle>);

struct Cycle {
    head: usize,
    turns: Turns,
    /// How far the counter is from its bound, for as long as each turn has brought it nearer.
    remaining: Option<i64>,
}

impl Cycles {
    /// Counts a branch back to the block at `head`, whose arguments have been passed.
    pub fn turn(&mut self, head: usize, plan: &Plan, machine: &Machine) -> Result {
        while self.0.pop_if(|inner| inner.head > head).is_some() {}
        if self.0.last().is_none_or(|cycle| cycle.head != head) {
            // No axis is longer than this, so a loop over one is never taken for endless.
            self.0.push(Cycle { head, turns: Turns::default(), remaining: Some(RUN_ELEMENTS as i64) });
        }
        let Some(cycle) = self.0.last_mut() else { return Ok(()) };
        let number = |value| machine.frame.scalar(value).bits as i64;
        let remaining = plan.compared.and_then(|[counter, bound]| number(bound).checked_sub(number(counter)));
        cycle.remaining = remaining.filter(|&now| cycle.remaining.is_some_and(|before| before > 0 && now < before));
        if cycle.remaining.is_some() { Ok(()) } else { cycle.turns.count(machine) }
    }
}
