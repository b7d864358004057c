//! Replacing a file, wherever its name leads.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use gloam_system::AtomicFile;
use tempfile::tempdir;

fn mode_of(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_chain_of_links_survives_whether_or_not_its_file_exists() {
    let folder = tempdir().unwrap();
    let [first, second, real] = ["first", "in/second", "real"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("in")).unwrap();
    symlink("in/second", &first).unwrap();
    symlink("../real", &second).unwrap();
    for text in ["made", "replaced"] {
        AtomicFile::replacing(&first).unwrap().commit_text(text).unwrap();
        assert!(first.is_symlink() && second.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), text);
    }
}

#[test]
fn a_loop_and_a_link_to_a_folder_are_refused() {
    let folder = tempdir().unwrap();
    for (name, target) in [("loop", "loop"), ("folder", ".")] {
        let link = folder.path().join(name);
        symlink(target, &link).unwrap();
        assert!(AtomicFile::replacing(&link).is_err());
    }
}

#[test]
fn a_file_is_private_unless_it_keeps_its_mode() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("file");
    AtomicFile::replacing(&path).unwrap().keeping_mode().unwrap().commit().unwrap();
    assert_eq!(mode_of(&path), 0o600);
    fs::set_permissions(&path, Permissions::from_mode(0o664)).unwrap();
    AtomicFile::replacing(&path).unwrap().keeping_mode().unwrap().commit().unwrap();
    assert_eq!(mode_of(&path), 0o664);
    AtomicFile::replacing(&path).unwrap().commit().unwrap();
    assert_eq!(mode_of(&path), 0o600);
}
