//! What an SSA value holds while a program runs. Cloning one copies no elements, and clones of a buffer are the same memory.

use super::budget::Budget;
use super::buffer::Buffer;
use super::layout::{is_aggregate, leaf_count};
use super::scalar::Scalar;
use super::tensor::Tensor;
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::ir::{DYNAMIC, Module, OpView, Type, ValueView};

#[derive(Clone)]
pub enum RuntimeValue {
    Scalar(Scalar),
    /// Also a vector, a `!tosa.shape`, or the bits of the leaves of an array or a struct.
    Tensor(Tensor),
    Buffer(Box<Buffer>),
}

impl From<Buffer> for RuntimeValue {
    fn from(buffer: Buffer) -> Self {
        Self::Buffer(Box::new(buffer))
    }
}

impl RuntimeValue {
    pub fn int(value: i64) -> Self {
        Self::Scalar(Scalar::int(value))
    }

    /// The elements of `tensor`, as a value of that type holds them.
    pub fn of(tensor: Tensor, ty: &Type) -> Self {
        match ty {
            _ if ty.is_memref() => Self::Buffer(Box::new(tensor.into())),
            _ if ty.shaped().is_none() && tensor.shape.is_empty() => Self::Scalar(tensor.get(0)),
            _ => Self::Tensor(tensor),
        }
    }

    /// Takes as many leaves as the type has.
    pub fn of_leaves(leaves: &mut impl Iterator<Item = Scalar>, ty: &Type) -> Result<Self> {
        let mut next = || leaves.next().ok_or_else(|| reason!("it has too few numbers for {ty}"));
        if !is_aggregate(ty) {
            ensure!(ty.shaped().is_none(), "the interpreter keeps no {ty} within an array, a struct or memory");
            return next().map(Self::Scalar);
        }
        let count = leaf_count(ty);
        let mut tensor = Tensor::filled(Type::I64, vec![count], count, &Scalar::default());
        (0..count).try_for_each(|index| next().map(|leaf| tensor.set(index, &leaf)))?;
        Ok(Self::Tensor(tensor))
    }

    /// Those of an array or a struct; a scalar is its own.
    pub fn leaves(&self) -> impl Iterator<Item = Scalar> {
        let whole = if let Self::Tensor(tensor) = self { Some(tensor) } else { None };
        let parts = whole.into_iter().flat_map(|tensor| (0..tensor.len()).map(|index| tensor.get(index)));
        parts.chain(if let Self::Scalar(scalar) = self { Some(scalar.clone()) } else { None })
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Scalar(_) => &[],
            Self::Tensor(tensor) => &tensor.shape,
            Self::Buffer(buffer) => &buffer.sizes,
        }
    }

    pub fn scalar(&self) -> Result<&Scalar> {
        match self {
            Self::Scalar(scalar) => Ok(scalar),
            _ => refuse!("the interpreter needs a number here, and not a tensor or vector"),
        }
    }

    /// A size, a position or a condition, which cannot be poison.
    pub fn number(&self, module: &Module) -> Result<i64> {
        self.scalar()?.defined(module)
    }

    /// A view of the elements of a value of type `ty`. Writing through it changes a memref, but never a tensor.
    pub fn into_buffer(self, ty: &Type) -> Buffer {
        match self {
            Self::Scalar(scalar) => Tensor::filled(ty.clone(), Vec::new(), 1, &scalar).into(),
            Self::Tensor(tensor) => tensor.into(),
            Self::Buffer(buffer) => *buffer,
        }
    }

    /// The elements of a value of type `ty`, of which none may be poison.
    pub fn into_defined(self, ty: &Type, module: &Module, budget: &mut Budget) -> Result<Tensor> {
        let tensor = match self {
            Self::Tensor(tensor) => tensor,
            other => other.into_buffer(ty).contents(budget)?,
        };
        match tensor.first_cause() {
            Some(cause) => Err(cause.used(module)),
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
    pub values: Vec<RuntimeValue>,
}

impl Operands<'_> {
    pub fn get(&self, index: usize) -> Result<&RuntimeValue> {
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
    pub fn take(&mut self, index: usize) -> RuntimeValue {
        self.values
            .get_mut(index)
            .map_or(RuntimeValue::int(0), |content| std::mem::replace(content, RuntimeValue::int(0)))
    }

    pub fn buffer(&mut self, index: usize) -> Buffer {
        self.take(index).into_buffer(self.op.operand(index).ty())
    }

    /// Every operand as a tensor without poison.
    pub fn into_defined(self, budget: &mut Budget) -> Result<Vec<Tensor>> {
        self.values
            .into_iter()
            .zip(self.op.operand_types())
            .map(|(content, ty)| content.into_defined(ty, self.op.module, budget))
            .collect()
    }
}
