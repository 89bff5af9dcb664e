//! Keeps the meaning of the ops that read a top bit, once their unsigned tensors have become signless.
//!
//! TOSA reads a signless integer as signed. So an op that only orders its elements gets them with the top bit flipped,
//! and one that computes with them gets them in a wider type:
//!
//! ```text
//! %r = tosa.maximum %a, %b : ui8   =>   %r = xor(tosa.maximum(xor(%a, -128), xor(%b, -128)), -128) : i8
//! %r = tosa.cast %a : ui8 -> f32   =>   %r = tosa.cast(and(tosa.cast %a : i8 -> i32, 255)) : i32 -> f32
//! ```
//!
//! No type is wider than `ui64`, so its sums are taken apart into terms that signed arithmetic can hold.

use super::bits::{self, cast, extend, flip, roomy, width, with_number};
use crate::diagnostic::{Result, ensure, reason};
use crate::dialects::tosa::stored_type;
use crate::ir::{Attr, Attrs, Dense, Op, OpView, Type, Value};
use crate::known_faults::SIGN_IS_LOST;
use crate::numeric::min_signed;
use crate::passes::build::tosa;
use crate::rewrite::Rewriter;

/// An op that reads signs, with what its types said of them.
pub struct Reader {
    pub op: Op,
    rewrite: Rewrite,
    /// For each operand.
    unsigned: Vec<bool>,
    unsigned_result: bool,
}

/// Builds what takes the op's place, from its operands.
type Rewrite = fn(&Reader, &mut Rewriter, Vec<Value>) -> Result<Value>;

impl Reader {
    /// `None` for an op that gives the same bits when its types are signless. It must still have its signs.
    pub fn of(op: OpView) -> Option<Self> {
        // A single bit becomes a boolean, which has no sign.
        let is_unsigned =
            |ty: &Type| ty.is_tensor() && ty.element().is_unsigned_int() && ty.element().width() > Some(1);
        let (from, to) = (op.operand(0).element(), op.result(0).element());
        let unsigned: Vec<_> = op.operand_types().map(is_unsigned).collect();
        let (reads, unsigned_result) = (unsigned.contains(&true), is_unsigned(op.result(0).ty()));
        let widens = from.width() < stored_type(to).width();
        let rewrite: Rewrite = match op.opcode() {
            tosa::CAST if from.is_float() && to.is_unsigned_int() => {
                |it, rw, x| bits::from_float(rw, x[0], &it.element(rw))
            }
            tosa::CAST if to.is_unsigned_int() && to.width() == Some(1) && stored_type(from).width() > Some(1) => {
                Self::lowest_bit
            }
            tosa::AVG_POOL2D if reads || unsigned_result => Self::average,
            tosa::MATMUL if reads || unsigned_result => Self::multiply_matrices,
            tosa::CONV2D | tosa::CONV3D | tosa::DEPTHWISE_CONV2D | tosa::TRANSPOSE_CONV2D
                if reads || unsigned_result =>
            {
                Self::convolve
            }
            _ if !reads => return None,
            tosa::CAST if to.is_float() => |it, rw, x| bits::to_float(rw, x[0], &it.element(rw)),
            tosa::CAST if widens => Self::widen,
            tosa::ABS => |_, _, x| Ok(x[0]),
            tosa::GREATER | tosa::GREATER_EQUAL | tosa::ARGMAX => Self::compare,
            tosa::MAXIMUM | tosa::MINIMUM | tosa::CLAMP | tosa::MAX_POOL2D | tosa::REDUCE_MAX | tosa::REDUCE_MIN => {
                Self::pick
            }
            tosa::NEGATE if from.width() == Some(8) => Self::pick,
            // Without zero points, every negation saturates to 0.
            tosa::NEGATE if from.is_int() => |_, rw, x| with_number(rw, tosa::BITWISE_AND, x[0], 0),
            tosa::ADD | tosa::SUB | tosa::REDUCE_SUM if from.width() < Some(64) => Self::sum,
            tosa::ADD => |it, rw, x| bits::add(rw, x[0], x[1], &it.result_type(rw)),
            tosa::SUB => |it, rw, x| bits::subtract(rw, x[0], x[1], &it.result_type(rw)),
            tosa::REDUCE_SUM => Self::sum_halves,
            tosa::RESIZE if op.case("mode").is_ok_and(|mode| mode == "BILINEAR") => Self::blend,
            tosa::MUL if widens => Self::multiply,
            tosa::APPLY_SCALE => Self::scale,
            tosa::ARITHMETIC_RIGHT_SHIFT => Self::shift_right,
            tosa::TABLE => Self::look_up,
            _ => return None,
        };
        Some(Self { op: op.id, rewrite, unsigned, unsigned_result })
    }

    /// For when every type is signless.
    pub fn keep_meaning(&self, rw: &mut Rewriter) -> Result {
        if rw.reproduce(&SIGN_IS_LOST) {
            return Ok(());
        }
        let view = rw.view(self.op);
        for element in view.operand_types().chain(view.result_types()).map(Type::element).filter(|it| it.is_int()) {
            ensure!(
                element.width() <= Some(64),
                "its unsigned elements are kept apart from signed ones only up to 64 bits"
            );
        }
        let (operands, declared) = (view.operand_ids(), view.result(0).ty().clone());
        let mut value = (self.rewrite)(self, rw, operands)?;
        if rw.type_of(value) != declared {
            value = bits::apply(rw, tosa::CAST, &[value], &declared);
        }
        rw.replace(self.op, &[value])
    }

    fn result_type(&self, rw: &Rewriter) -> Type {
        rw.view(self.op).result(0).ty().clone()
    }

    fn element(&self, rw: &Rewriter) -> Type {
        rw.view(self.op).result(0).element().clone()
    }

    /// The same op, on other operands and with other elements in its result.
    fn again(&self, rw: &mut Rewriter, operands: &[Value], element: &Type) -> Value {
        self.again_with(rw, operands, &rw.view(self.op).attrs().clone(), element)
    }

    fn again_with(&self, rw: &mut Rewriter, operands: &[Value], attrs: &Attrs, element: &Type) -> Value {
        let (opcode, ty) = (rw.view(self.op).opcode(), rw.view(self.op).result(0).ty().with_element(element));
        rw.op(opcode).operands(operands).attrs(attrs).result(&ty).value()
    }

    /// The operands, with `change` made to the unsigned ones.
    fn changed(&self, x: Vec<Value>, mut change: impl FnMut(Value) -> Result<Value>) -> Result<Vec<Value>> {
        x.into_iter().zip(&self.unsigned).map(|(x, &unsigned)| if unsigned { change(x) } else { Ok(x) }).collect()
    }

    /// A quantized result is reached by way of the signless integers that store it.
    fn widen(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let bits = stored_type(&self.element(rw)).width().ok_or_else(|| reason!("its result holds no integers"))?;
        extend(rw, x[0], &Type::int(bits))
    }

    fn lowest_bit(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let integer = cast(rw, x[0], &Type::int(width(rw, x[0])));
        with_number(rw, tosa::BITWISE_AND, integer, 1)
    }

    fn compare(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let flipped = self.changed(x, |x| flip(rw, x))?;
        Ok(self.again(rw, &flipped, &self.element(rw)))
    }

    /// For an op whose result moves by as much as all of its operands and bounds do.
    fn pick(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let (element, top_bit, mut attrs) =
            (self.element(rw), min_signed(width(rw, x[0])), rw.view(self.op).attrs().clone());
        for name in ["min_val", "max_val"] {
            if let Some(bound) = attrs.get(name).and_then(Attr::as_int) {
                attrs.set(name, Attr::int(bound ^ top_bit, &element));
            }
        }
        let flipped = self.changed(x, |x| flip(rw, x))?;
        let picked = self.again_with(rw, &flipped, &attrs, &element);
        flip(rw, picked)
    }

    /// The op in `element`, into which its unsigned operands are extended.
    fn widened(&self, rw: &mut Rewriter, x: Vec<Value>, element: &Type) -> Result<Value> {
        let extended = self.changed(x, |x| extend(rw, x, element))?;
        Ok(self.again(rw, &extended, element))
    }

    fn sum(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let element = roomy(width(rw, x[0])).unwrap_or(Type::I64);
        self.widened(rw, x, &element)
    }

    /// Where a sum fits, that of the halves has no top bit. The last bits are summed apart.
    fn sum_halves(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let halves = with_number(rw, tosa::LOGICAL_RIGHT_SHIFT, x[0], 1)?;
        let last_bits = with_number(rw, tosa::BITWISE_AND, x[0], 1)?;
        let [halves, last_bits] = [halves, last_bits].map(|terms| self.again(rw, &[terms], &self.element(rw)));
        let doubled = with_number(rw, tosa::LOGICAL_LEFT_SHIFT, halves, 1)?;
        bits::add(rw, doubled, last_bits, &self.result_type(rw))
    }

    fn multiply(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        self.widened(rw, x, &self.element(rw))
    }

    fn blend(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        if self.unsigned_result { self.sum(rw, x) } else { self.multiply(rw, x) }
    }

    fn scale(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let extended = self.changed(x, |x| extend(rw, x, &Type::I64))?;
        Ok(self.again(rw, &extended, &self.element(rw)))
    }

    /// Rounding adds the last bit that was shifted out.
    fn shift_right(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let ty = self.result_type(rw);
        let shifted = bits::apply(rw, tosa::LOGICAL_RIGHT_SHIFT, &x, &ty);
        if !rw.view(self.op).flag("round") {
            return Ok(shifted);
        }
        let doubled = with_number(rw, tosa::LOGICAL_LEFT_SHIFT, x[0], 1)?;
        let all_but_last = bits::apply(rw, tosa::LOGICAL_RIGHT_SHIFT, &[doubled, x[1]], &ty);
        let (shifted, last_bit) = (flip(rw, shifted)?, with_number(rw, tosa::BITWISE_AND, all_but_last, 1)?);
        let rounded = bits::apply(rw, tosa::ADD, &[shifted, last_bit], &ty);
        flip(rw, rounded)
    }

    /// A table starts at its input's lowest number. Between 16-bit entries it interpolates, with 7 more bits.
    fn look_up(&self, rw: &mut Rewriter, x: Vec<Value>) -> Result<Value> {
        let (element, table) = (self.element(rw), x[1]);
        let position = if self.unsigned[0] { flip(rw, x[0])? } else { x[0] };
        if !self.unsigned[1] || element.width() <= Some(width(rw, table)) {
            return Ok(self.again(rw, &[position, table], &element));
        }
        let lowered = flip(rw, table)?;
        let found = self.again(rw, &[position, lowered], &element);
        let fraction_bits = if width(rw, position) == 16 { 7 } else { 0 };
        with_number(rw, tosa::ADD, found, -min_signed(width(rw, table)) << fraction_bits)
    }

    /// Makes an operand signed, such that it stays as far from its zero point. Only 8 bits can have one other than 0.
    fn centre(&self, rw: &mut Rewriter, x: &mut [Value], [tensor, zero_point]: [usize; 2]) -> Result {
        match width(rw, x[tensor]) {
            _ if !self.unsigned[tensor] => {}
            8 => (x[tensor], x[zero_point]) = (flip(rw, x[tensor])?, flip(rw, x[zero_point])?),
            narrow => {
                let element = roomy(narrow).unwrap_or(Type::I64);
                x[tensor] = extend(rw, x[tensor], &element)?;
                x[zero_point] = zero_point_in(rw, x[zero_point], &element);
            }
        }
        Ok(())
    }

    fn multiply_matrices(&self, rw: &mut Rewriter, mut x: Vec<Value>) -> Result<Value> {
        self.centre(rw, &mut x, [0, 2])?;
        self.centre(rw, &mut x, [1, 3])?;
        let element = self.element(rw);
        let accumulator = element.width().filter(|_| self.unsigned_result).and_then(roomy);
        Ok(self.again(rw, &x, &accumulator.unwrap_or(element)))
    }

    fn convolve(&self, rw: &mut Rewriter, mut x: Vec<Value>) -> Result<Value> {
        self.centre(rw, &mut x, [0, 3])?;
        self.centre(rw, &mut x, [1, 4])?;
        let (element, bias) = (self.element(rw), x[2]);
        if !self.unsigned_result && !self.unsigned[2] {
            return Ok(self.again(rw, &x, &element));
        }
        // The bias is added afterwards, where there is room for it.
        let accumulator = rw.view(self.op).read("acc_type", Attr::as_type)?.clone();
        ensure!(
            accumulator.is_int() && rw.value(bias).element().is_int(),
            "its accumulator and its bias must be integers"
        );
        let mut sizes = vec![1; rw.view(self.op).result(0).ranked()?.rank() - 1];
        sizes.extend(rw.value(bias).ranked()?.shape);
        x[2] = zero(rw, &accumulator);
        let sums = self.again(rw, &x, &accumulator);
        let bias = if self.unsigned[2] { extend(rw, bias, &Type::I64)? } else { cast(rw, bias, &Type::I64) };
        let terms = [cast(rw, sums, &Type::I64), tosa::reshape(rw, bias, &Type::tensor(&sizes, &Type::I64))];
        Ok(bits::apply(rw, tosa::ADD, &terms, &rw.type_of(terms[0])))
    }

    fn average(&self, rw: &mut Rewriter, mut x: Vec<Value>) -> Result<Value> {
        let element = self.element(rw);
        self.centre(rw, &mut x, [0, 1])?;
        match element.width() {
            _ if !self.unsigned_result => Ok(self.again(rw, &x, &element)),
            Some(8) => {
                x[2] = flip(rw, x[2])?;
                let average = self.again(rw, &x, &element);
                flip(rw, average)
            }
            // An average is computed in i32.
            bits => {
                x[2] = zero_point_in(rw, x[2], &Type::I32);
                let average = self.again(rw, &x, &Type::I32);
                match bits < Some(32) {
                    true => Ok(bits::saturate(rw, average, &element)),
                    false => with_number(rw, tosa::MAXIMUM, average, 0),
                }
            }
        }
    }
}

/// A zero point that must be 0, in another type. A constant stays one, since the lowerings need that.
fn zero_point_in(rw: &mut Rewriter, zero_point: Value, element: &Type) -> Value {
    if rw.value(zero_point).constant().is_some() { zero(rw, element) } else { cast(rw, zero_point, element) }
}

fn zero(rw: &mut Rewriter, element: &Type) -> Value {
    let ty = Type::tensor(&[1], element);
    tosa::constant(rw, Dense::splat(ty.clone(), Attr::int(0, element)), &ty)
}
