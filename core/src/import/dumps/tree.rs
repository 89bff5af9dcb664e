//! Turns a `--mlir-print-ir-tree-dir` folder into one log.
//!
//! Each op has a folder, and a file's name starts with a counter for each op from the top one down: `1_0_cse.mlir` is a
//! function's first dump, and came after the module's `1_inline.mlir`. So the numbers give the order, read as a list.

use super::heading::first_heading;

/// Whether a file with this path, whose separator is `/`, has a dump's name.
pub fn is_dump_file(path: &str) -> bool {
    !counters(path).is_empty()
}

/// The dumps among these files, each a path and a text, in the order in which they were made. `None` if there is none.
pub fn log_of_tree(mut files: Vec<(String, String)>) -> Option<String> {
    files.retain(|(path, text)| is_dump_file(path) && first_heading(text).is_some());
    files.sort_by_cached_key(|(path, _)| (counters(path), path.clone()));
    let mut log = String::with_capacity(files.iter().map(|(_, text)| text.len() + 1).sum());
    for (_, text) in files {
        log.extend([text.trim_start_matches('\u{feff}'), "\n"]);
    }
    (!log.is_empty()).then_some(log)
}

fn counters(path: &str) -> Vec<u64> {
    let name = path.rsplit('/').next().filter(|name| name.ends_with(".mlir"));
    name.into_iter().flat_map(|name| name.split('_')).map_while(|counter| counter.parse().ok()).collect()
}
