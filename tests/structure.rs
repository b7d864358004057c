//! Checks the structure of the workspace's source: no files import each other in a circle, no two
//! public types share a name, and the frontend's layers point one way. Test code is exempt.

mod circles;
mod source;
mod test_support;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use self::circles::circles;
use self::source::Crate;

/// Within one crate, each of these modes may have a type of the same name.
const MODES: [&str; 2] = ["extraction", "robots"];
/// Each layer may import only the layers before it.
const FRONTEND_LAYERS: [&str; 8] =
    ["coordinates", "controls", "settings", "art", "world", "modes", "screens", "shell"];

fn read(path: &str) -> Option<String> {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).ok()
}

fn manifest(path: &str) -> toml::Table {
    read(path).unwrap().parse().unwrap()
}

fn workspace() -> Vec<Crate> {
    let root = manifest("Cargo.toml");
    let members =
        root["workspace"]["members"].as_array().unwrap().iter().flat_map(|member| member.as_str());
    let libraries = members.map(|folder| Crate::load(folder, "src/lib.rs", &read));
    libraries.chain([Crate::load("game/app", "main.rs", &read)]).collect()
}

/// Maps each name that several public types share to the files that declare them.
fn shared_names<'a>(crates: &'a [Crate]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut by_name = BTreeMap::<&str, Vec<_>>::new();
    for owner in crates {
        for (path, module) in &owner.modules {
            let mode = MODES.into_iter().find(|mode| path.iter().any(|part| part == mode));
            for name in &module.public_types {
                by_name.entry(name).or_default().push((owner.folder.as_str(), mode, &module.file));
            }
        }
    }
    by_name.retain(|_, places| {
        let are_twins =
            matches!(places[..], [(a, Some(x), _), (b, Some(y), _)] if a == b && x != y);
        places.len() > 1 && !are_twins
    });
    let files =
        |places: Vec<(_, _, &'a String)>| places.iter().map(|(.., file)| file.as_str()).collect();
    by_name.into_iter().map(|(name, places)| (name, files(places))).collect()
}

/// Lists each import from a later layer, and each module that is in no layer.
fn breaches(owner: &Crate, layers: &[&str]) -> BTreeSet<String> {
    let rank = |layer: &String| layers.iter().position(|known| known == layer);
    let tops = owner.modules.keys().filter_map(|path| path.first());
    let strays = tops.filter(|top| rank(top).is_none()).map(|top| format!("{top} is in no layer"));
    let layer_of = |path: &[String]| rank(path.first()?);
    let upward = (owner.imports())
        .filter(|(from, to)| layer_of(from).is_some_and(|own| Some(own) < layer_of(to)))
        .map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::")));
    strays.chain(upward).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let found = Vec::from_iter(workspace().iter().flat_map(circles));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_two_public_types_share_a_name() {
    let crates = workspace();
    let found = shared_names(&crates);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn the_frontend_s_layers_point_one_way_and_it_knows_no_server() {
    let found = breaches(&Crate::load("game/frontend", "src/lib.rs", &read), &FRONTEND_LAYERS);
    assert!(found.is_empty(), "{found:#?}");
    let dependencies = &manifest("game/frontend/Cargo.toml")["dependencies"];
    assert!(["gloam-server", "gloam-bots"].iter().all(|name| dependencies.get(name).is_none()));
}

#[test]
fn every_path_on_the_architecture_page_exists() {
    let page = read("docs/architecture.md").unwrap();
    let is_path = |code: &&str| {
        ["game/", "net/", "engine/", "testing/"].iter().any(|prefix| code.starts_with(prefix))
    };
    let paths = Vec::from_iter(page.split('`').filter(is_path));
    assert!(paths.len() > 40);
    for path in paths {
        assert!(Path::new(env!("CARGO_MANIFEST_DIR")).join(path).exists(), "{path}");
    }
}

fn example(folder: &str, files: &[(&str, &str)]) -> Crate {
    let text = |path: &str| files.iter().find(|(name, _)| path == format!("{folder}/{name}"));
    Crate::load(folder, "lib.rs", &|path| Some(text(path)?.1.to_owned()))
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let with_c = |c| {
        let root = "mod a; mod b; mod c; pub use a::*; pub use b::B as Renamed;";
        let a = "mod child; use crate::b::{self}; use child::Child; pub struct A;";
        let child = "use super::A; pub struct Child;";
        let b = "pub struct B(crate::c::C);";
        let files =
            [("lib.rs", root), ("a/mod.rs", a), ("a/child.rs", child), ("b.rs", b), ("c.rs", c)];
        circles(&example("x", &files))
    };
    assert!(with_c("pub struct C;").is_empty());
    assert!(with_c("pub struct C; #[cfg(test)] mod tests { use crate::A; }").is_empty());
    assert_eq!(with_c("pub struct C(super::Renamed);"), ["x/b.rs -> x/c.rs -> x/b.rs"]);
    for c in [
        "use crate::a::A; pub struct C;",
        "use crate::A; pub struct C;",
        "use super::a::*; pub struct C;",
        "pub struct C; fn f() { use crate::{a::{A as Other}}; }",
        "pub struct C; mod inner { type T = super::super::A; }",
    ] {
        assert_eq!(with_c(c), ["x/a/mod.rs -> x/b.rs -> x/c.rs -> x/a/mod.rs"], "{c}");
    }
}

#[test]
fn a_shared_name_is_found_unless_it_is_private_or_one_for_each_mode() {
    let modes =
        "mod extraction { pub struct Sight; pub enum Map {} } mod robots { pub struct Sight; }";
    let other = "pub trait Map {} struct Sight; #[cfg(test)] mod tests { pub struct Sight; }";
    let crates = [example("x", &[("lib.rs", modes)]), example("y", &[("lib.rs", other)])];
    assert_eq!(shared_names(&crates), [("Map", vec!["x/lib.rs", "y/lib.rs"])].into());
    assert!(shared_names(&crates[..1]).is_empty());
}

#[test]
fn an_import_from_a_later_layer_is_found() {
    let root = "mod art { pub struct A; } mod world { use crate::art::A; }";
    let layered = example("x", &[("lib.rs", root)]);
    assert!(breaches(&layered, &["art", "world"]).is_empty());
    assert_eq!(breaches(&layered, &["world", "art"]), ["world imports art".into()].into());
    assert_eq!(breaches(&layered, &["art"]), ["world is in no layer".into()].into());
}
