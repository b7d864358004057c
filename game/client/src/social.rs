//! What the player knows of other players: who is online, who is in their party, and what was said.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_protocol::{
    ChatLine, Desk, Invitation, MAX_LISTED, MAX_ON_DESK, MAX_PARTY, Online, PartyStatus, PlayerId,
    Presence, Records, Utterance, plain_line,
};
use gloam_rules::taming::{Likeness, Name};

const MAX_CHAT_LINES: usize = 100;
const MAX_MUTED_PLAYERS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct ReceivedLine {
    /// Lines are numbered from 1, so that a reader can tell which are new.
    pub number: u64,
    /// When the line arrived, on the client's clock.
    pub at: Duration,
    pub line: ChatLine,
}

/// Every name here is safe to show. A name that looks like another player's is *tagged*: the start
/// of its player's id is appended, as in `Ash #1f3a`.
#[derive(Clone, Default)]
pub struct Social {
    pub own_id: Option<PlayerId>,
    pub online: Arc<Online>,
    pub party: Option<Arc<PartyStatus>>,
    /// The newest invitation to a party, until the player answers it.
    pub invitation: Option<Arc<Invitation>>,
    /// The recent chat, oldest first.
    pub lines: Arc<VecDeque<ReceivedLine>>,
    /// The players whose chat, pings and invitations are dropped, with their names when muted.
    pub muted: Arc<BTreeMap<PlayerId, String>>,
    /// The leaderboards, as they were when the player last asked for them.
    pub records: Option<Arc<Records>>,
    /// The moderator's screen. Other players have `None`.
    pub desk: Option<Arc<Desk>>,
    lines_received: u64,
}

impl Social {
    /// The other members of the player's party.
    pub fn friends(&self) -> impl Iterator<Item = &Presence> {
        let members = self.party.iter().flat_map(|party| &party.members);
        members.map(|member| &member.presence).filter(|person| Some(person.id) != self.own_id)
    }

    pub(crate) fn on_online(&mut self, mut online: Online) {
        online.listed.truncate(MAX_LISTED);
        check_and_tag_names(online.listed.iter_mut());
        self.online = Arc::new(online);
    }

    pub(crate) fn on_party(&mut self, party: Option<PartyStatus>) {
        self.party = None;
        let Some(mut party) = party else { return };
        party.members.truncate(MAX_PARTY);
        check_and_tag_names(party.members.iter_mut().map(|member| &mut member.presence));
        self.invitation.take_if(|invitation| invitation.code == party.code);
        self.party = Some(Arc::new(party));
    }

    pub(crate) fn on_desk(&mut self, desk: Option<Desk>) {
        self.desk = None;
        let Some(mut desk) = desk else { return };
        desk.found.truncate(MAX_ON_DESK);
        desk.offline.truncate(MAX_ON_DESK);
        desk.reports.truncate(MAX_ON_DESK);
        check_and_tag_names(desk.found.iter_mut());
        for player in &mut desk.offline {
            player.name = tagged(&safe_name(&player.name), player.id);
        }
        for report in &mut desk.reports {
            report.name = tagged(&safe_name(&report.name), report.of);
            report.by_name = safe_name(&report.by_name);
            report.lines = report.lines.iter().flat_map(|line| plain_line(line)).collect();
        }
        self.desk = Some(Arc::new(desk));
    }

    pub(crate) fn on_invitation(&mut self, mut invitation: Invitation) {
        if !self.muted.contains_key(&invitation.from.id) {
            invitation.from.name = self.name_to_show(invitation.from.id, &invitation.from.name);
            self.invitation = Some(Arc::new(invitation));
        }
    }

    pub(crate) fn on_line(&mut self, now: Duration, mut line: ChatLine) {
        if let Utterance::Text(text) = &mut line.said {
            *text = plain_line(text).unwrap_or_default();
        }
        line.name = match line.speaker {
            Some(id) if self.muted.contains_key(&id) => return,
            Some(id) => self.name_to_show(id, &line.name),
            None => format!("{} (bot)", safe_name(&line.name)),
        };
        self.lines_received += 1;
        let received = ReceivedLine { number: self.lines_received, at: now, line };
        push_bounded(Arc::make_mut(&mut self.lines), MAX_CHAT_LINES, received);
    }

    /// Unmutes a player who is muted. Mutes any other, and removes their lines and their invitation.
    pub(crate) fn toggle_mute(&mut self, id: PlayerId, name: String) {
        let muted = Arc::make_mut(&mut self.muted);
        let was_muted = muted.remove(&id).is_some();
        if !was_muted && muted.len() < MAX_MUTED_PLAYERS {
            muted.insert(id, name);
            Arc::make_mut(&mut self.lines).retain(|received| received.line.speaker != Some(id));
            self.invitation.take_if(|invitation| invitation.from.id == id);
        }
    }

    /// Tags the name if it looks like that of anyone else who is online, in the party or in the chat.
    fn name_to_show(&self, id: PlayerId, name: &str) -> String {
        let mut known_names = BTreeMap::new();
        for person in self.online.listed.iter().chain(self.friends()) {
            known_names.insert(person.id, &person.name);
        }
        for received in self.lines.iter() {
            if let Some(speaker) = received.line.speaker {
                known_names.insert(speaker, &received.line.name);
            }
        }
        known_names.remove(&id);

        let name = safe_name(name);
        let likeness = likeness_of(&name);
        if known_names.values().any(|other| likeness_of(other).resembles(&likeness)) {
            tagged(&name, id)
        } else {
            name
        }
    }
}

/// Makes each name in a list safe to show, and tags those that look like another in the list.
fn check_and_tag_names<'a>(people: impl Iterator<Item = &'a mut Presence>) {
    let mut people: Vec<_> = people.collect();
    for person in &mut people {
        person.name = safe_name(&person.name);
    }
    let likenesses: Vec<_> = people.iter().map(|person| likeness_of(&person.name)).collect();
    for (person, likeness) in people.into_iter().zip(&likenesses) {
        // Each name resembles itself.
        if likenesses.iter().filter(|other| other.resembles(likeness)).count() > 1 {
            person.name = tagged(&person.name, person.id);
        }
    }
}

/// Replaces a name that no honest server would send with a question mark.
fn safe_name(name: &str) -> String {
    Name::new(name).map_or_else(|_| "?".to_owned(), |name| name.to_string())
}

/// The host sees the same four digits in `admin players`.
fn tagged(name: &str, PlayerId([first, second, ..]): PlayerId) -> String {
    format!("{name} #{first:02x}{second:02x}")
}

/// How a name looks, apart from any tag.
fn likeness_of(name: &str) -> Likeness {
    Likeness::of(name.split_once(" #").map_or(name, |(untagged, _)| untagged))
}
