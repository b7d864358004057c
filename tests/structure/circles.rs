//! Finds files that import each other in a circle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::source::Crate;

type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Returns enough import circles to name every file that is in one. A module and its own
/// descendants may import each other.
pub fn circles(owner: &Crate) -> Vec<String> {
    let mut graph = Graph::new();
    for (from, to) in owner.imports() {
        let [from, to] = [from, to].map(|path| &owner.modules[path]);
        let outer = &from.file_module;
        let inner = &to.file_module;
        if !outer.starts_with(inner) && !inner.starts_with(outer) {
            graph.entry(&from.file).or_default().insert(&to.file);
        }
    }
    let mut found = Vec::new();
    let mut shown = BTreeSet::new();
    for &file in graph.keys() {
        if let Some(circle) = shortest_circle(&graph, file).filter(|_| !shown.contains(file)) {
            found.push(circle.join(" -> "));
            shown.extend(circle);
        }
    }
    found
}

fn shortest_circle<'a>(graph: &Graph<'a>, start: &'a str) -> Option<Vec<&'a str>> {
    let mut trails = VecDeque::from([vec![start]]);
    let mut seen = BTreeSet::new();
    while let Some(trail) = trails.pop_front() {
        for &next in graph.get(trail.last()?).into_iter().flatten() {
            let longer = [&trail[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                trails.push_back(longer);
            }
        }
    }
    None
}
