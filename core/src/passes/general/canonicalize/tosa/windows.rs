//! Rules for the ops that slide a window: max pooling and the convolutions.

use super::{own_attrs, producer, replace_by, replace_by_input};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa;
use crate::ir::{Attr, Attrs, Op, OpView, Value, ValueView};
use crate::known_faults;
use crate::numeric::min_signed;
use crate::rewrite::{Rewriter, Rewritten, Rule, rule};

pub const RULES: &[Rule] = &[
    rule!(drop_pool_of_one_pixel, [tosa::MAX_POOL2D], "Drops a max pool whose input and result are one pixel.")
        .answers_to("MaxPool2dIsNoOp"),
    rule!(merge_pad_into_pool, [tosa::MAX_POOL2D], "Lets a max pool do a padding with its type's lowest value.")
        .answers_to("FoldPadToTensorOp"),
    rule!(
        merge_pad_into_convolution,
        [tosa::CONV2D, tosa::DEPTHWISE_CONV2D],
        "Lets a convolution do a padding with its input's zero point."
    )
    .answers_to("FoldPadToTensorOp"),
];

/// The most padding that TOSA's level 8K allows on a side.
const MOST_PADDING: i64 = 8192;

fn drop_pool_of_one_pixel(rw: &mut Rewriter, op: Op) -> Rewritten {
    let input = rw.view(op).operand(0).statically_shaped()?;
    ensure!(matches!(input.shape[..], [_, 1, 1, _]), "its input has more than one pixel");
    replace_by_input(rw, op, None)
}

/// A windowed op that has taken over the `tosa.pad` before it.
struct Merged {
    operands: Vec<Value>,
    attrs: Attrs,
    sides: [i64; 4],
    filler: Attr,
}

impl Merged {
    fn of(op: OpView) -> Result<Self> {
        let pad = producer(op, tosa::PAD)?;
        let [0, 0, top, bottom, left, right, 0, 0] = pad.operand(1).constant_ints()?[..] else {
            return Err(reason!("its input is padded along more than height and width"));
        };
        let mut sides = op.int_array::<4>("pad")?;
        for (side, added) in sides.iter_mut().zip([top, bottom, left, right]) {
            *side = side.saturating_add(added);
            ensure!(added >= 0 && *side <= MOST_PADDING, "it cannot take {added} more padding on a side");
        }
        let mut attrs = own_attrs(op);
        attrs.set("pad", Attr::i64s(&sides));
        let operands = pad.operands().take(1).chain(op.operands().skip(1)).map(|operand| operand.id).collect();
        Ok(Self { operands, attrs, sides, filler: scalar(pad.operand(2), "the value that its input is padded with")? })
    }
}

fn scalar(value: ValueView, role: &str) -> Result<Attr> {
    value.constant().and_then(Attr::scalar_or_splat).ok_or_else(|| reason!("{role} is not a constant"))
}

fn merge_pad_into_pool(rw: &mut Rewriter, op: Op) -> Rewritten {
    let merged = Merged::of(rw.view(op))?;
    let ([top, bottom, left, right], [height, width]) = (merged.sides, rw.view(op).int_array("kernel")?);
    ensure!(top.max(bottom) < height && left.max(right) < width, "a window would lie wholly in the padding");
    let is_lowest = match &merged.filler {
        Attr::Float(float) => float.value() == -float.kind.largest(),
        Attr::Int(int, ty) if ty.is_unsigned_int() => *int == 0,
        Attr::Int(int, ty) => ty.width().is_some_and(|width| *int == min_signed(width)),
        _ => false,
    };
    ensure!(is_lowest, "its input is not padded with the lowest value of its type");
    if merged.filler.as_float().is_some() {
        rw.only_as_mlir_22(&known_faults::FINITE_PADDING)?;
    }
    replace_by(rw, op, tosa::MAX_POOL2D, &merged.operands, &merged.attrs)
}

fn merge_pad_into_convolution(rw: &mut Rewriter, op: Op) -> Rewritten {
    let convolution = rw.view(op);
    let mut merged = Merged::of(convolution)?;
    let is_zero_point = match (&merged.filler, &scalar(convolution.operand(3), "its input_zp")?) {
        (Attr::Float(filler), Attr::Float(zero_point)) => filler.value() == zero_point.value(),
        (filler, zero_point) => filler.as_int() == zero_point.as_int(),
    };
    ensure!(is_zero_point, "its input is not padded with its zero point");
    if !convolution.flag("local_bound") {
        merged.attrs.remove("local_bound");
    }
    let opcode = convolution.opcode();
    replace_by(rw, op, opcode, &merged.operands, &merged.attrs)
}
