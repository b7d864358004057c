//! What the player knows of the others: who is online, their party, and what was said.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::push_bounded;
use gloam_protocol::{
    ChatLine, Desk, Invitation, MAX_LISTED, MAX_ON_DESK, MAX_PARTY, Online, PartyStatus, PlayerId,
    Presence, Records, Utterance, plain_line,
};
use gloam_rules::taming::{Likeness, Name};

const MAX_LINES: usize = 100;
const MAX_MUTED: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct HeardLine {
    /// Counts from 1.
    pub number: u64,
    /// On the client's clock.
    pub at: Duration,
    pub line: ChatLine,
}

/// Every name in it is safe to show, and is tagged if another player has one like it.
#[derive(Clone, Default)]
pub struct Social {
    pub own_id: Option<PlayerId>,
    pub online: Arc<Online>,
    pub party: Option<Arc<PartyStatus>>,
    /// The newest, until it is answered.
    pub invitation: Option<Arc<Invitation>>,
    /// Oldest first.
    pub lines: Arc<VecDeque<HeardLine>>,
    /// Their words, pings and invitations are dropped. Each has the name that they had.
    pub muted: Arc<BTreeMap<PlayerId, String>>,
    /// As they were when last asked for.
    pub records: Option<Arc<Records>>,
    /// Only a moderator has one.
    pub desk: Option<Arc<Desk>>,
    lines_heard: u64,
}

impl Social {
    /// The rest of the player's party.
    pub fn friends(&self) -> impl Iterator<Item = &Presence> {
        let members = self.party.iter().flat_map(|party| &party.members);
        members.map(|member| &member.presence).filter(|it| Some(it.id) != self.own_id)
    }

    pub(crate) fn on_online(&mut self, mut online: Online) {
        online.listed.truncate(MAX_LISTED);
        tag_look_alikes(online.listed.iter_mut());
        self.online = online.into();
    }

    pub(crate) fn on_party(&mut self, party: Option<PartyStatus>) {
        self.party = party.map(|mut party| {
            party.members.truncate(MAX_PARTY);
            tag_look_alikes(party.members.iter_mut().map(|member| &mut member.presence));
            self.invitation.take_if(|invitation| invitation.code == party.code);
            party.into()
        });
    }

    pub(crate) fn on_desk(&mut self, desk: Option<Desk>) {
        self.desk = desk.map(|mut desk| {
            desk.found.truncate(MAX_ON_DESK);
            desk.reports.truncate(MAX_ON_DESK);
            tag_look_alikes(desk.found.iter_mut());
            desk.offline.truncate(MAX_ON_DESK);
            for player in &mut desk.offline {
                player.name = tagged(&checked(&player.name), player.id);
            }
            for report in &mut desk.reports {
                (report.name, report.by_name) =
                    (tagged(&checked(&report.name), report.of), checked(&report.by_name));
                report.lines = report.lines.iter().flat_map(|line| plain_line(line)).collect();
            }
            desk.into()
        });
    }

    pub(crate) fn on_invitation(&mut self, mut invitation: Invitation) {
        if !self.muted.contains_key(&invitation.from.id) {
            invitation.from.name = self.label(invitation.from.id, &invitation.from.name);
            self.invitation = Some(invitation.into());
        }
    }

    pub(crate) fn on_line(&mut self, now: Duration, mut line: ChatLine) {
        if let Utterance::Text(text) = &mut line.said {
            *text = plain_line(text).unwrap_or_default();
        }
        line.name = match line.speaker {
            Some(id) if self.muted.contains_key(&id) => return,
            Some(id) => self.label(id, &line.name),
            None => format!("{} (bot)", checked(&line.name)),
        };
        self.lines_heard += 1;
        let heard = HeardLine { number: self.lines_heard, at: now, line };
        push_bounded(Arc::make_mut(&mut self.lines), MAX_LINES, heard);
    }

    pub(crate) fn toggle_mute(&mut self, id: PlayerId, name: String) {
        let muted = Arc::make_mut(&mut self.muted);
        if muted.remove(&id).is_none() && muted.len() < MAX_MUTED {
            muted.insert(id, name);
            Arc::make_mut(&mut self.lines).retain(|heard| heard.line.speaker != Some(id));
            self.invitation.take_if(|invitation| invitation.from.id == id);
        }
    }

    fn label(&self, id: PlayerId, name: &str) -> String {
        let name = checked(name);
        let listed = self.online.listed.iter().chain(self.friends());
        let speakers = self.lines.iter().filter_map(|it| Some((it.line.speaker?, &it.line.name)));
        let known = BTreeMap::from_iter(listed.map(|it| (it.id, &it.name)).chain(speakers));
        let look = Likeness::of(untagged(&name));
        let is_alike = |other: &str| Likeness::of(untagged(other)).resembles(&look);
        let is_shared = known.into_iter().any(|(other, name)| other != id && is_alike(name));
        if is_shared { tagged(&name, id) } else { name }
    }
}

fn tag_look_alikes<'a>(people: impl Iterator<Item = &'a mut Presence>) {
    let mut people = Vec::from_iter(people);
    people.iter_mut().for_each(|it| it.name = checked(&it.name));
    let looks = Vec::from_iter(people.iter().map(|it| Likeness::of(untagged(&it.name))));
    for (person, look) in people.into_iter().zip(&looks) {
        if looks.iter().filter(|other| other.resembles(look)).count() > 1 {
            person.name = tagged(&person.name, person.id);
        }
    }
}

fn checked(name: &str) -> String {
    Name::new(name).map_or_else(|_| "?".to_owned(), |name| name.to_string())
}

/// The host sees the same digits in `admin players`.
fn tagged(name: &str, PlayerId([first, second, ..]): PlayerId) -> String {
    format!("{name} #{first:02x}{second:02x}")
}

fn untagged(name: &str) -> &str {
    name.split_once(" #").map_or(name, |(name, _)| name)
}
