//! A row of elements that go through the same scalar ops together.

use super::held::{Held, Operands};
use super::scalar::{Operation, element_of};
use super::word::{Poison, Word};
use super::{Machine, Tensor};
use crate::diagnostic::{Result, ensure};

/// The longest row: enough to hide the cost of choosing each op, and few enough to stay in the processor's cache.
pub const LANES: usize = 128;

#[derive(Clone, Default)]
pub struct Register {
    pub bits: Vec<u64>,
    /// Empty, or an entry for each lane.
    pub poison: Vec<Poison>,
}

impl Register {
    pub fn splat(word: &Word, lanes: usize) -> Self {
        let marks = if word.poison.is_some() { lanes } else { 0 };
        Self { bits: vec![word.bits; lanes], poison: vec![word.poison.clone(); marks] }
    }

    pub fn word(&self, lane: usize) -> Word {
        Word { bits: self.bits[lane], poison: self.poison.get(lane).cloned().flatten() }
    }

    /// Fills the first lanes one at a time.
    pub fn fill(&mut self, lanes: usize, mut word: impl FnMut(usize) -> Result<Word>) -> Result {
        self.poison.clear();
        for lane in 0..lanes {
            let Word { bits, poison } = word(lane)?;
            self.bits[lane] = bits;
            if poison.is_some() {
                self.poison.resize(self.bits.len(), None);
                self.poison[lane] = poison;
            }
        }
        Ok(())
    }

    /// Reads elements that lie `stride` apart, all within the tensor.
    pub fn load(&mut self, tensor: &Tensor, start: usize, stride: isize, lanes: usize) -> Result {
        if !tensor.poison().is_empty() {
            return self.fill(lanes, |lane| Ok(tensor.word(start.wrapping_add_signed(stride * lane as isize))));
        }
        self.poison.clear();
        match tensor.floats() {
            [] => gather(tensor.ints(), start, stride, &mut self.bits[..lanes], |value| value as u64),
            floats => gather(floats, start, stride, &mut self.bits[..lanes], f64::to_bits),
        }
        Ok(())
    }

    /// Writes elements that lie `stride` apart, all within the tensor.
    pub fn store(&self, tensor: &mut Tensor, start: usize, stride: isize, lanes: usize) {
        if !(self.poison.is_empty() && tensor.poison().is_empty()) {
            let position = |lane: usize| start.wrapping_add_signed(stride * lane as isize);
            return (0..lanes).for_each(|lane| tensor.set(position(lane), &self.word(lane)));
        }
        match tensor.elements_mut() {
            (ints, []) => scatter(ints, start, stride, &self.bits[..lanes], |bits| bits as i64),
            (_, floats) => scatter(floats, start, stride, &self.bits[..lanes], f64::from_bits),
        }
    }

    pub fn compute(&mut self, operation: &Operation, [a, b, c]: [&Self; 3], lanes: usize) -> Result {
        let is_clean = a.poison.is_empty() && b.poison.is_empty() && c.poison.is_empty();
        if is_clean && (operation.kernel.rows)([&a.bits, &b.bits, &c.bits], &mut self.bits[..lanes]) {
            self.poison.clear();
            return Ok(());
        }
        self.fill(lanes, |lane| operation.apply([&a.word(lane), &b.word(lane), &c.word(lane)]))
    }
}

fn gather<T: Copy>(from: &[T], start: usize, stride: isize, to: &mut [u64], convert: impl Fn(T) -> u64) {
    for (lane, bits) in to.iter_mut().enumerate() {
        *bits = convert(from[start.wrapping_add_signed(lane as isize * stride)]);
    }
}

fn scatter<T>(to: &mut [T], start: usize, stride: isize, from: &[u64], convert: impl Fn(u64) -> T) {
    for (lane, &bits) in from.iter().enumerate() {
        to[start.wrapping_add_signed(lane as isize * stride)] = convert(bits);
    }
}

/// An op's operands, padded with its last to the three that an [`Operation`] takes.
pub fn three<T>(operands: &[T]) -> Option<[&T; 3]> {
    let last = operands.last()?;
    Some([0, 1, 2].map(|index| operands.get(index).unwrap_or(last)))
}

/// One result of a scalar op: on scalars, or on each element of tensors or vectors.
pub fn elementwise(machine: &mut Machine, operation: &Operation, operands: &Operands, result: usize) -> Result<Held> {
    let ty = operands.op.result(result).ty();
    let [a, b, c] = three(&operands.values).ok_or_else(super::machine::unknown_op)?;
    if let (Held::Scalar(a), Held::Scalar(b), Held::Scalar(c), None) = (a, b, c, ty.shaped()) {
        return operation.apply([a, b, c]).map(Held::Scalar);
    }
    match (operands.op.name(), a) {
        // These give a whole operand, so a memref stays the same buffer.
        ("arith.select", Held::Scalar(_)) => return Ok(if operands.number(0)? != 0 { b } else { c }.clone()),
        (_, Held::Buffer(_)) if ty.is_memref() && ty.element() == operands.op.operand(0).element() => {
            return Ok(a.clone());
        }
        _ => {}
    }
    let shape = [a, b, c].into_iter().find(|held| !matches!(held, Held::Scalar(_))).unwrap_or(a).shape();
    let mut sources = Vec::new();
    for (held, value) in operands.values.iter().zip(operands.op.operands()) {
        let (sizes, is_scalar) = (held.shape(), matches!(held, Held::Scalar(_)));
        ensure!(is_scalar || sizes == shape, "its operands have different sizes: {shape:?} and {sizes:?}");
        let tensor = held.clone().into_buffer(value.ty()).contents(machine)?;
        sources.push((tensor, usize::from(!is_scalar), Register::splat(&Word::default(), LANES)));
    }
    let mut tensor = machine.filled(element_of(ty), shape.to_vec(), &Word::default())?;
    let mut row = Register::splat(&Word::default(), LANES);
    for start in (0..tensor.len()).step_by(LANES) {
        let lanes = LANES.min(tensor.len() - start);
        for (source, stride, register) in &mut sources {
            register.load(source, start * *stride, *stride as isize, lanes)?;
        }
        let registers = three(&sources).ok_or_else(super::machine::unknown_op)?.map(|(_, _, register)| register);
        row.compute(operation, registers, lanes)?;
        row.store(&mut tensor, start, 1, lanes);
        machine.spend(lanes as u64)?;
    }
    Ok(Held::of(tensor, ty))
}
