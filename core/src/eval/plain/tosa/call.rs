//! A TOSA op with the values of its operands, which are defined throughout, and how it makes a result.

use super::number::{Format, Number, Numbers};
use crate::diagnostic::{Result, ensure, reason};
use crate::eval::budget::Budget;
use crate::eval::machine::Machine;
use crate::eval::tensor::Tensor;
use crate::ir::OpView;

pub struct Call<'a, 'm> {
    pub machine: &'a mut Machine<'m>,
    pub op: OpView<'a>,
    pub operands: &'a [Tensor],
}

impl<'a> Call<'a, '_> {
    pub fn operand(&self, index: usize) -> Result<&'a Tensor> {
        self.operands.get(index).ok_or_else(|| reason!("it has too few operands"))
    }

    pub fn role(&self, index: usize) -> String {
        self.op.operand(index).role()
    }

    pub fn elements<N: Number>(&self, index: usize) -> Result<Numbers<'a, N>> {
        Numbers::of(self.operand(index)?)
    }

    pub fn sizes<const RANK: usize>(&self, index: usize) -> Result<[usize; RANK]> {
        let shape = &self.operand(index)?.shape[..];
        shape.try_into().map_err(|_| reason!("{} has the sizes {shape:?}, but must have rank {RANK}", self.role(index)))
    }

    /// The elements of an operand that must have just so many.
    pub fn exactly<N: Number>(&self, index: usize, count: usize) -> Result<Vec<N>> {
        let elements = self.elements(index)?;
        ensure!(elements.len() == count, "{} has {} elements, but must have {count}", self.role(index), elements.len());
        Ok(elements.iter().collect())
    }

    pub fn single<N: Number>(&self, index: usize) -> Result<N> {
        Ok(self.exactly(index, 1)?[0])
    }

    pub fn zero_point<N: Number>(&self, index: usize) -> Result<N> {
        let (value, tensor) = (self.single::<N>(index)?, self.operand(index)?);
        let format = Format::of(&tensor.element);
        ensure!(
            value == N::default() || (format.width == 8 && !format.ty.is_float()),
            "{} is {}, but must be 0 for {}",
            self.role(index),
            tensor.element_text(0),
            format.ty
        );
        Ok(value)
    }

    /// The `axis` attribute, as an axis of the first operand.
    pub fn axis(&self) -> Result<usize> {
        let (axis, rank) = (self.op.int("axis")?, self.operand(0)?.shape.len());
        let within = usize::try_from(axis).ok().filter(|&axis| axis < rank);
        within.ok_or_else(|| reason!("its axis is {axis}, but {} has rank {rank}", self.role(0)))
    }

    pub fn ignores_nan(&self) -> bool {
        self.op.case("nan_mode").is_ok_and(|mode| mode == "IGNORE")
    }

    pub fn result_format(&self) -> Format {
        Format::of(self.op.result(0).element())
    }

    /// A result whose elements are computed from their row-major index, in order. That may spend steps.
    pub fn generate_paying<N: Number>(
        &mut self,
        shape: &[usize],
        element: &mut dyn FnMut(usize, &mut Budget) -> Result<N>,
    ) -> Result<Tensor> {
        let (ty, budget) = (self.op.result(0).element(), &mut self.machine.budget);
        let count = budget.reserve(ty, shape)?;
        N::ensure_kind(ty)?;
        Tensor::try_from_bits(ty.clone(), shape.to_vec(), count, |index| element(index, budget).map(N::to_bits))
    }

    /// A result whose elements are computed from their row-major index.
    pub fn generate<N: Number>(
        &mut self,
        shape: &[usize],
        mut element: impl FnMut(usize) -> Result<N>,
    ) -> Result<Tensor> {
        self.generate_paying(shape, &mut |index, _| element(index))
    }
}

/// The numbers of elements before an axis, along it, and after it.
pub fn around(shape: &[usize], axis: usize) -> [usize; 3] {
    [shape[..axis].iter().product(), shape[axis], shape[axis + 1..].iter().product()]
}

pub fn ensure_agree(what: &str, first: usize, second: usize) -> Result {
    ensure!(first == second, "its operands disagree on {what}: {first} and {second}");
    Ok(())
}
