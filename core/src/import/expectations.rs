//! The comments with which a test says what messages it expects: `// expected-error @+1 {{words}}`.
//!
//! The words are MLIR's, and ours differ, so only a message's line and severity count. Lines count from 1 within the part,
//! and a message that has none is on line 0.

use super::relocations::Relocations;
use crate::diagnostic::{Reason, Severity, Span};
use crate::pipeline::Settings;
use std::ops::Range;

const LEAD: &str = "expected-";

/// A note is no message of its own here, so it has no severity.
const KINDS: [(&str, Option<Severity>); 4] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("remark", Some(Severity::Remark)),
    ("note", None),
];

pub struct Expectation {
    /// `error`, `warning`, `remark` or `note`.
    pub kind: &'static str,
    pub severity: Option<Severity>,
    /// From `expected-` to the end of the line.
    pub comment: Span,
    /// How many lines below the comment the message is to be. `None` for `@unknown`.
    pub distance: Option<isize>,
    own_line: usize,
}

impl Expectation {
    /// `None` if it lies above the part.
    pub fn line(&self) -> Option<usize> {
        self.distance.map_or(Some(0), |distance| self.own_line.checked_add_signed(distance).filter(|&line| line > 0))
    }
}

/// Which severities each line has.
pub struct Marks(Vec<[bool; 3]>);

impl Marks {
    pub fn add(&mut self, line: Option<usize>, severity: Severity) {
        line.and_then(|line| self.0.get_mut(line)).into_iter().for_each(|marks| marks[severity as usize] = true);
    }

    pub fn has(&self, line: Option<usize>, severity: Severity) -> bool {
        line.and_then(|line| self.0.get(line)).is_some_and(|marks| marks[severity as usize])
    }
}

struct Line {
    start: usize,
    is_expectation: bool,
}

/// Those of one part of a source.
pub struct Expectations {
    pub all: Vec<Expectation>,
    /// What looks like one, but is a plain comment to `mlir-opt`.
    pub malformed: Vec<Span>,
    lines: Vec<Line>,
    relocations: Relocations,
}

enum Target {
    Distance(isize),
    Above,
    Below,
    Unknown,
}

impl Expectations {
    pub fn of(source: &str, part: Range<usize>, settings: &Settings) -> Self {
        let relocations = Relocations::of(source, part.clone(), settings);
        let (mut found, mut malformed, mut lines, mut start) = (Vec::new(), Vec::new(), Vec::new(), part.start);
        for text in source[part].split('\n') {
            let comment = |offset: usize| Span::from(start + offset..start + text.trim_end().len());
            let lead = text.split_once("{{").and_then(|(before_words, _)| before_words.rfind(LEAD));
            let read = lead.and_then(|offset| Some((offset, read(&text[offset..])?)));
            lines.push(Line { start, is_expectation: read.is_some() });
            match read {
                Some((offset, (kind, target))) => found.push((kind, target, comment(offset), lines.len())),
                None => malformed.extend(lead.map(comment)),
            }
            start += text.len() + 1;
        }
        // `@above` and `@below` go past other expectations.
        let plain = Vec::from_iter((1..=lines.len()).filter(|&line| !lines[line - 1].is_expectation));
        let settled = |((kind, severity), target, comment, own_line): (_, _, _, usize)| {
            let next = plain.partition_point(|&line| line < own_line);
            let to = |line: usize| line as isize - own_line as isize;
            let distance = match target {
                Target::Distance(distance) => Some(distance),
                Target::Above => Some(to(plain[..next].last().map_or(0, |&line| line))),
                Target::Below => Some(to(plain.get(next).map_or(lines.len() + 1, |&line| line))),
                Target::Unknown => None,
            };
            Expectation { kind, severity, comment, distance, own_line }
        };
        Self { all: found.into_iter().map(settled).collect(), malformed, lines, relocations }
    }

    /// `None` if the location of its op is in another file.
    pub fn line_of(&self, message: &Reason) -> Option<usize> {
        match message.span() {
            Some(span) if self.relocations.in_other_file.contains(&span) => None,
            Some(span) if !self.relocations.unknown.contains(&span) => {
                Some(self.lines.partition_point(|it| it.start <= span.start as usize))
            }
            _ => Some(0),
        }
    }

    pub fn no_marks(&self) -> Marks {
        Marks(vec![[false; 3]; self.lines.len() + 1])
    }

    /// Where messages are expected.
    pub fn marks(&self) -> Marks {
        let mut marks = self.no_marks();
        let expected = self.all.iter().filter_map(|it| Some((it.line(), it.severity?)));
        expected.for_each(|(line, severity)| marks.add(line, severity));
        marks
    }
}

/// Reads `expected-KIND[-re] [@TARGET] {{words}}`, which must end the line.
fn read(text: &str) -> Option<((&'static str, Option<Severity>), Target)> {
    let text = text.strip_prefix(LEAD)?;
    let (kind, rest) = KINDS.into_iter().find_map(|kind| Some((kind, text.strip_prefix(kind.0)?)))?;
    let rest = rest.strip_prefix("-re").unwrap_or(rest);
    let (target, words) = rest.split_once("{{")?;
    words.trim_end().strip_suffix("}}")?;
    let target = match target.trim() {
        "" => Target::Distance(0),
        "@above" => Target::Above,
        "@below" => Target::Below,
        "@unknown" => Target::Unknown,
        other => Target::Distance(other.strip_prefix('@').filter(|it| it.starts_with(['+', '-']))?.parse().ok()?),
    };
    Some((kind, target))
}
