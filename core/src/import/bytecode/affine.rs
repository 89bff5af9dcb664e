//! Writes the affine maps and integer sets that LLVM 23 and 24 encode as text.

use super::cursor::Cursor;
use super::entries::Entries;
use crate::diagnostic::{Result, ensure};
use crate::limits::RANK;

// The kinds of map, in the two lowest bits of its count of dimensions.
const IDENTITY: u64 = 0;
const PERMUTATION: u64 = 1;
const PROJECTION: u64 = 2;

// The kinds of expression. An operator comes before its two operands.
const DIMENSION: u64 = 0;
const SYMBOL: u64 = 1;
const CONSTANT: u64 = 2;
const SUM: u64 = 3;
/// From [`SUM`] on.
const OPERATORS: [&str; 5] = ["+", "*", "mod", "floordiv", "ceildiv"];

impl Entries<'_> {
    pub fn affine_map(&mut self, from: &mut Cursor) -> Result<String> {
        let head = from.number()?;
        let dimension = |from: &mut Cursor| from.number().map(|position| format!("d{position}"));
        let dimensions = input_count(head >> 2)?;
        let (symbols, results) = match head & 3 {
            IDENTITY => return Ok(identity_map(dimensions)),
            PERMUTATION => (0, from.repeated(dimensions as u64, dimension)?),
            PROJECTION => (0, from.list(dimension)?),
            _ => (input_count(from.number()?)?, from.list(|from| self.expression(from, false))?),
        };
        Ok(format!("affine_map<{} -> ({})>", inputs(dimensions, symbols), results.join(", ")))
    }

    pub fn integer_set(&mut self, from: &mut Cursor) -> Result<String> {
        let (dimensions, symbols) = (input_count(from.number()?)?, input_count(from.number()?)?);
        let mut constraints = from.list(|from| self.expression(from, false))?;
        for constraint in &mut constraints {
            *constraint += if from.byte()? == 0 { " >= 0" } else { " == 0" };
        }
        Ok(format!("affine_set<{} : ({})>", inputs(dimensions, symbols), constraints.join(", ")))
    }

    fn expression(&mut self, from: &mut Cursor, is_operand: bool) -> Result<String> {
        self.nested(|entries| match from.number()? {
            DIMENSION => Ok(format!("d{}", from.number()?)),
            SYMBOL => Ok(format!("s{}", from.number()?)),
            CONSTANT => Ok(from.signed()?.to_string()),
            kind => {
                let operator = from.look_up(&OPERATORS, kind - SUM)?;
                let (left, right) = (entries.expression(from, kind != SUM)?, entries.expression(from, true)?);
                entries.spend(left.len() + right.len())?;
                Ok(if is_operand {
                    format!("({left} {operator} {right})")
                } else {
                    format!("{left} {operator} {right}")
                })
            }
        })
    }
}

pub fn identity_map(rank: usize) -> String {
    format!("affine_map<{0} -> {0}>", inputs(rank, 0))
}

fn inputs(dimensions: usize, symbols: usize) -> String {
    let names = |letter, count| (0..count).map(|position| format!("{letter}{position}")).collect::<Vec<_>>().join(", ");
    match symbols {
        0 => format!("({})", names('d', dimensions)),
        _ => format!("({})[{}]", names('d', dimensions), names('s', symbols)),
    }
}

/// A count of dimensions or symbols, which take no bytes of the file.
fn input_count(count: u64) -> Result<usize> {
    ensure!(count <= RANK as u64, Limit, "an affine map or set has more than the limit of {RANK} inputs");
    Ok(count as usize)
}
