//! Permalinks: `v1.`, then unpadded base64url of the state as zlib-compressed JSON. `v2.` adds a preset dictionary.
//!
//! A link opens for ever, so no field here may be renamed or change its meaning. A new field needs a default; readers
//! skip the fields they do not know.

mod dictionary;

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::inputs::Inputs;
use crate::limits::{ADDRESS_BYTES, LINK_BYTES};
use crate::pipeline::outline::SwitchedOff;

const VERSION: u32 = 2;
/// A bug report's link is to fit in 700 characters, of which the page's address takes about 40.
const SHORT_FRAGMENT_BYTES: usize = 655;
const COMPRESSION_LEVEL: u8 = 9;

/// Everything that a link restores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub source: String,
    pub pipeline: String,
    /// The passes that the builder keeps out of `pipeline`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub switched_off: Vec<SwitchedOff>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: Switches,
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: View,
    /// What Check runs on. The page keeps files out of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Inputs,
    #[serde(default, skip_serializing_if = "is_default")]
    pub against: Option<SecondFile>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: Option<Pinned>,
}

/// Another way to run the same source, whose last stage is compared with this run's. The worker gets it too, so it skips no field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pinned {
    pub pipeline: String,
    #[serde(default)]
    pub as_mlir_22: bool,
}

/// The file whose module is the last stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SecondFile {
    pub name: String,
    pub source: String,
}

/// The options of a run, under the names that links have frozen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Switches {
    pub as_mlir_22: bool,
}

/// What the sender was looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    #[serde(skip_serializing_if = "is_default")]
    pub stage: Option<StageName>,
    #[serde(skip_serializing_if = "is_default")]
    pub layout: Layout,
    /// Whether each column is a diff against the stage before.
    #[serde(skip_serializing_if = "is_default")]
    pub changes: bool,
    /// Whether only the relatives of `op` are shown.
    #[serde(skip_serializing_if = "is_default")]
    pub focus: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub compare: Compared,
    #[serde(skip_serializing_if = "is_default")]
    pub op: Option<OpName>,
    /// The stage that `op` is in. `None` is the input.
    #[serde(skip_serializing_if = "is_default")]
    pub op_stage: Option<StageName>,
    /// The function that Graph draws: the one that was chosen last, or that an op was selected in.
    #[serde(skip_serializing_if = "is_default")]
    pub function: Option<String>,
    /// Whether the list of layers is open.
    #[serde(skip_serializing_if = "is_default")]
    pub outline: bool,
}

/// The two sides of Compare. Without a name, they are the input and the last stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compared {
    #[serde(skip_serializing_if = "is_default")]
    pub left: Option<StageName>,
    #[serde(skip_serializing_if = "is_default")]
    pub right: Option<StageName>,
}

/// What is shown beside the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Compare,
    Graph,
    Overview,
    /// Also for a layout that a later Stepdown has added.
    #[default]
    #[serde(other)]
    Stages,
}

/// Names a stage without its number, which changes when a named pipeline gains a pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageName {
    pub pass: String,
    /// How many times the same pass comes earlier in the pipeline.
    pub occurrence: usize,
}

/// Names an op of a stage without its id or its line there, which change whenever a rule does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpName {
    /// The line of the source that it goes back to, from 1.
    pub line: u32,
    pub name: String,
    /// How many ops above it have the same name and line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub occurrence: usize,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Why a link cannot be made or opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkError {
    Damaged,
    NewerVersion(u32),
    TooLarge,
    /// With the length of the address.
    TooLong(usize),
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => write!(f, "This link is damaged. It may have been cut short when it was copied."),
            Self::NewerVersion(version) => {
                write!(
                    f,
                    "This link was made by a newer Stepdown: it is v{version}, and this one reads up to v{VERSION}."
                )
            }
            Self::TooLarge => write!(f, "The module is too large for a link: the limit is {} MiB.", LINK_BYTES >> 20),
            Self::TooLong(bytes) => write!(
                f,
                "The link would be {} KiB long, and Firefox opens none over {} MiB.",
                bytes.div_ceil(1 << 10),
                ADDRESS_BYTES.div_ceil(1 << 20)
            ),
        }
    }
}

impl std::error::Error for LinkError {}

/// The link to `state` in the page at `base`, if every browser opens it. Longer ones are still read.
pub fn address(base: &str, state: &State) -> Result<String, LinkError> {
    let address = format!("{base}#{}", encode(state)?);
    if address.len() > ADDRESS_BYTES { Err(LinkError::TooLong(address.len())) } else { Ok(address) }
}

/// The URL fragment for `state`, without the `#`.
pub fn encode(state: &State) -> Result<String, LinkError> {
    if state.source.len() > LINK_BYTES {
        return Err(LinkError::TooLarge);
    }
    let json = serde_json::to_vec(state).map_err(|_| LinkError::Damaged)?;
    if json.len() > LINK_BYTES {
        return Err(LinkError::TooLarge);
    }
    let plain = format!("v1.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, COMPRESSION_LEVEL)));
    // Any zlib reads v1, so v2 is only for a link that a selection has pushed just past the mark.
    if is_default(&state.view) || !(SHORT_FRAGMENT_BYTES + 1..2 * SHORT_FRAGMENT_BYTES).contains(&plain.len()) {
        return Ok(plain);
    }
    let compact = format!("v2.{}", URL_SAFE_NO_PAD.encode(dictionary::compress(&json, COMPRESSION_LEVEL)));
    Ok(if compact.len() <= SHORT_FRAGMENT_BYTES { compact } else { plain })
}

/// The state in a URL fragment, given without the `#`.
pub fn decode(fragment: &str) -> Result<State, LinkError> {
    let (version, payload) = split_version(fragment).ok_or(LinkError::Damaged)?;
    if version > VERSION {
        return Err(LinkError::NewerVersion(version));
    }
    // A link copied out of a sentence often brings the punctuation after it.
    let payload = payload.trim_end_matches(['.', ',', ';', ')', '=']);
    let compressed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| LinkError::Damaged)?;
    let (stream, preset) = match version {
        1 => (compressed, 0),
        _ => (dictionary::stream(&compressed), dictionary::LENGTH),
    };
    let inflated =
        decompress_to_vec_zlib_with_limit(&stream, preset + LINK_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => LinkError::TooLarge,
            _ => LinkError::Damaged,
        })?;
    serde_json::from_slice(inflated.get(preset..).unwrap_or_default()).map_err(|_| LinkError::Damaged)
}

fn split_version(fragment: &str) -> Option<(u32, &str)> {
    let (version, payload) = fragment.strip_prefix('v')?.split_once('.')?;
    Some((version.parse().ok().filter(|&version| version > 0)?, payload))
}

#[cfg(test)]
mod tests {
    use super::*;

    // Links like these are in people's hands. Add to them; never change one.
    const FROZEN_PLAIN: &str = "v1.eNqrVirOLy1KTlWyUsrNTynNSVWojsmrjclT0lEqyCxIzcnMA0mV5Bcn6pbk6wK5iTnpSrUAD28TLQ";
    const FROZEN_FULL: &str = "v1.eNpljjEOAiEURK9Cfr1k45achWTzg1_9CQvkA1psaLyFlbXn8EIeQWi1mcxkXiazQ45VHIGBeVYOT\
        --XsvB5Pu4WrNiwxWP1pHYbGkyQOJHnMGitS8zYRaNwuaif3OGYCseQweyAed08y7osYIpUahNcmW6jygXPNEzC3Fn4W3GuilAYFw-ttS_nET5c";
    const FROZEN_V2: &str = "v2.Q2ICE2JyYtrhlcBI_zB_ZhMwbRYhJ79avN5WoHYwwE1Bcrsh0O0AjK8qBw";

    fn full_state() -> State {
        State {
            against: None,
            pinned: None,
            source: "// café \"🙂\"\r\nmodule {\n}".into(),
            pipeline: "--tosa-to-arith --tosa-to-arith".into(),
            switched_off: Vec::new(),
            options: Switches { as_mlir_22: true },
            view: View { stage: Some(StageName { pass: "tosa-to-arith".into(), occurrence: 1 }), ..View::default() },
            inputs: Inputs::default(),
        }
    }

    fn link_holding(json: &[u8]) -> String {
        format!("v1.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, 1)))
    }

    #[test]
    fn frozen_links_open() {
        let plain = State { source: "module {\n}\n".into(), pipeline: "tosa-to-linalg".into(), ..State::default() };
        assert_eq!(decode(FROZEN_PLAIN), Ok(plain));
        assert_eq!(decode(FROZEN_FULL), Ok(full_state()));
        assert_eq!(decode(FROZEN_V2), Ok(full_state()));
    }

    #[test]
    fn a_state_survives_the_round_trip() {
        for state in [State::default(), full_state()] {
            assert_eq!(decode(&encode(&state).unwrap()), Ok(state));
        }
    }

    #[test]
    fn inputs_keep_their_names() {
        let link = link_holding(
            br#"{"source":"","pipeline":"","inputs":{"seed":7,"values":"edge","dynamic_sizes":[3],"given":{"1":{"typed":"2"}}}}"#,
        );
        let given = [(1, crate::inputs::Given::Typed("2".into()))].into();
        let inputs = Inputs { seed: 7, values: crate::inputs::Values::Edge, dynamic_sizes: vec![3], given };
        assert_eq!(decode(&link), Ok(State { inputs, ..State::default() }));
    }

    #[test]
    fn fields_added_later_are_skipped() {
        let link = link_holding(br#"{"source":"a","pipeline":"b","options":{"x":1},"view":{"y":[]},"z":true}"#);
        assert_eq!(decode(&link), Ok(State { source: "a".into(), pipeline: "b".into(), ..State::default() }));
    }

    #[test]
    fn punctuation_after_a_link_is_ignored() {
        assert_eq!(decode(&format!("{FROZEN_FULL}).")), Ok(full_state()));
    }

    #[test]
    fn a_link_cut_short_anywhere_is_damaged() {
        for link in [FROZEN_FULL, FROZEN_V2] {
            for end in 0..link.len() {
                assert_eq!(decode(&link[..end]), Err(LinkError::Damaged), "cut at {end}");
            }
        }
    }

    #[test]
    fn a_changed_character_never_gives_another_state() {
        for at in 0..FROZEN_FULL.len() {
            let mut link = FROZEN_FULL.to_owned();
            link.replace_range(at..=at, "A");
            assert!(decode(&link).ok().is_none_or(|state| state == full_state()), "changed at {at}");
        }
    }

    #[test]
    fn other_contents_are_damaged() {
        for json in [&b"{}"[..], b"7", b"{\"source\":\"\xff\",\"pipeline\":\"\"}"] {
            assert_eq!(decode(&link_holding(json)), Err(LinkError::Damaged));
        }
        assert_eq!(decode(&FROZEN_PLAIN.replacen("v1", "v0", 1)), Err(LinkError::Damaged));
    }

    #[test]
    fn a_newer_version_is_named() {
        assert_eq!(decode("v3.anything"), Err(LinkError::NewerVersion(3)));
    }

    #[test]
    fn the_size_limit_holds_both_ways() {
        assert_eq!(decode(&link_holding(&vec![b' '; LINK_BYTES + 1])), Err(LinkError::TooLarge));
        assert_eq!(encode(&State { source: " ".repeat(LINK_BYTES), ..State::default() }), Err(LinkError::TooLarge));
    }
}
