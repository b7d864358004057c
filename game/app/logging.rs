//! Logs on stderr, one line for each event, whatever text the event holds.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::{self, Debug, Display};
use std::io::{self, IsTerminal, Write};
use std::panic::{self, PanicHookInfo};
use std::thread;

use gloam_host::settings::LogFormat;
use gloam_host::stderr::{self, QueuedStderr};
use gloam_system::LogTail;
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::format::{FormatFields, Writer};
use tracing_subscriber::prelude::*;

pub const FILTER_VARIABLE: &str = "GLOAMRUN_LOG";
/// This part of sqlx logs the lines of `.pgpass` that it cannot read, with their passwords.
const KEEP_SECRETS: &str = "sqlx_postgres::options=off";

/// Dropping it writes the lines that still wait.
pub struct Logs;

impl Logs {
    /// Writes the program's last words, after all else.
    pub fn end_with(self, text: impl Display) {
        stderr::finish();
        write_line(text);
    }
}

impl Drop for Logs {
    fn drop(&mut self) {
        stderr::finish();
    }
}

/// Only a dedicated server, which has a `format`, tells of each player and room.
pub fn start(format: Option<LogFormat>) -> Result<Logs, String> {
    let usual = if format.is_some() { "gloam=info" } else { "gloam=info,gloam_server=warn" };
    let typed = std::env::var_os(FILTER_VARIABLE).unwrap_or_default();
    let typed = typed.to_string_lossy();
    let filter = parse_filter(if typed.trim().is_empty() { usual } else { &typed })?;
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| QueuedStderr)
        .with_target(false)
        .log_internal_errors(false);
    match format.unwrap_or_default() {
        LogFormat::Text => {
            let tail = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(|| LogTail);
            // A Windows console may print the codes of colours as they are.
            let has_colours = cfg!(not(windows)) && io::stderr().is_terminal();
            let logs = logs.with_ansi(has_colours).fmt_fields(Fields).finish();
            logs.with(format.is_none().then_some(tail)).init();
        }
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    panic::set_hook(Box::new(report_panic));
    Ok(Logs)
}

/// Errors are logged wherever `text` does not say otherwise.
fn parse_filter(text: &str) -> Result<EnvFilter, String> {
    let mut filter = EnvFilter::new("error");
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        // tracing would take a misspelt level for the name of a module, and log nothing.
        let is_clear =
            part.contains('=') || part.starts_with("gloam") || part.parse::<LevelFilter>().is_ok();
        let directive = part.parse().ok().filter(|_| is_clear).ok_or_else(|| {
            format!(
                "{part:?} in {FILTER_VARIABLE} is not understood; write a level (off, error, warn, \
                 info, debug or trace) or MODULE=LEVEL, such as gloam=debug"
            )
        })?;
        filter = filter.add_directive(directive);
    }
    Ok(filter.add_directive(KEEP_SECRETS.parse().expect("the directive is well formed")))
}

/// The usual hook would wait for stderr, and a server outlives the panic of a room.
fn report_panic(panic: &PanicHookInfo<'_>) {
    write_line(format_args!("thread '{}' {panic}", thread::current().name().unwrap_or_default()));
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        write_line(backtrace);
    }
}

fn write_line(text: impl Display) {
    _ = QueuedStderr.write_all(format!("{text}\n").as_bytes());
}

/// `message key=value key="any other value"`.
struct Fields;

impl<'writer> FormatFields<'writer> for Fields {
    fn format_fields<R: RecordFields>(&self, mut to: Writer<'writer>, fields: R) -> fmt::Result {
        let mut words = Words(Vec::new());
        fields.record(&mut words);
        to.write_str(&words.0.join(" "))
    }
}

struct Words(Vec<String>);

impl Visit for Words {
    fn record_str(&mut self, field: &Field, value: &str) {
        let is_bare = |letter: char| letter.is_alphanumeric() || "-_.:/[]".contains(letter);
        self.0.push(match field.name() {
            "message" => value.chars().map(on_one_line).collect(),
            key if value.chars().all(is_bare) => format!("{key}={value}"),
            key => format!("{key}={value:?}"),
        });
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

fn on_one_line(letter: char) -> String {
    match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    }
}
