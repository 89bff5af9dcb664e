//! Small helps for wording a message.

use crate::limits::MESSAGE_BYTES;

/// Comparing two names takes the product of their lengths, and nobody mistypes a longer one.
const LONGEST_MISTYPED: usize = 200;

/// The text without its middle, if it is too long to read. Through aliases, a short source can name a type of 100 MB.
pub fn abridged(text: String) -> String {
    if text.len() <= MESSAGE_BYTES {
        return text;
    }
    let [head, tail] = [MESSAGE_BYTES / 2, text.len() - MESSAGE_BYTES / 2].map(|at| text.floor_char_boundary(at));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// How many slips turn `name` into `written`, if they are few enough for a typo.
pub fn typo_distance(written: &str, name: &str) -> Option<usize> {
    let tolerance = (written.len() / 4).clamp(1, 4);
    let may_be_near = name.len().abs_diff(written.len()) <= tolerance && written.len() <= LONGEST_MISTYPED;
    may_be_near.then(|| strsim::osa_distance(written, name)).filter(|&distance| distance <= tolerance)
}

/// The name among `known` that `written` is most likely a typo of.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    known.into_iter().filter_map(|name| Some((typo_distance(written, name)?, name))).min().map(|(_, name)| name)
}

/// "1 operand", "2 operands".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
