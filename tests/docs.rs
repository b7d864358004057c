//! Checks the links and the reference tables of the docs against the repository and the real binary.
//!
//! Each test also plants mistakes in its page, to show that its check notices them. The tests of
//! `gloam-rules` check the defaults and the content tables in `docs/rules.md`.

use std::collections::BTreeSet;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use gloam_host::admin::StatusReport;
use gloam_rules::Tuning;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::harness::{Server, admin, files_under, gloamrun, run};
use crate::operating::watching::{get, metrics_socket};
use crate::test_clients::TestClients;

const COMMAND_LINE: &str = "docs/command-line.md";

type Names = BTreeSet<String>;

fn repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Asserts that `find_faults` finds none in the file, and some once any one of the `mistakes` is
/// made in it. A mistake is a text in the file and the text that replaces it.
#[track_caller]
fn check_file(path: &str, mistakes: &[(&str, &str)], find_faults: impl Fn(&str) -> Vec<String>) {
    let text = fs::read_to_string(repository_path(path)).unwrap();
    let faults = find_faults(&text);
    assert!(faults.is_empty(), "update {path}:\n{}", faults.join("\n"));
    for (right, wrong) in mistakes {
        assert!(text.contains(right), "{path} no longer says {right:?}; plant another mistake");
        let faults = find_faults(&text.replace(right, wrong));
        assert!(!faults.is_empty(), "the check did not notice {wrong:?} in {path}");
    }
}

/// Describes each name that is only in the docs or only in the program.
fn differences(subject: &str, documented: &Names, real: &Names) -> Vec<String> {
    let missing = real.difference(documented).map(|name| format!("{subject}: add {name}"));
    let stale = documented.difference(real).map(|name| format!("{subject}: remove {name}"));
    missing.chain(stale).collect()
}

/// Removes the fenced code blocks from a page.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// The text under a heading, up to the next heading of the second level.
fn section<'a>(page: &'a str, heading: &str) -> &'a str {
    let Some((_, rest)) = page.split_once(&format!("# {heading}\n")) else { return "" };
    rest.split("\n## ").next().unwrap()
}

fn code_spans(text: &str) -> Vec<String> {
    prose(text).split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

/// The cells of each row of the tables whose header row starts with `header`.
fn table_rows<'a>(text: &'a str, header: &str) -> Vec<Vec<&'a str>> {
    let tables = text.split("\n\n").map(str::trim).filter(|block| block.starts_with(header));
    let rows = tables.flat_map(|table| table.lines().skip(2));
    rows.map(|row| row.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

/// The anchor that GitHub gives to each heading of a page.
fn anchors(page: &str) -> Names {
    let prose = prose(page);
    let headings = prose.lines().filter(|line| line.starts_with('#'));
    headings
        .map(|heading| {
            let mut anchor = heading.trim_start_matches('#').trim().to_lowercase();
            anchor.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            anchor.replace(' ', "-")
        })
        .collect()
}

/// Whether a link in the file `source` leads to a file, and to a heading if it has an anchor.
fn link_resolves(source: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { source.to_owned() } else { source.with_file_name(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    fs::read_to_string(target).is_ok_and(|page| anchors(&page).contains(anchor))
}

fn broken_links(source: &Path, page: &str) -> Vec<String> {
    let prose = prose(page);
    let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
    let relative_links = links.filter(|link| !link.contains("://"));
    let broken = relative_links.filter(|link| !link_resolves(source, link));
    broken.map(|link| format!("{}: {link} leads nowhere", source.display())).collect()
}

fn pages_in_docs() -> Vec<PathBuf> {
    let mut pages = files_under(&repository_path("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let readme = repository_path("README.md");
    let mistakes = [("(LICENSE)", "(LICENCE)"), ("#versions)", "#version)")];
    check_file("README.md", &mistakes, |page| broken_links(&readme, page));

    let other_pages = ["CHANGELOG.md", "certs/README.md"].map(repository_path);
    let mut faults = Vec::new();
    for path in pages_in_docs().into_iter().chain(other_pages) {
        faults.extend(broken_links(&path, &fs::read_to_string(&path).unwrap()));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_readme_lists_every_page() {
    check_file("README.md", &[("(docs/balance.md)", "()")], |readme| {
        let index = section(readme, "Docs");
        let pages = pages_in_docs();
        let names = pages.iter().map(|path| path.file_name().unwrap().to_string_lossy());
        let unlisted = names.filter(|name| !index.contains(&format!("/{name})")));
        unlisted.map(|name| format!("add {name}")).collect()
    });
}

/// The pages and anchors that a source file names, but that do not exist.
fn broken_mentions(source: &str) -> Vec<String> {
    let readme = repository_path("README.md");
    let words = source.split(|letter: char| !letter.is_alphanumeric() && !"/.#-_".contains(letter));
    let paths = words.map(|word| word.trim_matches(['.', '/']));
    let mentions = paths.filter(|path| path.starts_with("docs/") && path.contains(".md"));
    mentions.filter(|path| !link_resolves(&readme, path)).map(str::to_owned).collect()
}

#[test]
fn every_page_that_the_code_names_exists() {
    let mistakes = [("hosting.md", "hosts.md"), ("hosting.md", "hosting.md#nowhere")];
    check_file("deploy/gloamrun.toml", &mistakes, broken_mentions);

    let folders = ["deploy", "engine", "game", "net", "scripts", "system", "testing", "tests"];
    for path in folders.into_iter().flat_map(|folder| files_under(&repository_path(folder))) {
        let Ok(source) = fs::read_to_string(&path) else { continue };
        let broken = broken_mentions(&source);
        assert!(broken.is_empty(), "{} names {broken:?}", path.display());
    }
}

/// What `-h` says about one command.
struct Help {
    /// The words after `gloamrun`, such as `admin character show`.
    command: String,
    options: Vec<String>,
}

/// The commands or options that a help text lists under a heading, each joined into one line.
fn help_entries(help: &str, heading: &str) -> Vec<String> {
    const WRAPPED_INDENT: &str = "        ";
    let mut entries: Vec<String> = Vec::new();
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    for line in lines.take_while(|line| !line.is_empty()) {
        match entries.last_mut() {
            Some(entry) if line.starts_with(WRAPPED_INDENT) => {
                entry.push(' ');
                entry.push_str(line.trim());
            }
            _ => entries.push(line.trim().to_owned()),
        }
    }
    entries
}

/// The help of each command below `parent` that has no subcommands.
fn help_of_commands(parent: &str) -> Vec<Help> {
    let text = run(&mut gloamrun(&format!("{parent} -h"))).stdout;
    let subcommands = help_entries(&text, "Commands:");
    if subcommands.is_empty() {
        let mut options = help_entries(&text, "Options:");
        options.retain(|option| option.starts_with("--"));
        return vec![Help { command: parent.trim().to_owned(), options }];
    }
    let names = subcommands.iter().map(|entry| first_word(entry)).filter(|name| *name != "help");
    names.flat_map(|name| help_of_commands(&format!("{parent} {name}"))).collect()
}

fn flags_in(text: &str) -> Names {
    let words = text.split([' ', '[', ']']);
    words.filter(|word| word.starts_with("--")).map(str::to_owned).collect()
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap()
}

/// The value of a note such as `[default: 5]` in an option's help, if it is one word. A longer note
/// is a description, which the page may word differently.
fn note<'a>(option: &'a str, label: &str) -> Option<&'a str> {
    let (_, rest) = option.split_once(&format!("[{label}: "))?;
    Some(first_word(rest).strip_suffix(']')?.trim_end_matches('='))
}

/// Compares a top-level command's section with the help of that command or of its subcommands.
fn command_faults(text: &str, command: &str, helps: &[&Help]) -> Vec<String> {
    let options = Vec::from_iter(helps.iter().flat_map(|help| &help.options));
    let real_flags = options.iter().map(|option| first_word(option).to_owned()).collect();
    let mut faults = differences(command, &flags_in(&code_spans(text).join(" ")), &real_flags);

    for row in table_rows(text, "| Flag | Default |") {
        let flags = flags_in(&code_spans(row[0]).join(" "));
        for option in options.iter().filter(|option| flags.contains(first_word(option))) {
            let default = note(option, "default");
            if default.is_some_and(|default| default != row[1].replace(['`', ','], "")) {
                faults.push(format!("{command}: the default differs from {option}"));
            }
        }
    }

    let mut documented_subcommands = Names::new();
    for usage in table_rows(text, "| Command |").iter().flat_map(|row| code_spans(row[0])) {
        let words = usage.split(' ').take_while(|word| word.starts_with(char::is_lowercase));
        let subcommand = format!("{command} {}", Vec::from_iter(words).join(" "));
        if let Some(help) = helps.iter().find(|help| help.command == subcommand) {
            let flags = help.options.iter().map(|option| first_word(option).to_owned());
            // The section's prose explains the flags that many subcommands share.
            let own_flags = flags.filter(|flag| flag != "--data-dir" && !flag.starts_with("--by-"));
            faults.extend(differences(&subcommand, &flags_in(&usage), &own_flags.collect()));
        }
        documented_subcommands.insert(subcommand);
    }
    let real_subcommands = helps.iter().map(|help| help.command.clone());
    let real_subcommands = real_subcommands.filter(|name| name != command).collect();
    faults.extend(differences(command, &documented_subcommands, &real_subcommands));
    faults
}

#[test]
fn the_commands_flags_and_variables_are_those_of_the_help() {
    let helps = help_of_commands("");
    let top_level = |help: &Help| first_word(&help.command).to_owned();
    let commands = Names::from_iter(helps.iter().map(top_level));
    let mistakes = [
        ("| [`proxy`](#proxy) |", "| proxy |"),
        ("`--ramp-seconds N`", "`--ramp N`"),
        ("| `--countdown N` | 5 |", "| `--countdown N` | 6 |"),
        ("`characters [--json]`", "`characters`"),
        ("| `reload` |", "| `refresh` |"),
        ("GLOAMRUN_MODEL_URL", "GLOAMRUN_URL"),
    ];
    check_file(COMMAND_LINE, &mistakes, |page| {
        let overview = table_rows(page, "| Command | Purpose |");
        let mut listed: Names = overview.iter().flat_map(|row| code_spans(row[0])).collect();
        if !cfg!(feature = "gui") {
            listed.remove("gallery");
        }
        let mut faults = differences("commands", &listed, &commands);
        for command in &commands {
            let own_helps = Vec::from_iter(helps.iter().filter(|help| top_level(help) == *command));
            faults.extend(command_faults(section(page, command), command, &own_helps));
        }

        let spans = code_spans(page);
        for help in &helps {
            for option in &help.options {
                let Some(variable) = note(option, "env") else { continue };
                // The page gives one rule for all the variables of `serve`.
                let by_rule = format!("GLOAMRUN{}", &first_word(option)[1..]).replace('-', "_");
                let follows_rule = help.command == "serve" && variable == by_rule.to_uppercase();
                if !follows_rule && !spans.iter().any(|span| span == variable) {
                    faults.push(format!("{}: add {variable}", help.command));
                }
            }
        }
        faults
    });
}

fn fields_of(object: &Value) -> Names {
    object.as_object().unwrap_or_else(|| panic!("{object} is no object")).keys().cloned().collect()
}

/// Compares a section's tables of fields with an object. The fields of the objects inside it need
/// only be named somewhere in the section.
fn field_faults(page: &str, heading: &str, object: &Value) -> Vec<String> {
    let text = section(page, heading);
    let rows = table_rows(text, "| Field |");
    let documented = rows.iter().flat_map(|row| code_spans(row[0])).collect();
    let mut faults = differences(heading, &documented, &fields_of(object));

    let named = code_spans(text);
    let mut pending = vec![object];
    while let Some(object) = pending.pop() {
        let unnamed = fields_of(object).into_iter().filter(|field| !named.contains(field));
        faults.extend(unnamed.map(|field| format!("{heading}: name {field}")));
        pending.extend(object.as_object().unwrap().values().filter(|value| value.is_object()));
    }
    faults
}

#[test]
fn the_fields_of_reports_and_replays_are_those_that_are_printed() {
    let folder = tempdir().unwrap();
    let nettest = "nettest --scenario roam --seconds 10 --json --record";
    let report = run(gloamrun(nettest).arg(folder.path())).json();
    let mut replay = run(gloamrun("replay --json").args(files_under(folder.path()))).json();
    // The report has a section of its own.
    replay["report"] = Value::Null;

    let mistakes = [
        ("| `held_pct` |", "| `held_pct`, `frozen_pct` |"),
        ("`timeout`, ", ""),
        ("| `complete` |", "| complete |"),
        ("`stalls_per_min`", "`stalls`"),
    ];
    check_file(COMMAND_LINE, &mistakes, |page| {
        [field_faults(page, "The report", &report), field_faults(page, "replay", &replay)].concat()
    });
}

/// A row of `siblings` in the output of `admin status`. Only a fleet on PostgreSQL prints one, so
/// this passes a row through the type that prints it.
fn sibling_row(status: &Value) -> Value {
    let mut status = status.clone();
    status["siblings"] =
        json!([{ "address": "", "release": "", "draining": false, "packs_differ": false }]);
    let report: StatusReport = serde_json::from_value(status).unwrap();
    serde_json::to_value(report).unwrap()["siblings"][0].take()
}

#[test]
fn the_fields_of_query_and_admin_are_those_that_are_printed() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "");
    let query = run(&mut gloamrun(&format!("query {} --json", server.address))).json();
    let _players = TestClients::log_in(&server, [1, 2], "Wren");
    let ask = |command: &str| admin(folder.path(), &format!("{command} --json")).json();
    let player = ask("players")[0].take();
    for order in ["mute", "ban"] {
        admin(folder.path(), &format!("{order} {}", player["identity"].as_str().unwrap()));
    }
    let status = ask("status");
    let ban = ask("bans")[0].take();
    let objects = [
        ("siblings", sibling_row(&status)),
        ("status", status),
        ("players", player),
        ("same_address", ban["same_address"][0].clone()),
        ("bans", ban),
        ("mutes", ask("mutes")[0].take()),
        ("log", ask("log")[0].take()),
        ("characters", ask("characters")[0].take()),
        ("character show", ask("character show 1")),
    ];

    let mistakes = [
        ("| `password` |", "| `locked` |"),
        ("`packs_differ`, ", ""),
        ("`by_name`", "`by_name`, `by_id`"),
    ];
    check_file(COMMAND_LINE, &mistakes, |page| {
        let mut faults = field_faults(page, "query", &query);
        let rows = table_rows(page, "| Object | Fields |");
        for (name, object) in &objects {
            let own_rows = rows.iter().filter(|row| row[0].contains(&format!("`{name}`")));
            let documented = own_rows.flat_map(|row| code_spans(row[1])).collect();
            faults.extend(differences(name, &documented, &fields_of(object)));
        }
        faults
    });
}

/// The name and type of each metric on a server's `/metrics`, such as `gloamrun_joins_total counter`.
fn served_metrics() -> Names {
    let folder = tempdir().unwrap();
    // A judge has metrics of its own. Nobody fights, so its model is never called.
    let model = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = folder.path().join("gloamrun.toml");
    let url = format!("http://{}", model.local_addr().unwrap());
    fs::write(&config, format!("judge = {{ url = '{url}', model = 'unused' }}")).unwrap();
    let flags = format!("--metrics 127.0.0.1:0 --config {}", config.display());
    let mut server = Server::start(folder.path(), &flags);

    let page = get(&metrics_socket(&mut server), "/metrics");
    let declarations = page.lines().filter_map(|line| line.strip_prefix("# TYPE "));
    // OpenMetrics declares counters and infos without the suffix that their samples have.
    let with_suffix =
        |line: &str| line.replace(" counter", "_total counter").replace(" info", "_info info");
    declarations.map(with_suffix).collect()
}

fn documented_metrics(page: &str, prefix: &str) -> Names {
    let mut metrics = Names::new();
    for row in table_rows(page, "| Metric | Type |") {
        for name_and_labels in code_spans(row[0]) {
            let name = name_and_labels.split('{').next().unwrap();
            metrics.insert(format!("{prefix}{name} {}", row[1]));
        }
    }
    metrics
}

#[test]
fn the_metrics_are_those_that_a_server_serves() {
    let mut served = served_metrics();
    let mut take = |prefix: &str| -> Names {
        served.extract_if(.., |metric| metric.starts_with(prefix)).collect()
    };
    let judge_metrics = take("gloamrun_judge_");
    let server_metrics = take("gloamrun_");
    let process_metrics = take("");

    check_file("docs/model.md", &[("| `calls` |", "| `requests` |")], |page| {
        differences("metrics", &documented_metrics(page, "gloamrun_judge_"), &judge_metrics)
    });
    let mistakes = [
        ("| `load` | gauge |", "| `load` | counter |"),
        ("`connections`, `rooms` | gauge", "`rooms` | gauge"),
        ("process_cpu_seconds_total", "process_cpu_seconds"),
    ];
    check_file("docs/hosting.md", &mistakes, |page| {
        let documented = documented_metrics(page, "gloamrun_");
        let mut faults = differences("metrics", &documented, &server_metrics);
        let names = process_metrics.iter().map(|metric| first_word(metric));
        faults.extend(names.filter(|name| !page.contains(name)).map(|name| format!("add {name}")));
        faults
    });
}

#[test]
fn the_tuning_keys_and_their_ranges_are_those_of_the_game() {
    let mut real = Names::new();
    for tunable in Tuning::default().tunables() {
        let (lowest, highest) = tunable.bounds.into_inner();
        real.insert(format!("`{}` {lowest}–{highest}", tunable.name));
    }
    let mistakes = [("| 32–1024 |", "| 32–2048 |"), ("`round.chests`", "`round.crates`")];
    check_file("docs/rules.md", &mistakes, |page| {
        let rows = table_rows(page, "| Rule | Default | Key | Range |");
        let documented = rows.iter().map(|row| format!("{} {}", row[2], row[3])).collect();
        differences("tuning", &documented, &real)
    });
}
