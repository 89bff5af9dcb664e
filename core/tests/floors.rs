//! The structure of the code: each floor uses only those under it, and no files import each other in a circle.
//!
//! A file imports another when a `use` or a path from `crate` or `super` leads into it. A folder's `mod.rs` that only
//! passes a name on, by `pub use`, does not import it by that.

#![cfg(test)]

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// From the ground up.
const CORE: &[&str] = &[
    "limits",
    "diagnostic",
    "known_faults",
    "numeric",
    "ir",
    "text",
    "dialects",
    "rewrite",
    "eval",
    "inputs",
    "upgrade",
    "passes",
    "pipeline",
    "import",
    "stages",
    "views",
    "tools",
    "engine",
];

/// The folders that still have circles.
const TANGLED: &[&str] = &["eval", "dialects::verify", "text::print", "upgrade"];

/// The path of a module from its crate's root.
type Module = Vec<String>;

struct Crate {
    /// The code of each module that has a file, without comments and unit tests.
    files: BTreeMap<Module, String>,
}

impl Crate {
    /// The root is a `lib.rs` or a `main.rs`, from the project's folder.
    fn at(root: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(root);
        let declaration = Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?mod (\w+);").unwrap();
        let (mut files, mut pending) = (BTreeMap::new(), vec![(Module::new(), root.clone())]);
        while let Some((module, file)) = pending.pop() {
            let text = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
            let code = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            let code = code.join("\n");
            for found in declaration.captures_iter(&code) {
                let child = [&module[..], &[found[1].to_owned()]].concat();
                let path = root.with_file_name(PathBuf::from_iter(&child));
                pending.push((child, if path.is_dir() { path.join("mod.rs") } else { path.with_extension("rs") }));
            }
            files.insert(module, code);
        }
        Self { files }
    }

    /// The file that a path leads into, if that is in this crate.
    fn resolve(&self, from: &Module, path: &str) -> Option<Module> {
        let mut module = from.clone();
        for (position, segment) in path.split("::").enumerate() {
            match segment {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                name if self.files.contains_key(&[&module[..], &[name.to_owned()]].concat()) => {
                    module.push(name.into())
                }
                _ if position == 0 => return None,
                _ => break,
            }
        }
        Some(module)
    }

    /// For each file, the others that it imports.
    fn imports(&self, with_reexports: bool) -> BTreeMap<&Module, BTreeSet<Module>> {
        let import = Regex::new(r"(?m)^ *(pub(?:\(\w+\))? )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
        let imports = self.files.iter().map(|(module, code)| {
            let found = import.captures_iter(code).filter(|found| with_reexports || found.get(1).is_none());
            let paths = found.flat_map(|found| flattened(found.get(2).or(found.get(3)).unwrap().as_str()));
            (module, paths.filter_map(|path| self.resolve(module, &path)).filter(|other| other != module).collect())
        });
        imports.collect()
    }

    fn assert_floors(&self, floors: &[&str]) {
        let height = |module: &Module| {
            let floor = module.first()?;
            Some(floors.iter().position(|known| known == floor).unwrap_or_else(|| panic!("{floor} is on no floor")))
        };
        for (module, imported) in self.imports(true) {
            let Some(own) = height(module) else { continue };
            for other in imported {
                assert!(
                    height(&other).is_some_and(|theirs| theirs <= own),
                    "{module:?} uses {other:?}, which is above it"
                );
            }
        }
    }

    /// The files that are on a circle of imports, each with those of them that it imports.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports(false);
        let reaches = |from: &Module, to: &Module| {
            let (mut seen, mut pending) = (BTreeSet::from([from]), vec![from]);
            while let Some(module) = pending.pop() {
                pending.extend(imports[module].iter().filter(|next| seen.insert(next)));
            }
            seen.contains(to)
        };
        let edges = imports.iter().flat_map(|(&module, imported)| imported.iter().map(move |other| (module, other)));
        let on_a_circle = edges.filter(|(module, other)| reaches(other, module));
        on_a_circle.map(|(module, other)| format!("{} -> {}", module.join("::"), other.join("::"))).collect()
    }
}

/// Each path of a `use` tree: `a::{b, c::d as e}` has `a::b` and `a::c::d`.
fn flattened(tree: &str) -> Vec<String> {
    let Some((prefix, rest)) = tree.split_once('{') else {
        return tree.split_whitespace().take(1).map(str::to_owned).collect();
    };
    let mut depth = 0;
    let branches = rest.trim_end().trim_end_matches(',').strip_suffix('}').unwrap().split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    branches.flat_map(flattened).map(|path| format!("{}{path}", prefix.trim())).collect()
}

#[test]
fn no_floor_of_the_core_uses_one_above_it() {
    Crate::at("core/src/lib.rs").assert_floors(CORE);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut circles = Crate::at("core/src/lib.rs").circles();
    circles.retain(|edge| !TANGLED.iter().any(|folder| edge.starts_with(folder)));
    circles.extend(Crate::at("core/src/bin/stepdown-opt/main.rs").circles());
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_through_any_kind_of_path() {
    let files = [
        ("", "pub use a::A;"),
        ("a", "use crate::{b::{self, B}, d};"),
        ("b", "use c::C as D;"),
        ("b c", "fn f() { super::super::a::g() }"),
        ("d", "use crate::A;"),
    ];
    let files = files.map(|(module, code)| (module.split_whitespace().map(str::to_owned).collect(), code.to_owned()));
    assert_eq!(Crate { files: files.into() }.circles(), ["a -> b", "b -> b::c", "b::c -> a"]);
}

#[test]
fn arithmetic_and_the_interpreter_never_see_the_known_faults() {
    for (module, imported) in Crate::at("core/src/lib.rs").imports(true) {
        let must_be_blind = module.first().is_some_and(|floor| ["numeric", "eval"].contains(&floor.as_str()));
        assert!(!must_be_blind || !imported.contains(&vec!["known_faults".to_owned()]), "{module:?}");
    }
}
