//! When two results count as the same.

use crate::eval::{Evaluation, Tensor, storage_type};
use crate::ir::Type;
use crate::numeric::FloatKind;

/// Half of the type's digits must agree: passes reorder sums, which rounds them differently.
fn tolerance(kind: FloatKind) -> f64 {
    libm::exp2(-f64::from(kind.precision()) / 2.0)
}

/// `typical` keeps an element that has cancelled to nearly nothing from being held to its own size.
fn is_close(a: f64, b: f64, tolerance: f64, typical: f64) -> bool {
    let gap = (a - b).abs();
    a == b || (a.is_nan() && b.is_nan()) || (gap.is_finite() && gap <= tolerance * a.abs().max(b.abs()).max(typical))
}

/// The median size of the elements that are finite and not zero.
fn typical(tensor: &Tensor) -> f64 {
    let floats = (0..tensor.len()).map(|index| tensor.float_at(index));
    let mut sizes: Vec<_> = floats.filter(|it| it.is_normal()).map(|it| it.abs().to_bits()).collect();
    let middle = sizes.len().checked_sub(1).map(|last| last / 2);
    middle.map_or(0.0, |middle| f64::from_bits(*sizes.select_nth_unstable(middle).1))
}

/// An element as people write it: `-inf` and `0.1`, where a constant has `0xFF800000` and `1.000000e-01`.
pub fn element_text(tensor: &Tensor, index: usize) -> String {
    match (tensor.is_float().then(|| tensor.float_at(index)), tensor.element.width()) {
        (Some(float), Some(64..)) => format!("{float:?}"),
        (Some(float), _) => format!("{:?}", float as f32),
        (None, _) => tensor.element_text(index),
    }
}

/// How `after` differs from `before`, in words that follow the value's name.
pub fn tensors(before: &Tensor, after: &Tensor) -> Option<String> {
    if before.shape != after.shape || before.element.is_float() != after.element.is_float() {
        return Some(format!("was a {}, and is now a {}", before.ty(), after.ty()));
    }
    let differing: Vec<usize> = match (storage_type(&before.element), storage_type(&after.element)) {
        (Type::Float(old), Type::Float(new)) => {
            let (tolerance, typical) = (tolerance(old).max(tolerance(new)), typical(before));
            let pairs = (0..before.len()).map(|index| (before.float_at(index), after.float_at(index))).enumerate();
            pairs.filter(|&(_, (a, b))| !is_close(a, b, tolerance, typical)).map(|(index, _)| index).collect()
        }
        (old, new) => {
            // A pass may drop an integer's sign and keep its bits.
            let as_old = |int: i64| if old.width() == new.width() { old.wrap(int.into()) as i64 } else { int };
            let pairs = (0..before.len()).map(|index| (before.int_at(index), after.int_at(index))).enumerate();
            pairs.filter(|&(_, (a, b))| a != b && a != as_old(b)).map(|(index, _)| index).collect()
        }
    };
    let &first = differing.first()?;
    let (mut rest, mut position) = (first, before.shape.clone());
    position.iter_mut().rev().for_each(|size| (rest, *size) = (rest / *size, rest % *size));
    let at = if position.is_empty() { String::new() } else { format!("at {position:?} ") };
    let others = match differing.len() {
        1 => String::new(),
        count => format!(" ({count} of {} elements differ)", before.len()),
    };
    Some(format!("{at}was {}, and is now {}{others}", element_text(before, first), element_text(after, first)))
}

/// A printed line without a memref's offset and strides, which bufferization is free to choose.
fn without_layout(line: &str) -> [&str; 2] {
    let header = || {
        let (rank, rest) = line.split_once(" offset = ")?;
        Some([rank, rest.get(rest.find("sizes = ")?..rest.find(" strides = ")?)?])
    };
    header().unwrap_or([line, ""])
}

fn printed(before: &str, after: &str) -> Option<String> {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        let parts = text.lines().flat_map(without_layout);
        parts
            .flat_map(|part| part.split(|c: char| c.is_whitespace() || ",[]()".contains(c)))
            .filter(|it| !it.is_empty())
    }
    let agree = |a: &str, b: &str| {
        let are_integers = a.parse::<i128>().is_ok() && b.parse::<i128>().is_ok();
        let floats = a.parse().ok().zip(b.parse().ok()).filter(|_| !are_integers);
        a == b || floats.is_some_and(|(a, b)| is_close(a, b, tolerance(FloatKind::F32), 0.0))
    };
    let end = ["nothing more"];
    let mut pairs = words(before).chain(end).zip(words(after).chain(end));
    pairs.find(|(a, b)| !agree(a, b)).map(|(a, b)| format!("the program printed {a}, and now prints {b}"))
}

/// The first thing that a caller would see differ.
pub fn evaluations(before: &Evaluation, after: &Evaluation) -> Option<String> {
    let (old, new) = (before.results.len(), after.results.len());
    let mut results = before.results.iter().zip(&after.results).enumerate();
    results
        .find_map(|(index, (before, after))| Some(format!("result {index} {}", tensors(before, after)?)))
        .or_else(|| (old != new).then(|| format!("there were {old} results, and now there are {new}")))
        .or_else(|| printed(&before.printed, &after.printed))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(before: &[f64], after: &[f64]) -> bool {
        let tensor = |floats: &[f64]| Tensor::from_floats(Type::F32, vec![floats.len()], floats.to_vec());
        tensors(&tensor(before), &tensor(after)).is_none()
    }

    #[test]
    fn floats_agree_within_the_tolerance() {
        assert!(same(&[1.0, f64::NAN, f64::INFINITY, 0.0], &[1.0002, -f64::NAN, f64::INFINITY, -0.0]));
        assert!(same(&[1.0, 1.0, 1e-9], &[1.0, 1.0, -1e-7]), "an element that cancels is held to the typical size");
        assert!(!same(&[1.0], &[1.0003]));
        assert!(!same(&[1e-20], &[2e-20]));
        assert!(!same(&[f64::INFINITY], &[f32::MAX.into()]));
        assert!(!same(&[f64::NAN], &[0.0]));
        assert!(!same(&[1e38, 1.0, 1.0], &[1e38, 1.0, 2.0]), "one huge element hides nothing");
    }
}
