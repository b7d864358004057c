//! The `gloamrun` binary: parses flags and wires the parts.

mod bots;
#[cfg(feature = "gui")]
mod gallery;
mod nettest;
mod play;
mod proxy;
mod serve;
mod shared;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

/// Tame monsters in a cave and get out before the zone closes.
///
/// With no command, opens the game.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  gloamrun
  gloamrun play cave.example.org
  gloamrun serve --fill 16"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Options,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Serve(serve::Serve),
    Bots(bots::Bots),
    Nettest(nettest::Nettest),
    Proxy(proxy::Proxy),
    #[cfg(feature = "gui")]
    Gallery(gallery::Gallery),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    start_logging();
    let result = match cli.command.unwrap_or(Command::Play(cli.play.into())) {
        Command::Play(play) => play.run(),
        Command::Serve(serve) => serve.run(),
        Command::Bots(bots) => bots.run(),
        Command::Nettest(nettest) => nettest.run(),
        Command::Proxy(proxy) => proxy.run(),
        #[cfg(feature = "gui")]
        Command::Gallery(gallery) => gallery.run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn start_logging() {
    let filter = EnvFilter::try_from_env("GLOAMRUN_LOG")
        .unwrap_or_else(|_| EnvFilter::new("error,gloam=info"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .with_target(false)
        .log_internal_errors(false)
        .init();
}
