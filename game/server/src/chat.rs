//! Decides who hears what a player says, limits how much is said, and keeps each player's last lines.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_netcode::transport::Identity;
use gloam_protocol::{
    BadLine, ChatChannel, ChatLine, PlayerId, Presence, Rate, Reply, TokenBucket, Utterance,
    plain_line,
};
use gloam_rules::Vec2;

use crate::access_list::AccessList;
use crate::counters::Refusal;
use crate::population::Population;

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
enum ChatRefusal {
    #[error(transparent)]
    BadLine(#[from] BadLine),
    #[error("The host has turned chat off. Pings and set phrases still work.")]
    TurnedOff,
    #[error("That was too much at once, and was not sent. Wait a moment.")]
    TooFast,
    #[error("Camp is too busy to hear that line. Try again in a moment.")]
    CampIsBusy,
}

pub(crate) enum ChatEvent {
    Send(Identity, Reply),
    /// The player has pinged this place, and the bots on their side should go there.
    Ping(Identity, Vec2),
    /// The line was said in camp, so the camps of the fleet's other servers should hear it too.
    SaidInCamp(ChatLine),
    Refused(Refusal),
}

/// Holds a talker for each player from their first word, said or heard, until well after they leave.
#[derive(Default)]
pub(crate) struct Chat {
    talkers: BTreeMap<Identity, Talker>,
    /// Oldest first. Some may have come back.
    departed: VecDeque<Identity>,
    camp: TokenBucket,
    pub muted: AccessList,
    events: VecDeque<ChatEvent>,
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
    /// Passes on what a player says to all who may hear it. An error is the refusal.
    pub fn say(
        &mut self,
        now: Duration,
        player: Identity,
        channel: ChatChannel,
        said: Utterance,
        population: &Population,
    ) -> Result<(), String> {
        let Presence { id, name, .. } = population.presence(player)?;
        if matches!(said, Utterance::Ping(_)) && channel != ChatChannel::Team {
            return Err("A ping is for your own side.".to_owned());
        }
        let audience = audience(player, channel, population)?;
        if let Some(address) = population.connections.address(player)
            && let Some(how_long) = self.muted.find(player, address)
        {
            return Err(format!("A moderator has muted you{how_long}."));
        }
        let admitted = self.admit(now, player, channel, said, population.config.chat);
        if matches!(admitted, Err(ChatRefusal::TooFast | ChatRefusal::CampIsBusy)) {
            self.events.push_back(ChatEvent::Refused(Refusal::ChatRate));
        }
        let said = admitted.map_err(|refusal| refusal.to_string())?;
        let line = ChatLine { speaker: Some(id), name, channel, said };
        self.deliver(now, audience, &line, population);
        if let Utterance::Ping(ping) = line.said {
            self.events.push_back(ChatEvent::Ping(player, ping.position));
        } else if channel == ChatChannel::Camp {
            self.events.push_back(ChatEvent::SaidInCamp(line));
        }
        Ok(())
    }

    /// Sends a line to each listener who is connected and has not heard too much lately.
    pub fn deliver(
        &mut self,
        now: Duration,
        audience: Vec<Identity>,
        line: &ChatLine,
        population: &Population,
    ) {
        for listener in audience {
            if population.connections.is_connected(listener)
                && self.may_hear(now, listener, line.channel)
            {
                self.events.push_back(ChatEvent::Send(listener, Reply::Chat(line.clone())));
            }
        }
    }

    pub fn poll_event(&mut self) -> Option<ChatEvent> {
        self.events.pop_front()
    }

    /// Checks an utterance against the limits, and returns it as others are to see it.
    fn admit(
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
    fn may_hear(&mut self, now: Duration, player: Identity, channel: ChatChannel) -> bool {
        let talker = self.talkers.entry(player).or_default();
        match channel {
            ChatChannel::Party | ChatChannel::Team => talker.hearing_own_side.take(HEARING, now),
            ChatChannel::Room | ChatChannel::Camp => talker.hearing_all.take(HEARING, now),
        }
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

/// Returns who hears a player on a channel, or the refusal if the player is not on that channel.
fn audience(
    player: Identity,
    channel: ChatChannel,
    population: &Population,
) -> Result<Vec<Identity>, &'static str> {
    let audience = match channel {
        ChatChannel::Party => population.lobby.members_with(player),
        ChatChannel::Team => population.rooms.audience(player, true),
        ChatChannel::Room => population.rooms.audience(player, false),
        ChatChannel::Camp => population.in_camp(),
    };
    if audience.contains(&player) {
        return Ok(audience);
    }
    Err(match channel {
        ChatChannel::Party => "You are not in a party.",
        ChatChannel::Team | ChatChannel::Room => "You are not playing in a round.",
        ChatChannel::Camp => "You are not in camp.",
    })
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
