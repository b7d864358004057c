//! A backup of a large SQLite database, beside a plain copy and check of its file.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use gloam_host::admin;
use gloam_store::{DATABASE_FILE, Store};

use crate::Result;
use crate::process::ServerProcess;

/// 200,000 characters, each with four monsters and ten runs.
const FILL: &str = "
    INSERT INTO characters (id, owner, name, folded_name)
    SELECT value, lower(hex(randomblob(32))), 'Wren', 'wren' FROM generate_series(1, 200000);
    INSERT INTO monsters SELECT id, value, 0, value, 'cindermouse', NULL, 5, 0, 0, 0
    FROM characters CROSS JOIN generate_series(1, 4);
    INSERT INTO runs SELECT id, value, 1798588800, 'extracted', 300, 40, 2, 0
    FROM characters CROSS JOIN generate_series(1, 10)";

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scratch = tempfile::tempdir()?;
    let database = folder.path().join(DATABASE_FILE);
    let plain = scratch.path().join("plain.db");
    drop(Store::open(folder.path(), || ())?);
    sqlite(&database, FILL)?;

    let start = Instant::now();
    let megabytes = fs::copy(&database, &plain)? / 1_000_000;
    File::open(&plain)?.sync_all()?;
    sqlite(&plain, "PRAGMA integrity_check")?;
    let plain_s = start.elapsed().as_secs_f64();

    let server = ServerProcess::start(&["serve", ""], folder)?;
    let start = Instant::now();
    let backup = scratch.path().join("backup.db");
    let mut steps = 0;
    admin::back_up(server.folder(), &backup, |_| steps += 1)?;
    let backup_s = start.elapsed().as_secs_f64();
    println!("A backup of {megabytes} MB takes {backup_s:.1} s, in {steps} steps of its bar");
    println!("  a copy and check takes {plain_s:.1} s; the ratio is {:.2}", backup_s / plain_s);
    println!("  it holds {} runs", sqlite(&backup, "SELECT COUNT(*) FROM runs")?.trim());
    Ok(())
}

fn sqlite(file: &Path, sql: &str) -> Result<String> {
    let output = Command::new("sqlite3").arg(file).arg(sql).output()?;
    output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr)?)?;
    Ok(String::from_utf8(output.stdout)?)
}
