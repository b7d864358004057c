//! The `gloamrun` binary. Parses the command line, starts logging, and runs the chosen command.
//! Each command has a module of its name.

// On Windows the build with a window opens no console. The headless build is a console program.
#![cfg_attr(feature = "gui", windows_subsystem = "windows")]

mod admin;
mod bots;
mod copy_database;
mod flags;
mod forge;
#[cfg(feature = "gui")]
mod gallery;
mod hub;
mod identity;
mod lab_run;
mod logging;
mod nettest;
mod output;
mod play;
mod proxy;
mod query;
mod replay;
mod report_page;
mod serve;
mod signals;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

/// A busy server spends much of its time waiting for memory. mimalloc keeps objects of one size
/// together, in huge pages where Linux offers them, so fewer reads miss the CPU's caches and TLB.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DIALOG_TITLE: &str = "Gloamrun cannot go on";

/// Tame monsters in a cave and get out before the zone closes.
///
/// With no command, opens the game.
#[derive(Parser)]
#[command(
    version,
    long_version = flags::LONG_VERSION.as_str(),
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
    play: play::PlayFlags,
}

#[derive(Subcommand)]
enum Command {
    Play(play::PlayArgs),
    Serve(Box<serve::ServeArgs>),
    Hub(hub::HubArgs),
    Query(query::QueryArgs),
    Admin(admin::AdminArgs),
    CopyDatabase(copy_database::CopyDatabaseArgs),
    Identity(identity::IdentityArgs),
    Bots(bots::BotsArgs),
    Nettest(nettest::NettestArgs),
    Proxy(proxy::ProxyArgs),
    Replay(replay::ReplayArgs),
    Forge(forge::ForgeArgs),
    #[cfg(feature = "gui")]
    Gallery(gallery::GalleryArgs),
}

fn main() -> ExitCode {
    let has_stderr = gloam_system::attach_console();
    // A Windows program that was started without a console shows its errors in a dialog.
    let exit_with = |error: clap::Error| -> ! {
        if !has_stderr {
            gloam_system::show_error(DIALOG_TITLE, &error.to_string());
        }
        error.exit()
    };
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with(error));
    let is_game = matches!(cli.command, None | Some(Command::Play(_)));
    if !has_stderr && matches!(cli.command, Some(Command::Serve(_) | Command::Hub(_))) {
        gloam_system::open_console();
    }
    gloam_system::sharpen_timers();
    let server_log_format = match &cli.command {
        Some(Command::Serve(serve)) => Some(serve.log_format()),
        Some(Command::Hub(hub)) => Some(hub.log_format),
        _ => None,
    };
    let logs = match logging::start(server_log_format) {
        Ok(logs) => logs,
        Err(cause) => exit_with(clap::Error::raw(ErrorKind::InvalidValue, cause + "\n")),
    };
    let result = match cli.command.unwrap_or(Command::Play(cli.play.into())) {
        Command::Play(play) => play.run(),
        Command::Serve(serve) => serve.run(),
        Command::Hub(hub) => hub.run(),
        Command::Query(query) => query.run(),
        Command::Admin(admin) => admin.run(),
        Command::CopyDatabase(copy) => copy.run(),
        Command::Identity(identity) => identity.run(),
        Command::Bots(bots) => bots.run(),
        Command::Nettest(nettest) => nettest.run(),
        Command::Proxy(proxy) => proxy.run(),
        Command::Replay(replay) => replay.run(),
        Command::Forge(forge) => forge.run(),
        #[cfg(feature = "gui")]
        Command::Gallery(gallery) => gallery.run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    logs.end_with(format_args!("error: {error}"));
    if is_game || !has_stderr {
        gloam_system::show_error(DIALOG_TITLE, &error.to_string());
    }
    ExitCode::FAILURE
}
