//! Convolutions: pad the input, convolve in the accumulator's type, and add the bias.

use super::window::{Window, ensure_kept};
use super::{PREFER_HWCF, counted, numeric, with_zero_points, zero_points};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::ir::{AffineExpr, AffineMap, Attr, Container, DYNAMIC, Op, OpView, Opcode, Ranked, Type, Value};
use crate::known_faults::{CHANNELS_OF_THE_INPUT, TRUE_AS_MINUS_ONE};
use crate::passes::build::{arith, linalg, tensor};
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(
        lower_convolution,
        [tosa::CONV2D, tosa::CONV3D],
        "Pads the input, spreads the bias over the output, and adds a linalg convolution to that."
    )
    .answers_to("ConvConverter"),
    rule!(
        lower_depthwise_convolution,
        [tosa::DEPTHWISE_CONV2D],
        "Convolves into one axis for channels and one for their filters, merges the two, and adds the bias."
    )
    .answers_to("DepthwiseConvConverter"),
];

struct Convolution {
    input: Ranked,
    weight: Ranked,
    bias: Ranked,
    result: Ranked,
    accumulator: Type,
    zero_points: [i64; 2],
    window: Window,
}

impl Convolution {
    fn of(op: OpView) -> Result<Self> {
        let fixed = |index| numeric(op.operand(index)).and_then(|_| op.operand(index).statically_shaped());
        let (input, weight, bias, result) = (numeric(op.operand(0))?, fixed(1)?, fixed(2)?, numeric(op.result(0))?);
        let accumulator = op.read("acc_type", Attr::as_type)?.clone();
        ensure_kept(&input, &result, 0)?;
        Ok(Self { input, weight, bias, result, accumulator, zero_points: zero_points(op)?, window: Window::of(op)? })
    }

    /// Checks the other tensors against a weight that reads `read` channels and makes `channels`.
    fn ensure_channels(&self, read: i64, channels: i64) -> Result {
        let given = self.input.shape[self.input.rank() - 1];
        ensure!(given == read || given == DYNAMIC, "its weight reads {read} channels, but its input has {given}");
        let (written, biases) = (self.result.shape[self.result.rank() - 1], self.bias.shape[0]);
        ensure!(
            written == channels || written == DYNAMIC,
            "its weight makes {channels} output channels, but its result has {written}"
        );
        ensure!(biases == channels || biases == 1, "its bias must have 1 or {channels} elements, but has {biases}");
        Ok(())
    }

    /// The result's dynamic sizes before the channels. The window's sizes start at the weight's axis `kernel_axis`.
    fn dynamic_sizes(&self, rw: &mut Rewriter, kernel_axis: usize) -> Vec<Value> {
        let mut sizes = Vec::new();
        for (nth, slide) in self.window.0.iter().enumerate().filter(|(nth, _)| self.result.shape[nth + 1] == DYNAMIC) {
            let size = tensor::dim(rw, self.input.id, nth + 1);
            let kernel = tensor::dim(rw, self.weight.id, kernel_axis + nth);
            sizes.push(slide.places(rw, size, kernel));
        }
        if self.result.shape[0] == DYNAMIC {
            sizes.insert(0, tensor::dim(rw, self.input.id, 0));
        }
        sizes
    }

    /// Padding holds the zero point, so that it adds nothing.
    fn padded_input(&self, rw: &mut Rewriter) -> Result<Value> {
        self.window.padded(rw, self.input.id, Attr::number(self.zero_points[0] as f64, &self.input.element))
    }

    /// Builds the plain op, or its quantized twin where there are zero points.
    fn convolve(
        &self,
        rw: &mut Rewriter,
        [plain, quantized]: [Opcode; 2],
        factors: [Value; 2],
        init: Value,
    ) -> Result<Value> {
        let factors = [counted(rw, factors[0], &self.accumulator)?, counted(rw, factors[1], &self.accumulator)?];
        let inputs = with_zero_points(rw, factors, self.zero_points);
        let opcode = if inputs.len() > 2 { quantized } else { plain };
        let sums = linalg::named(rw, opcode, &inputs, init, &self.window.attrs(Container::Tensor))?;
        if self.accumulator == self.result.element {
            return Ok(sums);
        }
        let narrowed = rw.type_of(sums).with_element(&self.result.element);
        Ok(rw.op(tosa::CAST).operands(&[sums]).result(&narrowed).value())
    }

    /// The bias lies along the last axis; a bias of one element is for every channel.
    fn bias_map(&self) -> AffineMap {
        let rank = self.result.rank();
        AffineMap::new(rank, [if self.bias.shape == [1] { AffineExpr::Const(0) } else { AffineExpr::Dim(rank - 1) }])
    }
}

fn widened_bias(rw: &mut Rewriter, bias: Value, to: &Type) -> Result<Value> {
    let from = rw.type_of(bias);
    if from == *to {
        return Ok(bias);
    }
    ensure!(
        from.is_float() == to.is_float() && from.width() < to.width(),
        "its bias holds {from}, which does not widen to the {to} that it is added to"
    );
    let extension = match from {
        Type::Float(_) => arith::EXTF,
        Type::I1 if !rw.reproduce(&TRUE_AS_MINUS_ONE) => arith::EXTUI,
        _ => arith::EXTSI,
    };
    Ok(arith::cast(rw, extension, bias, to))
}

fn lower_convolution(rw: &mut Rewriter, op: Op) -> Rewritten {
    let conv = Convolution::of(rw.view(op))?;
    let (last, filters) = (conv.result.rank() - 1, conv.weight.shape[0]);
    conv.ensure_channels(conv.weight.shape[last], filters)?;

    let mut dynamic = conv.dynamic_sizes(rw, 1);
    if conv.result.shape[last] == DYNAMIC {
        let of_input = conv.input.shape[last] == filters || rw.reproduce(&CHANNELS_OF_THE_INPUT);
        let (tensor, axis) = if of_input { (conv.input.id, last) } else { (conv.weight.id, 0) };
        dynamic.push(tensor::dim(rw, tensor, axis));
    }
    let input = conv.padded_input(rw)?;
    let (twins, weight) = match conv.window.0.len() {
        3 => ([linalg::CONV_3D_NDHWC_DHWCF, linalg::CONV_3D_NDHWC_DHWCF_Q], with_filters_last(rw, &conv.weight)),
        _ if rw.settings.flag(PREFER_HWCF) => {
            ([linalg::CONV_2D_NHWC_HWCF, linalg::CONV_2D_NHWC_HWCF_Q], with_filters_last(rw, &conv.weight))
        }
        _ => ([linalg::CONV_2D_NHWC_FHWC, linalg::CONV_2D_NHWC_FHWC_Q], conv.weight.id),
    };
    let empty = tensor::empty(rw, &Type::tensor(&conv.result.shape, &conv.accumulator), &dynamic);
    let biases = linalg::elementwise(rw, &[conv.bias.id], vec![conv.bias_map()], empty, |rw, scalars| {
        widened_bias(rw, scalars[0], &conv.accumulator)
    })?;
    let output = conv.convolve(rw, twins, [input, weight], biases)?;
    let output = tensor::conform(rw, output, &conv.result.ty)?;
    rw.replace(op, &[output])
}

/// A `tosa.transpose`, which the pass folds or lowers in its turn.
fn with_filters_last(rw: &mut Rewriter, weight: &Ranked) -> Value {
    let (mut axes, mut shape) = ((0..weight.rank() as i64).collect::<Vec<_>>(), weight.shape.clone());
    axes.rotate_left(1);
    shape.rotate_left(1);
    let ty = Type::tensor(&shape, &weight.element);
    rw.op(tosa::TRANSPOSE).operands(&[weight.id]).attr("perms", Attr::i32s(&axes)).result(&ty).value()
}

fn lower_depthwise_convolution(rw: &mut Rewriter, op: Op) -> Rewritten {
    let view = rw.view(op);
    let conv = Convolution::of(view)?;
    let ([_, _, channels, multiplier], [n, h, w, _]) = (view.operand(1).sizes()?, view.result(0).sizes()?);
    let merged = channels.checked_mul(multiplier);
    let merged = merged.ok_or_else(|| reason!("its number of output channels does not fit in 64 bits"))?;
    conv.ensure_channels(channels, merged)?;
    let element = &conv.result.element;
    let merged = Type::tensor(&[n, h, w, merged], element);

    let dynamic = conv.dynamic_sizes(rw, 0);
    let input = conv.padded_input(rw)?;
    let sums = tensor::empty(rw, &Type::tensor(&[n, h, w, channels, multiplier], &conv.accumulator), &dynamic);
    let zero = arith::number(rw, 0.0, &conv.accumulator);
    let sums = linalg::fill(rw, zero, sums)?;
    let empty = tensor::empty(rw, &merged, &dynamic);
    let sums = conv.convolve(
        rw,
        [linalg::DEPTHWISE_CONV_2D_NHWC_HWCM, linalg::DEPTHWISE_CONV_2D_NHWC_HWCM_Q],
        [input, conv.weight.id],
        sums,
    )?;
    let sums = tensor::collapse_shape(rw, sums, &[vec![0], vec![1], vec![2], vec![3, 4]], &merged);

    let maps = vec![conv.bias_map(), AffineMap::identity(4)];
    let output = linalg::elementwise(rw, &[conv.bias.id, sums], maps, empty, |rw, scalars| {
        let bias = widened_bias(rw, scalars[0], element)?;
        Ok(arith::apply(rw, if element.is_float() { arith::ADDF } else { arith::ADDI }, &[bias, scalars[1]]))
    })?;
    let output = tensor::conform(rw, output, &conv.result.ty)?;
    rw.replace(op, &[output])
}
