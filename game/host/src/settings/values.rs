//! Values that are checked the same way in a flag, a variable and the file.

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

    pub fn unless_zero(self) -> Option<Duration> {
        (self.0 > 0).then(|| self.seconds())
    }

    fn new(number: Option<i64>) -> Result<Self, String> {
        let number = number.and_then(|number| u32::try_from(number).ok());
        let fitting = number.filter(|number| (LOWEST..=HIGHEST).contains(number));
        fitting.map(Self).ok_or_else(|| format!("choose a whole number from {LOWEST} to {HIGHEST}"))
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
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(_) => Self::new(None).map_err(|advice| advice + ", with no quotes"),
            value => Self::new(value.as_integer()),
        }
        .map_err(Error::custom)
    }
}

/// A value that the file holds as the text that a flag would take. An error never quotes it,
/// unless the type's own does.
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

/// An address of this machine, and a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket(pub SocketAddr);

impl FromStr for Socket {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        gloam_connect::parse_socket(typed).map(Self).map_err(|error| error.to_string())
    }
}

/// Where players reach a server. Its port is the one that the server listens on, unless it says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicAddress(String);

impl PublicAddress {
    pub fn or_port(&self, port: u16) -> ServerAddress {
        ServerAddress::parse(&self.0, port).expect("it was read once already")
    }
}

impl FromStr for PublicAddress {
    type Err = AddressError;

    fn from_str(typed: &str) -> Result<Self, AddressError> {
        typed.parse::<ServerAddress>().map(|_| Self(typed.to_owned()))
    }
}

/// The modes that a server offers.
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

/// One line of plain text, or none.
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
