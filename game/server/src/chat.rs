//! The limits on what players say, and the last that each said.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{BadLine, ChatChannel, PlayerId, Rate, TokenBucket, Utterance, plain_line};

use crate::access::AccessList;

/// Lines, phrases and pings alike.
const SPEAKING: Rate = Rate::new(8, Duration::from_secs(8));
/// So that a roomful of talk cannot fill a narrow link. One's own side has as much again.
const HEARING: Rate = Rate::new(40, Duration::from_secs(10));
/// From everyone together, since each line in camp goes to all who are there.
const CAMP: Rate = Rate::new(40, Duration::from_secs(10));
const REPORTING: Rate = Rate::new(3, Duration::from_secs(600));
/// How many of a player's lines a report quotes.
const LINES_KEPT: usize = 5;
/// So that leaving wipes neither what someone said nor their limits.
const DEPARTED_KEPT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ChatRefusal {
    #[error(transparent)]
    BadLine(#[from] BadLine),
    #[error("The host has turned chat off. Pings and set phrases still work.")]
    TurnedOff,
    #[error("That was too much at once, and was not sent. Wait a moment.")]
    TooFast,
    #[error("Camp is too busy to hear that line. Try again in a moment.")]
    CampIsBusy,
}

/// Holds a talker for each player from their first word, said or heard, until well after they leave.
#[derive(Default)]
pub(crate) struct Chat {
    talkers: BTreeMap<Identity, Talker>,
    /// Oldest first. Some may have come back.
    departed: VecDeque<Identity>,
    camp: TokenBucket,
    pub muted: AccessList,
}

#[derive(Default)]
struct Talker {
    speaking: TokenBucket,
    hearing_own_side: TokenBucket,
    hearing_all: TokenBucket,
    reporting: TokenBucket,
    /// Oldest first.
    last_lines: VecDeque<String>,
    /// As they left.
    name: String,
}

impl Chat {
    /// Gives what others are to be shown.
    pub fn admit(
        &mut self,
        now: Duration,
        player: Identity,
        channel: ChatChannel,
        said: Utterance,
        allows_text: bool,
    ) -> Result<Utterance, ChatRefusal> {
        let said = match said {
            Utterance::Text(_) if !allows_text => return Err(ChatRefusal::TurnedOff),
            Utterance::Text(typed) => Utterance::Text(plain_line(&typed)?),
            set_piece => set_piece,
        };
        let talker = self.talkers.entry(player).or_default();
        if !talker.speaking.take(SPEAKING, now) {
            return Err(ChatRefusal::TooFast);
        }
        if channel == ChatChannel::Camp && !self.camp.take(CAMP, now) {
            return Err(ChatRefusal::CampIsBusy);
        }
        if let Utterance::Text(line) = &said {
            push_bounded(&mut talker.last_lines, LINES_KEPT, line.clone());
        }
        Ok(said)
    }

    /// For a connected player.
    pub fn may_hear(&mut self, now: Duration, player: Identity, channel: ChatChannel) -> bool {
        let talker = self.talkers.entry(player).or_default();
        match channel {
            ChatChannel::Party | ChatChannel::Team => talker.hearing_own_side.take(HEARING, now),
            ChatChannel::Room | ChatChannel::Camp => talker.hearing_all.take(HEARING, now),
        }
    }

    pub fn check_voice(&self, player: Identity, address: IpAddr) -> Result<(), String> {
        let muted = self.muted.find(player, address);
        muted.map_or(Ok(()), |how_long| Err(format!("A moderator has muted you{how_long}.")))
    }

    pub fn count_report(&mut self, now: Duration, by: Identity) -> Result<(), &'static str> {
        let is_allowed = self.talkers.entry(by).or_default().reporting.take(REPORTING, now);
        is_allowed.then_some(()).ok_or("You have made several reports already. Try again later.")
    }

    /// With the name that they had, if they have left.
    pub fn last_lines(&self, player: Identity) -> Option<(String, Vec<String>)> {
        let talker = self.talkers.get(&player)?;
        Some((talker.name.clone(), talker.last_lines.clone().into()))
    }

    pub fn disconnect(&mut self, player: Identity, name: Option<&str>) {
        if let Some(name) = name {
            self.talkers.entry(player).or_default().name = name.to_owned();
        }
        if self.talkers.contains_key(&player) {
            self.departed.retain(|&other| other != player);
            self.departed.push_back(player);
        }
        if self.departed.len() > DEPARTED_KEPT
            && let Some(oldest) = self.departed.pop_front()
        {
            self.talkers.remove(&oldest);
        }
    }

    pub fn find_departed(&self, id: PlayerId) -> Option<Identity> {
        self.departed.iter().copied().find(|&player| PlayerId::from(player) == id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Duration = Duration::ZERO;
    const ADA: Identity = Identity([255; 32]);

    #[test]
    fn a_loud_room_does_not_drown_out_a_party() {
        let mut chat = Chat::default();
        assert_eq!((0..99).filter(|_| chat.may_hear(NOW, ADA, ChatChannel::Room)).count(), 40);
        assert!(chat.may_hear(NOW, ADA, ChatChannel::Party));
    }

    #[test]
    fn what_a_player_said_outlasts_their_connection_until_many_others_have_left() {
        let mut chat = Chat::default();
        let say_and_go = |chat: &mut Chat, player| {
            _ = chat.admit(NOW, player, ChatChannel::Room, Utterance::Text("x".into()), true);
            chat.disconnect(player, None);
        };
        say_and_go(&mut chat, ADA);
        (0..999).for_each(|_| say_and_go(&mut chat, Identity([0; 32])));
        assert_eq!(chat.talkers[&chat.find_departed(ADA.into()).unwrap()].last_lines, ["x"]);
        (0..255).for_each(|byte| say_and_go(&mut chat, Identity([byte; 32])));
        say_and_go(&mut chat, Identity(std::array::from_fn(|index| index as u8)));
        assert_eq!((chat.find_departed(ADA.into()), chat.talkers.len()), (None, DEPARTED_KEPT));
    }
}
