//! What passes over the admin channel.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use gloam_store::bans::BanKind;
use gloam_store::calendar::Span;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Command {
    Status,
    Players {
        in_fleet: bool,
    },
    Bans(BanKind),
    Log {
        count: u32,
    },
    /// Gives a page, which is empty after the last.
    Characters {
        first_id: i64,
    },
    Show {
        character: Whom,
    },
    Export {
        character: Whom,
    },
    /// Gives the name of a file in the admin folder, which the caller takes away.
    Backup,
    /// The caller has it safe.
    BackedUp,
    /// Gives a sentence that says what was done.
    Order(Order),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    /// Which one it is, in words.
    pub character: String,
    pub document: serde_json::Value,
}

/// A target is a character's name, an identity, an IP address or a network. A character is an id or
/// a name.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Kick { target: Whom, reason: Option<Line>, in_fleet: bool },
    Ban { kind: BanKind, target: Whom, reason: Option<Line>, length: Option<Span> },
    Unban { kind: BanKind, target: Whom, reason: Option<Line> },
    Say { text: Line, in_fleet: bool },
    Drain { seconds: Option<u32> },
    CancelDrain,
    Reload,
    Import { document: serde_json::Value, replaces: bool },
    Change { character: Whom, change: CharacterChange, reason: Option<Line> },
    Prune { runs: Option<Span>, characters: Option<Span>, only_counts: bool },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CharacterChange {
    Rename(gloam_rules::taming::Name),
    /// To this identity, or to that of the character with this name.
    Transfer(Line),
    Delete,
}

/// A target or a character, as the host typed it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Whom {
    pub word: Line,
    pub reading: Reading,
}

/// What the host said that a word is.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    /// The word is refused if it could be both.
    Either,
    Name,
    /// A character's id, or a target's address.
    Literal,
}

impl Reading {
    pub fn from_flags(is_name: bool, is_literal: bool) -> Self {
        match (is_name, is_literal) {
            (true, _) => Self::Name,
            (_, true) => Self::Literal,
            _ => Self::Either,
        }
    }
}

/// Any number of the first kind, and then one of the others.
#[derive(Serialize, Deserialize)]
pub(super) enum Response<T> {
    /// The share that is done.
    Progress(f32),
    Ok(T),
    Err(String),
}

/// A short line of plain text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Line(pub(super) String);

impl Line {
    const MAX_CHARS: usize = 200;

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn or_empty(line: Option<Self>) -> String {
        line.map(|line| line.0).unwrap_or_default()
    }
}

impl FromStr for Line {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let line = Vec::from_iter(typed.split_whitespace()).join(" ");
        if !(1..=Self::MAX_CHARS).contains(&line.chars().count()) {
            return Err(format!("give from 1 to {} characters", Self::MAX_CHARS));
        }
        if line.contains(char::is_control) {
            return Err("leave out the control characters".to_owned());
        }
        Ok(Self(line))
    }
}

impl TryFrom<String> for Line {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}
