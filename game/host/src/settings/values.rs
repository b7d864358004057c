//! The types of the settings' values. Each is checked in the same way whether it comes from a flag,
//! a variable or the config file.

use std::fmt::Display;
use std::net::SocketAddr;
use std::str::FromStr;
use std::time::Duration;

use gloam_connect::{AddressError, ServerAddress};
use gloam_protocol::{BadLine, plain_line};
use gloam_server::Mode;
use serde::Deserialize;
use serde::de::{Deserializer, Error};

/// A whole number from `LOWEST` to `HIGHEST`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Within<const LOWEST: u32, const HIGHEST: u32>(u32);

impl<const LOWEST: u32, const HIGHEST: u32> Within<LOWEST, HIGHEST> {
    pub fn get(self) -> u32 {
        self.0
    }

    pub fn count(self) -> usize {
        self.0 as usize
    }

    pub fn seconds(self) -> Duration {
        Duration::from_secs(self.0.into())
    }

    /// For a time limit that 0 turns off.
    pub fn seconds_unless_zero(self) -> Option<Duration> {
        (self.0 > 0).then(|| self.seconds())
    }

    /// `number` is `None` for a value that is no whole number at all.
    fn new(number: Option<i64>) -> Result<Self, String> {
        match number.and_then(|number| u32::try_from(number).ok()) {
            Some(number) if (LOWEST..=HIGHEST).contains(&number) => Ok(Self(number)),
            _ => Err(format!("choose a whole number from {LOWEST} to {HIGHEST}")),
        }
    }
}

impl<const LOWEST: u32, const HIGHEST: u32> FromStr for Within<LOWEST, HIGHEST> {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::new(typed.trim().parse().ok())
    }
}

impl<'de, const LOWEST: u32, const HIGHEST: u32> Deserialize<'de> for Within<LOWEST, HIGHEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let about_quotes = if value.is_str() { ", with no quotes" } else { "" };
        Self::new(value.as_integer()).map_err(|advice| Error::custom(advice + about_quotes))
    }
}

/// A value that the file holds as a string, written as its flag would take it. An error quotes the
/// value only if `T`'s own error does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text<T>(pub T);

impl<T: FromStr> FromStr for Text<T> {
    type Err = T::Err;

    fn from_str(typed: &str) -> Result<Self, T::Err> {
        typed.parse().map(Self)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse().map_err(Error::custom),
            _ => Err(Error::custom("write this value as text, in quotes")),
        }
    }
}

/// An IP address of this machine and a port, to listen on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket(pub SocketAddr);

impl FromStr for Socket {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        gloam_connect::parse_socket(typed).map(Self).map_err(|error| error.to_string())
    }
}

/// The host, and optionally the port, at which players reach a server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicAddress(String);

impl PublicAddress {
    pub fn with_default_port(&self, port: u16) -> ServerAddress {
        ServerAddress::parse(&self.0, port).expect("`from_str` has checked the address")
    }
}

impl FromStr for PublicAddress {
    type Err = AddressError;

    fn from_str(typed: &str) -> Result<Self, AddressError> {
        typed.parse::<ServerAddress>().map(|_| Self(typed.to_owned()))
    }
}

/// The modes that a server offers. There is at least one, and they are in the order of `Mode::ALL`.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Text<Mode>>")]
pub struct Modes(pub(super) Vec<Mode>);

impl TryFrom<Vec<Text<Mode>>> for Modes {
    type Error = String;

    fn try_from(listed: Vec<Text<Mode>>) -> Result<Self, String> {
        if listed.is_empty() {
            return Err(format!("list at least one of {:?}", Mode::ALL.map(Mode::key)));
        }
        Ok(Self(Mode::ALL.into_iter().filter(|mode| listed.contains(&Text(*mode))).collect()))
    }
}

/// What players must type to join.
#[derive(Clone, PartialEq, Eq)]
pub struct Password(pub(super) String);

impl Password {
    const MAX_BYTES: usize = 128;
}

impl FromStr for Password {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match typed.trim() {
            "" => Err("the password is empty; leave it out to let anyone join".to_owned()),
            long if long.len() > Self::MAX_BYTES => {
                Err(format!("choose a password of at most {} bytes", Self::MAX_BYTES))
            }
            password => Ok(Self(password.to_owned())),
        }
    }
}

/// The message of the day: one line of plain text, which may be empty.
#[derive(Clone, PartialEq)]
pub struct Motd(pub(crate) String);

impl FromStr for Motd {
    type Err = BadLine;

    fn from_str(typed: &str) -> Result<Self, BadLine> {
        match plain_line(typed) {
            Err(BadLine::Empty) => Ok(Self(String::new())),
            line => line.map(Self),
        }
    }
}

/// How a dedicated server writes its log.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}
