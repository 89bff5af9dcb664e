//! The walk through the ops that run regions. One walk through a loop's body stands for all the turns that are alike.

use super::known::Known;
use super::ledger::{Cause, Mark};
use super::number::{Number, TurnId};
use super::walk::Walk;
use crate::dialects::affine::{self, Applied, Condition, Loop, Parallel};
use crate::dialects::{arith, omp, scf, tosa};
use crate::eval::computed_by;
use crate::ir::{Op, OpView, Value};
use crate::limits::RUN_DEPTH;

/// The walks through a loop after which a carried number that follows no trend is given up.
const PATIENCE: usize = 64;

/// A walk through a loop's body that has begun.
pub struct Turn {
    id: TurnId,
    start: Mark,
    /// What the loop carries into it.
    pub carried: Vec<Known>,
    /// What each turn is expected to add to each of those.
    slopes: Vec<i64>,
    /// How many walks through this loop came before.
    pub earlier: usize,
}

/// A counter's start, end and step.
type Range = [Applied; 3];

impl<'m> Walk<'m> {
    /// `passed_back` are the values that the body hands to the next turn.
    pub fn begin_turn(&mut self, mut carried: Vec<Known>, passed_back: &[Value], earlier: usize) -> Turn {
        let (id, mut slopes) = (self.alike.len(), Vec::new());
        self.alike.push(u64::MAX);
        for (position, known) in carried.iter_mut().enumerate() {
            let next = passed_back.get(position).map(|&next| self.module.value(next));
            let sum = next.and_then(|next| computed_by(next, arith::ADDI).or_else(|| next.defined_by(tosa::ADD)));
            let stated = sum.and_then(|sum| i64::try_from(sum.operand(1).constant_int()?).ok());
            let slope = stated.or_else(|| Some(self.values.number(sum?.operand(1).id)?.value)).unwrap_or(0);
            if let Known::Number(number) = known {
                *number = number.clone().counting(id, slope);
            }
            slopes.push(slope);
        }
        Turn { id, start: self.ledger.mark(), carried, slopes, earlier }
    }

    /// Counts the walk for each turn that it stands for, up to `most`. Gives how many those are, which is `u64::MAX`
    /// for an endless loop, and what is carried on after them.
    pub fn end_turn(&mut self, op: Op, turn: Turn, mut next: Vec<Known>, most: u64) -> (u64, Vec<Known>) {
        next.resize(turn.carried.len(), Known::Nothing);
        let (mut turns, mut gains) = (self.alike[turn.id].min(most), Vec::new());
        for ((before, after), &slope) in turn.carried.iter().zip(&mut next).zip(&turn.slopes) {
            let gain = before.number().zip(after.number()).and_then(|(before, after)| after.clone().plus(before, -1));
            let gain = gain.filter(|gain| gain.value == slope && gain.is_steady());
            match &gain {
                Some(gain) => {
                    let own = gain.trends.iter().find(|trend| trend.turn == turn.id);
                    turns = own.map_or(turns, |trend| turns.min(trend.turns));
                }
                None if *before == Known::Nothing => *after = Known::Nothing,
                None if before == after && before.number().is_none() => {}
                None => {
                    turns = 1;
                    if turn.earlier >= PATIENCE && after.number().is_some() {
                        *after = Known::Nothing;
                    }
                }
            }
            gains.push(gain);
        }
        for (after, gain) in next.iter_mut().zip(gains) {
            if let Some(gain) = gain {
                *after =
                    i64::try_from(turns - 1).ok().and_then(|rest| after.number()?.clone().plus(&gain, rest)).into();
            }
            if let Known::Number(number) = after {
                number.trends.retain(|trend| trend.turn != turn.id);
            }
        }
        self.ledger.repeat(op, turn.start, Some(turns).filter(|&turns| turns != u64::MAX), Cause::Control);
        (turns, next)
    }

    /// Gives the op's results; `None` if it is not known how its regions run.
    pub fn control(&mut self, op: OpView<'m>) -> Option<Vec<Known>> {
        let given = self.values.all(&op.operand_ids()[op.forwarded()]);
        match op.opcode() {
            scf::WHILE | tosa::WHILE_LOOP => self.repeat_while(op, given),
            _ if let Some(ranges) = ranges_of(op) => {
                let carried = if op.is_parallel_loop() || op.results().len() == 0 { Vec::new() } else { given };
                self.count_through(op, &ranges, &mut Vec::new(), carried)
            }
            _ if op.is_conditional() && op.regions().len() == 2 => {
                let taken = usize::from(!self.condition(op)?);
                Some(self.region(op, taken, given))
            }
            _ if op.is_conditional() || op.runs_on_threads() || op.is(omp::WSLOOP) => {
                Some(self.region(op, 0, Vec::new()))
            }
            _ => None,
        }
    }

    fn condition(&mut self, op: OpView) -> Option<bool> {
        let Some(condition) = Condition::of(op) else {
            let tested = op.operand(0);
            return tested
                .constant_int()
                .map(|it| it != 0)
                .or_else(|| Some(self.rely_on(self.values.number(tested.id))? != 0));
        };
        for (side, is_equality) in condition.constraints() {
            let sign = self.rely_on(self.values.expression(side, &condition.sides)?.order(&0.into()))?;
            if sign < 0 || is_equality && sign > 0 {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Takes the next of a loop's counters through its range, after those that are set.
    fn count_through(
        &mut self,
        op: OpView<'m>,
        ranges: &[Range],
        counters: &mut Vec<Known>,
        mut carried: Vec<Known>,
    ) -> Option<Vec<Known>> {
        let Some([start, end, step]) = ranges.get(counters.len()) else {
            return Some(self.region(op, 0, counters.iter().cloned().chain(carried).collect()));
        };
        let (start, end) = (self.values.extreme(start, 1)?, self.values.extreme(end, -1)?);
        if op.flag("unsignedCmp") && !(start.is_natural() && end.is_natural()) {
            return None;
        }
        let step = self.rely_on(self.values.extreme(step, 1)).filter(|&step| step > 0)?;
        let distance = self.rely_on(end.plus(&start, -1)?.plus(&Number::from(1), op.flag("loop_inclusive").into()))?;
        let all = distance.max(0).unsigned_abs().div_ceil(step.unsigned_abs());
        let passed_back = op.children().last().map_or_else(Vec::new, OpView::operand_ids);
        let (mut done, mut walks) = (0, 0);
        while done < all {
            if self.steps_left == 0 || self.depth >= RUN_DEPTH {
                return Some(self.doubt(op, Cause::Limit));
            }
            let turn = self.begin_turn(carried, &passed_back, walks);
            counters.push(start.clone().plus(&step.into(), done as i64).map(|it| it.counting(turn.id, step)).into());
            self.depth += 1;
            let next = self.count_through(op, ranges, counters, turn.carried.clone());
            self.depth -= 1;
            counters.pop();
            let turns;
            (turns, carried) = self.end_turn(op.id, turn, next?, all - done);
            (done, walks, self.steps_left) = (done + turns, walks + 1, self.steps_left.saturating_sub(1));
        }
        Some(carried)
    }

    fn repeat_while(&mut self, op: OpView<'m>, mut carried: Vec<Known>) -> Option<Vec<Known>> {
        let passed_back = op.children().last()?.operand_ids();
        for walks in 0.. {
            let turn = self.begin_turn(carried, &passed_back, walks);
            let mut passed = self.region(op, 0, turn.carried.clone());
            // TOSA's condition hands nothing on: the body and the results get what it was given.
            if op.is(tosa::WHILE_LOOP) && !passed.is_empty() {
                passed.extend(turn.carried.iter().cloned());
            }
            let mut passed = passed.into_iter();
            if self.rely_on(passed.next()?.number().cloned())? == 0 {
                return Some(passed.collect());
            }
            let next = self.region(op, 1, passed.collect());
            let turns;
            (turns, carried) = self.end_turn(op.id, turn, next, u64::MAX);
            if turns == u64::MAX {
                break;
            }
        }
        None
    }
}

/// Those of each counter, if the op is a loop that counts.
fn ranges_of(op: OpView) -> Option<Vec<Range>> {
    let of_values = |ranges: Vec<[Value; 3]>| ranges.into_iter().map(|range| range.map(Applied::symbol)).collect();
    Some(match op.opcode() {
        scf::FOR => of_values(vec![[0, 1, 2].map(|index| op.operand(index).id)]),
        scf::PARALLEL => of_values(scf::parallel_ranges(op)),
        omp::LOOP_NEST => of_values(omp::ranges(op)),
        affine::FOR => Loop::of(op).map(|it| vec![[it.lower, it.upper, Applied::number(it.step)]])?,
        _ => {
            let Parallel { lower, upper, steps, .. } = Parallel::of(op)?;
            let ranges = lower.each().into_iter().zip(upper.each()).zip(steps);
            ranges.map(|((lower, upper), step)| [lower, upper, Applied::number(step)]).collect()
        }
    })
}
