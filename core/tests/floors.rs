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
    "sorting",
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

const WEB_LIBRARY: &[&str] =
    &["splice", "highlight", "protocol", "catalog", "gallery", "document", "location", "connection", "page"];

const APP: &[&str] = &[
    "address",
    "browser",
    "clipboard",
    "preferences",
    "reload",
    "worker",
    "conversion",
    "store",
    "editor",
    "services",
    "offline",
    "sharing",
    "course",
    "shortcuts",
    "view",
    "app",
    "root",
];

/// The root of each of the page's crates, with its floors. The worker is one file.
const WEB: [(&str, &[&str]); 3] =
    [("web/src/lib.rs", WEB_LIBRARY), ("web/src/app/main.rs", APP), ("web/src/worker/main.rs", &[])];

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
        let declaration = Regex::new(r"(?m)^(#\[path.*\n)?(?:pub(?:\(\w+\))? )?mod (\w+);").unwrap();
        let (mut files, mut pending) = (BTreeMap::new(), vec![(Module::new(), root.clone())]);
        while let Some((module, file)) = pending.pop() {
            let text = std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
            let code = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            let code = code.join("\n");
            // A file with a path of its own is a test's helper from outside the crate's folder.
            for found in declaration.captures_iter(&code).filter(|found| found.get(1).is_none()) {
                let child = [&module[..], &[found[2].to_owned()]].concat();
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
        circles(&self.imports(false))
    }

    /// The same, where a path that starts at a child module is an import too.
    fn circles_with_children(&self) -> Vec<String> {
        let path = Regex::new(r"[^:\w](\w+(?:::\w+)+)").unwrap();
        let mut imports = self.imports(false);
        for (&module, imported) in &mut imports {
            let lines = self.files[module].lines().filter(|line| !line.starts_with("pub use "));
            let paths = lines.flat_map(|line| path.captures_iter(line));
            let paths = paths.filter(|path| !path[1].starts_with("crate::") && !path[1].starts_with("super::"));
            imported.extend(paths.filter_map(|path| self.resolve(module, &path[1])).filter(|other| other != module));
        }
        circles(&imports)
    }

    /// Each path into the crate `name`, without that name, and the file that has it. Tests are left out.
    fn paths_into(&self, name: &str) -> Vec<(&Module, String)> {
        let path = Regex::new(&format!(r"use {name}::([^;]+);|\b{name}::([\w:]+)")).unwrap();
        let files = self.files.iter().filter(|(module, _)| !module.contains(&"tests".to_owned()));
        let paths = files.flat_map(|(module, code)| {
            let trees = path.captures_iter(code).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
            trees.flat_map(flattened).map(move |path| (module, path))
        });
        paths.collect()
    }
}

fn circles(imports: &BTreeMap<&Module, BTreeSet<Module>>) -> Vec<String> {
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

/// The TypeScript files under a folder, each as the segments of its path with those that it imports.
fn scripts(folder: &Path) -> BTreeMap<Module, BTreeSet<Module>> {
    let import = Regex::new(r#"(?:from |import ?\(?)"(\.[^"]*)""#).unwrap();
    let name = |file: &Path| file.canonicalize().unwrap().iter().map(|it| it.display().to_string()).collect();
    let mut found = BTreeMap::new();
    for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_dir() {
            found.extend(scripts(&file));
        } else if file.extension().is_some_and(|extension| extension == "ts") {
            let code = std::fs::read_to_string(&file).unwrap();
            let imported = import.captures_iter(&code).map(|found| name(&folder.join(format!("{}.ts", &found[1]))));
            found.insert(name(&file), imported.collect());
        }
    }
    found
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
    circles.extend(Crate::at("core/src/bin/stepdown-opt/main.rs").circles());
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn the_page_has_floors_too_and_no_circles() {
    for (root, floors) in WEB {
        let web = Crate::at(root);
        web.assert_floors(floors);
        let circles = web.circles_with_children();
        assert!(circles.is_empty(), "{}", circles.join("\n"));
    }
}

#[test]
fn no_scripts_of_the_page_import_each_other_in_a_circle() {
    let scripts = scripts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../web"));
    assert!(scripts.values().any(|imported| !imported.is_empty()));
    let circles = circles(&scripts.iter().map(|(file, imported)| (file, imported.clone())).collect());
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn no_compiler_code_runs_on_the_page_s_thread() {
    // `Query::answer` takes an `Engine`, so it is out of reach too. A whole module would hide what is taken from it.
    let runs_the_compiler = Regex::new(r"^(run|self|\*|engine|engine::(Engine|command|self|\*)(::.*)?)$").unwrap();
    let uses = |root| {
        let web = Crate::at(root);
        let paths = web.paths_into("stepdown_core").into_iter().filter(|(_, path)| runs_the_compiler.is_match(path));
        paths.map(|(module, path)| format!("{module:?} uses {path}")).collect::<Vec<_>>()
    };
    let [library, app, worker] = WEB.map(|(root, _)| uses(root));
    assert_eq!([library, app].concat(), [""; 0]);
    assert_eq!(worker, ["[] uses engine::Engine"]);
}

#[test]
fn the_page_s_library_needs_no_browser() {
    let library = Crate::at("web/src/lib.rs");
    for name in ["gloo", "js_sys", "wasm_bindgen", "wasm_bindgen_futures", "web_sys", "yew"] {
        assert_eq!(library.paths_into(name), [], "{name}");
    }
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
