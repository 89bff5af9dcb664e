//! Takes off what a terminal or a CI log has added to a text: colour codes, and the time before each line.
//!
//! Every line keeps its number. Valid IR is never changed: none has an escape character outside strings and comments, and
//! none starts a line with a time.

use super::lexer;

const ESCAPE: &str = "\x1b";

/// How far into a line the names of a job and its step may reach.
const JOB_AND_STEP_BYTES: usize = 300;

/// `None` if nothing was added.
pub fn undecorated(text: &str) -> Option<String> {
    let is_coloured = text.contains('\x1b') && lexer::code(text).any(|token| token.text == ESCAPE);
    if !is_coloured && text.lines().all(|line| after_timestamp(line).is_none()) {
        return None;
    }
    let mut plain = String::with_capacity(text.len());
    // Line by line, so that a code which was cut short cannot swallow the lines after it.
    for line in text.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let uncoloured = is_coloured.then(|| anstream::adapter::strip_str(content).to_string());
        let uncoloured = uncoloured.as_deref().unwrap_or(content);
        plain.extend([after_timestamp(uncoloured).unwrap_or(uncoloured), &line[content.len()..]]);
    }
    Some(plain)
}

/// The rest of a line that starts like `2026-03-01T09:30:00.1234567Z`, `[2026-03-01 09:30:00,123]` or `09:30:00`.
fn after_timestamp(line: &str) -> Option<&str> {
    after_time(line).or_else(|| after_time(after_job_and_step(line)?))
}

/// GitHub's command line puts these two columns before the time.
fn after_job_and_step(line: &str) -> Option<&str> {
    let mut tabs = line.bytes().take(JOB_AND_STEP_BYTES).enumerate().filter(|&(_, byte)| byte == b'\t');
    let (columns, rest) = line.split_at(tabs.nth(1)?.0 + 1);
    (!columns.contains("//") && !columns.contains('"')).then_some(rest)
}

fn after_time(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('\u{feff}');
    let (rest, closing) = line.strip_prefix('[').map_or((line, ""), |rest| (rest, "]"));
    let rest = skip(rest, &["0000-00-00T", "0000-00-00 ", "0000/00/00 "]).unwrap_or(rest);
    let rest = skip(rest, &["00:00:00"])?;
    let rest = skip(rest, &[".0", ",0"]).map_or(rest, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    let rest = skip(rest, &["Z", "+00:00", "-00:00", "+0000", "-0000"]).unwrap_or(rest).strip_prefix(closing)?;
    // GitLab adds the number and the kind of the stream.
    skip(rest, &[" 00O ", " 00E ", " 00O+", " 00E+", ": ", " ", "\t"]).or(rest.is_empty().then_some(rest))
}

/// The text after the first of the shapes that it starts with. In a shape, `0` stands for any digit.
fn skip<'t>(text: &'t str, shapes: &[&str]) -> Option<&'t str> {
    let fits = |(wanted, byte): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    shapes.iter().find_map(|shape| text.get(shape.len()..).filter(|_| shape.bytes().zip(text.bytes()).all(fits)))
}
