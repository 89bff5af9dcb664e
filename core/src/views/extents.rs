//! Which lines of the user's own text each op of the input stands on.

use super::listing::{PartOp, Viewer};
use crate::diagnostic::{Lines, Span};
use crate::import::lexer;
use crate::sorting::Sorting;

/// Lines count from 1, and `last` is included.
pub struct Extent {
    pub op: PartOp,
    pub first: u32,
    pub last: u32,
}

/// The ops of the input from the top. Each reaches to the next, short of blank lines, comments and closing braces.
pub fn extents(viewer: Viewer, lines: &Lines) -> Vec<Extent> {
    let (source, Some(listing)) = (&viewer.stages.source.text, viewer.listing(0)) else { return Vec::new() };
    let spans = listing.ops().filter_map(|(_, op)| Some((op, viewer.op(0, op)?.span())));
    let mut spans: Vec<_> = spans.filter(|(_, span)| span.end > 0).collect();
    spans.order_by_key(|(_, span)| span.start);
    let ends = spans.iter().skip(1).map(|(_, next)| next.start as usize).chain([source.len()]);
    let extent = |(&(op, span), end): (&(PartOp, Span), usize)| {
        // The text after the last line break starts the next op.
        let whole_lines = source.get(span.start as usize..end).and_then(|text| text.rsplit_once('\n'));
        let further = whole_lines.into_iter().flat_map(|(above, _)| above.split('\n').skip(1));
        let first = lines.place(span).line;
        Extent { op, first, last: first + further.take_while(|line| continues_op(line)).count() as u32 }
    };
    spans.iter().zip(ends).map(extent).collect()
}

fn continues_op(line: &str) -> bool {
    let start: Vec<_> = lexer::code(line).take(2).map(|token| token.text).collect();
    !matches!(start[..], [] | ["}"])
}
