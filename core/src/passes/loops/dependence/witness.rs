//! Two iterations that touch one element, in words.
//!
//! ```text
//! iteration (i, j) reads what (i, j - 1) wrote        where the distance is the same all over the nest
//! iteration (1, 0) reads what (0, 1) wrote            where it is not
//! ```

use super::counters::counters_around;
use super::linear::Linear;
use super::meeting::{Meeting, Side};
use super::touch::Touch;
use crate::diagnostic::{Reason, Result, reason};
use crate::ir::Value;
use std::fmt;

/// What the counters are called, from the outside in.
const LETTERS: &[u8] = b"ijklmnpqrstuvw";

pub struct Witness {
    /// For each pair of counters, its value for the first access and for the second.
    pub counters: Vec<[i64; 2]>,
    /// Whether only the distances matter.
    is_uniform: bool,
    is_certain: bool,
    writes: [bool; 2],
}

impl Meeting<'_> {
    /// The [`Self::witness`] in terms of the loops around both accesses, as a reason to decline.
    pub fn in_words(&self, pair: [&Touch; 2]) -> Result<Reason> {
        let [first, second] = pair.map(|touch| self.module.op(touch.op));
        let around = counters_around(first).into_iter().zip(counters_around(second));
        let common: Vec<_> = around.map(|(a, b)| [a.value, b.value]).take_while(|[a, b]| a == b).collect();
        let witness = self.witness(&common)?.ok_or_else(|| reason!("two of its iterations may touch one element"))?;
        let verb = |touch: &Touch| if touch.writes { "write" } else { "read" };
        let label = |touch, side| format!("the {} of iteration {}", verb(touch), witness.iteration(side));
        let reason = reason!("{witness}").label(first.span(), label(pair[0], Side::First));
        Ok(reason.label(second.span(), label(pair[1], Side::Second)))
    }

    /// Two iterations in which the accesses meet, near each other. Each pair has a counter around the first access, and
    /// the one around the second that answers to it. For a loop around both, the two are the same.
    pub fn witness(&self, counters: &[[Value; 2]]) -> Result<Option<Witness>> {
        let mut meeting = self.clone();
        let both = |&[first, second]: &[Value; 2]| {
            Ok([meeting.value(Side::First, first)?, meeting.value(Side::Second, second)?])
        };
        let pairs: Vec<[Linear; 2]> = counters.iter().map(both).collect::<Result<_>>()?;
        let Some(mut point) = meeting.system.solve()? else { return Ok(None) };
        for [first, second] in pairs.iter().rev() {
            let distance = second.clone() - first.clone();
            let [least, most] = meeting.range(&distance);
            let nearest = 0.min(most.unwrap_or(0)).max(least.unwrap_or(i64::MIN));
            let mut nearer = meeting.system.clone();
            nearer.require_zero(distance - nearest);
            if let Ok(Some(found)) = nearer.solve() {
                (meeting.system, point) = (nearer, found);
            }
        }
        let values = pairs.iter().filter_map(|[first, second]| Some([first.at(&point)?, second.at(&point)?]));
        let is_uniform = self.differences.iter().all(|difference| depends_only_on_distances(difference, &pairs));
        let mut terms = self.differences.iter().flat_map(|difference| &difference.terms);
        let is_certain = self.is_certain && !terms.any(|term| self.unknowns.contains(&term.0));
        Ok(Some(Witness { counters: values.collect(), is_uniform, is_certain, writes: self.writes }))
    }
}

fn depends_only_on_distances(difference: &Linear, pairs: &[[Linear; 2]]) -> bool {
    let without = |rest: Linear, [first, second]: &[Linear; 2]| {
        let factor = first.terms.first().map_or(0, |term| rest.factor(term.0));
        rest - (first.clone() - second.clone()) * factor
    };
    pairs.iter().fold(difference.clone(), without).as_number().is_some()
}

impl Witness {
    /// What the words call the counter at that position.
    pub fn letter(position: usize) -> String {
        LETTERS.get(position).map_or_else(|| format!("i{position}"), |&letter| char::from(letter).to_string())
    }

    /// Such as `(i, j - 1)`. The letters are the counters of the second access.
    pub fn iteration(&self, side: Side) -> String {
        let spelled = |(position, &[first, second]): (usize, &[i64; 2])| {
            let (own, letter) = (if side == Side::First { first } else { second }, Self::letter(position));
            match own.abs_diff(second) {
                _ if !self.is_uniform => own.to_string(),
                0 => letter,
                distance => format!("{letter} {} {distance}", if own < second { '-' } else { '+' }),
            }
        };
        format!("({})", self.counters.iter().enumerate().map(spelled).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (did, verb) =
            (if self.writes[0] { "wrote" } else { "read" }, if self.writes[1] { "overwrite" } else { "read" });
        let does = if self.is_certain { format!("{verb}s") } else { format!("may {verb}") };
        write!(f, "iteration {} {does} what {} {did}", self.iteration(Side::Second), self.iteration(Side::First))
    }
}
