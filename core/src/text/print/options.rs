//! How to print.

use crate::diagnostic::Lines;

#[derive(Clone, Copy, Default)]
pub struct PrintOptions<'a> {
    pub generic: bool,
    /// No aliases and no trailer, so that each line stands alone.
    pub local_scope: bool,
    /// Print locations. An op without a written one is placed in this file and text.
    pub locations: Option<(&'a str, &'a Lines<'a>)>,
    /// Elements past this count become `dense_resource<__elided__>`.
    pub elide_elements_over: Option<u64>,
    /// Resources whose string is longer than this are left out.
    pub elide_resources_over: Option<u64>,
    /// Elements past this count are written in hex, in place of those past MLIR's default.
    pub hex_elements_over: Option<u64>,
    /// Long constants become a count between two `…`. That is for reading, and does not parse.
    pub fold_constants: bool,
    /// Only for [`super::output()`], which sets it.
    pub defer_weights: bool,
}
