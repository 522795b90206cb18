//! Imports run one way, as the table in `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The modules that some code names after `crate::`, its unit tests aside.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![path],
    });
    names.map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
}

#[test]
fn each_module_uses_what_the_table_says_and_only_modules_above_it() {
    let mut allowed = BTreeMap::<String, BTreeSet<String>>::new();
    let table = include_str!("../../docs/architecture.md").split("| Module |").nth(1).unwrap();
    for row in table.lines().skip(2).take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        let names = |cell: &str| {
            cell.split('`').skip(1).step_by(2).map(str::to_owned).collect::<BTreeSet<_>>()
        };
        assert!(names(cells[3]).iter().all(|name| allowed.contains_key(name)), "{row}");
        allowed.insert(names(cells[1]).pop_first().unwrap(), names(cells[3]));
    }

    let mut used = BTreeMap::<String, BTreeSet<String>>::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().path().to_owned();
        let Ok(code) = std::fs::read_to_string(&path) else { continue };
        let top = path.strip_prefix(&source).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if !["lib", "main"].contains(&module) {
            used.entry(module.to_owned())
                .or_default()
                .extend(imports(&code).filter(|&name| name != module).map(str::to_owned));
        }
    }
    for (module, used) in &used {
        assert_eq!(Some(used), allowed.get(module), "{module}");
    }
    assert_eq!(used.len(), allowed.len());
}

#[test]
fn only_the_command_line_uses_clap() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        if path.is_file() && !path.starts_with(source.join("cli")) {
            let code = std::fs::read_to_string(&path).unwrap();
            assert!(!code.contains("clap::") && !code.contains("clap_"), "{path:?}");
        }
    }
}
