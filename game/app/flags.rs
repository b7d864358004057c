//! Help texts, parsers and defaults that the flags of several commands share.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use clap::builder::RangedI64ValueParser;
use clap::error::ErrorKind;
use directories::ProjectDirs;
use gloam_connect::{HubAddress, ServerAddress};

/// The variable that stands in for `ADDR`, because other users of a machine can read an argument.
const INVITE_VARIABLE: &str = "GLOAMRUN_INVITE";

pub const LAG_HELP: &str = "Simulate a link: a preset (lan, broadband, wifi, rough, mobile, \
    satellite, lte, starlink, 3g), settings such as rtt=150ms,jitter=20ms,loss=5% or replay=FILE, a \
    preset and then settings, or 'netem:delay 50ms 10ms loss 2%'";
pub const THEN_HELP: &str =
    "From that time on, use this link in place of --lag, such as 20s=mobile. Repeatable";
pub const RECORD_HELP: &str = "Write a replay of each player's round or match in this folder";
pub const LAG_FOR_HELP: &str =
    "Give client N, from 1, this link in place of --lag, such as 1=mobile. Repeatable";

/// What `--version` prints.
pub static LONG_VERSION: LazyLock<String> = LazyLock::new(|| {
    let release = env!("CARGO_PKG_VERSION");
    let commit = env!("BUILT_FROM");
    let hub = HubAddress::built_in().map(|hub| format!(", hub {hub}")).unwrap_or_default();
    format!("{release} (commit {commit}, protocol {}{hub})", gloam_protocol::VERSION)
});

/// Reports a usage error that clap cannot detect, and exits with status 2 as clap would.
pub fn usage_error(cause: impl Display) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit()
}

/// Returns the address that was given, or else the one in `GLOAMRUN_INVITE`.
pub fn address_or_invite(given: Option<ServerAddress>) -> Option<ServerAddress> {
    given.or_else(|| {
        let text = std::env::var(INVITE_VARIABLE).ok().filter(|text| !text.trim().is_empty())?;
        Some(
            text.parse().unwrap_or_else(|cause| usage_error(format!("{INVITE_VARIABLE}: {cause}"))),
        )
    })
}

/// Like [`address_or_invite`], for a command that cannot do without a server.
pub fn required_address(given: Option<ServerAddress>) -> ServerAddress {
    address_or_invite(given).unwrap_or_else(|| {
        usage_error(format!("name the server with <ADDR> or {INVITE_VARIABLE}; see --help"))
    })
}

/// Returns the data folder that was given, or else the platform's standard folder for the game.
pub fn data_dir(given: Option<PathBuf>) -> Result<PathBuf> {
    let standard = || Some(ProjectDirs::from("", "", "Gloamrun")?.data_dir().to_owned());
    given.or_else(standard).context("this user has no home folder: name a folder with --data-dir")
}

/// A parser for a whole number in `range`.
pub fn within(range: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}
