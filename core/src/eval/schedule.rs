//! Which turns of OpenMP's shared loops are sure to fall to one thread, and so need no barrier between them.
//!
//! OpenMP promises it for the turns of one number in two loops with the same static schedule and as many turns.

use super::memory::Charge;

/// Counts the turns of the watched loops.
pub type Time = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Schedule {
    Static { chunk: Option<i64> },
    Other,
}

/// A shared loop that has ended, and that no barrier has followed.
pub struct EndedLoop {
    pub schedule: Schedule,
    /// When each turn began.
    pub turns: Vec<Time>,
    pub end: Time,
    pub _charge: Charge,
}

/// Those of one team that have a static schedule, in order.
#[derive(Default)]
pub struct StaticLoops(Vec<EndedLoop>);

impl StaticLoops {
    pub fn add(&mut self, ended: EndedLoop) {
        if ended.schedule != Schedule::Other && !ended.turns.is_empty() {
            self.0.push(ended);
        }
    }

    /// Whether the thread that ran at that time also gets turn `number`, from 1, of a loop of `count` turns.
    pub fn is_same_thread(&self, time: Time, schedule: Schedule, number: usize, count: usize) -> bool {
        self.0.get(self.0.partition_point(|ended| ended.end < time)).is_some_and(|ended| {
            (ended.schedule, ended.turns.len()) == (schedule, count)
                && ended.turns.partition_point(|&start| start <= time) == number
        })
    }
}
