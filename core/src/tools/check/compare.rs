//! How two tensors, or two printed texts, differ. How far they may differ is the caller's to say.
//!
//! NaN equals NaN, and 0 equals -0. An element that is undefined on either side equals anything: the run itself fails
//! once a result depends on one.

use crate::eval::{Tensor, storage_type};

/// Six digits are printed, of which rounding may change the last.
const LAST_PRINTED_DIGIT: f64 = 1e-5;

/// An element as people write it: `-inf` and `0.1`, where a constant has `0xFF800000` and `1.000000e-01`.
pub fn element_text(tensor: &Tensor, index: usize) -> String {
    match (tensor.is_float() && !tensor.undefined_at(index), tensor.element.width()) {
        (true, Some(64..)) => format!("{:?}", tensor.float_at(index)),
        (true, _) => format!("{:?}", tensor.float_at(index) as f32),
        (false, _) => tensor.element_text(index),
    }
}

fn are_comparable(before: &Tensor, after: &Tensor) -> bool {
    before.shape == after.shape && before.is_float() == after.is_float()
}

/// The indices of the elements that are not equal, in tensors of one shape and kind.
pub fn unequal<'t>(before: &'t Tensor, after: &'t Tensor) -> impl Iterator<Item = usize> + 't {
    let (is_float, old) = (before.is_float(), storage_type(&before.element));
    // A pass may drop an integer's sign and keep its bits.
    let keeps_bits = old.width() == storage_type(&after.element).width();
    let differs = move |&index: &usize| match is_float {
        true => {
            let (a, b) = (before.float_at(index), after.float_at(index));
            a != b && !(a.is_nan() && b.is_nan())
        }
        false => {
            let (a, b) = (before.int_at(index), after.int_at(index));
            a != b && !(keeps_bits && a == old.wrap(b.into()) as i64)
        }
    };
    let count = if are_comparable(before, after) && !before.is_stored_as(after) { before.len() } else { 0 };
    (0..count).filter(differs).filter(|&index| !before.undefined_at(index) && !after.undefined_at(index))
}

pub fn are_equal(before: &Tensor, after: &Tensor) -> bool {
    are_comparable(before, after) && unequal(before, after).next().is_none()
}

/// Whether it has elements, and none of them is a number.
pub fn has_no_number(tensor: &Tensor) -> bool {
    let is_blank = |index| tensor.undefined_at(index) || (tensor.is_float() && tensor.float_at(index).is_nan());
    !tensor.is_empty() && (0..tensor.len()).all(is_blank)
}

/// The elements that differ by more than they may.
pub enum Mismatch {
    Type,
    Elements { first: usize, count: usize },
}

/// `is_excused` is asked about each element that is not equal.
pub fn mismatch(before: &Tensor, after: &Tensor, is_excused: impl Fn(usize) -> bool) -> Option<Mismatch> {
    if !are_comparable(before, after) {
        return Some(Mismatch::Type);
    }
    let mut differing = unequal(before, after).filter(|&index| !is_excused(index));
    Some(Mismatch::Elements { first: differing.next()?, count: 1 + differing.count() })
}

impl Mismatch {
    /// Words that follow the value's name. Each verb goes before what one of the tensors holds.
    pub fn worded(&self, [before, after]: [&Tensor; 2], [was, is]: [&str; 2]) -> String {
        let &Self::Elements { first, count } = self else {
            return format!("{was} a {}, {is} a {}", before.ty(), after.ty());
        };
        let (mut rest, mut position) = (first, before.shape.clone());
        position.iter_mut().rev().for_each(|size| (rest, *size) = (rest / *size, rest % *size));
        let at = if position.is_empty() { String::new() } else { format!("at {position:?} ") };
        let others = match count {
            1 => String::new(),
            count => format!(" ({count} of {} elements differ)", before.len()),
        };
        format!("{at}{was} {}, {is} {}{others}", element_text(before, first), element_text(after, first))
    }

    pub fn as_change(&self, tensors: [&Tensor; 2]) -> String {
        self.worded(tensors, ["was", "and is now"])
    }
}

/// A printed line without a memref's offset and strides, which bufferization is free to choose.
fn without_layout(line: &str) -> [&str; 2] {
    let header = || {
        let (rank, rest) = line.split_once(" offset = ")?;
        Some([rank, rest.get(rest.find("sizes = ")?..rest.find(" strides = ")?)?])
    };
    header().unwrap_or([line, ""])
}

pub fn printed_words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.lines().flat_map(without_layout);
    parts.flat_map(|part| part.split(|c: char| c.is_whitespace() || ",[]()".contains(c))).filter(|it| !it.is_empty())
}

/// How far apart two printed words are. Words that are no numbers are equal or infinitely far.
pub fn printed_gap(a: &str, b: &str) -> f64 {
    match (a.parse::<i128>(), b.parse::<i128>(), a.parse::<f64>(), b.parse::<f64>()) {
        _ if a == b => 0.0,
        (Ok(a), Ok(b), ..) => a.abs_diff(b) as f64,
        (.., Ok(a), Ok(b)) => gap(a, b),
        _ => f64::INFINITY,
    }
}

/// A NaN is infinitely far from any number.
pub fn gap(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
        gap if gap.is_nan() => f64::INFINITY,
        gap => gap,
    }
}

/// `slack` says how far each word may move, if rounding bears on the run at all.
pub fn printed(before: &str, after: &str, slack: Option<&[f64]>) -> Option<String> {
    let agree = |index: usize, a: &str, b: &str| {
        let allowed = slack.map_or(0.0, |slack| {
            let fraction = [a, b].into_iter().find(|word| word.contains('.')).and_then(|word| word.parse().ok());
            slack.get(index).unwrap_or(&0.0) + fraction.map_or(0.0, |it: f64| it.abs() * LAST_PRINTED_DIGIT)
        });
        printed_gap(a, b) <= allowed
    };
    let end = ["nothing more"];
    let mut pairs = printed_words(before).chain(end).zip(printed_words(after).chain(end)).enumerate();
    let (_, (a, b)) = pairs.find(|&(index, (a, b))| !agree(index, a, b))?;
    Some(format!("the program printed {a}, and now prints {b}"))
}
