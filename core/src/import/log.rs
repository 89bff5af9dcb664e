//! Takes off what a terminal or a CI log has added to a text: colour codes, and the time or the mark before each line.
//!
//! Every line keeps its number. Valid IR is never changed: none has an escape character outside strings and comments, and
//! none starts a line with a time or with such a mark.

use super::lexer;

const ESCAPE: &str = "\x1b";

/// How far into a line the names of a job and its step may reach.
const JOB_AND_STEP_BYTES: usize = 300;

/// What may stand before a time of day and after it, as the shapes that [`skip`] takes.
const DATES: [&str; 7] =
    ["0000-00-00T", "0000-00-00 ", "0000/00/00 ", "00/00/0000 ", "???, 00 ??? 0000 ", "??? 00 ", "???  0 "];
const ZONES: [&str; 9] = ["Z", "+00:00", "-00:00", "+0000", "-0000", " GMT", " UTC", " AM", " PM"];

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
    after_time(line).or_else(|| after_time(after_job_and_step(line)?)).or_else(|| after_mark(line))
}

/// lit puts `# | ` before what a command printed, and Docker its step and the seconds since that began: `#12 3.456 `.
fn after_mark(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?;
    let after_digits = |text| Some(str::trim_start_matches(skip(text, &["0"])?, |c: char| c.is_ascii_digit()));
    let after_seconds = || after_digits(after_digits(after_digits(rest)?.strip_prefix(' ')?)?.strip_prefix('.')?);
    let rest = rest.strip_prefix(" |").or_else(after_seconds)?;
    rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))
}

/// GitHub's command line puts these two columns before the time.
fn after_job_and_step(line: &str) -> Option<&str> {
    let mut tabs = memchr::memchr_iter(b'\t', &line.as_bytes()[..line.len().min(JOB_AND_STEP_BYTES)]);
    let (columns, rest) = line.split_at(tabs.nth(1)? + 1);
    (!columns.contains("//") && !columns.contains('"')).then_some(rest)
}

fn after_time(line: &str) -> Option<&str> {
    let line = Some(line.trim_start_matches('\u{feff}')).filter(|line| !line.starts_with(' '))?;
    let (rest, closing) = line.strip_prefix('[').map_or((line, ""), |rest| (rest, "]"));
    let rest = skip(rest, &DATES).unwrap_or(rest);
    let rest = skip(rest, &["00:00:00", "0:00:00"])?;
    let rest = skip(rest, &[".0", ",0"]).map_or(rest, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    let rest = skip(rest, &ZONES).unwrap_or(rest).strip_prefix(closing)?;
    // GitLab adds the number and the kind of the stream.
    skip(rest, &[" 00O ", " 00E ", " 00O+", " 00E+", ": ", " ", "\t"]).or(rest.is_empty().then_some(rest))
}

/// The text after the first of the shapes that it starts with. In a shape, `0` stands for any digit and `?` for any letter.
fn skip<'t>(text: &'t str, shapes: &[&str]) -> Option<&'t str> {
    let fits = |(wanted, byte): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        b'?' => byte.is_ascii_alphabetic(),
        _ => byte == wanted,
    };
    shapes.iter().find_map(|shape| text.get(shape.len()..).filter(|_| shape.bytes().zip(text.bytes()).all(fits)))
}
