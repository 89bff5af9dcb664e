//! Finds the function that computes a TOSA op, for integers or for floats.

use super::call::Call;
use super::{
    control, conversion, convolution, elementwise, fourier, indexing, layout, pooling, reduction, resize, shapes,
};
use crate::diagnostic::Result;
use crate::dialects::tosa;
use crate::eval::errors::unknown_op;
use crate::eval::tensor::Tensor;
use crate::ir::Traits;

pub fn run_tosa(call: &mut Call) -> Result<Vec<Tensor>> {
    match call.op.opcode() {
        tosa::COND_IF => control::choose(call),
        tosa::WHILE_LOOP => control::repeat(call),
        tosa::VARIABLE => Ok(Vec::new()),
        tosa::VARIABLE_WRITE => control::write(call),
        tosa::FFT2D | tosa::RFFT2D => fourier::transform(call),
        _ => Ok(vec![kernel(call)?(call)?]),
    }
}

type Kernel = fn(&mut Call) -> Result<Tensor>;

/// What computes an op that has one result.
fn kernel(call: &Call) -> Result<Kernel> {
    let is_float = call.operands.first().is_some_and(|first| first.element.is_float());
    let either = |on_floats: Kernel, on_integers: Kernel| if is_float { on_floats } else { on_integers };
    Ok(match call.op.opcode() {
        tosa::IDENTITY => |call| call.operand(0).cloned(),
        tosa::VARIABLE_READ => control::read,
        tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D | tosa::TRANSPOSE_CONV2D => {
            either(convolution::convolve::<f64>, convolution::convolve::<i64>)
        }
        tosa::MATMUL => either(convolution::matmul::<f64>, convolution::matmul::<i64>),
        tosa::AVG_POOL2D => either(pooling::average_floats, pooling::average_integers),
        tosa::MAX_POOL2D => either(pooling::maximum::<f64>, pooling::maximum::<i64>),
        tosa::ARGMAX => either(reduction::argmax::<f64>, reduction::argmax::<i64>),
        tosa::RESIZE => either(resize::resize::<f64>, resize::resize::<i64>),
        tosa::CONCAT => layout::concat,
        tosa::PAD => layout::pad,
        tosa::RESHAPE => layout::reshape,
        tosa::REVERSE => layout::reverse,
        tosa::SLICE => layout::slice,
        tosa::TILE => layout::tile,
        tosa::TRANSPOSE => layout::transpose,
        tosa::GATHER => indexing::gather,
        tosa::SCATTER => indexing::scatter,
        tosa::TABLE => indexing::table,
        tosa::CAST => conversion::cast,
        tosa::RESCALE => conversion::rescale,
        tosa::SELECT if call.operand(1)?.element.is_float() => elementwise::select::<f64>,
        tosa::SELECT => elementwise::select::<i64>,
        _ if tosa::shape_rank(call.op.result(0).ty()).is_some() => shapes::compute,
        opcode if tosa::Combiner::of(opcode).is_ok() => either(reduction::reduce::<f64>, reduction::reduce::<i64>),
        _ if call.op.has(Traits::ELEMENTWISE) => either(elementwise::on_floats, elementwise::on_integers),
        _ => return Err(unknown_op()),
    })
}
