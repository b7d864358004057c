//! The commands that the docs and `deploy` show.

use std::fs;
use std::path::Path;

use crate::harness::files_under;

/// Other users of a machine can read a command line, and the shell and `sudo` both log it.
const WAYS_TO_GIVE_A_SECRET: [&str; 4] = ["--password", "--from-literal", "PASSWORD", "_KEY="];

/// The lines of a page's shell blocks, or those of a unit or a manifest that run something.
fn command_lines(text: &str) -> Vec<&str> {
    let blocks = text.split("```").skip(1).step_by(2);
    let shell_blocks =
        blocks.filter(|block| block.starts_with("sh") || block.starts_with("console"));
    let runs = |line: &&str| {
        ["Exec", "args:", "command:", "CMD", "ENTRYPOINT"]
            .iter()
            .any(|key| line.trim().starts_with(key))
    };
    shell_blocks.flat_map(str::lines).chain(text.lines().filter(runs)).collect()
}

fn holds_a_secret(line: &str) -> bool {
    let logins = line.split("://").skip(1).filter_map(|url| url.split_once('@'));
    WAYS_TO_GIVE_A_SECRET.iter().any(|way| line.contains(way))
        || logins.map(|(login, _)| login).any(|login| login.contains(':') && !login.contains(' '))
}

#[test]
fn no_example_puts_a_password_on_a_command_line() {
    assert!(holds_a_secret("serve --database postgres://ann:hush@db/saves"));
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let places = ["README.md", "CHANGELOG.md", "certs/README.md", "docs", "deploy"];
    let mut checked = 0;
    for path in places.iter().flat_map(|place| files_under(&root.join(place))) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        for line in command_lines(&text) {
            assert!(!holds_a_secret(line), "{}: {line}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 50, "only {checked} lines were found");
}
