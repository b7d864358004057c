//! The flags of `gloamrun admin`, and the command that each sends to the server.
//!
//! Doc comments on the types here are the text of `--help`.

mod character;
mod restore;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Args, Subcommand};
use gloam_host::admin::{self, Interpretation, Order, Selector, TextLine, TimeSpan};
use gloam_host::settings::Seconds;
use gloam_store::SanctionKind;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use self::character::CharacterCommand;
use self::restore::RestoreArgs;
use crate::flags::{data_dir, within};
use crate::output::print;

/// Talk to a server that runs on this machine
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun admin status
  gloamrun admin --data-dir test-server say 'Back in five minutes'")]
pub struct AdminArgs {
    /// The server's data folder
    #[arg(long, global = true, env = "GLOAMRUN_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Args)]
struct FormatArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct ScopeArgs {
    /// Cover every server of the fleet
    #[arg(long)]
    fleet: bool,
}

#[derive(Args)]
struct ReasonArgs {
    /// Kept for `admin log`
    #[arg(long, value_name = "TEXT")]
    reason: Option<TextLine>,
}

#[derive(Args)]
struct TargetArgs {
    /// A character's name, an identity, an IP address or a network such as 192.0.2.0/24
    target: TextLine,
    /// Take TARGET as a name, even if it reads as an address
    #[arg(long, conflicts_with = "by_address")]
    by_name: bool,
    /// Take TARGET as an address or a network, even if a player has it as a name
    #[arg(long)]
    by_address: bool,
}

#[derive(Args)]
struct LiftArgs {
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    reason: ReasonArgs,
}

#[derive(Args)]
struct ImposeArgs {
    #[command(flatten)]
    target: TargetArgs,
    /// How long it lasts, such as 30min, 12h, 7d or 6mo [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME")]
    length: Option<TimeSpan>,
    #[command(flatten)]
    reason: ReasonArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Count who is playing and what is stored
    #[command(after_help = "Example:\n  gloamrun admin status --json")]
    Status(FormatArgs),
    /// List the players who are connected
    #[command(after_help = "Example:\n  gloamrun admin players")]
    Players {
        #[command(flatten)]
        format: FormatArgs,
        #[command(flatten)]
        scope: ScopeArgs,
    },
    /// Print the invite, which lets a friend in without the password. Keep it secret
    #[command(after_help = "Example:\n  gloamrun admin invite --new")]
    Invite {
        /// Replace the invite, so that the old one stops working. Players who are connected stay
        #[arg(long)]
        new: bool,
    },
    /// Disconnect a player. A run in progress is void, and they may come back
    #[command(after_help = "Example:\n  gloamrun admin kick Wren --reason 'Mind your name'")]
    Kick {
        #[command(flatten)]
        target: TargetArgs,
        /// Shown to the player
        #[arg(long, value_name = "TEXT")]
        reason: Option<TextLine>,
        #[command(flatten)]
        scope: ScopeArgs,
    },
    /// Disconnect a player and keep them out, also after a restart
    #[command(
        after_help = "Example:\n  gloamrun admin ban 203.0.113.0/24 --for 7d --reason flooding"
    )]
    Ban(ImposeArgs),
    /// Lift a ban
    #[command(after_help = "Example:\n  gloamrun admin unban Wren")]
    Unban(LiftArgs),
    /// List the bans
    #[command(after_help = "Example:\n  gloamrun admin bans")]
    Bans(FormatArgs),
    /// Keep a player from chat, phrases and pings
    #[command(after_help = "Example:\n  gloamrun admin mute Wren --for 1h --reason spam")]
    Mute(ImposeArgs),
    /// Lift a mute
    #[command(after_help = "Example:\n  gloamrun admin unmute Wren")]
    Unmute(LiftArgs),
    /// List the mutes
    #[command(after_help = "Example:\n  gloamrun admin mutes")]
    Mutes(FormatArgs),
    /// List what moderators and the host have done, and why
    #[command(after_help = "Example:\n  gloamrun admin log --last 20")]
    Log {
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = within(1..=100_000))]
        last: u32,
        #[command(flatten)]
        format: FormatArgs,
    },
    /// List the stored characters, with when each was last seen
    #[command(after_help = "Example:\n  gloamrun admin characters --json")]
    Characters(FormatArgs),
    /// Show, export, import, rename, transfer or delete one character
    #[command(subcommand, after_help = "Example:\n  gloamrun admin character show Wren")]
    Character(CharacterCommand),
    /// Delete old runs, and characters that nobody plays. A copy of the database is kept first
    #[command(after_help = "Example:\n  gloamrun admin prune --runs 1y --characters 2y --dry-run")]
    Prune {
        /// Runs that ended longer ago than this. Records keep their totals
        #[arg(long, value_name = "AGE", required_unless_present = "characters")]
        #[arg(value_parser = TimeSpan::parse_age)]
        runs: Option<TimeSpan>,
        /// Characters that were last seen longer ago than this, such as 6mo
        #[arg(long, value_name = "AGE", value_parser = TimeSpan::parse_age)]
        characters: Option<TimeSpan>,
        /// Only count them
        #[arg(long)]
        dry_run: bool,
    },
    /// Show a line of text to every player
    #[command(after_help = "Example:\n  gloamrun admin say Back in five minutes")]
    Say {
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        scope: ScopeArgs,
    },
    /// Start no more rounds, and stop when those in progress have ended
    #[command(after_help = "Example:\n  gloamrun admin drain --seconds 60")]
    Drain {
        /// After this, runs are void and matches end on their score [default: the length of a round]
        #[arg(long, value_name = "N")]
        seconds: Option<Seconds>,
        /// End a drain, so that play goes on
        #[arg(long, conflicts_with = "seconds")]
        cancel: bool,
    },
    /// Copy the database and the server's key to a new SQLite file, while play goes on
    #[command(after_help = "Example:\n  gloamrun admin backup monday.db")]
    Backup { file: PathBuf },
    /// With the server stopped, make a backup the database, and keep the one that it replaces
    #[command(after_help = "Example:\n  gloamrun admin restore monday.db")]
    Restore(RestoreArgs),
    /// Read the config, the packs and the certificate again. Rounds in progress keep theirs
    #[command(after_help = "Example:\n  gloamrun admin reload")]
    Reload,
}

impl AdminArgs {
    pub fn run(self) -> Result<()> {
        let folder = || data_dir(self.data_dir.clone());
        // A command with output of its own returns early. Each of the others becomes an order.
        let order = match self.command {
            Command::Restore(restore) => return restore.run(self.data_dir),
            Command::Reload => Order::Reload,
            Command::Status(format) => return format.print_one(&admin::status(&folder()?)?),
            Command::Players { format, scope } => {
                return format.print_all(&admin::players(&folder()?, scope.fleet)?);
            }
            Command::Invite { new } => return print(admin::invite(&folder()?, new)?),
            Command::Bans(format) => {
                return format.print_all(&admin::sanctions(&folder()?, SanctionKind::Ban)?);
            }
            Command::Mutes(format) => {
                return format.print_all(&admin::sanctions(&folder()?, SanctionKind::Mute)?);
            }
            Command::Log { last, format } => {
                return format.print_all(&admin::audit_log(&folder()?, last)?);
            }
            Command::Characters(format) => {
                return format.print_all(&admin::characters(&folder()?)?);
            }
            Command::Character(command) => return command.run(&folder()?),
            Command::Backup { file } => {
                admin::back_up(&folder()?, &file, progress_bar())?;
                return print(format_args!("saved a backup as {}", file.display()));
            }
            Command::Kick { target, reason, scope } => {
                Order::Kick { target: target.selector(), reason, in_fleet: scope.fleet }
            }
            Command::Ban(args) => args.order(SanctionKind::Ban),
            Command::Mute(args) => args.order(SanctionKind::Mute),
            Command::Unban(args) => args.order(SanctionKind::Ban),
            Command::Unmute(args) => args.order(SanctionKind::Mute),
            Command::Prune { runs, characters, dry_run } => {
                Order::Prune { runs, characters, is_dry_run: dry_run }
            }
            Command::Say { text, scope } => {
                Order::Say { text: parse_announcement(&text), in_fleet: scope.fleet }
            }
            Command::Drain { cancel: true, .. } => Order::CancelDrain,
            Command::Drain { seconds, .. } => Order::Drain { seconds: seconds.map(Seconds::get) },
        };
        print(admin::order(&folder()?, order, progress_bar())?)
    }
}

impl TargetArgs {
    fn selector(self) -> Selector {
        Selector {
            text: self.target,
            interpretation: Interpretation::from_flags(self.by_name, self.by_address),
        }
    }
}

impl ImposeArgs {
    fn order(self, kind: SanctionKind) -> Order {
        Order::Impose {
            kind,
            target: self.target.selector(),
            reason: self.reason.reason,
            length: self.length,
        }
    }
}

impl LiftArgs {
    fn order(self, kind: SanctionKind) -> Order {
        Order::Lift { kind, target: self.target.selector(), reason: self.reason.reason }
    }
}

/// Joins the words of `admin say`. If they are no valid line, exits as clap does for a bad value.
fn parse_announcement(words: &[String]) -> TextLine {
    match words.join(" ").parse::<TextLine>() {
        Ok(line) => line,
        Err(advice) => clap::Error::raw(ErrorKind::InvalidValue, advice + "\n").exit(),
    }
}

/// Returns a callback that takes the fraction that is done. On a terminal it shows a bar from the
/// first progress on, and the bar disappears when the callback is dropped.
fn progress_bar() -> impl FnMut(f32) {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}");
    let bar = ProgressBar::new(1000).with_style(style.expect("the template is well formed"));
    move |fraction| {
        if fraction > 0.0 {
            bar.set_position((fraction * 1000.0) as u64);
        }
    }
}

impl FormatArgs {
    fn print_one(&self, value: &(impl Serialize + Display)) -> Result<()> {
        if self.json { print(serde_json::to_string(value)?) } else { print(value) }
    }

    fn print_all(&self, rows: &[impl Serialize + Display]) -> Result<()> {
        if self.json {
            print(serde_json::to_string(rows)?)
        } else {
            rows.iter().try_for_each(print)
        }
    }
}
