//! The pages of the manual, as Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::path::Path;

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[derive(Clone)]
pub struct Page {
    /// From the repository's root.
    pub path: String,
    pub text: String,
}

/// The text of a code block or a heading.
pub struct Passage {
    pub line: usize,
    pub text: String,
}

impl Page {
    pub fn all() -> std::io::Result<Vec<Self>> {
        let mut paths = vec!["README.md".to_owned()];
        for folder in ["docs", "docs/reference"] {
            for entry in std::fs::read_dir(Path::new(REPOSITORY).join(folder))? {
                paths.push(format!("{folder}/{}", entry?.file_name().display()));
            }
        }
        paths.sort();
        paths.into_iter().filter(|path| path.ends_with(".md")).map(Self::read).collect()
    }

    pub fn read(path: String) -> std::io::Result<Self> {
        Ok(Self { text: std::fs::read_to_string(Path::new(REPOSITORY).join(&path))?, path })
    }

    /// Each with the line that it starts on.
    pub fn events(&self) -> impl Iterator<Item = (usize, Event<'_>)> {
        let line_ends: Vec<_> = self.text.match_indices('\n').map(|(offset, _)| offset).collect();
        let events = Parser::new_ext(&self.text, Options::ENABLE_TABLES).into_offset_iter();
        events.map(move |(event, range)| (line_ends.partition_point(|&end| end < range.start) + 1, event))
    }

    pub fn code_blocks(&self) -> Vec<Passage> {
        self.passages(|tag| matches!(tag, Tag::CodeBlock(_)))
    }

    pub fn headings(&self) -> Vec<Passage> {
        self.passages(|tag| matches!(tag, Tag::Heading { .. }))
    }

    fn passages(&self, is_wanted: fn(&Tag) -> bool) -> Vec<Passage> {
        let mut passages = Vec::new();
        let mut open: Option<(TagEnd, Passage)> = None;
        for (line, event) in self.events() {
            match (event, &mut open) {
                (Event::Start(tag), None) if is_wanted(&tag) => {
                    open = Some((tag.to_end(), Passage { line, text: String::new() }));
                }
                (Event::Text(text) | Event::Code(text), Some((_, passage))) => passage.text.push_str(&text),
                (Event::End(tag), Some((end, _))) if tag == *end => passages.extend(open.take().map(|it| it.1)),
                _ => {}
            }
        }
        passages
    }
}
