//! Finds lines and columns without reading a line from its start, since a whole module may stand on one.
//!
//! Both count from 0 here. A column counts characters, and a byte-order mark at the start of a line is none.

/// The bytes from one count of characters to the next, and so the most that a search reads.
const STRIDE: usize = 256;

/// Each method takes the text that the index was made of.
pub struct LineIndex {
    /// The offset of each line.
    starts: Vec<usize>,
    /// How many characters start before each multiple of [`STRIDE`].
    counts: Vec<usize>,
}

fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| starts_character(byte)).count()
}

impl LineIndex {
    pub fn of(text: &str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        let (mut counts, mut total) = (vec![0], 0);
        for stride in text.as_bytes().chunks(STRIDE) {
            total += characters(stride);
            counts.push(total);
        }
        Self { starts, counts }
    }

    /// The line and the column of an offset within the text.
    pub fn locate(&self, text: &str, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let first = self.first_column(text, line).min(offset);
        (line, self.characters_before(text, offset) - self.characters_before(text, first))
    }

    /// Empty past the end of the line, or of the text.
    pub fn rest_of_line<'t>(&self, text: &'t str, line: usize, column: usize) -> &'t str {
        if line >= self.starts.len() {
            return "";
        }
        let start = self.offset_of(text, self.characters_before(text, self.first_column(text, line)) + column);
        let end = self.starts.get(line + 1).map_or(text.len(), |next| next - 1);
        let rest = &text[start.min(end)..end];
        rest.strip_suffix('\r').unwrap_or(rest)
    }

    fn first_column(&self, text: &str, line: usize) -> usize {
        text.len() - text[self.starts[line]..].trim_start_matches('\u{feff}').len()
    }

    fn characters_before(&self, text: &str, offset: usize) -> usize {
        self.counts[offset / STRIDE] + characters(&text.as_bytes()[offset - offset % STRIDE..offset])
    }

    /// Where the character of that number starts, or else the end of the text.
    fn offset_of(&self, text: &str, character: usize) -> usize {
        let stride = self.counts.partition_point(|&count| count <= character) - 1;
        let mut starts = (stride * STRIDE..text.len()).filter(|&at| starts_character(text.as_bytes()[at]));
        starts.nth(character - self.counts[stride]).unwrap_or(text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_reading_from_the_start_finds() {
        let long = "a→é😀".repeat(STRIDE / 2);
        let text = format!("\u{feff}{long}\r\n\nb\n{long}");
        let index = LineIndex::of(&text);
        for (line, whole) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let start = whole.as_ptr().addr() - text.as_ptr().addr();
            for (column, at) in whole.char_indices().map(|(at, _)| at).chain([whole.len()]).enumerate() {
                assert_eq!(index.locate(&text, start + at), (line, column));
                assert_eq!(index.rest_of_line(&text, line, column), &whole[at..]);
            }
            assert_eq!(index.rest_of_line(&text, line, text.len()), "");
        }
        assert_eq!((index.locate(&text, 0), index.rest_of_line(&text, 4, 0)), ((0, 0), ""));
    }
}
