//! Keeps the docs' tables of settings, and the defaults in `--help`, true to the declarations.
//!
//! A table is recognised by its rows, so the docs may move it and reword the prose around it.

use std::fs;

use clap::{Arg, Args, Command};

use super::Settings;
use super::declaration::TakesEffect;
use super::file::is_top_level_key;

/// The pages that list settings.
fn docs() -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs");
    let read = |page| fs::read_to_string(format!("{folder}/{page}.md")).unwrap();
    ["hosting", "community", "command-line"].map(read).join("\n")
}

/// The first two cells of a row of a Markdown table.
struct Row<'a> {
    /// The names in backticks in the first cell: `key`, `[table]`, `[table.PART]` or `--flag VALUE`.
    names: Vec<&'a str>,
    second_cell: &'a str,
}

/// Returns the rows of every table that has a row for `name`.
fn tables_with<'a>(docs: &'a str, name: &str) -> Vec<Vec<Row<'a>>> {
    let row = |line: &'a str| {
        let mut cells = line.strip_prefix("| ")?.split('|');
        let in_backticks = cells.next()?.split('`').skip(1).step_by(2);
        let names =
            in_backticks.filter_map(|code| code.trim_matches('[').split([']', '.', ' ']).next());
        Some(Row { names: names.collect(), second_cell: cells.next()?.trim() })
    };
    let paragraphs = docs.split("\n\n");
    let tables = paragraphs.map(|paragraph| Vec::from_iter(paragraph.lines().filter_map(row)));
    tables.filter(|rows| rows.iter().any(|row| row.names.contains(&name))).collect()
}

fn flag_of(key: &str) -> Option<Arg> {
    let command = Settings::augment_args(Command::new("serve"));
    command.get_arguments().find(|flag| flag.get_id() == key).cloned()
}

fn phrase(takes_effect: TakesEffect) -> &'static str {
    match takes_effect {
        TakesEffect::AtOnce => "at once",
        TakesEffect::NextConnection => "for the next connection",
        TakesEffect::NextRound => "in camp and for new rounds",
        TakesEffect::AfterRestart => "after a restart",
    }
}

/// Returns how the docs differ from the declarations.
fn mistakes(docs: &str) -> Vec<String> {
    // Two tables list every key: one says what it means, and one when a reload applies it.
    let is_about_reloads =
        |table: &Vec<Row>| table.iter().any(|row| row.second_cell.starts_with("at once"));
    let (reload_tables, key_tables): (Vec<_>, Vec<_>) =
        tables_with(docs, "drain_seconds").into_iter().partition(is_about_reloads);
    let reload_rows = Vec::from_iter(reload_tables.into_iter().flatten());
    let key_rows = Vec::from_iter(key_tables.into_iter().flatten());

    let mut mistakes = Vec::new();
    for name in key_rows.iter().chain(&reload_rows).flat_map(|row| &row.names) {
        if !is_top_level_key(name) {
            mistakes.push(format!("{name} is not a key"));
        }
    }
    for declaration in Settings::DECLARATIONS.iter().filter(|found| is_top_level_key(found.key)) {
        let key = declaration.key;
        if !key_rows.iter().any(|row| row.names.contains(&key)) {
            mistakes.push(format!("{key} is missing from the table of keys"));
        }
        let when = phrase(declaration.takes_effect);
        let row = reload_rows.iter().find(|row| row.names.contains(&key));
        if !row.is_some_and(|row| row.second_cell.starts_with(when)) {
            mistakes.push(format!("{key} takes effect {when}"));
        }
    }

    // A default is given beside the key, or else beside the flag that has the key's name.
    let rows_by_key =
        tables_with(docs, "idle_seconds").into_iter().filter(|table| !is_about_reloads(table));
    let rows = Vec::from_iter(rows_by_key.chain(tables_with(docs, "--countdown")).flatten());
    for (key, default) in Settings::DEFAULTS {
        let flag = format!("--{}", key.replace('_', "-"));
        let documented = rows
            .iter()
            .filter(|row| row.names.contains(key) || row.names.contains(&flag.as_str()))
            .map(|row| plain(row.second_cell))
            .filter(|cell| !cell.is_empty());
        let documented = Vec::from_iter(documented);
        if documented.is_empty() || documented.iter().any(|cell| *cell != plain(default)) {
            mistakes.push(format!("{key} defaults to {default}"));
        }
    }
    mistakes
}

/// Gives a value one spelling, whether the docs or a declaration wrote it.
fn plain(value: &str) -> String {
    match value {
        "off" => "false".to_owned(),
        _ => value.replace(['`', '"', ',', '_', ' '], ""),
    }
}

#[test]
fn the_docs_give_every_key_with_its_default_and_when_it_takes_effect() {
    assert_eq!(mistakes(&docs()), [""; 0]);
}

#[test]
fn a_wrong_row_in_the_docs_is_found() {
    let found_after = |old: &str, new: &str| mistakes(&docs().replace(old, new));
    let renamed = found_after("`arena`", "`stadium`");
    assert!(renamed.contains(&"stadium is not a key".to_owned()));
    assert!(renamed.contains(&"arena is missing from the table of keys".to_owned()));
    assert_eq!(
        found_after("`min_players` | 1", "`min_players` | 2"),
        ["min_players defaults to 1"]
    );
    let too_soon = found_after("| after a restart", "| at once");
    assert!(too_soon.contains(&"listen takes effect after a restart".to_owned()));
}

#[test]
fn the_help_of_each_flag_that_takes_a_value_gives_its_declared_default() {
    for (key, default) in Settings::DEFAULTS {
        let is_switch = default.parse::<bool>().is_ok();
        if let Some(flag) = flag_of(key).filter(|_| !is_switch) {
            let help = flag.get_help().unwrap().to_string();
            let (_, in_help) = help.split_once("[default: ").expect(key);
            let rest = in_help.strip_prefix(default.trim_matches('"')).expect(key);
            assert!(rest.starts_with([']', ',']), "{help}");
        }
    }
}
