//! No shipped binary links the test support, which is the crates under `testing/`.

use toml::{Table, Value};

use super::manifest;

const FOLDER: &str = "testing/";

/// The crates of test support that a package links, or runs in its build script, on any target.
/// `workspace` is the root manifest, which says where a crate is.
fn linked_test_support(package: &Table, workspace: &Table) -> Vec<String> {
    let targets = package.get("target").and_then(Value::as_table);
    let mut sections = vec![package];
    sections.extend(targets.into_iter().flat_map(Table::values).filter_map(Value::as_table));

    let mut found = Vec::new();
    for section in sections {
        let lists = ["dependencies", "build-dependencies"].map(|kind| section.get(kind));
        for (name, entry) in lists.into_iter().flatten().filter_map(Value::as_table).flatten() {
            let inherited = workspace["workspace"]["dependencies"].get(name);
            let path = entry.get("path").or_else(|| inherited?.get("path"));
            if path.and_then(Value::as_str).is_some_and(|path| path.contains(FOLDER)) {
                found.push(name.clone());
            }
        }
    }
    found
}

#[test]
fn other_crates_use_the_test_support_only_as_a_dev_dependency() {
    let workspace = manifest("Cargo.toml");
    let members = workspace["workspace"]["members"].as_array().unwrap();
    let folders = members.iter().filter_map(Value::as_str).chain(["."]);
    for folder in folders.filter(|folder| !folder.starts_with(FOLDER)) {
        let package = manifest(&format!("{folder}/Cargo.toml"));
        assert_eq!(linked_test_support(&package, &workspace), [""; 0], "{folder}");
    }
}

#[test]
fn linked_test_support_is_found_however_it_is_written() {
    let workspace = manifest("Cargo.toml");
    let found_in = |text: &str| linked_test_support(&text.parse().unwrap(), &workspace);
    assert!(found_in("dev-dependencies.gloam-mocks.workspace = true").is_empty());
    assert!(found_in("dependencies.gloam-rules.workspace = true").is_empty());
    for text in [
        "dependencies.gloam-mocks.workspace = true",
        "dependencies.renamed = { package = 'gloam-chaos', path = '../../testing/chaos' }",
        "build-dependencies.gloam-fuzz-targets.workspace = true",
        "target.'cfg(unix)'.dependencies.gloam-mocks.workspace = true",
    ] {
        assert_eq!(found_in(text).len(), 1, "{text}");
    }
}
