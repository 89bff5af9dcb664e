//! One row of a diff.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Same,
    Added,
    Removed,
    Changed,
    Moved,
}

/// A line of either stage's folded text, or of both. A line that is out of order has a row at each of its places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiffRow {
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub difference: Difference,
}
