//! Changing IR: the rewriter, which logs every change with its rule, and the two drivers that apply rules.

mod builder;
mod conversion;
mod deferred;
mod fold;
mod greedy;
mod regions;
mod rewriter;
mod rule;
mod settings;
mod simplify;
mod split;

pub use builder::OpBuilder;
pub use conversion::{Legality, convert, convert_last_first, in_dominance_order};
pub use greedy::{Greedy, rewrite_greedily};
pub use rewriter::{Change, Event, Finished, LogDetail, Point, Rewriter};
pub(crate) use rule::rule;
pub use rule::{Rewritten, Rule, Rules};
pub use settings::Settings;
pub use simplify::{Edge, Incoming, Simplify};
