//! What a program is run on: its arguments, and values for the weights that it leaves out.
//!
//! Seeds travel in permalinks, so the values that a seed gives must never change.

mod feed;
mod given;
mod npy;
mod roles;
mod seeded;

pub use feed::{Feed, converted, is_elided};
pub use given::tensor_like;
pub use npy::file_of;
pub use seeded::{Stream, rounded};

use crate::diagnostic::{Result, reason, refuse};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The size of a dynamic axis for which none is set.
pub const DEFAULT_DYNAMIC_SIZE: u32 = 2;

/// Links hold this, so no field may be renamed or change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    pub seed: u32,
    pub values: Values,
    /// For the arguments' dynamic axes, in order. The last also serves all further axes.
    pub dynamic_sizes: Vec<u32>,
    /// The arguments that are not seeded, by index.
    pub given: BTreeMap<usize, Given>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Values {
    #[default]
    Random,
    /// Zeros, ones, extremes, infinities and NaN.
    Edge,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    Typed(String),
    /// The core reads no files: whoever names one fills in its bytes.
    Npy {
        name: String,
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
}

impl Inputs {
    pub fn set_seed(&mut self, text: &str) -> Result {
        self.seed = text
            .trim()
            .parse()
            .map_err(|_| reason!("the seed '{text}' is not a whole number from 0 to {}", u32::MAX))?;
        Ok(())
    }

    pub fn set_values(&mut self, word: &str) -> Result {
        self.values = match word {
            "random" => Values::Random,
            "edge" => Values::Edge,
            _ => refuse!("the inputs can be 'random' or 'edge', but not '{word}'"),
        };
        Ok(())
    }

    /// From sizes with commas or spaces between them.
    pub fn set_dynamic_sizes(&mut self, text: &str) -> Result {
        let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let size = |word: &str| word.parse().map_err(|_| reason!("'{word}' is not the size of an axis"));
        self.dynamic_sizes = words.map(size).collect::<Result<_>>()?;
        Ok(())
    }

    /// From `INDEX=VALUES` or `INDEX=FILE.npy`.
    pub fn give(&mut self, text: &str) -> Result {
        let parts = text.split_once('=').and_then(|(index, value)| Some((index.trim().parse().ok()?, value)));
        let (index, value) = parts.ok_or_else(|| {
            reason!("'{text}' does not start with an argument's index").help("write --input=0=1,2,3 or --input=0=x.npy")
        })?;
        let given = match names_array_file(value) {
            true => Given::Npy { name: value.to_owned(), bytes: Vec::new() },
            false => Given::Typed(value.to_owned()),
        };
        self.given.insert(index, given);
        Ok(())
    }
}

/// A `.npz` is taken for a file too, so that its refusal can say what to do.
pub fn names_array_file(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, ending)| ["npy", "npz"].iter().any(|it| it.eq_ignore_ascii_case(ending)))
}
