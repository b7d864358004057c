//! `gloamrun admin`.

mod character;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Args, Subcommand};
use gloam_host::admin::{self, BanKind, Line, Order, Reading, Span, Whom};
use gloam_host::settings::{Seconds, Settings};
use gloam_quic::RestoredKey;
use gloam_store::{self as store, CarriedOver, DatabaseUrl, Restored};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use self::character::CharacterCommand;
use crate::shared::{Unquoted, data_dir, print, within};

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
struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Scope {
    /// Cover every server of the fleet
    #[arg(long)]
    fleet: bool,
}

#[derive(Args)]
struct Why {
    /// Kept for `admin log`
    #[arg(long, value_name = "TEXT")]
    reason: Option<Line>,
}

#[derive(Args)]
struct TargetArgs {
    /// A character's name, an identity, an IP address or a network such as 192.0.2.0/24
    target: Line,
    /// Take TARGET as a name, even if it reads as an address
    #[arg(long, conflicts_with = "by_address")]
    by_name: bool,
    /// Take TARGET as an address or a network, even if a player has it as a name
    #[arg(long)]
    by_address: bool,
}

#[derive(Args)]
struct Pardon {
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    why: Why,
}

#[derive(Args)]
struct Sentence {
    #[command(flatten)]
    target: TargetArgs,
    /// How long it lasts, such as 30min, 12h, 7d or 6mo [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME")]
    length: Option<Span>,
    #[command(flatten)]
    why: Why,
}

#[derive(Subcommand)]
enum Command {
    /// Count who is playing and what is stored
    #[command(after_help = "Example:\n  gloamrun admin status --json")]
    Status(Format),
    /// List the players who are connected
    #[command(after_help = "Example:\n  gloamrun admin players")]
    Players {
        #[command(flatten)]
        format: Format,
        #[command(flatten)]
        scope: Scope,
    },
    /// Disconnect a player. A run in progress is void, and they may come back
    #[command(after_help = "Example:\n  gloamrun admin kick Wren --reason 'Mind your name'")]
    Kick {
        #[command(flatten)]
        target: TargetArgs,
        /// Shown to the player
        #[arg(long, value_name = "TEXT")]
        reason: Option<Line>,
        #[command(flatten)]
        scope: Scope,
    },
    /// Disconnect a player and keep them out, also after a restart
    #[command(
        after_help = "Example:\n  gloamrun admin ban 203.0.113.0/24 --for 7d --reason flooding"
    )]
    Ban(Sentence),
    /// Lift a ban
    #[command(after_help = "Example:\n  gloamrun admin unban Wren")]
    Unban(Pardon),
    /// List the bans
    #[command(after_help = "Example:\n  gloamrun admin bans")]
    Bans(Format),
    /// Keep a player from chat, phrases and pings
    #[command(after_help = "Example:\n  gloamrun admin mute Wren --for 1h --reason spam")]
    Mute(Sentence),
    /// Lift a mute
    #[command(after_help = "Example:\n  gloamrun admin unmute Wren")]
    Unmute(Pardon),
    /// List the mutes
    #[command(after_help = "Example:\n  gloamrun admin mutes")]
    Mutes(Format),
    /// List what moderators and the host have done, and why
    #[command(after_help = "Example:\n  gloamrun admin log --last 20")]
    Log {
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = within(1..=100_000))]
        last: u32,
        #[command(flatten)]
        format: Format,
    },
    /// List the stored characters, with when each was last seen
    #[command(after_help = "Example:\n  gloamrun admin characters --json")]
    Characters(Format),
    /// Show, export, import, rename, transfer or delete one character
    #[command(subcommand, after_help = "Example:\n  gloamrun admin character show Wren")]
    Character(CharacterCommand),
    /// Delete old runs, and characters that nobody plays. A copy of the database is kept first
    #[command(after_help = "Example:\n  gloamrun admin prune --runs 1y --characters 2y --dry-run")]
    Prune {
        /// Runs that ended longer ago than this. Records keep their totals
        #[arg(long, value_name = "AGE", required_unless_present = "characters")]
        #[arg(value_parser = Span::parse_age)]
        runs: Option<Span>,
        /// Characters that were last seen longer ago than this, such as 6mo
        #[arg(long, value_name = "AGE", value_parser = Span::parse_age)]
        characters: Option<Span>,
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
        scope: Scope,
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
    Restore(Restore),
    /// Read the config, the packs and the certificate again. Rounds in progress keep theirs
    #[command(after_help = "Example:\n  gloamrun admin reload")]
    Reload,
}

#[derive(Args)]
struct Restore {
    /// The backup, which is only read
    file: PathBuf,
    /// The database to replace [default: SQLite in the data folder]
    #[arg(long, env = "GLOAMRUN_DATABASE", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = Unquoted::<DatabaseUrl>::default())]
    database: Option<DatabaseUrl>,
    /// The server's config, for the database and the data folder that it names
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Take only the server's key from the backup, and leave the database as it is
    #[arg(long)]
    key_only: bool,
}

impl AdminArgs {
    pub fn run(self) -> Result<()> {
        let folder = || data_dir(self.data_dir.clone());
        let order = match self.command {
            Command::Restore(restore) => return restore.run(self.data_dir),
            Command::Reload => Order::Reload,
            Command::Status(format) => return format.print_one(&admin::status(&folder()?)?),
            Command::Players { format, scope } => {
                return format.print_all(&admin::players(&folder()?, scope.fleet)?);
            }
            Command::Bans(format) => {
                return format.print_all(&admin::bans(&folder()?, BanKind::Playing)?);
            }
            Command::Mutes(format) => {
                return format.print_all(&admin::bans(&folder()?, BanKind::Speaking)?);
            }
            Command::Log { last, format } => {
                return format.print_all(&admin::log(&folder()?, last)?);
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
                Order::Kick { target: target.whom(), reason, in_fleet: scope.fleet }
            }
            Command::Ban(sentence) => sentence.order(BanKind::Playing),
            Command::Mute(sentence) => sentence.order(BanKind::Speaking),
            Command::Unban(pardon) => pardon.order(BanKind::Playing),
            Command::Unmute(pardon) => pardon.order(BanKind::Speaking),
            Command::Prune { runs, characters, dry_run } => {
                Order::Prune { runs, characters, only_counts: dry_run }
            }
            Command::Say { text, scope } => {
                let wrong_call =
                    |advice: String| clap::Error::raw(ErrorKind::InvalidValue, advice + "\n");
                let text = text.join(" ").parse();
                Order::Say {
                    text: text.unwrap_or_else(|advice: String| wrong_call(advice).exit()),
                    in_fleet: scope.fleet,
                }
            }
            Command::Drain { cancel: true, .. } => Order::CancelDrain,
            Command::Drain { seconds, .. } => Order::Drain { seconds: seconds.map(Seconds::get) },
        };
        print(admin::order(&folder()?, order, progress_bar())?)
    }
}

impl TargetArgs {
    fn whom(self) -> Whom {
        Whom { word: self.target, reading: Reading::from_flags(self.by_name, self.by_address) }
    }
}

impl Sentence {
    fn order(self, kind: BanKind) -> Order {
        Order::Ban {
            kind,
            target: self.target.whom(),
            reason: self.why.reason,
            length: self.length,
        }
    }
}

impl Pardon {
    fn order(self, kind: BanKind) -> Order {
        Order::Unban { kind, target: self.target.whom(), reason: self.why.reason }
    }
}

/// Is told the share that is done. It shows on a terminal once there is any, until it is dropped.
fn progress_bar() -> impl FnMut(f32) {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}");
    let bar = ProgressBar::new(1000).with_style(style.expect("the template is well formed"));
    move |share| {
        if share > 0.0 {
            bar.set_position((share * 1000.0) as u64);
        }
    }
}

impl Restore {
    fn run(self, folder: Option<PathBuf>) -> Result<()> {
        let config = self.config.as_deref().map(Settings::load).transpose()?.unwrap_or_default();
        let folder = data_dir(folder.or(config.data_dir))?;
        if self.key_only {
            return print(describe_key(store::restore_key(&folder, &self.file)?));
        }
        let database = self.database.or(config.database.map(|url| url.0));
        let Restored { database, totals, kept, key, carried, gaps } =
            store::restore(&folder, database, &self.file)?;
        print(format_args!(
            "restored {} characters, {} monsters and {} runs to {database}",
            totals.characters, totals.monsters, totals.runs_recorded
        ))?;
        print(
            key.map_or("the file holds no server's key, so none was restored".into(), describe_key),
        )?;
        print_carried(carried)?;
        for gap in gaps {
            print(format_args!("bans and mutes made since the backup may be lost, since {gap}"))?;
        }
        kept.map_or(Ok(()), |kept| print(format_args!("kept what was there as {}", kept.display())))
    }
}

fn describe_key(key: RestoredKey) -> String {
    match key {
        RestoredKey::Unchanged => "the server already has the backup's key".to_owned(),
        RestoredKey::Installed { path, kept } => {
            let kept = kept.map(|kept| format!(", and kept the other as {}", kept.display()));
            format!("restored the server's key as {}{}", path.display(), kept.unwrap_or_default())
        }
        RestoredKey::SetAside(path) => format!(
            "the server's key was changed after the backup, and stays; the backup's is {}, and \
             --key-only puts it into use",
            path.display()
        ),
    }
}

fn print_carried(CarriedOver { imposed, lifted, undeleted }: CarriedOver) -> Result<()> {
    if imposed + lifted > 0 {
        print(format_args!(
            "since the backup, {imposed} bans and mutes were made and {lifted} were lifted; all \
             that still holds"
        ))?;
    }
    if !undeleted.is_empty() {
        print("these characters were deleted since the backup, and are back:")?;
    }
    undeleted.iter().try_for_each(print)
}

impl Format {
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
