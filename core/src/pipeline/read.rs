//! Reads an [`Invocation`] from the words of a command line, or from the text of the page's pipeline field.

use super::command::{NOT_TAKEN, PIPE, WITH_VALUE, calls_in, chained};
use super::flags::{Action, FLAGS};
use super::invocation::{Invocation, Passes, Typed};
use super::lacking::{self, Treatment};
use super::options::boolean;
use super::shell::{self, Token};
use crate::diagnostic::{Result, reason, refuse};

impl Invocation {
    /// Flags take one dash or two. One that is neither ours nor a general one of `mlir-opt` is taken for a pass.
    pub fn from_words(words: impl IntoIterator<Item = String>) -> Result<Self> {
        Self::default().with_words(words)
    }

    /// A link's or a report's flags, and then the user's. Their passes run after these, whichever spelling each side
    /// has, except that one `--pass-pipeline` replaces another, as on any command line.
    pub fn followed_by(self, words: Vec<String>) -> Result<Self> {
        let replaces = self.typed.last_call.pipeline.is_some()
            && Self::from_words(words.clone())?.typed.last_call.pipeline.is_some();
        self.with_words((!replaces).then(|| PIPE.to_owned()).into_iter().chain(words))
    }

    /// As if these words followed on the command line. After [`PIPE`], passes belong to another call.
    fn with_words(self, words: impl IntoIterator<Item = String>) -> Result<Self> {
        let (mut invocation, mut words) = (self, words.into_iter());
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches(|c| c == '-' || shell::is_typeset_dash(c));
            if word == "--" {
                invocation.command.inputs.extend(words.by_ref());
            } else if let Some(filter) = word.strip_prefix(PIPE) {
                invocation.typed.earlier_calls.push(std::mem::take(&mut invocation.typed.last_call));
                invocation.typed.filters.extend((!filter.is_empty()).then(|| filter.to_owned()));
            } else if flag == word || flag.is_empty() {
                invocation.command.inputs.push(word);
            } else {
                let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
                invocation.take_flag(&shell::as_typed(name), value, &mut words)?;
            }
        }
        Ok(invocation)
    }

    fn take_flag(&mut self, name: &str, value: Option<&str>, words: &mut dyn Iterator<Item = String>) -> Result {
        let name = match name {
            "p" => "pass-pipeline",
            "h" => "help",
            _ => name,
        };
        let action = FLAGS.iter().find(|flag| flag.name == name).map(|flag| &flag.action);
        let following = if value.is_none() && WITH_VALUE.contains(&name) { words.next() } else { None };
        let value = value.or(following.as_deref());
        // A log's path names the input, which is no part of a pipeline.
        let as_typed =
            value.filter(|_| name != "from-log").map_or(format!("--{name}"), |value| format!("--{name}={value}"));
        if action.is_some() && !matches!(name, "pass-pipeline" | "preset") && !NOT_TAKEN.contains(&name) {
            self.typed.own_flags.push(as_typed.clone());
        }
        match action {
            None => match lacking::general_flag(name) {
                Some(Treatment::Dropped) => self.typed.dropped.push(format!("--{name}")),
                Some(Treatment::Ignored) => {
                    self.typed.ignored.push(format!("--{name}"));
                    self.typed.own_flags.push(as_typed);
                }
                Some(Treatment::Refused) => {
                    return Err(reason!("--{name} is a flag of mlir-opt that Stepdown lacks").help("leave it out"));
                }
                None => self.typed.last_call.flags.push((name.to_owned(), shell::as_typed(value.unwrap_or("")))),
            },
            Some(Action::OptionalValue(_, set)) => set(self, value)?,
            Some(Action::Switch(set)) => {
                set(self, boolean(value.unwrap_or("")).ok_or_else(|| reason!("--{name} can only be true or false"))?)
            }
            Some(Action::Value(wanted, set)) => {
                set(self, value.ok_or_else(|| reason!("--{name} needs a value: {wanted}"))?)?;
            }
        }
        Ok(())
    }

    /// From the text of the page's pipeline field, and its switch.
    pub(crate) fn from_field(text: &str, as_mlir_22: bool) -> Result<Self> {
        let mut invocation = Self::from_text(text)?;
        invocation.settings.as_mlir_22 |= as_mlir_22;
        Ok(invocation)
    }

    /// A pipeline as people write one: flags, a whole command, `builtin.module(...)`, or names with commas.
    pub fn from_text(text: &str) -> Result<Self> {
        let text = shell::on_one_line(text);
        if !text.trim_start().starts_with('-') {
            let words = chained(calls_in(&text));
            if !words.is_empty() {
                return Self::from_words(words);
            }
            let last_call = Passes { pipeline: Some(text), is_bare: true, flags: Vec::new() };
            return Ok(Self { typed: Typed { last_call, ..Typed::default() }, ..Self::default() });
        }
        if shell::tokens(&text).contains(&Token::Pipe) {
            return Self::from_words(chained(calls_in(&format!("mlir-opt {text}"))));
        }
        let Some(words) = shlex::split(&text) else { refuse!("a quote in the pipeline is never closed") };
        let invocation = Self::from_words(words)?;
        match invocation.command.inputs.first() {
            Some(word) => Err(reason!("'{word}' stands among flags, but is not one")
                .help("start each pass with '--', and put quotes around options that have spaces")),
            None if invocation.command.test.is_some() => {
                refuse!("--test runs a program, which only stepdown-opt does, and only from its own command line")
            }
            None if invocation.command.names_result_files() => {
                Err(reason!("--expect and --save name files, and are no part of a pipeline")
                    .help("on the page, press Check, which has both for each result"))
            }
            None if invocation.command.against.is_some() => {
                Err(reason!("--against names a file, and is no part of a pipeline")
                    .help("on the page, press Compare with a file"))
            }
            None if invocation.command.reduce => {
                Err(reason!("--reduce is no part of a pipeline").help("on the page, press Reduce"))
            }
            None if invocation.command.isolate.is_some() => {
                Err(reason!("--isolate is no part of a pipeline").help("on the page, select an op and press Isolate"))
            }
            None => Ok(invocation),
        }
    }
}
