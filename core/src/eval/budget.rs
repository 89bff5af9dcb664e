//! What a run may still spend. Work is paid for in steps, of which one is about one scalar operation, and memory is
//! asked for before it is allocated.

use super::elements::{element_size, ensure_computable};
use super::memory::{checked_count, ensure_room};
use super::observer::Observer;
use super::scalar::Scalar;
use super::tensor::Tensor;
use crate::diagnostic::{Result, ensure};
use crate::ir::Type;

const STEPS_BETWEEN_REPORTS: u64 = 1 << 20;
/// A scalar op, a load, a store or a branch that runs by itself takes longer than one within a strip.
pub const STEPS_PER_SCALAR_OP: u64 = 4;
/// Finding the operands and the meaning of any other op takes far longer still.
pub const STEPS_PER_OP: u64 = 100;

pub struct Budget<'m> {
    pub observer: &'m mut dyn Observer,
    steps: u64,
    step_limit: u64,
}

impl<'m> Budget<'m> {
    pub fn new(observer: &'m mut dyn Observer) -> Self {
        Self { step_limit: observer.step_limit(), observer, steps: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result {
        self.afford(steps)?;
        let before = self.steps;
        self.steps += steps;
        if before / STEPS_BETWEEN_REPORTS != self.steps / STEPS_BETWEEN_REPORTS {
            self.observer.progress(self.steps);
            // The marks of poison take memory that nothing has asked for.
            ensure_room(0)?;
        }
        Ok(())
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Refuses at once work that could not be finished, without counting it.
    #[inline]
    pub fn afford(&self, steps: u64) -> Result {
        let limit = self.step_limit;
        ensure!(steps <= limit - self.steps, Limit, "the run would pass the limit of {limit} steps");
        Ok(())
    }

    /// Pays for making a tensor, if there is room for it, and gives its number of elements.
    pub fn reserve(&mut self, element: &Type, shape: &[usize]) -> Result<usize> {
        ensure_computable(element)?;
        let count = checked_count(shape)?;
        ensure_room(count * element_size(element))?;
        self.spend(count as u64).map(|()| count)
    }

    /// A new tensor with `scalar` everywhere.
    pub fn filled(&mut self, element: &Type, shape: Vec<usize>, scalar: &Scalar) -> Result<Tensor> {
        let count = self.reserve(element, &shape)?;
        if scalar.poison.is_some() {
            ensure_room(count * (element_size(element) + 1))?;
        }
        Ok(Tensor::filled(element.clone(), shape, count, scalar))
    }
}
