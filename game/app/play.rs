//! `gloamrun play`, which opens the game's window.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gloam_connect::ServerAddress;
use gloam_link::LinkSpec;
use gloam_protocol::{Mode, PartyCode};
use gloam_replay::Replay;
use gloam_rules::taming::Name;

use crate::flags::{LAG_HELP, address_or_invite};

/// Open the game
#[derive(Args)]
#[command(after_help = "Examples:
  gloamrun play
  gloamrun play cave.example.org --name Ash --mode extraction --lag wifi")]
pub struct PlayArgs {
    /// The server, as host[:port][#fingerprint] or an invite. Without it you play solo, with bots
    /// [env: GLOAMRUN_INVITE]
    #[arg(value_name = "ADDR")]
    address: Option<ServerAddress>,
    /// The server's join password. Without it the game asks, if the server has one
    #[arg(long, env = "GLOAMRUN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    password: Option<String>,
    #[command(flatten)]
    options: PlayFlags,
}

/// The flags that also work with no command.
#[derive(Args, Default)]
pub struct PlayFlags {
    /// Play this character, creating it if needed
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,
    /// Skip the menus and queue at once for this mode: extraction or robots
    #[arg(long)]
    mode: Option<Mode>,
    /// Join this party, and make it if needed
    #[arg(long, value_name = "CODE")]
    party: Option<PartyCode>,
    #[arg(long, value_name = "SPEC", help = LAG_HELP, value_parser = gloam_lab::parse_link)]
    lag: Option<LinkSpec>,
    /// Write a replay of each round or match in this folder, and not among the last ten
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Make solo rounds repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A config file for the games that you host, with keys such as round_seconds and [tuning]
    #[arg(long, value_name = "FILE")]
    house_rules: Option<PathBuf>,
    /// Where your identity, settings, known servers and solo saves are kept
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl From<PlayFlags> for PlayArgs {
    fn from(options: PlayFlags) -> Self {
        Self { address: None, password: None, options }
    }
}

/// Opens the window on a replay.
pub fn watch(replay: Replay, data_dir: Option<PathBuf>) -> Result<()> {
    PlayArgs::from(PlayFlags { data_dir, ..PlayFlags::default() }).open_window(Some(replay))
}

impl PlayArgs {
    pub fn run(mut self) -> Result<()> {
        self.address = address_or_invite(self.address);
        self.open_window(None)
    }

    #[cfg(feature = "gui")]
    fn open_window(self, watch: Option<Replay>) -> Result<()> {
        let PlayFlags { name, mode, party, lag, record, seed, house_rules, data_dir } =
            self.options;
        let house_rules = house_rules.as_deref().map(gloam_host::Settings::load_house_rules);
        let house_rules = house_rules.transpose()?.unwrap_or_default();
        let data_dir = crate::flags::data_dir(data_dir)?;
        let start_server = {
            let data_dir = data_dir.clone();
            move |hosting| {
                start_server(&data_dir, seed, &house_rules, hosting)
                    .map_err(|error| error.to_string())
            }
        };
        let password = self.password.map(|typed| typed.trim().to_owned());
        let record = record.map(|folder| gloam_replay::ReplayFolder::chosen(&folder, None));
        let options = gloam_frontend::LaunchOptions {
            address: self.address.map(|address| address.to_invite()),
            password: password.filter(|password| !password.is_empty()),
            name: name.map(|name| name.to_string()),
            mode,
            party,
            lag,
            record: record.transpose()?,
            watch,
            notice: gloam_system::take_unseen_report(&data_dir).map(|report| {
                format!("The game crashed last time. Please send us {}", report.display())
            }),
            data_dir: data_dir.clone(),
            start_server: std::sync::Arc::new(start_server),
            open_home: |data_dir| Some(Box::new(gloam_host::SoloSaves::new(data_dir))),
        };
        let version = format!("gloamrun {}", *crate::flags::LONG_VERSION);
        gloam_system::report_crashes(&data_dir, &version, || gloam_frontend::run(options))?
            .map_err(|error| anyhow::anyhow!("{error}"))
    }

    #[cfg(not(feature = "gui"))]
    fn open_window(self, _: Option<Replay>) -> Result<()> {
        anyhow::bail!(
            "this build has no window: build it with the default features to play, or see \
             `gloamrun --help` for the commands that need none"
        )
    }
}

/// Starts a server in this process: for solo play, or for friends if the player is `hosting`.
#[cfg(feature = "gui")]
fn start_server(
    data_dir: &std::path::Path,
    seed: Option<u64>,
    house_rules: &gloam_host::Settings,
    hosting: Option<gloam_frontend::Hosting>,
) -> Result<gloam_frontend::OwnServer> {
    use gloam_host::settings::Text;
    use gloam_host::{EmbeddedHost, Settings};

    let host = match hosting {
        None => EmbeddedHost::solo(data_dir, seed.unwrap_or_else(rand::random))?,
        Some(gloam_frontend::Hosting { name, hub, password, opens_port, accepts_travellers }) => {
            let password = password.map(|typed| typed.parse()).transpose();
            let password = password.map_err(|error| anyhow::anyhow!("{error}"))?;
            let settings = Settings {
                name: Some(Text(name)),
                hub: hub.map(Text),
                password,
                open_port: Some(opens_port),
                seed,
                ..house_rules.clone()
            };
            EmbeddedHost::for_friends(data_dir, settings, accepts_travellers)?
        }
    };
    let address = host.address().clone();
    let host = std::sync::Arc::new(host);
    let inviter = host.clone();
    Ok(gloam_frontend::OwnServer {
        address,
        status: Box::new(move || host.status()),
        replace_invite: Box::new(move || inviter.replace_invite()),
    })
}
