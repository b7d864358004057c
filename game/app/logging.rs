//! Logs on stderr, one line for each event, whatever text the event holds.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::{self, Debug, Display};
use std::io::{self, IsTerminal, Write};
use std::panic::{self, PanicHookInfo};
use std::thread;

use clap::ValueEnum;
use gloam_host::stderr;
use gloam_system::LogTail;
use tracing::field::{Field, Visit};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::format::{FormatFields, Writer};
use tracing_subscriber::prelude::*;

/// This part of sqlx logs the URL parameters that it does not know, such as a misspelt password.
const KEEP_SECRETS: &str = "sqlx_postgres::options=off";

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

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
pub fn start(format: Option<LogFormat>) -> Logs {
    let usual =
        if format.is_some() { "error,gloam=info" } else { "error,gloam=info,gloam_server=warn" };
    let filter = EnvFilter::try_from_env("GLOAMRUN_LOG")
        .unwrap_or_else(|_| EnvFilter::new(usual))
        .add_directive(KEEP_SECRETS.parse().expect("the directive is well formed"));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| stderr::Queued)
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
    Logs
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
    _ = stderr::Queued.write_all(format!("{text}\n").as_bytes());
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
