//! What each op has cost so far, when each buffer lived, and why anything is unknown.

use super::bytes;
use super::figures::{Figures, product};
use super::known::Memory;
use crate::diagnostic::Lines;
use crate::ir::{Module, Op};
use crate::limits::{COST_STEPS, RUN_DEPTH};

#[derive(Clone, Copy)]
pub enum Cause {
    Tensors,
    Size,
    Control,
    Opaque,
    Free,
    Limit,
    Merged,
}

/// A moment is the time between two frees, in which the memory in use only grows.
type Moment = usize;

const NEVER: Moment = Moment::MAX;

#[derive(Clone, Copy)]
struct Buffer {
    made_by: Op,
    bytes: Option<u64>,
    /// With those of its likes that earlier turns have left behind. Their own records have 0 here.
    bytes_of_all_turns: Option<u64>,
    born: Moment,
    freed: Moment,
}

/// Where the ledger stood when a stretch of the program began.
#[derive(Clone, Copy)]
pub struct Mark {
    entries: usize,
    buffers: usize,
    moment: Moment,
}

#[derive(Default)]
pub struct Ledger {
    /// An op may have several.
    pub entries: Vec<(Op, Figures)>,
    buffers: Vec<Buffer>,
    now: Moment,
    /// The first moment in which a buffer may have been freed unseen, and the op that did it.
    unsure_since: Option<(Moment, Op)>,
    /// By cause, the first op that it held for.
    causes: [Option<(Cause, Op)>; 7],
}

impl Ledger {
    pub fn mark(&self) -> Mark {
        Mark { entries: self.entries.len(), buffers: self.buffers.len(), moment: self.now }
    }

    pub fn has_grown_since(&self, mark: Mark) -> bool {
        self.entries.len() > mark.entries
    }

    /// `cause` is why a figure is unknown, if one is.
    pub fn enter(&mut self, op: Op, figures: Figures, cause: Cause) {
        if figures.all().contains(&None) {
            self.causes[cause as usize].get_or_insert((cause, op));
        }
        self.entries.extend((figures != Figures::ZERO).then_some((op, figures)));
    }

    pub fn enter_constants(&mut self, module: &Module) {
        for op in module.preorder(module.root) {
            self.enter(op, Figures { constant_bytes: bytes::of_constant(module.op(op)), ..Figures::ZERO }, Cause::Size);
        }
    }

    pub fn allocate(&mut self, op: Op, bytes: Option<u64>) -> Memory {
        self.enter(op, Figures { allocations: Some(1), allocated_bytes: bytes, ..Figures::ZERO }, Cause::Size);
        self.buffers.push(Buffer { made_by: op, bytes, bytes_of_all_turns: bytes, born: self.now, freed: NEVER });
        Memory::Heap(self.buffers.len() - 1, None)
    }

    pub fn free(&mut self, op: Op, memory: Memory) {
        self.now += 1;
        match memory {
            Memory::Heap(buffer, _) => self.buffers[buffer].freed = self.buffers[buffer].freed.min(self.now),
            Memory::Unknown => _ = self.unsure_since.get_or_insert((self.now, op)),
            Memory::Other => {}
        }
    }

    /// Ends the life of every buffer since the mark, as the end of a program does.
    pub fn free_all(&mut self, mark: Mark) {
        self.now += 1;
        self.buffers[mark.buffers..].iter_mut().for_each(|buffer| buffer.freed = buffer.freed.min(self.now));
    }

    /// Makes what happened since the mark the last of that many equal turns of `op`.
    pub fn repeat(&mut self, op: Op, mark: Mark, turns: Option<u64>, cause: Cause) {
        if turns == Some(1) {
            return;
        }
        for (_, figures) in &mut self.entries[mark.entries..] {
            let unknown_before = figures.all().map(|figure| figure.is_none());
            *figures = figures.times(turns);
            if figures.all().map(|figure| figure.is_none()) != unknown_before {
                let cause = if turns.is_some() { Cause::Limit } else { cause };
                self.causes[cause as usize].get_or_insert((cause, op));
            }
        }
        // What a turn does not free, the earlier turns have left behind too.
        for index in mark.buffers..self.buffers.len() {
            let buffer = self.buffers[index];
            if buffer.freed == NEVER && buffer.bytes_of_all_turns != Some(0) {
                let bytes = product(buffer.bytes_of_all_turns, turns.map(|turns| turns.saturating_sub(1)));
                self.buffers[index].bytes_of_all_turns = product(buffer.bytes_of_all_turns, turns);
                self.buffers.push(Buffer { bytes, bytes_of_all_turns: Some(0), born: mark.moment, ..buffer });
                self.unsure_since.iter_mut().for_each(|(since, _)| *since = mark.moment.min(*since));
            }
        }
    }

    /// Enters each buffer's share of the peak, and adds all up.
    pub fn close(&mut self) -> Figures {
        let total = |entries: &[(Op, Figures)]| entries.iter().fold(Figures::ZERO, |sum, (_, more)| sum.plus(*more));
        match total(&self.entries).allocated_bytes.and_then(|_| self.moment_of_peak()) {
            Some(peak) => {
                for buffer in self.buffers.iter().filter(|buffer| (buffer.born..buffer.freed).contains(&peak)) {
                    self.entries.push((buffer.made_by, Figures { peak_bytes: buffer.bytes, ..Figures::ZERO }));
                }
            }
            None => {
                let allocating = self.entries.iter_mut().filter(|(_, figures)| figures.allocations != Some(0));
                allocating.for_each(|(_, figures)| figures.peak_bytes = None);
            }
        }
        total(&self.entries)
    }

    fn moment_of_peak(&mut self) -> Option<Moment> {
        let mut changes = vec![0i128; self.now + 2];
        for buffer in &self.buffers {
            changes[buffer.born] += i128::from(buffer.bytes?);
            changes[buffer.freed.min(self.now + 1)] -= i128::from(buffer.bytes?);
        }
        let (mut in_use, mut most, mut peak) = (0, 0, 0);
        for (moment, change) in changes.into_iter().enumerate() {
            in_use += change;
            if in_use > most {
                (most, peak) = (in_use, moment);
            }
        }
        // After an unseen free the count is too high, which matters only if it goes on to pass the peak before.
        let Some((_, op)) = self.unsure_since.filter(|&(since, _)| since <= peak) else { return Some(peak) };
        self.causes[Cause::Free as usize] = Some((Cause::Free, op));
        None
    }

    pub fn why_unknown(&self, module: &Module, lines: &Lines) -> Vec<String> {
        let sentence = |&(cause, op): &(Cause, Op)| {
            let op = module.op(op);
            // Finding a line means reading through the source.
            let it = || format!("'{}' from line {}", op.name(), lines.place(op.span()).line);
            match cause {
                Cause::Tensors => "Tensors have no memory of their own until one-shot-bufferize gives it.".to_owned(),
                Cause::Size => format!("A size that {} needs is not in its types, and follows from no constant.", it()),
                Cause::Control => {
                    format!("Whether or how often {} runs depends on values that only a run computes.", it())
                }
                Cause::Opaque => format!("Stepdown cannot see what {} does.", it()),
                Cause::Free => format!("What {} frees depends on values that only a run computes.", it()),
                // It names no op, since which of them is left changes from pass to pass.
                Cause::Merged => {
                    "Elided constants of one type look equal, so passes merge them, as they would not the real weights."
                        .to_owned()
                }
                Cause::Limit => {
                    format!("Counting {} passes a limit: 64 bits, {COST_STEPS} steps or a depth of {RUN_DEPTH}.", it())
                }
            }
        };
        self.causes.iter().flatten().map(sentence).collect()
    }
}
