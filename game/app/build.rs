//! The build script. Finds the commit that `--version` names, and gives a Windows build its icon.

use std::env;
use std::process::Command;

const ICON: &str = "deploy/desktop/gloamrun.ico";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=GLOAMRUN_COMMIT");
    let given = env::var("GLOAMRUN_COMMIT").ok().filter(|commit| !commit.is_empty());
    let commit = given.or_else(checked_out_commit);
    println!("cargo::rustc-env=BUILT_FROM={}", commit.as_deref().unwrap_or("unknown"));

    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::rerun-if-changed={ICON}");
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon(ICON).set("FileDescription", "Gloamrun").compile()?;
    }
    Ok(())
}

fn checked_out_commit() -> Option<String> {
    let rev_parse = |arguments: &[&str]| {
        let output = Command::new("git").arg("rev-parse").args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    // The reflog grows with each commit and checkout, so a change to it reruns this script.
    println!("cargo::rerun-if-changed={}", rev_parse(&["--git-path", "logs/HEAD"])?);
    rev_parse(&["--short", "HEAD"])
}
