//! Reads a pass's options: `name=value name`.

use super::syntax::group_end;
use crate::diagnostic::{Result, reason};
use crate::passes::{OptionKind, Pass, PassOption};
use crate::rewrite::Settings;

pub(super) fn defaults(pass: &Pass) -> Settings {
    Settings(pass.options.iter().map(|option| (option.name, option.default.to_owned())).collect())
}

pub(super) fn settings(pass: &Pass, text: &str) -> Result<Settings> {
    let mut settings = defaults(pass);
    for Mention { name, value, .. } in each_option(text) {
        let Some(index) = pass.options.iter().position(|option| option.name == name) else {
            let names: Vec<_> = pass.options.iter().map(|option| option.name).collect();
            let known =
                if names.is_empty() { "it has no options".into() } else { format!("it has {}", names.join(", ")) };
            return Err(reason!("{} has no option '{name}'", pass.name).note(known).suggest(name, names));
        };
        let option = &pass.options[index];
        let value = checked(pass, option.kind, value)
            .map_err(|reason| reason.after(&format!("the option {name} of {} ", pass.name)))?;
        let setting = &mut settings.0[index].1;
        if appends(option) { append(setting, &value) } else { *setting = value }
    }
    Ok(settings)
}

/// Whether a second mention of the option adds to the first, as MLIR's lists do. Those all start empty; the inliner's
/// `default-pipeline`, which does not, is one string there.
pub(super) fn appends(option: &PassOption) -> bool {
    matches!(option.kind, OptionKind::Integers | OptionKind::ListOf(_) | OptionKind::RuleNames)
        && option.default.is_empty()
}

pub(super) fn append(list: &mut String, more: &str) {
    list.extend([if list.is_empty() || more.is_empty() { "" } else { "," }, more]);
}

/// One option in a pass's text.
pub(super) struct Mention<'t> {
    pub name: &'t str,
    pub value: &'t str,
    /// Both, with any braces or quotes.
    pub typed: &'t str,
}

pub(super) fn each_option(mut text: &str) -> impl Iterator<Item = Mention<'_>> {
    std::iter::from_fn(move || {
        let before = text;
        let (name, value) = next_option(&mut text)?;
        Some(Mention { name, value, typed: before[..before.len() - text.len()].trim() })
    })
}

pub(super) fn next_option<'t>(rest: &mut &'t str) -> Option<(&'t str, &'t str)> {
    let text = Some(rest.trim_start()).filter(|text| !text.is_empty())?;
    let (name, after) = text.split_at(text.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(text.len()));
    let value;
    (value, *rest) = match after.strip_prefix('=') {
        None => ("", after),
        Some(after) => match group_end(after).filter(|_| after.starts_with(['{', '"', '\''])) {
            Some(end) => (&after[1..end], &after[end + 1..]),
            None => after.split_at(after.find(char::is_whitespace).unwrap_or(after.len())),
        },
    };
    Some((name, value))
}

pub(super) fn boolean(value: &str) -> Option<bool> {
    match value {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// The value in its one spelling.
fn checked(pass: &Pass, kind: OptionKind, value: &str) -> Result<String> {
    let list = |known: &[&str]| {
        let words = value.split(',').map(str::trim).filter(|word| !word.is_empty());
        Ok(words.map(|word| one_of(word, known)).collect::<Result<Vec<_>>>()?.join(","))
    };
    match kind {
        OptionKind::Flag => {
            Ok(boolean(value).ok_or_else(|| reason!("must be true or false, not '{value}'"))?.to_string())
        }
        OptionKind::Integer => {
            Ok(value.parse::<i64>().map_err(|_| reason!("must be an integer, not '{value}'"))?.to_string())
        }
        OptionKind::Number => {
            let number = value.parse::<f64>().ok().filter(|number| number.is_finite());
            Ok(number.ok_or_else(|| reason!("must be a number, not '{value}'"))?.to_string())
        }
        OptionKind::Integers => {
            let each = value.split_terminator(',').map(|entry| checked(pass, OptionKind::Integer, entry.trim()));
            Ok(each.collect::<Result<Vec<_>>>()?.join(","))
        }
        OptionKind::OneOf(known) => one_of(value, known).map(str::to_owned),
        OptionKind::ListOf(known) => list(known),
        OptionKind::RuleNames => list(&pass.all_rules().map(|rule| rule.name).collect::<Vec<_>>()),
    }
}

/// A number as `mlir-opt` prints it in a pipeline, such as `3.000000e-01`, unless that would change it.
pub(super) fn in_powers_of_ten(number: &str) -> String {
    let spelled = |exact: f64| {
        let rounded = format!("{exact:.6e}");
        let (digits, power) = rounded.split_once('e').filter(|_| rounded.parse() == Ok(exact))?;
        Some(format!("{digits}e{:+03}", power.parse::<i32>().ok()?))
    };
    number.parse().ok().and_then(spelled).unwrap_or_else(|| number.to_owned())
}

fn one_of<'w>(word: &'w str, known: &[&str]) -> Result<&'w str> {
    if known.contains(&word) {
        return Ok(word);
    }
    Err(reason!("cannot be '{word}'")
        .note(format!("it takes {}", known.join(", ")))
        .suggest(word, known.iter().copied()))
}
