//! The layers that the compiler cannot enforce: no cycle among a crate's top-level modules, and no operation's name
//! as a string outside its own file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::harness::repository;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The compositor's protocol handlers are all methods of `State`, and so depend on it as it does on them.
const AROUND_STATE: [&str; 9] =
    ["api", "clients", "display", "input", "protocols", "render", "selection", "windows", "xwayland"];

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|file| file.extension().is_some_and(|it| it == "rs")).collect()
}

/// Each file of a crate without its comments and tests, by its path in the crate.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let code = comment.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), "").into_owned();
        (file.strip_prefix(folder).unwrap().to_str().unwrap().to_owned(), code)
    };
    rust_files(folder).into_iter().map(read).filter(|(path, _)| !path.contains("tests")).collect()
}

fn crates() -> Vec<PathBuf> {
    let folders = repository("").read_dir().unwrap().map(|entry| entry.unwrap().path().join("src"));
    folders.filter(|folder| folder.join("lib.rs").exists()).chain([repository("cli")]).collect()
}

/// Which top-level modules each one names, directly or through what the crate's root re-exports.
fn imports(sources: &[(String, String)]) -> Imports {
    let module_of = |path: &str| path.split(['/', '.']).next().unwrap().to_owned();
    let modules: BTreeSet<_> = sources.iter().map(|(path, _)| module_of(path)).collect();
    let word = Regex::new(r"\w+").unwrap();
    let mut owners: BTreeMap<_, _> = modules.iter().map(|module| (module.as_str(), module.as_str())).collect();
    let re_export = Regex::new(r"use (\w+)::([^;]+);").unwrap();
    for (_, root) in sources.iter().filter(|(path, _)| path == "lib.rs" || path == "main.rs") {
        for (_, [module, names]) in re_export.captures_iter(root).map(|found| found.extract()) {
            for name in word.find_iter(names).filter(|_| modules.contains(module)) {
                owners.entry(name.as_str()).or_insert(module);
            }
        }
    }
    let inner_path = Regex::new(r"::(\{[^}]*\}|\w+)").unwrap();
    let mut imports = Imports::new();
    for (path, code) in sources {
        let depth = path.matches('/').count() + usize::from(!path.ends_with("mod.rs"));
        let from_root = format!(r"(?:\bcrate::|(?:^|[^:]){})(\w+|\{{[^;]*)", "super::".repeat(depth));
        for found in Regex::new(&from_root).unwrap().captures_iter(code) {
            let heads = inner_path.replace_all(&found[1], "");
            let used = word.find_iter(&heads).filter_map(|name| owners.get(name.as_str()));
            let others = used.map(|module| module.to_string()).filter(|module| *module != module_of(path));
            imports.entry(module_of(path)).or_default().extend(others);
        }
    }
    imports
}

/// The modules that lie on a cycle or lead to one.
fn cyclic(mut imports: Imports) -> Imports {
    loop {
        let remaining: BTreeSet<_> = imports.keys().cloned().collect();
        imports.values_mut().for_each(|used| used.retain(|module| remaining.contains(module)));
        imports.retain(|_, used| !used.is_empty());
        if imports.len() == remaining.len() {
            return imports;
        }
    }
}

#[test]
fn no_top_level_modules_of_a_crate_form_a_cycle() {
    assert!(crates().len() > 10);
    for folder in crates() {
        let mut imports = imports(&sources(&folder));
        for (module, used) in imports.iter_mut().filter(|_| folder.ends_with("compositor/src")) {
            used.retain(|other| !(AROUND_STATE.contains(&module.as_str()) && AROUND_STATE.contains(&other.as_str())));
        }
        assert_eq!(cyclic(imports), Imports::new(), "in {}", folder.display());
    }
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    for (back, is_cycle) in [
        ("use crate::a::Thing;", true),
        ("use crate::{Thing, c};", true),
        ("use crate::{c::{X, Y}, a};", true),
        ("fn f() { super::super::a::run() }", true),
        ("use super::a;", false),
        ("use crate::c::a;", false),
    ] {
        let files = [("lib.rs", "pub use a::Thing;"), ("a.rs", "use super::b;"), ("b/inner.rs", back), ("c.rs", "")];
        let sources = files.map(|(path, code)| (path.to_owned(), code.to_owned()));
        assert_eq!(!cyclic(imports(&sources)).is_empty(), is_cycle, "{back}");
    }
}

#[test]
fn nothing_looks_an_operation_up_or_compares_it_by_its_name() {
    let names: Vec<_> = diorama_supervisor::operations::all().iter().map(|operation| operation.name).collect();
    let name = format!("\"({})\"", names.join("|"));
    // Arguments have some of the same names, so only a use with an operation's name or a tool counts.
    let comparison =
        format!(r"(\.name|\btool)( ==| !=|,) {name}|(find|call|allow_as)\({name}|match \(?(tool|\S+\.name)\b");
    let comparison = Regex::new(&comparison).unwrap();
    for folder in ["supervisor/src", "mcp/src", "cli"] {
        for (path, code) in sources(&repository(folder)) {
            assert_eq!(comparison.find(&code).map(|found| found.as_str()), None, "in {folder}/{path}");
        }
    }
}
