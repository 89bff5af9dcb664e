//! Which elements of a tensor are poison, and why, in one byte for each.
//!
//! A byte tells only so many causes apart. Past that, an element shares the cause of another, from the same op if there
//! is one. So an error may quote the operands of another element, but poison is never lost.

use super::elements::Line;
use super::memory::Charge;
use super::scalar::Cause;
use std::rc::Rc;

/// Past so many causes, only one from a new op is kept.
const CAUSES_WITH_OPERANDS: usize = 64;

#[derive(Clone, Debug)]
pub struct Poisoned {
    /// 0 for an element that is defined, and otherwise one more than the position of its cause.
    marks: Vec<u8>,
    causes: Vec<Rc<Cause>>,
    /// How many marks are not 0.
    count: usize,
    _charge: Charge,
}

impl Poisoned {
    pub fn none(len: usize) -> Self {
        Self { marks: vec![0; len], causes: Vec::new(), count: 0, _charge: Charge::new(len) }
    }

    pub fn all(len: usize, cause: Rc<Cause>) -> Self {
        Self { marks: vec![1; len], causes: vec![cause], count: len, _charge: Charge::new(len) }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn cause(&self, index: usize) -> Option<&Rc<Cause>> {
        self.causes.get(usize::from(self.marks[index]).checked_sub(1)?)
    }

    pub fn first_cause(&self) -> Option<&Rc<Cause>> {
        self.cause(self.marks.iter().position(|&mark| mark != 0)?)
    }

    pub fn mark(&mut self, index: usize, cause: &Rc<Cause>) {
        let is_crowded = self.causes.len() >= CAUSES_WITH_OPERANDS;
        let known = self.causes.iter().rposition(|known| known == cause || (is_crowded && known.op == cause.op));
        if known.is_none() && self.causes.len() < u8::MAX.into() {
            self.causes.push(cause.clone());
        }
        self.count += usize::from(self.marks[index] == 0);
        self.marks[index] = known.map_or(self.causes.len(), |position| position + 1) as u8;
    }

    pub fn clear(&mut self, line: Line, count: usize) {
        if line.stride == 1 {
            let marks = &mut self.marks[line.start..][..count];
            self.count -= marks.iter().filter(|&&mark| mark != 0).count();
            return marks.fill(0);
        }
        for index in 0..count {
            self.count -= usize::from(std::mem::take(&mut self.marks[line.at(index)]) != 0);
        }
    }
}
