//! The steps of a worked element, and how their numbers are spelled.

use crate::eval::scalar::spelled;
use crate::eval::tensor::Tensor;
use crate::ir::{OpView, Type};
use serde::{Deserialize, Serialize};

/// Terms past these are only counted.
const LISTED_TERMS: usize = 100;
/// How many of the terms a step spells.
const SPELLED_TERMS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worked {
    /// The result's sizes, and the element's place in it.
    pub shape: Vec<usize>,
    pub index: Vec<usize>,
    /// What the run computed there.
    pub value: String,
    pub steps: Vec<Step>,
    /// The first of the terms that are summed or searched.
    pub terms: Vec<Step>,
    pub term_count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Such as `Plus bias[3]`, or `input[0, 2]`.
    pub what: String,
    /// In numbers. Empty for an element that is only read.
    pub formula: String,
    pub value: String,
}

/// An op with its values, and the working so far.
pub(super) struct Sheet<'a> {
    pub op: OpView<'a>,
    pub names: &'a [String],
    pub operands: &'a [Tensor],
    pub result: &'a Tensor,
    pub worked: Worked,
}

impl<'a> Sheet<'a> {
    /// `None` if the result has no elements.
    pub fn new(
        op: OpView<'a>,
        names: &'a [String],
        operands: &'a [Tensor],
        result: &'a Tensor,
        index: &[usize],
    ) -> Option<Self> {
        let within = |(axis, size): (usize, &usize)| Some(size.checked_sub(1)?.min(*index.get(axis).unwrap_or(&0)));
        let index = result.shape.iter().enumerate().map(within).collect::<Option<Vec<_>>>()?;
        let value = element(result, offset(&result.shape, &index));
        let worked = Worked { shape: result.shape.clone(), index, value, ..Worked::default() };
        Some(Self { op, names, operands, result, worked })
    }

    /// The element's place in row-major order.
    pub fn offset(&self) -> usize {
        offset(&self.worked.shape, &self.worked.index)
    }

    /// An operand's element, as `input[0, 2]`.
    pub fn name(&self, operand: usize, mut offset: usize) -> String {
        let mut index = self.operands[operand].shape.clone();
        for at in index.iter_mut().rev() {
            (*at, offset) = (offset % *at, offset / *at);
        }
        if index.is_empty() { self.names[operand].clone() } else { format!("{}{index:?}", self.names[operand]) }
    }

    /// Notes that an operand's element is read, and gives its number.
    pub fn read(&mut self, operand: usize, offset: usize) -> String {
        let value = element(&self.operands[operand], offset);
        self.step(&self.name(operand, offset), String::new(), value.clone());
        value
    }

    pub fn step(&mut self, what: &str, formula: String, value: String) {
        self.worked.steps.push(Step { what: what.to_owned(), formula, value });
    }

    /// A step that gives the element itself.
    pub fn last_step(&mut self, what: &str, formula: String) {
        self.step(what, formula, self.worked.value.clone());
    }

    /// Counts a term, and words it if it is among the first.
    pub fn term(&mut self, step: &dyn Fn(&Self) -> Step) {
        if self.worked.term_count < LISTED_TERMS {
            self.worked.terms.push(step(self));
        }
        self.worked.term_count += 1;
    }

    /// The first terms, as `1 + 2 + 3 + …`.
    pub fn terms_between(&self, sign: &str) -> String {
        let terms = self.worked.terms.iter().take(SPELLED_TERMS);
        let mut terms: Vec<_> = terms.map(|it| if it.formula.is_empty() { &it.value } else { &it.formula }).collect();
        let rest = "…".to_owned();
        terms.extend((self.worked.term_count > SPELLED_TERMS).then_some(&rest));
        terms.into_iter().cloned().reduce(|all, next| join(&all, sign, &next)).unwrap_or_default()
    }

    pub fn finish(mut self) -> Worked {
        // The fast engine may group a large sum of floats otherwise.
        if self.worked.steps.last().is_some_and(|last| last.value != self.worked.value) {
            self.last_step("Added in the order of the run", String::new());
        }
        self.worked
    }
}

/// The row-major place of an index. An axis of size 1 is broadcast.
pub(super) fn offset(shape: &[usize], index: &[usize]) -> usize {
    shape.iter().zip(index).fold(0, |offset, (&size, &at)| offset * size + if size == 1 { 0 } else { at })
}

/// `a - (-1)`, and `a, -1`.
pub(super) fn join(left: &str, sign: &str, right: &str) -> String {
    match sign {
        "," => format!("{left}, {right}"),
        _ if right.starts_with('-') => format!("{left} {sign} ({right})"),
        _ => format!("{left} {sign} {right}"),
    }
}

pub(super) fn element(tensor: &Tensor, offset: usize) -> String {
    if tensor.undefined_at(offset) { "undefined".to_owned() } else { number(tensor.bits_at(offset), &tensor.element) }
}

/// A float in its shortest spelling, as among Check's values.
pub(super) fn number(bits: u64, ty: &Type) -> String {
    match ty {
        Type::Float(kind) if kind.width() >= 64 => format!("{:?}", f64::from_bits(bits)),
        Type::Float(_) => format!("{:?}", f64::from_bits(bits) as f32),
        _ => spelled(bits, ty),
    }
}
