//! The files of `ingest` do not import each other in a circle.
//!
//! A module counts as importing its children, so no child may use what its parent's file defines or
//! re-exports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The names that lead to a module or an item from `crate::ingest`.
type ModulePath = Vec<String>;

/// Each module, with those that it imports.
type Graph = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

/// Each module's code, without comments and tests.
fn modules() -> BTreeMap<ModulePath, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ingest");
    let mut modules = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: ModulePath = names.filter(|name| name != "mod").collect();
        if module.iter().any(|name| name == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines: Vec<&str> = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
        modules.insert(module, lines.join("\n"));
    }
    modules
}

/// Reads a path such as `a::{b, c::d}` from the start of `code`, and adds each thing that it names.
/// Returns the code after it.
fn read_path<'a>(code: &'a str, mut path: ModulePath, named: &mut Vec<ModulePath>) -> &'a str {
    let code = code.trim_start();
    if let Some(mut rest) = code.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = read_path(rest, path.clone(), named);
            let item_end = rest.find([',', '}']).unwrap();
            rest = rest[item_end..].trim_start_matches(',');
        }
        return &rest.trim_start()[1..];
    }
    let name_end = code.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(code.len());
    let (name, rest) = code.split_at(name_end);
    if name == "super" {
        path.pop();
    } else {
        path.push(name.to_owned());
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_path(rest, path, named),
        None => {
            named.push(path);
            rest
        }
    }
}

/// Everything within `ingest` that a module's code names by a path from outside the module.
fn paths_named(module: &ModulePath, code: &str) -> Vec<ModulePath> {
    let mut named = Vec::new();
    for (at, prefix) in code.match_indices("crate::ingest::") {
        read_path(&code[at + prefix.len()..], Vec::new(), &mut named);
    }
    for (at, _) in code.match_indices("super::") {
        if !code[..at].ends_with("::") {
            read_path(&code[at..], module.clone(), &mut named);
        }
    }
    named
}

fn import_graph(modules: &BTreeMap<ModulePath, String>) -> Graph {
    let mut graph = Graph::new();
    for (module, code) in modules {
        let imports = graph.entry(module.clone()).or_default();
        for mut path in paths_named(module, code) {
            while !modules.contains_key(&path) {
                path.pop().unwrap();
            }
            imports.insert(path);
        }
        imports.extend(modules.keys().filter(|other| other.starts_with(module)).cloned());
        imports.remove(module);
    }
    graph
}

/// Takes away the modules at the top and the bottom until none is left, or only circles are.
fn modules_in_circles(mut graph: Graph) -> Vec<String> {
    loop {
        let before = graph.clone();
        graph.retain(|module, imports| {
            let imports_another = imports.iter().any(|other| before.contains_key(other));
            let is_imported = before.values().any(|others| others.contains(module));
            imports_another && is_imported
        });
        if graph.len() == before.len() {
            return graph.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn imports_run_one_way() {
    let graph = import_graph(&modules());
    assert!(graph[&vec!["walk".to_owned()]].contains(&vec!["formats".to_owned()]));
    assert_eq!(modules_in_circles(graph), [""; 0]);
}

#[test]
fn a_circle_would_be_noticed() {
    let mut modules = modules();
    let code = modules.get_mut(&vec!["limits".to_owned()]).unwrap();
    code.push_str("use super::{fault::{self, Fault}, names};");
    assert_eq!(modules_in_circles(import_graph(&modules)), ["fault", "limits"]);
}
