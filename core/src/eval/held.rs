//! What an SSA value holds while a program runs.

use super::buffer::Buffer;
use super::word::Word;
use super::{Machine, Tensor};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::ir::{DYNAMIC, Module, OpView, Type, ValueView};

#[derive(Clone)]
pub enum Held {
    Scalar(Word),
    /// Also a vector, or a `!tosa.shape`.
    Tensor(Tensor),
    Buffer(Box<Buffer>),
}

impl Held {
    pub fn int(value: i64) -> Self {
        Self::Scalar(Word::int(value))
    }

    /// The elements of `tensor`, as a value of that type holds them.
    pub fn of(tensor: Tensor, ty: &Type) -> Self {
        match ty {
            _ if ty.is_memref() => Self::Buffer(Box::new(tensor.into())),
            _ if ty.shaped().is_none() && tensor.shape.is_empty() => Self::Scalar(tensor.word(0)),
            _ => Self::Tensor(tensor),
        }
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Scalar(_) => &[],
            Self::Tensor(tensor) => &tensor.shape,
            Self::Buffer(buffer) => &buffer.sizes,
        }
    }

    pub fn word(&self) -> Result<&Word> {
        match self {
            Self::Scalar(word) => Ok(word),
            _ => refuse!("the interpreter needs a number here, and not a tensor or vector"),
        }
    }

    /// A size, a position or a condition, which cannot be poison.
    pub fn number(&self, module: &Module) -> Result<i64> {
        self.word()?.defined(module)
    }

    /// A view of the elements of a value of type `ty`. Writing through it changes a memref, but never a tensor.
    pub fn into_buffer(self, ty: &Type) -> Buffer {
        match self {
            Self::Scalar(word) => Tensor::filled(ty.clone(), Vec::new(), 1, &word).into(),
            Self::Tensor(tensor) => tensor.into(),
            Self::Buffer(buffer) => *buffer,
        }
    }

    /// The elements of a value of type `ty`, of which none may be poison.
    pub fn into_defined(self, ty: &Type, machine: &mut Machine) -> Result<Tensor> {
        let tensor = match self {
            Self::Tensor(tensor) => tensor,
            other => other.into_buffer(ty).contents(machine)?,
        };
        match tensor.poison().iter().flatten().next() {
            Some(cause) => Err(cause.used(machine.module)),
            None => Ok(tensor),
        }
    }

    /// Refuses sizes that contradict the type of `value`.
    pub fn ensure_fits(&self, value: ValueView) -> Result {
        let (shape, ty) = (self.shape(), value.ty());
        let Some(stated) = ty.shape() else { return Ok(()) };
        let agrees = |(&stated, &size): (&i64, &usize)| stated == DYNAMIC || stated == size as i64;
        let fits = stated.len() == shape.len() && stated.iter().zip(shape).all(agrees);
        ensure!(fits, "{} has the sizes {shape:?}, which contradict its type {ty}", value.role());
        Ok(())
    }
}

/// An op with the values of its operands.
pub struct Operands<'m> {
    pub op: OpView<'m>,
    pub values: Vec<Held>,
}

impl Operands<'_> {
    pub fn get(&self, index: usize) -> Result<&Held> {
        self.values.get(index).ok_or_else(|| reason!("it lacks its operand {index}"))
    }

    pub fn number(&self, index: usize) -> Result<i64> {
        self.get(index)?.number(self.op.module)
    }

    /// The operands in the slot of that name.
    pub fn numbers(&self, slot: &str) -> Result<Vec<i64>> {
        self.op.slot_range(slot).map(|index| self.number(index)).collect()
    }

    /// `stated`, with each dynamic entry taken from the slot of that name.
    pub fn mixed(&self, stated: &[i64], slot: &str) -> Result<Vec<i64>> {
        let mut given = self.numbers(slot)?.into_iter();
        Ok(stated.iter().map(|&entry| if entry == DYNAMIC { given.next().unwrap_or(entry) } else { entry }).collect())
    }

    /// Moves an operand out, so that a tensor with no other owner can be changed in place.
    pub fn take(&mut self, index: usize) -> Held {
        self.values.get_mut(index).map_or(Held::int(0), |held| std::mem::replace(held, Held::int(0)))
    }

    pub fn buffer(&mut self, index: usize) -> Buffer {
        self.take(index).into_buffer(self.op.operand(index).ty())
    }

    /// Every operand as a tensor without poison.
    pub fn into_defined(self, machine: &mut Machine) -> Result<Vec<Tensor>> {
        self.values.into_iter().zip(self.op.operand_types()).map(|(held, ty)| held.into_defined(ty, machine)).collect()
    }
}
