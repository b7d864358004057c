//! Sets up logging to stderr. Each event takes one line, whatever text it holds, so a player's text
//! cannot pass for another line of the log.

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
/// Silences the module of sqlx that logs unreadable lines of `.pgpass`, passwords included.
const KEEP_SECRETS: &str = "sqlx_postgres::options=off";

/// A guard that waits, when it is dropped, until the queued lines have been written.
pub struct Logs;

impl Logs {
    /// Writes a last line. The queue is emptied first, so that the line cannot be dropped.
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

/// Starts logging. Only a dedicated server has a `format`, and only it logs each player and room by
/// default. Every other command also keeps its last lines for a crash report.
pub fn start(format: Option<LogFormat>) -> Result<Logs, String> {
    let default_filter =
        if format.is_some() { "gloam=info" } else { "gloam=info,gloam_server=warn" };
    let typed = std::env::var_os(FILTER_VARIABLE).unwrap_or_default();
    let typed = typed.to_string_lossy();
    let filter = parse_filter(if typed.trim().is_empty() { default_filter } else { &typed })?;
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| QueuedStderr)
        .with_target(false)
        .log_internal_errors(false);
    match format.unwrap_or_default() {
        LogFormat::Text => {
            let tail = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(|| LogTail);
            // A Windows console may print the escape codes for colours as text.
            let has_colours = cfg!(not(windows)) && io::stderr().is_terminal();
            let logs = logs.with_ansi(has_colours).fmt_fields(OneLineFields).finish();
            logs.with(format.is_none().then_some(tail)).init();
        }
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    panic::set_hook(Box::new(report_panic));
    Ok(Logs)
}

/// Parses a list of `tracing` directives. Modules that it does not name log only their errors.
fn parse_filter(text: &str) -> Result<EnvFilter, String> {
    let mut filter = EnvFilter::new("error");
    for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        // tracing would take a misspelt level for the name of a module, and log nothing.
        let is_unambiguous =
            part.contains('=') || part.starts_with("gloam") || part.parse::<LevelFilter>().is_ok();
        let directive = part.parse().ok().filter(|_| is_unambiguous).ok_or_else(|| {
            format!(
                "{part:?} in {FILTER_VARIABLE} is not understood; write a level (off, error, warn, \
                 info, debug or trace) or MODULE=LEVEL, such as gloam=debug"
            )
        })?;
        filter = filter.add_directive(directive);
    }
    Ok(filter.add_directive(KEEP_SECRETS.parse().expect("the directive is well formed")))
}

/// Logs a panic through the queue. The default hook could block on stderr, which would stall a
/// server that survives a room's panic.
fn report_panic(panic: &PanicHookInfo<'_>) {
    write_line(format_args!("thread '{}' {panic}", thread::current().name().unwrap_or_default()));
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        write_line(backtrace);
    }
}

fn write_line(text: impl Display) {
    // Writing to the queue never fails.
    let _ = QueuedStderr.write_all(format!("{text}\n").as_bytes());
}

/// Formats an event's fields as `message key=value key="a value that needs quotes"`.
struct OneLineFields;

impl<'writer> FormatFields<'writer> for OneLineFields {
    fn format_fields<R: RecordFields>(&self, mut line: Writer<'writer>, fields: R) -> fmt::Result {
        let mut formatted = FormattedFields::default();
        fields.record(&mut formatted);
        line.write_str(&formatted.parts.join(" "))
    }
}

#[derive(Default)]
struct FormattedFields {
    parts: Vec<String>,
}

impl Visit for FormattedFields {
    fn record_str(&mut self, field: &Field, value: &str) {
        let needs_no_quotes = |letter: char| letter.is_alphanumeric() || "-_.:/[]".contains(letter);
        self.parts.push(match field.name() {
            "message" => value.chars().map(escape_controls).collect(),
            key if value.chars().all(needs_no_quotes) => format!("{key}={value}"),
            key => format!("{key}={value:?}"),
        });
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

/// Escapes line breaks and other control characters, and leaves quotes and backslashes alone.
fn escape_controls(letter: char) -> String {
    match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    }
}
