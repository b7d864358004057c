//! The stored types that every mode uses: places, seats, the roster and chat.

use gloam_protocol as protocol;
use gloam_rules as rules;

use super::species::Key;
use super::{stored_enum, stored_newtype, stored_struct};

stored_newtype!(Seat(u8) for rules::Seat);
stored_newtype!(ThingId(u32) for rules::ThingId);
stored_struct!(Vec2 for rules::Vec2 { x: i32, y: i32 });
stored_struct!(RosterEntry for protocol::RosterEntry {
    name: String,
    is_bot: bool,
    #[serde(default)]
    is_rival: bool,
    #[serde(default)]
    outfit: Outfit,
});
stored_struct!(#[derive(Default)] Outfit for rules::taming::Outfit {
    colour: Option<Key>,
    hat: Option<Key>,
    lantern: Option<Key>,
});

stored_enum!(ChatChannel for protocol::ChatChannel { Party, Team, Room, Camp });
stored_enum!(Utterance for protocol::Utterance {
    Text(text: String),
    Phrase(phrase: Phrase),
    Ping(ping: Ping),
});
stored_enum!(Phrase for protocol::Phrase { FollowMe, OnMyWay, Help, Thanks, Wait, LetsGo });
stored_struct!(Ping for protocol::Ping { mark: PingMark, position: Vec2 });
stored_enum!(PingMark for protocol::PingMark { Place, Monster, Portal, Enemy });
