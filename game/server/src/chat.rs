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

/// The limit on what one player says. Typed lines, set phrases and pings all count.
const SPEAKING_RATE: Rate = Rate::new(8, Duration::from_secs(8));
/// The limit on what one player hears, so that a busy room cannot fill a narrow link. The player's
/// party and team have a second allowance of the same size.
const HEARING_RATE: Rate = Rate::new(40, Duration::from_secs(10));
/// The limit on all lines in camp together, because each one is sent to everyone in camp.
const CAMP_RATE: Rate = Rate::new(40, Duration::from_secs(10));
const REPORTING_RATE: Rate = Rate::new(3, Duration::from_secs(600));
/// How many of a player's lines a report quotes.
const LINES_KEPT: usize = 5;
/// How many disconnected players are remembered, so that leaving erases neither a player's lines
/// nor their rate limits.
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

/// The chat of the whole server. It keeps a history for each player, from the first line that they
/// say or hear until well after they leave.
#[derive(Default)]
pub(crate) struct Chat {
    histories: BTreeMap<Identity, ChatHistory>,
    /// The players who have disconnected, oldest first. Some may have come back since.
    departed: VecDeque<Identity>,
    camp: TokenBucket,
    pub muted: AccessList,
    events: VecDeque<ChatEvent>,
}

/// One player's rate limits and last lines.
#[derive(Default)]
struct ChatHistory {
    speaking: TokenBucket,
    hearing_own_side: TokenBucket,
    hearing_all: TokenBucket,
    reporting: TokenBucket,
    /// The lines that a report would quote, oldest first.
    last_lines: VecDeque<String>,
    /// The player's name when they last disconnected.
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
            phrase_or_ping => phrase_or_ping,
        };
        let history = self.histories.entry(player).or_default();
        if !history.speaking.take(SPEAKING_RATE, now) {
            return Err(ChatRefusal::TooFast);
        }
        if channel == ChatChannel::Camp && !self.camp.take(CAMP_RATE, now) {
            return Err(ChatRefusal::CampIsBusy);
        }
        if let Utterance::Text(line) = &said {
            push_bounded(&mut history.last_lines, LINES_KEPT, line.clone());
        }
        Ok(said)
    }

    /// Counts a line against a connected player's limit, and returns whether they may hear it.
    fn may_hear(&mut self, now: Duration, player: Identity, channel: ChatChannel) -> bool {
        let history = self.histories.entry(player).or_default();
        match channel {
            ChatChannel::Party | ChatChannel::Team => {
                history.hearing_own_side.take(HEARING_RATE, now)
            }
            ChatChannel::Room | ChatChannel::Camp => history.hearing_all.take(HEARING_RATE, now),
        }
    }

    /// Counts a report against its author's limit. An error is the refusal.
    pub fn count_report(&mut self, now: Duration, by: Identity) -> Result<(), &'static str> {
        let is_allowed = self.histories.entry(by).or_default().reporting.take(REPORTING_RATE, now);
        if is_allowed {
            Ok(())
        } else {
            Err("You have made several reports already. Try again later.")
        }
    }

    /// Returns the name that a player had when they last disconnected, and their last lines.
    pub fn last_lines(&self, player: Identity) -> Option<(String, Vec<String>)> {
        let history = self.histories.get(&player)?;
        Some((history.name.clone(), history.last_lines.clone().into()))
    }

    pub fn disconnect(&mut self, player: Identity, name: Option<&str>) {
        if let Some(name) = name {
            self.histories.entry(player).or_default().name = name.to_owned();
        }
        if self.histories.contains_key(&player) {
            self.departed.retain(|&other| other != player);
            self.departed.push_back(player);
        }
        if self.departed.len() > DEPARTED_KEPT
            && let Some(oldest) = self.departed.pop_front()
        {
            self.histories.remove(&oldest);
        }
    }

    /// Finds a player who disconnected not long ago.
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
            // A line that is over the rate limit is refused, which does not matter here.
            chat.admit(NOW, player, ChatChannel::Room, Utterance::Text("x".into()), true).ok();
            chat.disconnect(player, None);
        };
        say_and_go(&mut chat, ADA);
        for _ in 0..999 {
            say_and_go(&mut chat, Identity([0; 32]));
        }
        assert_eq!(chat.histories[&chat.find_departed(ADA.into()).unwrap()].last_lines, ["x"]);
        for byte in 0..255 {
            say_and_go(&mut chat, Identity([byte; 32]));
        }
        say_and_go(&mut chat, Identity(std::array::from_fn(|index| index as u8)));
        assert_eq!(chat.find_departed(ADA.into()), None);
        assert_eq!(chat.histories.len(), DEPARTED_KEPT);
    }
}
