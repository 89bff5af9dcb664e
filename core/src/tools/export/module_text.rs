//! The text of a run's module for another tool: the user's own wherever that tool can read it, and else printed anew.

use crate::dialects::{self, GRAMMAR};
use crate::import::module::read;
use crate::stages::{Part, Run};
use crate::text::{self, PrintOptions};

/// As `mlir-opt` 22 can read it.
pub fn for_mlir_opt(run: &Run) -> String {
    joined(run, |part, written| {
        let will_do = !part.was_upgraded && !written.contains(is_unusual);
        if will_do { None } else { reprinted(run, part, None) }
    })
}

/// Printed anew, without the elements of any constant that has more than `most_elements`.
pub fn elided(run: &Run, most_elements: Option<u64>) -> String {
    joined(run, |part, _| reprinted(run, part, most_elements))
}

/// The source, with another text for each part that `rewritten` has one for.
fn joined(run: &Run, rewritten: impl Fn(&Part, &str) -> Option<String>) -> String {
    let text_of = |part: &Part| {
        let written = run.stages.source.text[part.range.clone()].replace("\r\n", "\n");
        let text = rewritten(part, &written).unwrap_or_else(|| written.replace(is_unusual, " "));
        format!("{}\n", text.trim_start_matches('\n').trim_end())
    };
    let texts: Vec<_> = run.stages.parts.iter().map(text_of).collect();
    match &run.pipeline.settings.split_marker {
        Some(marker) => texts.join(&format!("\n{marker}\n\n")),
        None => texts.concat(),
    }
}

/// Whether `mlir-opt` would refuse the character, or a terminal act on it.
fn is_unusual(c: char) -> bool {
    let invisible =
        c.is_control() || c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}');
    invisible && !matches!(c, ' ' | '\t' | '\n')
}

/// The part once upgraded, if it can be read. Only the generic form can show an invalid module.
fn reprinted(run: &Run, part: &Part, most_elements: Option<u64>) -> Option<String> {
    let module = read(&run.stages.source.text, part.range.clone(), &run.pipeline.settings).ok()?;
    let options = PrintOptions {
        generic: dialects::verify(&module).is_err(),
        elide_elements_over: most_elements,
        // A resource's limit is in hex digits, of which a 32-bit element has 8.
        elide_resources_over: most_elements.map(|most| most * 8),
        ..PrintOptions::default()
    };
    Some(text::print(&module, module.root, &GRAMMAR, options))
}
