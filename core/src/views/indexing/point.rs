//! What the explorer shows of one point of a nest, as plain data.

use serde::{Deserialize, Serialize};

/// What stands in for a size that is known only at run time.
pub(super) const ASSUMED_SIZE: i64 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indexing {
    /// Outermost first.
    pub loops: Vec<Loop>,
    /// False if a loop's number of turns may depend on the loops around it, as in a last, smaller tile.
    pub is_rectangular: bool,
    pub operands: Vec<Access>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    pub name: String,
    /// The turn, from 0, of the `range` that the loop has here.
    pub at: i64,
    pub range: i64,
    /// What the counter is in that turn.
    pub counter: i64,
    pub is_assumed: bool,
    /// Such as `reduction`, or `step 32`.
    pub kind: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub name: String,
    pub ty: String,
    pub is_read: bool,
    pub is_written: bool,
    /// The map's results, and what they come to at this point.
    pub expressions: Vec<String>,
    pub element: Vec<i64>,
    /// Whether that rests on a value that is known only at run time.
    pub is_assumed: bool,
    /// The part of the operand that `cells` shows, such as `0, 0:5, 0:5, 1`.
    pub slice: String,
    pub cells: Vec<Vec<Cell>>,
    /// The order, from 1, in which loops first come to each cell; 0 where they do not. Empty for a linalg op, which has no order.
    pub visits: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Other,
    /// Used at another point that goes into the same output element.
    Reduced,
    /// First visited before the current one.
    Earlier,
    Current,
}
