//! The pipeline field as a list of passes that can be rearranged, and written back in the style that it was typed in.
//!
//! Unlike a schedule, an outline has what was written: a named pipeline is one entry, and so is a misspelt pass.

mod catalog;
mod read;
mod switched_off;
mod typed;
mod words;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use catalog::catalog;
pub use catalog::{Control, OptionInfo, PassInfo};
pub(crate) use read::read;
pub use switched_off::SwitchedOff;
pub(crate) use write::write;

/// A pipeline as the page stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub text: String,
    pub switched_off: Vec<SwitchedOff>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub field: Field,
    pub entries: Vec<Entry>,
    /// Why the text cannot run, although its passes could be told apart.
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub settings: Vec<Setting>,
    /// The ops that it is nested in, below the top module. `None` for a new pass, which nests like the one before it.
    pub nest: Option<Vec<String>>,
    pub on: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    /// For a switch, `true` or `false` however it was spelled.
    pub value: String,
    /// The whole setting as it was typed, until it is changed.
    pub typed: Option<String>,
}

impl Entry {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), settings: Vec::new(), nest: None, on: true }
    }

    /// The value that the text gives an option. The last one counts.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.settings.iter().rfind(|setting| setting.name == option).map(|setting| setting.value.as_str())
    }

    /// With `None`, the option is left to its default.
    pub fn set(&mut self, option: &str, value: Option<String>) {
        let place = self.settings.iter().position(|setting| setting.name == option).unwrap_or(self.settings.len());
        self.settings.retain(|setting| setting.name != option);
        if let Some(value) = value {
            self.settings.insert(place, Setting { name: option.to_owned(), value, typed: None });
        }
    }

    /// As `name=value name=value`.
    pub fn options(&self) -> String {
        let spelled = |Setting { name, value, typed }: &Setting| match typed {
            Some(typed) => typed.clone(),
            None if value.contains(' ') => format!("{name}={{{value}}}"),
            None => format!("{name}={value}"),
        };
        self.settings.iter().map(spelled).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// `builtin.module(func.func(a,b))`
    Nested,
    /// `a,b`
    Names,
    /// `--a --b`
    Flags,
}
