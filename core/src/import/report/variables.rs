//! The variables of a pasted script, which often hold its flags or its pipeline.
//!
//! Only a quoted value on lines of its own counts, and nothing is ever run or read from the environment. A variable
//! without such a value stays as it is written.

/// Substitutions may add this many bytes to the commands, so that they cannot multiply without end.
pub(super) const SUBSTITUTED_BYTES: usize = 1 << 16;
/// How many of a test's `DEFINE` lines, or of a script's variables, are followed.
pub(super) const DEFINITIONS: usize = 32;

/// What a script has assigned so far, as in `PASSES="--cse --canonicalize"`.
#[derive(Default)]
pub(super) struct Variables<'l> {
    values: Vec<(&'l str, String)>,
    added_bytes: usize,
}

impl<'l> Variables<'l> {
    /// Takes the line, and those below it that its quotes hold, if it is an assignment and no more.
    pub fn assign(&mut self, line: &'l str, below: &mut (impl Iterator<Item = &'l str> + Clone)) -> bool {
        let Some((name, start)) = line.trim_start_matches("$ ").trim_start_matches("export ").split_once('=') else {
            return false;
        };
        let Some(quote) = start.chars().next().filter(|first| matches!(first, '"' | '\'')) else { return false };
        if name.is_empty() || !name.chars().all(is_in_name) || self.values.len() == DEFINITIONS {
            return false;
        }
        let (mut value, mut line, mut rest) = (String::new(), &start[1..], below.clone());
        while !line.contains(quote) {
            value.extend([line.trim_end_matches('\\'), " "]);
            let Some(next) = rest.next().filter(|next| !next.is_empty()) else { return false };
            line = next;
        }
        let Some((last, "")) = line.split_once(quote) else { return false };
        let value = self.expand(&(value + last));
        self.values.push((name, value));
        *below = rest;
        true
    }

    /// With the value for each `$NAME` and `${NAME}` that has one.
    pub fn expand(&mut self, text: &str) -> String {
        let mut pieces = text.split('$');
        let mut expanded = String::from_iter(pieces.next());
        for piece in pieces {
            let braced = piece.strip_prefix('{').and_then(|inner| inner.split_once('}'));
            let (name, rest) =
                braced.unwrap_or_else(|| piece.split_at(piece.find(|c| !is_in_name(c)).unwrap_or(piece.len())));
            match self.values.iter().rfind(|(known, _)| *known == name) {
                Some((_, value)) if self.added_bytes + value.len() <= SUBSTITUTED_BYTES => {
                    self.added_bytes += value.len();
                    expanded.extend([value, rest]);
                }
                _ => expanded.extend(["$", piece]),
            }
        }
        expanded
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
