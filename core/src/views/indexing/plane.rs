//! The part of an operand that is drawn: the plane of its two longest axes, around one element.

use crate::sorting::Sorting;
use std::cmp::Reverse;
use std::ops::Range;

/// The most rows, and columns, that are drawn.
pub(super) const DRAWN: [i64; 2] = [8, 12];

pub(super) struct Plane {
    /// One for each axis of the operand.
    ranges: Vec<Range<i64>>,
    rows: Option<usize>,
    columns: Option<usize>,
}

impl Plane {
    /// Of equal axes the first win, as rows and columns of an image come before its channels.
    pub fn around(element: &[i64], shape: &[i64]) -> Self {
        let mut axes: Vec<_> = (0..shape.len().min(element.len())).collect();
        axes.order_by_key(|&axis| Reverse(shape[axis]));
        axes.truncate(2);
        axes.order();
        let mut ranges: Vec<_> = element.iter().map(|&at| at..at.saturating_add(1)).collect();
        for (&axis, most) in axes.iter().rev().zip(DRAWN.into_iter().rev()) {
            let start = element[axis].saturating_sub(element[axis].rem_euclid(most));
            ranges[axis] = start..shape[axis].min(start.saturating_add(most));
        }
        Self { ranges, columns: axes.pop(), rows: axes.pop() }
    }

    pub fn axes(&self) -> impl Iterator<Item = usize> {
        self.rows.into_iter().chain(self.columns)
    }

    pub fn filled_with<T: Clone>(&self, cell: T) -> Vec<Vec<T>> {
        let length = |axis: Option<usize>| axis.map_or(1, |axis| self.ranges[axis].clone().count());
        vec![vec![cell; length(self.columns)]; length(self.rows)]
    }

    /// The row and the column of an element, if it is drawn.
    pub fn cell_of(&self, element: &[i64]) -> Option<(usize, usize)> {
        let offset = |axis: Option<usize>| axis.map_or(0, |axis| (element[axis] - self.ranges[axis].start) as usize);
        let is_drawn = element.iter().zip(&self.ranges).all(|(at, range)| range.contains(at));
        is_drawn.then(|| (offset(self.rows), offset(self.columns)))
    }

    /// Such as `0, 0:5, 0:5, 1`.
    pub fn slice(&self) -> String {
        let spell = |range: &Range<i64>| match range.clone().count() {
            1 => range.start.to_string(),
            _ => format!("{}:{}", range.start, range.end),
        };
        self.ranges.iter().map(spell).collect::<Vec<_>>().join(", ")
    }
}
