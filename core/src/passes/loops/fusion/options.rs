//! The options of `affine-loop-fusion`.

use crate::passes::{OptionKind, PassOption};
use crate::rewrite::Settings;

const TOLERANCE: &str = "compute-tolerance";
const FAST_SPACE: &str = "fast-mem-space";
const THRESHOLD: &str = "local-buf-threshold";
const MAXIMAL: &str = "maximal";
const MODE: &str = "mode";

pub const OPTIONS: &[PassOption] = &[
    PassOption::new(
        TOLERANCE,
        OptionKind::Number,
        "0.3",
        "The share by which fusing may increase the work of two nests.",
    ),
    PassOption::new(FAST_SPACE, OptionKind::Integer, "0", "The memory space for small private buffers."),
    PassOption::new(THRESHOLD, OptionKind::Integer, "0", "The size in KiB up to which a private buffer is small."),
    PassOption::flag(MAXIMAL, "Fuses as deep as is possible, whatever it costs."),
    PassOption::new(
        MODE,
        OptionKind::OneOf(&["greedy", "producer", "sibling"]),
        "greedy",
        "Whether to fuse producers into their consumers, nests that read one buffer, or with greedy both.",
    ),
];

pub struct Options {
    pub tolerance: f64,
    pub is_maximal: bool,
    pub fuses_producers: bool,
    pub fuses_siblings: bool,
    pub fast_space: i64,
    pub small_bytes: i128,
}

impl Options {
    pub fn of(settings: &Settings) -> Self {
        Self {
            tolerance: settings.number(TOLERANCE),
            is_maximal: settings.flag(MAXIMAL),
            fuses_producers: settings.text(MODE) != "sibling",
            fuses_siblings: settings.text(MODE) != "producer",
            fast_space: settings.integer(FAST_SPACE),
            small_bytes: i128::from(settings.integer(THRESHOLD)) * 1024,
        }
    }
}
