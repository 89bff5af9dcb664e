//! Which lines of the user's own text an op stands on.

use crate::diagnostic::Lines;
use crate::session::Session;
use crate::session::listing::PartOp;

/// Lines count from 1, and `last` is included.
pub(super) struct Extent {
    pub op: PartOp,
    pub first: u32,
    pub last: u32,
}

impl Session {
    /// The ops of the input from the top. Each reaches to the next, short of blank lines, comments and closing braces.
    pub(super) fn extents(&self, source: &str, lines: &Lines) -> Vec<Extent> {
        let ops = self.listing(0).map(|listing| listing.ops().map(|(_, op)| op).collect::<Vec<_>>());
        let spans = ops.into_iter().flatten().filter_map(|op| Some((op, self.view(0, op)?.span())));
        let mut spans: Vec<_> = spans.filter(|(_, span)| span.end > 0).collect();
        spans.sort_by_key(|(_, span)| span.start);
        let ends = spans.iter().skip(1).map(|(_, next)| next.start as usize).chain([source.len()]);
        let extent = |(&(op, span), end): (&(PartOp, crate::diagnostic::Span), usize)| {
            let text = source.get(span.start as usize..end).unwrap_or_default();
            let whole_lines = text.rsplit_once('\n').map_or("", |(above, _)| above);
            let further = whole_lines.split('\n').skip(1).take_while(|line| continues_op(line)).count();
            let first = lines.place(span).line;
            Extent { op, first, last: first + further as u32 }
        };
        spans.iter().zip(ends).map(extent).collect()
    }
}

fn continues_op(line: &str) -> bool {
    let line = line.trim();
    !matches!(line, "" | "}") && !line.starts_with("//")
}
