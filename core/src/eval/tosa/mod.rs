//! The TOSA ops, as the specification defines them. Sizes come from the operands, and a broken precondition is an error.

mod control;
mod conversion;
mod convolution;
mod elementwise;
mod fourier;
mod indexing;
mod layout;
mod number;
mod pooling;
mod reduction;
mod resize;
mod shapes;
mod window;

use super::{Machine, Tensor};
use crate::diagnostic::{Result, ensure, reason, refuse};
use crate::ir::{OpView, Traits};
use number::{Format, Number};

pub fn execute(machine: &mut Machine, op: OpView, operands: &[Tensor]) -> Result<Vec<Tensor>> {
    let call = &mut Call { machine, op, operands, name: op.name().trim_start_matches("tosa.") };
    match call.name {
        "cond_if" => control::choose(call),
        "while_loop" => control::repeat(call),
        "variable" => Ok(Vec::new()),
        "variable_write" => control::write(call),
        "fft2d" | "rfft2d" => fourier::transform(call),
        _ => Ok(vec![kernel(call)?(call)?]),
    }
}

type Kernel = fn(&mut Call) -> Result<Tensor>;

/// What computes an op that has one result.
fn kernel(call: &Call) -> Result<Kernel> {
    let is_float = call.operands.first().is_some_and(|first| first.element.is_float());
    let either = |on_floats: Kernel, on_integers: Kernel| if is_float { on_floats } else { on_integers };
    Ok(match call.name {
        "identity" => |call| call.operand(0).cloned(),
        "variable_read" => control::read,
        "conv2d" | "conv3d" | "depthwise_conv2d" | "transpose_conv2d" => {
            either(convolution::convolve::<f64>, convolution::convolve::<i64>)
        }
        "matmul" => either(convolution::matmul::<f64>, convolution::matmul::<i64>),
        "avg_pool2d" => either(pooling::average_floats, pooling::average_integers),
        "max_pool2d" => either(pooling::maximum::<f64>, pooling::maximum::<i64>),
        "argmax" => either(reduction::argmax::<f64>, reduction::argmax::<i64>),
        "resize" => either(resize::resize::<f64>, resize::resize::<i64>),
        "concat" => either(layout::concat::<f64>, layout::concat::<i64>),
        "pad" => either(layout::pad::<f64>, layout::pad::<i64>),
        "reshape" => layout::reshape,
        "reverse" => layout::reverse,
        "slice" => layout::slice,
        "tile" => layout::tile,
        "transpose" => layout::transpose,
        "gather" => indexing::gather,
        "scatter" => either(indexing::scatter::<f64>, indexing::scatter::<i64>),
        "table" => indexing::table,
        "cast" => conversion::cast,
        "rescale" => conversion::rescale,
        "select" if call.operand(1)?.element.is_float() => elementwise::select::<f64>,
        "select" => elementwise::select::<i64>,
        "dim" => shapes::compute,
        name if name.ends_with("_shape") => shapes::compute,
        name if name.starts_with("reduce_") => either(reduction::reduce::<f64>, reduction::reduce::<i64>),
        _ if call.op.has(Traits::ELEMENTWISE) => either(elementwise::on_floats, elementwise::on_integers),
        _ => refuse!("the interpreter does not know this op"),
    })
}

/// An op with the values of its operands.
struct Call<'a, 'm> {
    machine: &'a mut Machine<'m>,
    op: OpView<'a>,
    operands: &'a [Tensor],
    /// Without the dialect.
    name: &'a str,
}

impl<'a> Call<'a, '_> {
    fn operand(&self, index: usize) -> Result<&'a Tensor> {
        self.operands.get(index).ok_or_else(|| reason!("it has too few operands"))
    }

    fn role(&self, index: usize) -> String {
        self.op.operand(index).role()
    }

    fn elements<N: Number>(&self, index: usize) -> Result<&'a [N]> {
        N::elements(self.operand(index)?)
    }

    fn sizes<const RANK: usize>(&self, index: usize) -> Result<[usize; RANK]> {
        let shape = &self.operand(index)?.shape[..];
        shape.try_into().map_err(|_| reason!("{} has the sizes {shape:?}, but must have rank {RANK}", self.role(index)))
    }

    /// The elements of an operand that must have just so many.
    fn exactly<N: Number>(&self, index: usize, count: usize) -> Result<&'a [N]> {
        let elements = self.elements(index)?;
        ensure!(elements.len() == count, "{} has {} elements, but must have {count}", self.role(index), elements.len());
        Ok(elements)
    }

    fn single<N: Number>(&self, index: usize) -> Result<N> {
        Ok(self.exactly(index, 1)?[0])
    }

    fn zero_point<N: Number>(&self, index: usize) -> Result<N> {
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
    fn axis(&self) -> Result<usize> {
        let (axis, rank) = (self.op.int("axis")?, self.operand(0)?.shape.len());
        let within = usize::try_from(axis).ok().filter(|&axis| axis < rank);
        within.ok_or_else(|| reason!("its axis is {axis}, but {} has rank {rank}", self.role(0)))
    }

    fn ignores_nan(&self) -> bool {
        self.op.case("nan_mode").is_ok_and(|mode| mode == "IGNORE")
    }

    fn result_format(&self) -> Format {
        Format::of(self.op.result(0).element())
    }

    /// Pays for a result of this shape, and gives its number of elements.
    fn reserve(&mut self, shape: &[usize]) -> Result<usize> {
        super::constants::ensure_computable(self.op.result(0).element())?;
        let count = self.machine.reserve(shape)?;
        self.machine.spend(count as u64)?;
        Ok(count)
    }

    fn result<N: Number>(&self, shape: Vec<usize>, elements: Vec<N>) -> Result<Tensor> {
        let result = N::tensor(self.op.result(0).element().clone(), shape, elements);
        N::elements(&result)?;
        Ok(result)
    }

    /// A result whose elements are computed from their row-major index.
    fn generate<N: Number>(&mut self, shape: &[usize], element: impl FnMut(usize) -> Result<N>) -> Result<Tensor> {
        let elements = (0..self.reserve(shape)?).map(element).collect::<Result<_>>()?;
        self.result(shape.to_vec(), elements)
    }
}

/// The numbers of elements before an axis, along it, and after it.
fn around(shape: &[usize], axis: usize) -> [usize; 3] {
    [shape[..axis].iter().product(), shape[axis], shape[axis + 1..].iter().product()]
}

fn ensure_agree(what: &str, first: usize, second: usize) -> Result {
    ensure!(first == second, "its operands disagree on {what}: {first} and {second}");
    Ok(())
}
