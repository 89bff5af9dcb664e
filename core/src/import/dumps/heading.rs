//! The line above each dump, in the forms that MLIR has had.
//!
//! ```text
//! // *** IR Dump After CSE ***
//! // -----// IR Dump After CSE //----- //
//! // -----// IR Dump After CSE Failed (cse) ('func.func' operation: @main) //----- //
//! // -----// IR Dump Before CanonicalizerPass: canonicalize{top-down=true} //----- //
//! ```

use super::layout::Key;
use memchr::{memchr, memmem, memrchr};
use std::ops::Range;

const MARK: &str = " IR Dump ";
const BRACKETS: [(&str, &str); 3] = [("// -----//", "//----- //"), ("// ***", "***"), ("***", "***")];

/// How far a heading's line may reach on either side of the mark. A pass's options can be a whole pipeline.
const REACH: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Before,
    After,
}

#[derive(Clone)]
pub struct Heading<'s> {
    /// From the opening bracket to the end of the line.
    pub range: Range<usize>,
    pub moment: Moment,
    /// As a pipeline names it, or else by its class.
    pub pass: &'s str,
    pub options: &'s str,
    pub has_failed: bool,
    /// The op that the pass ran on, where the dump is of the whole module around it.
    pub anchor: Option<Key<'s>>,
}

/// Whether the text, or any stretch of one, has several dumps. A single dump is a module as it stands.
pub fn is_log(text: &str) -> bool {
    headings(text).nth(1).is_some()
}

pub fn first_heading(text: &str) -> Option<Range<usize>> {
    Some(headings(text).next()?.range)
}

pub fn headings(text: &str) -> impl Iterator<Item = Heading<'_>> {
    let mut end = 0;
    memmem::find_iter(text.as_bytes(), MARK).filter_map(move |mark| {
        let heading = heading_at(text, mark).filter(|heading| heading.range.start >= end)?;
        end = heading.range.end;
        Some(heading)
    })
}

fn heading_at(text: &str, mark: usize) -> Option<Heading<'_>> {
    let (before, closing) =
        BRACKETS.iter().find_map(|(opening, closing)| Some((text[..mark].strip_suffix(opening)?, closing)))?;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let lead = &near[memrchr(b'\n', near.as_bytes()).map_or(0, |newline| newline + 1)..];
    // A test quotes a heading in a comment or a string. LLVM's own dumps, which are not MLIR, start with `;` or `#`.
    if lead.contains("//") || lead.contains('"') || matches!(lead.trim(), ";" | "#") {
        return None;
    }
    let rest = &text[mark..text.floor_char_boundary(mark + REACH)];
    let line = &rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
    let (moment, words) = line.strip_prefix(MARK)?.rsplit_once(closing)?.0.trim_end().split_once(' ')?;
    let moment = match moment {
        "Before" => Moment::Before,
        "After" => Moment::After,
        _ => return None,
    };
    let (words, anchor) = without_anchor(words);
    let (class, argument) = class_and_argument(words);
    let (class, has_failed) = class.strip_suffix(" Failed").map_or((class, false), |class| (class, true));
    let (argument, options) = argument.split_once('{').unwrap_or((argument, ""));
    let pass = if argument.is_empty() { class.rsplit("::").next()? } else { argument };
    let options = options.strip_suffix('}').unwrap_or(options).trim();
    Some(Heading { range: before.len()..mark + line.len(), moment, pass, options, has_failed, anchor })
}

fn without_anchor(words: &str) -> (&str, Option<Key<'_>>) {
    let split = || {
        let (words, anchor) = words.strip_suffix(')')?.rsplit_once(" ('")?;
        let (op, symbol) = anchor.split_once("' operation")?;
        Some((words, Some(Key::new(op, symbol.strip_prefix(": @")))))
    };
    split().unwrap_or((words, None))
}

fn class_and_argument(words: &str) -> (&str, &str) {
    let in_brackets = || words.strip_suffix(')')?.rsplit_once(" (");
    words.split_once(": ").or_else(in_brackets).unwrap_or((words.trim_end_matches(':'), ""))
}
