//! A backup of a large SQLite database, beside a plain copy and check of its file.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::options::Options;
use crate::process::Core;

const DATABASE_FILE: &str = "gloamrun.db";
/// 200,000 characters, each with four monsters and ten runs.
const FILL: &str = "
    INSERT INTO characters (id, owner, name, folded_name)
    SELECT value, lower(hex(randomblob(32))), 'Wren', 'wren' FROM generate_series(1, 200000);
    INSERT INTO monsters SELECT id, value, 0, value, 'cindermouse', NULL, 5, 0, 0, 0
    FROM characters CROSS JOIN generate_series(1, 4);
    INSERT INTO runs SELECT id, value, 1798588800, 'extracted', 300, 40, 2, 0
    FROM characters CROSS JOIN generate_series(1, 10)";

pub fn run(options: &Options) -> Result<()> {
    let program = options.program()?;
    // The server makes an empty database at its first start.
    let folder = program.serve("")?.stop()?;
    let database = folder.path().join(DATABASE_FILE);
    sqlite(&database, FILL)?;

    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join("copy.db");
    let start = Instant::now();
    let megabytes = fs::copy(&database, &copy)? / 1_000_000;
    File::open(&copy)?.sync_all()?;
    sqlite(&copy, "PRAGMA integrity_check")?;
    let copy_s = start.elapsed().as_secs_f64();

    let server = program.serve_in(folder, "")?;
    let backup = scratch.path().join("backup.db");
    let start = Instant::now();
    server.admin(&["backup", backup.to_str().context("the temporary folder is not UTF-8")?])?;
    let backup_s = start.elapsed().as_secs_f64();
    println!("A backup of {megabytes} MB takes {backup_s:.1} s");
    println!("  a copy and check takes {copy_s:.1} s; the ratio is {:.2}", backup_s / copy_s);
    println!("  the backup holds {} runs", sqlite(&backup, "SELECT COUNT(*) FROM runs")?.trim());
    Ok(())
}

fn sqlite(file: &Path, sql: &str) -> Result<String> {
    let output =
        Core::Clients.run(|| Ok(Command::new("sqlite3").arg(file).arg(sql).output()?))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
