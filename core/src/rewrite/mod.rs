//! Changing IR: the rewriter, which logs every change with its rule, and the two drivers that apply rules.

mod builder;
mod conversion;
mod cuts;
mod fold;
mod greedy;
mod log;
mod names;
mod regions;
mod rewriter;
mod rule;
mod settings;
mod simplify;
mod split;
#[cfg(test)]
mod tests;
mod type_conversion;
mod type_converter;

pub use builder::OpBuilder;
pub use conversion::{Legality, convert, convert_last_first, in_dominance_order};
pub use greedy::{Greedy, rewrite_greedily};
pub use log::{Change, Event, LogDetail};
pub use rewriter::{Finished, Point, Rewriter};
pub(crate) use rule::rule;
pub use rule::{Apply, Rewritten, Rule, Rules, Stateful};
pub use settings::Settings;
pub use simplify::{Edge, Incoming, Simplify};
pub use type_conversion::TypeConversion;
pub use type_converter::{ArgumentForm, TypeConverter};

/// What the drivers do by themselves, in any pass that uses them.
pub const DRIVER_STEPS: &[Rule] = &[
    fold::FOLD,
    rewriter::ERASE_UNUSED,
    greedy::MERGE_CONSTANTS,
    greedy::HOIST_CONSTANT,
    greedy::SIMPLIFY_REGIONS,
    conversion::CAST_TO_OLD_TYPE,
    conversion::PACK_ARGUMENT,
];
