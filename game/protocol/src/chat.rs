//! Chat: what players say to each other, and the check of a typed line.

use gloam_rules::Vec2;
use gloam_rules::taming::disturbs_text;
use serde::{Deserialize, Serialize};

use crate::PlayerId;

/// The longest line of chat, in code points. At four bytes each, such a line still fits in a
/// request.
pub const MAX_LINE_CHARS: usize = 200;

/// Who hears a line of chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChatChannel {
    /// The speaker's party.
    Party,
    /// The speaker's side in a room, which is their team in a match and their party in the cave.
    Team,
    /// Everyone in the speaker's room.
    Room,
    /// Everyone who is in no room.
    Camp,
}

/// Something that a player says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Utterance {
    /// A typed line.
    Text(String),
    Phrase(Phrase),
    Ping(Ping),
}

/// A ready-made line, which a player can say without typing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phrase {
    FollowMe,
    OnMyWay,
    Help,
    Thanks,
    Wait,
    LetsGo,
}

impl Phrase {
    pub const ALL: [Self; 6] =
        [Self::FollowMe, Self::OnMyWay, Self::Help, Self::Thanks, Self::Wait, Self::LetsGo];

    /// Returns the words that are shown for the phrase.
    pub fn text(self) -> &'static str {
        match self {
            Self::FollowMe => "Follow me",
            Self::OnMyWay => "On my way",
            Self::Help => "Help!",
            Self::Thanks => "Thanks",
            Self::Wait => "Wait for me",
            Self::LetsGo => "Let’s get out",
        }
    }
}

/// A marker that a player puts on the map for their allies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ping {
    pub mark: PingMark,
    pub position: Vec2,
}

/// What a ping points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PingMark {
    Place,
    Monster,
    Portal,
    Enemy,
}

/// A line of chat, as the server passes it on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    /// `None` if a bot is speaking.
    pub speaker: Option<PlayerId>,
    /// The speaker's name.
    pub name: String,
    pub channel: ChatChannel,
    pub said: Utterance,
}

/// Why a typed line cannot be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLine {
    #[error("There is nothing in that line.")]
    Empty,
    #[error("A line can have at most {MAX_LINE_CHARS} characters.")]
    TooLong,
}

/// Cleans up a typed line in any script. Each run of whitespace, or of characters that could
/// disturb the surrounding text such as terminal escapes and direction overrides, becomes one
/// space.
pub fn plain_line(typed: &str) -> Result<String, BadLine> {
    let words = typed.split(|letter: char| letter.is_whitespace() || disturbs_text(letter));
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    match line.chars().count() {
        0 => Err(BadLine::Empty),
        1..=MAX_LINE_CHARS => Ok(line),
        _ => Err(BadLine::TooLong),
    }
}

#[cfg(test)]
mod tests {
    use gloam_netcode::transport::MAX_REQUEST_BYTES;

    use super::*;
    use crate::{Message, Request};

    #[test]
    fn a_line_keeps_any_script_and_markup_and_loses_control_characters() {
        for kept in ["洞窟へ行こう 🦎", "مرحبا", "<b>%s{}$(x)</b> '; --"] {
            assert_eq!(plain_line(kept).as_deref(), Ok(kept));
        }
        assert_eq!(plain_line(" a\r\nb\u{1b}[2J\u{202e}c ").as_deref(), Ok("a b [2J c"));
        assert_eq!(plain_line("\0\t"), Err(BadLine::Empty));
        assert_eq!(plain_line(&"x".repeat(MAX_LINE_CHARS + 1)), Err(BadLine::TooLong));
    }

    #[test]
    fn the_longest_line_fits_a_request() {
        let longest = Utterance::Text(plain_line(&"🦎".repeat(MAX_LINE_CHARS)).unwrap());
        assert!(Request::Say(ChatChannel::Camp, longest).encode().len() <= MAX_REQUEST_BYTES);
    }
}
