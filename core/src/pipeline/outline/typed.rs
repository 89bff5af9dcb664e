//! The passes that a text of the pipeline field has, as entries, and the style that it has them in.

use super::{Entry, Setting, Style};
use crate::diagnostic::{Result, ensure};
use crate::limits;
use crate::passes::{OptionKind, PASSES};
use crate::pipeline::Invocation;
use crate::pipeline::options::{append, appends, boolean, next_option};
use crate::pipeline::syntax::{self, ANY, Element, MODULE};

/// What a text says.
pub(super) struct Typed {
    pub invocation: Invocation,
    pub entries: Vec<Entry>,
    /// `None` if the text has no sign of one.
    pub style: Option<Style>,
}

impl Typed {
    pub fn of(text: &str) -> Result<Self> {
        let invocation = Invocation::from_text(text)?;
        let (mut entries, mut styles) = (Vec::new(), Vec::new());
        for call in invocation.calls() {
            ensure!(
                call.flags.is_empty() || call.pipeline.is_none(),
                "passes are given both by --pass-pipeline and by flags of their own"
            );
            entries.extend(call.flags.iter().map(|(name, options)| entry(name, options, &[])));
            let elements = syntax::parse(call.pipeline.as_deref().unwrap_or(""))?;
            let (style, elements) = match &elements[..] {
                [] => ((!call.flags.is_empty()).then_some(Style::Flags), &[][..]),
                [Element::Nest(MODULE | ANY, inner)] => (Some(Style::Nested), &inner[..]),
                elements => (Some(Style::Names), elements),
            };
            flatten(elements, &[], &mut entries);
            styles.extend(style);
        }
        // An edit gathers the passes of a pipe in its first call, and only a nest can say all that the other styles do.
        let style = styles.into_iter().reduce(|a, b| if a == b { a } else { Style::Nested });
        ensure!(entries.len() <= limits::PASSES, "the pipeline has more than the limit of {} passes", limits::PASSES);
        Ok(Self { invocation, entries, style })
    }
}

fn flatten(elements: &[Element], nest: &[&str], entries: &mut Vec<Entry>) {
    for element in elements {
        match element {
            Element::Pass(name, options) => entries.push(entry(name, options, nest)),
            Element::Nest(anchor, inner) => flatten(inner, &[nest, &[anchor]].concat(), entries),
        }
    }
}

fn entry(pass: &str, mut options: &str, nest: &[&str]) -> Entry {
    let known = PASSES.iter().find(|known| known.name == pass).map_or(&[][..], |known| known.options);
    let mut entry = Entry { nest: Some(nest.iter().map(|&anchor| anchor.into()).collect()), ..Entry::new(pass) };
    loop {
        let before = options;
        let Some((name, value)) = next_option(&mut options) else { return entry };
        let is_list = known.iter().any(|option| option.name == name && appends(option));
        if is_list && let Some(earlier) = entry.settings.iter_mut().find(|setting| setting.name == name) {
            append(&mut earlier.value, value);
            earlier.typed = None;
            continue;
        }
        let is_switch = known.iter().any(|option| option.name == name && matches!(option.kind, OptionKind::Flag));
        entry.settings.push(Setting {
            name: name.to_owned(),
            value: boolean(value).filter(|_| is_switch).map_or(value.to_owned(), |on| on.to_string()),
            typed: before.strip_suffix(options).map(|typed| typed.trim().to_owned()),
        });
    }
}
