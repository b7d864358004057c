//! Builds the programs that are measured. Cargo does nothing if they are up to date.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

/// The `tmp` folder inside cargo's target folder.
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// Returns the path of the headless binary, built as it is for the archives.
pub fn gloamrun() -> Result<PathBuf> {
    let target = Path::new(SCRATCH).join("..");
    build(&["--profile", "optimized", "--package", "gloamrun", "--no-default-features"], &target)?;
    Ok(target.join("optimized/gloamrun"))
}

/// Returns the folder of the peers' binaries. The first build takes minutes, because of Bevy.
pub fn peers() -> Result<PathBuf> {
    let target = Path::new(SCRATCH).join("peers");
    build(&["--release", "--manifest-path", "peers/Cargo.toml"], &target)?;
    Ok(target.join("release"))
}

fn build(args: &[&str], target: &Path) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--locked"]).args(args).arg("--target-dir").arg(target);
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    // Cargo sets these for the benchmark. The build script of `ring` would take them for a change.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    ensure!(cargo.status()?.success(), "the build failed");
    Ok(())
}
