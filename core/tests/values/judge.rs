//! Holds a result against the evaluator's on TOSA, element by element.

use crate::elements::{Format, Kind};
use crate::program::{Accuracy, Program, Values};

/// The elements of `dense<[1, 2]> : tensor<2xi32>`, and its brackets, which tell its sizes.
fn parts(printed: &str) -> (Vec<&str>, String) {
    let elements = printed.trim_start_matches("dense<").split('>').next().unwrap_or(printed);
    let literals = elements.split(['[', ']', ',', ' ']).filter(|literal| !literal.is_empty());
    (literals.collect(), elements.matches(['[', ']', ',']).collect())
}

/// What is wrong with `actual`, if anything is.
pub fn difference(program: &Program, values: &Values, expected: &str, actual: &str) -> Option<String> {
    let ((expected, expected_sizes), (actual, actual_sizes)) = (parts(expected), parts(actual));
    if expected_sizes != actual_sizes {
        return Some("the sizes differ".to_owned());
    }
    let agree = |index: usize| match program.element.kind {
        // A pass may drop the sign of a type, and keep the bits.
        Kind::Int { width, .. } => {
            integer(expected[index]).zip(integer(actual[index])).is_some_and(|(a, b)| (a - b) % (1 << width) == 0)
        }
        Kind::Float(format) => {
            let floats = format.read(expected[index]).zip(format.read(actual[index]));
            expected[index] == actual[index]
                || floats.is_some_and(|floats| is_allowed(program, values, format, index, floats))
        }
    };
    let index = (0..expected.len()).find(|&index| !agree(index))?;
    Some(format!("element {index} is {}, but must be {}", actual[index], expected[index]))
}

fn integer(literal: &str) -> Option<i128> {
    literal.parse().ok().or_else(|| literal.parse::<bool>().ok().map(i128::from))
}

fn is_allowed(
    program: &Program,
    values: &Values,
    result: Format,
    index: usize,
    (expected, actual): (f64, f64),
) -> bool {
    let formats = || program.operands.iter().filter_map(|operand| operand.element.format());
    let read = |(format, literals): (Format, &Vec<String>)| literals.iter().filter_map(|it| format.read(it)).collect();
    let operands: Vec<Vec<f64>> = formats().zip(values).map(read).collect();
    let gap = (expected - actual).abs();
    match program.accuracy {
        Accuracy::Exact => false,
        Accuracy::Sigmoid => {
            let is_flushed = actual == 0.0 && expected < result.smallest_normal();
            let last_place = result.epsilon() * expected.max(result.smallest_normal());
            is_flushed || gap <= 2.0 * (1.0 + operands[0][index].abs()) * last_place
        }
        // The error is a share of the largest sum that such operands could give.
        Accuracy::Sum { terms, factors } => {
            let largest =
                |floats: &Vec<f64>| floats.iter().map(|it| it.abs()).filter(|it| it.is_finite()).fold(0.0, f64::max);
            let (factors, added) = operands.split_at(factors);
            let bound = f64::from(terms) * factors.iter().map(largest).product::<f64>()
                + added.iter().map(largest).sum::<f64>();
            let Some(narrowest) = program.narrowest_floats() else { return false };
            let error = f64::from(terms + 2) * narrowest.epsilon * bound.max(narrowest.smallest_normal);
            let may_overflow = operands.iter().map(largest).fold(bound + error, f64::max) > narrowest.largest;
            // A lowering may multiply padding, which an infinite weight turns into NaN.
            let may_meet_padding = factors.len() > 1 && factors.iter().flatten().any(|it| !it.is_finite());
            may_overflow || gap <= error || (actual.is_nan() && may_meet_padding)
        }
    }
}

/// The worst of each property among some float types.
struct Narrowest {
    epsilon: f64,
    smallest_normal: f64,
    largest: f64,
}

impl Program {
    /// Of the operands, the accumulator and the result.
    fn narrowest_floats(&self) -> Option<Narrowest> {
        let named = crate::elements::ELEMENTS
            .iter()
            .filter(|it| self.body.split(['x', '>', ' ', '}']).any(|word| word == it.name));
        let each = named.filter_map(|element| element.format());
        let each = each.map(|it| Narrowest {
            epsilon: it.epsilon(),
            smallest_normal: it.smallest_normal(),
            largest: it.largest(),
        });
        each.reduce(|a, b| Narrowest {
            epsilon: a.epsilon.max(b.epsilon),
            smallest_normal: a.smallest_normal.max(b.smallest_normal),
            largest: a.largest.min(b.largest),
        })
    }
}
