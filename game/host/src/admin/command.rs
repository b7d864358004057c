//! The messages of the admin channel. A connection carries one [`Command`] and then its
//! [`Response`]s, each as one line of JSON.

use std::io::{self, BufRead, Read, Write};

use gloam_rules::taming::Name;
use gloam_store::SanctionKind;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::text_line::TextLine;
use super::time_span::TimeSpan;

/// This is enough for the import of a character with 200,000 runs.
pub(super) const MAX_COMMAND_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Command {
    Status,
    Players {
        in_fleet: bool,
    },
    Sanctions(SanctionKind),
    /// Returns the invite. It is not an [`Order`], because the outcome of an order is logged.
    Invite {
        is_new: bool,
    },
    Log {
        count: u32,
    },
    /// Returns one page of characters from this id on, or an empty page if there are no more.
    Characters {
        first_id: i64,
    },
    Show {
        character: Selector,
    },
    /// Returns an [`Export`].
    Export {
        character: Selector,
    },
    /// Makes a backup in the channel's folder, and returns the file's name. The client copies the
    /// file and removes it.
    Backup,
    /// Tells the server that the client has stored the backup safely.
    BackedUp,
    /// Returns a sentence that says what was done.
    Order(Order),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    /// The character's id, name and owner, as a phrase for the host.
    pub character: String,
    pub document: serde_json::Value,
}

/// A command that changes something, and whose result is a sentence for the host.
///
/// A `target` is a character's name, an identity, an IP address or a network. A `character` is an id
/// or a name. `in_fleet` extends the order to every server of the fleet.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Kick {
        target: Selector,
        reason: Option<TextLine>,
        in_fleet: bool,
    },
    /// Bans or mutes the target, permanently if there is no `length`.
    Impose {
        kind: SanctionKind,
        target: Selector,
        reason: Option<TextLine>,
        length: Option<TimeSpan>,
    },
    /// Unbans or unmutes the target.
    Lift {
        kind: SanctionKind,
        target: Selector,
        reason: Option<TextLine>,
    },
    Say {
        text: TextLine,
        in_fleet: bool,
    },
    Drain {
        seconds: Option<u32>,
    },
    CancelDrain,
    Reload,
    Import {
        document: serde_json::Value,
        replaces: bool,
    },
    Change {
        character: Selector,
        change: CharacterChange,
        reason: Option<TextLine>,
    },
    /// Deletes the runs and the unplayed characters that are older than these ages.
    Prune {
        runs: Option<TimeSpan>,
        characters: Option<TimeSpan>,
        is_dry_run: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CharacterChange {
    Rename(Name),
    /// Gives the character to a new owner, who is named by identity or by one of their characters.
    Transfer(TextLine),
    Delete,
}

/// What the host typed to select a target or a character.
#[derive(Clone, Serialize, Deserialize)]
pub struct Selector {
    pub text: TextLine,
    pub interpretation: Interpretation,
}

/// How the text of a [`Selector`] is to be read. A player may have a name such as `17` or
/// `192.0.2.1`, so the text alone does not always tell.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interpretation {
    /// As a name or as a literal, whichever fits. The text is refused if both do.
    Either,
    /// Only as a character's name.
    Name,
    /// Only as a character's id, or as a target's address, network or identity.
    Literal,
}

impl Interpretation {
    pub fn from_flags(is_name: bool, is_literal: bool) -> Self {
        if is_name {
            Self::Name
        } else if is_literal {
            Self::Literal
        } else {
            Self::Either
        }
    }
}

/// The server sends any number of `Progress` responses, and then one `Ok` or `Err`.
#[derive(Serialize, Deserialize)]
pub(super) enum Response<T> {
    /// The fraction of the command that is done.
    Progress(f32),
    Ok(T),
    /// Why the command failed, for the host.
    Err(String),
}

pub(super) fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    stream.write_all(line.as_bytes())
}

/// Reads one message. A line of more than `max_bytes` is cut off, and then fails to parse.
pub(super) fn receive<T: DeserializeOwned>(
    stream: &mut impl BufRead,
    max_bytes: u64,
) -> io::Result<T> {
    let mut line = String::new();
    stream.take(max_bytes).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
