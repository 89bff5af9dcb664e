//! From a list of passes to the field's text.

use super::read::read;
use super::typed::Typed;
use super::{Entry, Field, Outline, Style, SwitchedOff, words};
use crate::diagnostic::{Result, ensure};
use crate::passes::{PASSES, Scope};
use crate::pipeline::Invocation;
use crate::pipeline::named::named_pipeline;
use crate::pipeline::shell::{as_typed, quoted};
use crate::pipeline::spelling::{self, Spacing, Written};
use crate::pipeline::syntax::{FUNCTION, MODULE};

const NO_PASSES: &str = "--pass-pipeline='builtin.module()'";

/// `model` with `entries` for its passes, in its style and with its other flags. The outline has the same entries in
/// the same order, each with its nest.
pub fn write(model: &Field, mut entries: Vec<Entry>, as_mlir_22: bool) -> Result<Outline> {
    let typed = Typed::of(&model.text)?;
    let as_mlir_22 = as_mlir_22 || typed.invocation.settings.as_mlir_22;
    let unchanged = entries.iter().filter(|entry| entry.on).eq(&typed.entries);
    let style = style_for(model, &typed, &entries, as_mlir_22);
    nest(&mut entries, style, as_mlir_22);

    let in_text: Vec<_> = entries.iter().filter(|entry| entry.on).cloned().collect();
    let text = if unchanged { model.text.clone() } else { rewritten(&as_typed(&model.text), &typed, &in_text, style)? };
    let (mut switched_off, mut position) = (Vec::new(), 0);
    for entry in &entries {
        if entry.on {
            position += 1;
        } else {
            let pass = spelled(std::slice::from_ref(entry), style, Spacing::Tight);
            switched_off.push(SwitchedOff::at(position, pass, &in_text));
        }
    }
    Ok(Outline { entries, ..read(Field { text, switched_off }, as_mlir_22)? })
}

fn style_for(model: &Field, typed: &Typed, entries: &[Entry], as_mlir_22: bool) -> Style {
    let style = typed.style.or_else(|| model.switched_off.first()?.style()).unwrap_or(Style::Nested);
    let needs_nest = |entry: &Entry| entry.on && scope(entry) == Scope::FunctionLike;
    // A flag has no way to say where it nests.
    if style == Style::Flags && as_mlir_22 && entries.iter().any(needs_nest) { Style::Nested } else { style }
}

fn scope(entry: &Entry) -> Scope {
    let otherwise = if named_pipeline(&entry.name).is_some() { Scope::Module } else { Scope::Any };
    PASSES.iter().find(|pass| pass.name == entry.name).map_or(otherwise, |pass| pass.scope)
}

/// Leaves each pass in its nest, unless it cannot run there.
fn nest(entries: &mut [Entry], style: Style, as_mlir_22: bool) {
    let mut previous = Vec::new();
    for entry in entries {
        let mut nest = entry.nest.take().unwrap_or(previous);
        let in_function = nest.last().is_some_and(|anchor| anchor == FUNCTION);
        let in_module = nest.last().is_none_or(|anchor| anchor == MODULE);
        match scope(entry) {
            _ if style == Style::Flags => nest.clear(),
            Scope::Module if in_function => drop(nest.pop()),
            Scope::Function if in_module && style == Style::Nested => nest.push(FUNCTION.into()),
            Scope::FunctionLike if in_module && (style == Style::Nested || as_mlir_22) => nest.push(FUNCTION.into()),
            _ => {}
        }
        previous = nest.clone();
        entry.nest = Some(nest);
    }
}

fn rewritten(model: &str, typed: &Typed, entries: &[Entry], style: Style) -> Result<String> {
    let invocation = &typed.invocation;
    let spaced = invocation.calls().flat_map(|call| &call.pipeline).any(|pipeline| pipeline.contains(", "));
    let spacing = if spaced { Spacing::Spaced } else { Spacing::Tight };
    let text = match style {
        _ if invocation.is_bare() && model.trim().contains('\n') => spelled(entries, style, Spacing::Lines),
        _ if invocation.is_bare() => spelled(entries, style, spacing),
        Style::Flags => words::replace_passes(model, invocation, &spelled(entries, style, spacing)),
        Style::Nested | Style::Names => {
            let flag = format!("--pass-pipeline={}", quoted(&spelled(entries, style, spacing)));
            words::replace_passes(model, invocation, &flag)
        }
    };
    // A tool's name with no flag after it would be read as a pass.
    let is_lone_tool = !invocation.is_bare() && !text.is_empty() && Invocation::from_text(&text)?.is_bare();
    let text = if is_lone_tool { words::replace_passes(model, invocation, NO_PASSES) } else { text };
    let names = |entries: &[Entry]| entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>();
    ensure!(
        names(&Typed::of(&text)?.entries) == names(entries),
        "the passes cannot be told from the rest of this command, so change them in the text"
    );
    Ok(text)
}

fn spelled(entries: &[Entry], style: Style, spacing: Spacing) -> String {
    let steps: Vec<_> = entries.iter().map(step).collect();
    let flag = |Written { name, options, .. }: &Written| match options.as_str() {
        "" => format!("--{name}"),
        options => format!("--{name}={}", quoted(options)),
    };
    match style {
        Style::Nested => spelling::in_module(&steps, spacing),
        Style::Names => spelling::bare(&steps, spacing),
        Style::Flags => steps.iter().map(flag).collect::<Vec<_>>().join(" "),
    }
}

fn step(entry: &Entry) -> Written {
    let path = entry.nest.iter().flatten().cloned().collect();
    Written { name: entry.name.clone(), options: entry.options(), path }
}
