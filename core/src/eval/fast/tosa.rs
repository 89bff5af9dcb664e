//! The TOSA ops that networks spend their time in, as nests, on `f32` and on signed integers.
//!
//! Each function gives `None` for other types, for a broken precondition and for a result that is undefined anywhere.
//! Its result is a new tensor, so the plain evaluator can then run the whole op, and say what is wrong.

use super::kernels::Kernel;
use super::linear::Linear;
use super::nest::{Access, Instruction, Nest, Register};
use super::run::run;
use crate::dialects::tosa;
use crate::eval::buffer::Buffer;
use crate::eval::elements::storage_type;
use crate::eval::errors::unknown_op;
use crate::eval::leaning::may_lean;
use crate::eval::plain::tosa::{Call, Format, Window};
use crate::eval::scalar::Scalar;
use crate::eval::tensor::Tensor;
use crate::ir::{Attr, Type};

/// An op on fewer elements is done before it could be compiled.
const FEWEST_ELEMENTS: usize = 16;

pub fn run_tosa(call: &mut Call) -> Option<Tensor> {
    if call.operands.iter().all(|operand| operand.len() < FEWEST_ELEMENTS) || call.ignores_nan() {
        return None;
    }
    let input = quick_type(&call.operands.first()?.element)?;
    let result = quick_type(call.op.result(0).element()).filter(|result| result.is_float() == input.is_float())?;
    match call.op.opcode() {
        tosa::CONV2D | tosa::DEPTHWISE_CONV2D => convolve(call, &result),
        tosa::MATMUL => matmul(call, &result),
        tosa::RESCALE if !input.is_float() => rescale(call, &result),
        _ if input != result => None,
        tosa::MAX_POOL2D => max_pool(call, &result),
        tosa::CLAMP => clamp(call, &result),
        tosa::MAXIMUM => binary(call, Kernel::maximum(&result)),
        tosa::MINIMUM => binary(call, Kernel::minimum(&result)),
        tosa::ADD => binary(call, checked_add(&result)),
        tosa::SUB if result.is_float() => binary(call, Kernel::subtract(&result)),
        tosa::MUL if call.single::<i64>(2).ok()? == 0 => binary(call, Kernel::multiply(&result)),
        _ => None,
    }
}

/// The storage type, if it is `f32` or a signed integer that leaves room for a sum in 64 bits.
fn quick_type(element: &Type) -> Option<Type> {
    let ty = storage_type(element);
    (ty == Type::F32 || (ty.is_int() && ty.wrap(-1) < 0 && ty.width()? <= 48)).then_some(ty)
}

/// TOSA leaves a sum of integers that overflows undefined.
fn checked_add(ty: &Type) -> Kernel {
    if ty.is_float() {
        return Kernel::add(ty);
    }
    let range = range_of(ty);
    Kernel::new(move |a, b, _| Some(a.wrapping_add(b)).filter(|&sum| range.contains(&(sum as i64))))
}

fn range_of(ty: &Type) -> std::ops::RangeInclusive<i64> {
    let format = Format::of(ty);
    format.min as i64..=format.max as i64
}

fn turns<const N: usize>() -> [Linear; N] {
    std::array::from_fn(Linear::turn)
}

fn load(nest: &mut Nest, tensor: &Tensor, indices: &[Linear]) -> Option<Register> {
    let access = nest.access(&tensor.clone().into(), indices)?;
    Some(nest.push(Instruction::Load(access)))
}

/// Loads a tensor whose axes are the last loops, where one of size 1 stands still.
fn load_broadcast(nest: &mut Nest, tensor: &Tensor) -> Option<Register> {
    let levels = nest.ranges.len().checked_sub(tensor.shape.len())?..;
    let index = |(level, &size): (usize, &usize)| match size {
        1 => Some(Linear::constant(0)),
        _ => (size == nest.ranges[level]).then(|| Linear::turn(level)),
    };
    let indices = levels.zip(&tensor.shape).map(index).collect::<Option<Vec<_>>>()?;
    load(nest, tensor, &indices)
}

/// A new result with `bits` everywhere, whose axes are the first `rank` loops.
fn new_result(call: &mut Call, nest: &Nest, rank: usize, bits: u64) -> Option<Access> {
    let tensor =
        call.machine.budget.filled(call.op.result(0).element(), nest.ranges[..rank].to_vec(), &Scalar::of(bits));
    nest.access(&tensor.ok()?.into(), &(0..rank).map(Linear::turn).collect::<Vec<_>>())
}

/// Runs the nest with `value` stored in `result`, and gives that.
fn finish(call: &mut Call, mut nest: Nest, result: Access, value: Register) -> Option<Tensor> {
    let buffer = result.buffer.clone();
    nest.stores.push((result, value));
    run(&nest.checked()?, call.machine, &mut |_, _| Err(unknown_op())).ok()?;
    buffer.contents(&mut call.machine.budget).ok()
}

/// A result that has `value` at each point of the nest.
fn elementwise(call: &mut Call, nest: Nest, value: Register) -> Option<Tensor> {
    let result = new_result(call, &nest, nest.ranges.len(), 0)?;
    finish(call, nest, result, value)
}

fn binary(call: &mut Call, kernel: Kernel) -> Option<Tensor> {
    let [a, b] = call.operands.first_chunk()?;
    if a.shape.len() != b.shape.len() || storage_type(&a.element) != storage_type(&b.element) {
        return None;
    }
    combine(call, kernel, a, b)
}

fn combine(call: &mut Call, kernel: Kernel, a: &Tensor, b: &Tensor) -> Option<Tensor> {
    let mut shape = a.shape.clone();
    shape.iter_mut().rev().zip(b.shape.iter().rev()).for_each(|(size, &other)| *size = other.max(*size));
    let mut nest = Nest::new(shape)?;
    let (a, b) = (load_broadcast(&mut nest, a)?, load_broadcast(&mut nest, b)?);
    let value = nest.compute(kernel, a, b);
    elementwise(call, nest, value)
}

fn clamp(call: &mut Call, ty: &Type) -> Option<Tensor> {
    let bound = |name| match call.op.attr(name)? {
        Attr::Float(float) => ty.is_float().then(|| float.value().to_bits()),
        other => Some(other.as_i64().filter(|_| !ty.is_float())? as u64),
    };
    let input = call.operands.first()?;
    let mut nest = Nest::new(vec![input.len()])?;
    let (min, max) = (nest.constant(bound("min_val")?), nest.constant(bound("max_val")?));
    let value = load_broadcast(&mut nest, &input.clone().reshaped(vec![input.len()]))?;
    let value = nest.compute(Kernel::maximum(ty), value, min);
    let value = nest.compute(Kernel::minimum(ty), value, max);
    Some(elementwise(call, nest, value)?.reshaped(input.shape.clone()))
}

/// With a 32-bit multiplier, from and to signed integers.
fn rescale(call: &mut Call, ty: &Type) -> Option<Tensor> {
    let (op, [input, multipliers, shifts]) = (call.op, call.operands.first_chunk()?);
    let is_narrow =
        |tensor: &Tensor| quick_type(&tensor.element).is_some_and(|ty| ty.is_int() && ty.width() <= Some(32));
    let channels = input.shape.last().copied().filter(|_| op.flag("per_channel")).unwrap_or(1);
    let is_usual = op.flag("scale32") && !op.flag("input_unsigned") && !op.flag("output_unsigned");
    if !is_usual
        || (call.machine.budget.observer.leaning().is_some() && may_lean(op))
        || !call.operands.iter().all(is_narrow)
        || multipliers.shape != [channels]
        || shifts.shape != [channels]
    {
        return None;
    }
    let zero_point = |operand, ty: &Type| {
        call.single::<i64>(operand).ok().filter(|&zero| zero == 0 || (*ty == Type::I8 && zero as i8 as i64 == zero))
    };
    let (input_zero, output_zero) = (zero_point(3, &storage_type(&input.element))?, zero_point(4, ty)?);
    let second_round = if op.case("rounding_mode").ok()? == "DOUBLE_ROUND" { 1 << 30 } else { 0 };
    let (min, max) = range_of(ty).into_inner();
    let kernel = Kernel::new(move |value, multiplier, shift| {
        let (value, multiplier) = (value as i64 - input_zero, multiplier as i64);
        let half = (2..=62).contains(&shift).then(|| 1i64 << (shift - 1))?;
        if multiplier < 0 || !(-half..half).contains(&value) {
            return None;
        }
        let second = if shift > 31 { second_round * (value >> 63 | 1) } else { 0 };
        let scaled = i32::try_from((value * multiplier + half + second) >> shift).ok()?;
        Some(i64::from(scaled.checked_add(output_zero as i32)?).clamp(min, max) as u64)
    });
    let shape = vec![input.len().checked_div(channels)?, channels];
    let mut nest = Nest::new(shape.clone())?;
    let operands =
        [&input.clone().reshaped(shape), multipliers, shifts].map(|tensor| load_broadcast(&mut nest, tensor));
    let value = nest.push(Instruction::Compute(kernel, [operands[0]?, operands[1]?, operands[2]?]));
    Some(elementwise(call, nest, value)?.reshaped(input.shape.clone()))
}

/// The input of a window op, with `bits` in its padding.
fn padded(call: &mut Call, bits: u64) -> Option<Tensor> {
    let (input, pad) = (call.operands.first()?, call.op.int_array::<4>("pad").ok()?);
    let [top, bottom, left, right] = Tensor::sizes(&pad).ok()?.try_into().ok()?;
    if pad == [0; 4] {
        return Some(input.clone());
    }
    let [batches, height, width, channels] = call.sizes(0).ok()?;
    let shape = vec![
        batches,
        height.checked_add(top)?.checked_add(bottom)?,
        width.checked_add(left)?.checked_add(right)?,
        channels,
    ];
    let budget = &mut call.machine.budget;
    let whole = Buffer::from(budget.filled(&input.element, shape, &Scalar::of(bits)).ok()?);
    whole.paste(input, &[0, pad[0], pad[2], 0], budget).ok()?;
    whole.contents(budget).ok()
}

/// The index in the padded input, along the height or the width, of a position of the result and one of the kernel.
fn under_window(call: &Call, axis: usize, position: &Linear, tap: &Linear) -> Option<Linear> {
    let dilation = call.op.ints("dilation").map_or(Some(&1), |dilation| dilation.get(axis))?;
    position.times(*call.op.ints("stride").ok()?.get(axis)?)?.plus(&tap.times(*dilation)?)
}

fn max_pool(call: &mut Call, ty: &Type) -> Option<Tensor> {
    let (kernel, pad) = (call.op.int_array::<2>("kernel").ok()?, call.op.int_array::<4>("pad").ok()?);
    // Then every window has a pixel, which is no less than the padding.
    if (0..4).any(|side| pad[side] >= kernel[side / 2]) {
        return None;
    }
    let (kernel, [.., channels]) = (Tensor::sizes(&kernel).ok()?, call.sizes::<4>(0).ok()?);
    let mut nest = Nest::new([&Window::of(call, &kernel).ok()?.shape[..], &[channels], &kernel].concat())?;
    let lowest = if ty.is_float() { f64::NEG_INFINITY.to_bits() } else { *range_of(ty).start() as u64 };
    let [batch, y, x, channel, tap_y, tap_x] = turns();
    let indices = [batch, under_window(call, 0, &y, &tap_y)?, under_window(call, 1, &x, &tap_x)?, channel];
    let (result, pixel) = (new_result(call, &nest, 4, lowest)?, load(&mut nest, &padded(call, lowest)?, &indices)?);
    let best = nest.push(Instruction::Load(result.clone()));
    let value = nest.compute(Kernel::maximum(ty), best, pixel);
    finish(call, nest, result, value)
}

/// The zero points of the two factors, from the operand `first` on, if no sum of `terms` products can overflow `ty`.
fn zero_points(call: &Call, first: usize, terms: usize, ty: &Type) -> Option<[i64; 2]> {
    let [Some(a), Some(b)] = call.operands.first_chunk()?.each_ref().map(|it| quick_type(&it.element)) else {
        return None;
    };
    if ty.is_float() {
        call.zero_point::<f64>(first).and(call.zero_point::<f64>(first + 1)).ok()?;
        return (a.is_float() && b.is_float()).then_some([0; 2]);
    }
    let zeros = [call.zero_point::<i64>(first).ok()?, call.zero_point::<i64>(first + 1).ok()?];
    let largest = |ty: &Type, zero: i64| ty.is_int().then(|| -Format::of(ty).min + i128::from(zero).abs());
    let most = largest(&a, zeros[0])?.checked_mul(largest(&b, zeros[1])?)?.checked_mul(terms as i128)?;
    (most <= Format::of(ty).max).then_some(zeros)
}

/// Sums the products of two values, less their zero points, over the loops after the first `rank`.
fn sum_products(call: &mut Call, mut nest: Nest, rank: usize, factors: [(Register, i64); 2]) -> Option<Tensor> {
    let (ty, result) = (call.result_format().ty, new_result(call, &nest, rank, 0)?);
    let [a, b] = factors.map(|(value, zero)| {
        if zero == 0 {
            return value;
        }
        let zero = nest.constant(zero as u64);
        nest.compute(Kernel::subtract(&ty), value, zero)
    });
    let (old, product) = (nest.push(Instruction::Load(result.clone())), nest.compute(Kernel::multiply(&ty), a, b));
    let sum = nest.compute(Kernel::add(&ty), old, product);
    finish(call, nest, result, sum)
}

fn matmul(call: &mut Call, ty: &Type) -> Option<Tensor> {
    let ([batches, height, depth], right @ [_, _, width]) = (call.sizes(0).ok()?, call.sizes(1).ok()?);
    let zeros = zero_points(call, 2, depth, ty).filter(|_| right == [batches, depth, width])?;
    let (mut nest, [batch, row, column, next]) = (Nest::new(vec![batches, height, width, depth])?, turns());
    let left = load(&mut nest, &call.operands[0], &[batch.clone(), row, next.clone()])?;
    let right = load(&mut nest, &call.operands[1], &[batch, next, column])?;
    sum_products(call, nest, 3, [(left, zeros[0]), (right, zeros[1])])
}

fn convolve(call: &mut Call, ty: &Type) -> Option<Tensor> {
    let ([_, weights, bias], is_depthwise) = (call.operands.first_chunk()?, call.op.is(tosa::DEPTHWISE_CONV2D));
    // The loops after the batch, the height and the width. The first `kept` of them are axes of the result.
    let (inner, kept, kernel, depth) = match call.sizes(1).ok()? {
        [height, width, depth, multiplier] if is_depthwise => {
            ([depth, multiplier, height, width], 2, [height, width], depth)
        }
        [filters, height, width, depth] => ([filters, height, width, depth], 1, [height, width], depth),
    };
    let (filters, terms): (usize, _) = (inner[..kept].iter().product(), inner[kept..].iter().product());
    let (zeros, window) = (zero_points(call, 3, terms, ty)?, Window::of(call, &kernel).ok()?);
    // TOSA skips the padding, where a weight that is not finite would make a NaN of it.
    let has_padding = call.op.ints("pad").ok()?.iter().any(|&amount| amount != 0);
    let is_finite = |floats: &[f32]| floats.iter().fold(true, |all, float| all & float.is_finite());
    let is_usual = call.sizes::<4>(0).ok()?[3] == depth
        && call.op.read("acc_type", Attr::as_type).ok()? == ty
        && storage_type(&bias.element) == *ty
        && (bias.shape == [filters] || bias.shape == [1])
        && (!has_padding || weights.elements().as_f32().is_none_or(is_finite));
    let mut nest = Nest::new([&window.shape[..], &inner].concat()).filter(|_| is_usual)?;
    let (channel, tap_y, tap_x, weight) = if is_depthwise { (3, 5, 6, [5, 6, 3, 4]) } else { (6, 4, 5, [3, 4, 5, 6]) };
    let ([batch, y, x], [channel, tap_y, tap_x]) = (turns(), [channel, tap_y, tap_x].map(Linear::turn));
    let indices = [batch, under_window(call, 0, &y, &tap_y)?, under_window(call, 1, &x, &tap_x)?, channel];
    let pixel = load(&mut nest, &padded(call, zeros[0] as u64)?, &indices)?;
    let weight = load(&mut nest, weights, &weight.map(Linear::turn))?;
    let sums = sum_products(call, nest, 3 + kept, [(pixel, zeros[0]), (weight, zeros[1])])?;
    combine(call, checked_add(ty), &sums.reshaped([&window.shape[..], &[filters]].concat()), bias)
}
