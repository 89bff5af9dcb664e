//! Names for new symbols.

use super::Rewriter;
use super::rewriter::Suffixes;
use crate::ir::Op;

impl Rewriter {
    /// The first of `stem`, `stem_0`, `stem_1` and so on that the table does not have, and that this has not given.
    /// The table is searched only once, since each of thousands of ops may ask for a name.
    pub fn unused_symbol(&mut self, table: Op, stem: &'static str) -> String {
        let suffixes = self.names.entry((table, stem)).or_insert_with(|| {
            let taken = self.module.op(table).children().filter_map(|op| op.symbol_name()?.strip_prefix(stem));
            Suffixes { taken: taken.map(str::to_owned).collect(), tried: 0 }
        });
        loop {
            let suffix = suffixes.tried.checked_sub(1).map_or_else(String::new, |number| format!("_{number}"));
            suffixes.tried += 1;
            if !suffixes.taken.contains(&suffix) {
                return format!("{stem}{suffix}");
            }
        }
    }
}
