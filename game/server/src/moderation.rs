//! Players' reports, moderators' desks, and the orders that moderators give.

mod desks;
mod orders;
mod reports;

use std::collections::VecDeque;
use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{PlayerId, Reply};
use gloam_rules::SeededRng;

use self::desks::Desks;
pub(crate) use self::orders::OrderOutcome;
use crate::chat::Chat;
use crate::fleet_protocol::{FleetMessage, ModerationMessage};
use crate::population::Population;
use crate::storage::{Answer, Query, StoreReply, StoreRequest};
use crate::store_client::{StoreClient, StoreUser};

const PLAYER_IS_GONE: &str = "They have left the server.";

pub(crate) enum ModerationEvent {
    Send(Identity, Reply),
    /// The message is for the fleet's other servers.
    ToSiblings(FleetMessage),
    /// The message is for every server of the fleet, this one included.
    Broadcast(FleetMessage),
    Follow {
        moderator: Identity,
        target: Identity,
    },
    /// The player is to be removed from the server, and told this reason.
    Eject(Identity, String),
    /// The player is banned. The text, such as " for 3 days", completes the refusal that they read.
    Ban(Identity, String),
    Unban(Identity),
    Reported,
}

/// What moderation needs from the rest of the server.
pub(crate) struct ModerationContext<'a> {
    pub now: Duration,
    pub population: &'a Population,
    /// Chat has the lines that a report quotes, and enforces mutes.
    pub chat: &'a mut Chat,
    pub has_siblings: bool,
}

impl ModerationContext<'_> {
    /// Finds a player who is on this server, or who left it not long ago.
    fn find_recent(&self, id: PlayerId) -> Option<Identity> {
        self.population.lobby.find(id).or_else(|| self.chat.find_departed(id))
    }
}

/// Handles reports and moderators' requests, and has the store record each order.
///
/// Call [`update`](Self::update) for the retries. After any call drain
/// [`poll_event`](Self::poll_event) and [`poll_store`](Self::poll_store).
pub(crate) struct Moderation {
    rng: SeededRng,
    desks: Desks,
    store: StoreClient<StorePurpose>,
    events: VecDeque<ModerationEvent>,
}

/// Why the store was asked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StorePurpose {
    RecordOrder,
    SearchBy(Identity),
}

impl Moderation {
    pub fn new(rng: SeededRng) -> Self {
        Self {
            rng,
            desks: Desks::default(),
            store: StoreClient::new(StoreUser::Moderation),
            events: VecDeque::new(),
        }
    }

    /// Gives a connected player a desk or takes it away, as the settings now say.
    pub fn review_player(&mut self, player: Identity, population: &Population) {
        let is_moderator = population.is_moderator(player);
        if is_moderator == self.desks.has(player) {
            return;
        }
        if is_moderator {
            self.desks.open(player);
        } else {
            self.desks.close(player);
        }
        self.send_desk(player);
    }

    pub fn disconnect(&mut self, player: Identity) {
        self.desks.close(player);
    }

    /// Acts on a message from a sibling, or from this server itself.
    pub fn handle_message(&mut self, message: ModerationMessage, context: &mut ModerationContext) {
        match message {
            ModerationMessage::Complaint { by, by_name, of } => {
                if let Some(accused) = context.find_recent(of) {
                    self.make_report(by, by_name, accused, context);
                }
            }
            ModerationMessage::Report(accused, report) => self.file_report(accused, report),
            ModerationMessage::Find { by, text } => {
                let players = desks::find_online(&text, context.population);
                self.broadcast(ModerationMessage::Found { by, players }, context);
            }
            ModerationMessage::Found { by, players } => {
                self.desks.add_online_matches(by, players);
                self.send_desk(by);
            }
            ModerationMessage::Order(signed) => {
                let moderator = signed.by;
                if let Some(target) = context.find_recent(signed.order.target)
                    && let Err(refusal) = self.carry_out(signed, target, context)
                {
                    let tell = FleetMessage::Tell(moderator, refusal);
                    self.events.push_back(ModerationEvent::ToSiblings(tell));
                }
            }
            ModerationMessage::Sanction { target, order } => {
                self.apply_sanction(target, order, context.chat);
            }
        }
    }

    pub fn update(&mut self, now: Duration) {
        // A search is given up in an outage, and then shows only the players who are online.
        self.store.retry(now, |purpose| purpose != StorePurpose::RecordOrder);
    }

    pub fn poll_event(&mut self) -> Option<ModerationEvent> {
        self.events.pop_front()
    }

    pub fn poll_store(&mut self) -> Option<StoreRequest> {
        self.store.poll()
    }

    pub fn awaits(&self, reply: &StoreReply) -> bool {
        self.store.awaits(reply.id)
    }

    pub fn handle_store(&mut self, now: Duration, reply: StoreReply) {
        let Some((purpose, query, result)) = self.store.handle(now, reply) else { return };
        if let Query::RecordAction(act) = query {
            self.on_recorded(*act, result.map(drop));
        } else if let StorePurpose::SearchBy(moderator) = purpose
            && let Query::Find { text } = query
            && let Ok(Answer::Players(players)) = result
            && self.desks.set_stored_matches(moderator, &text, players)
        {
            self.send_desk(moderator);
        }
    }

    pub fn is_saving(&self) -> bool {
        self.store.is_waiting()
    }

    /// Sends a message to the siblings, and acts on it here.
    fn broadcast(&mut self, message: ModerationMessage, context: &mut ModerationContext) {
        self.send_to_siblings(message.clone());
        self.handle_message(message, context);
    }

    fn send_to_siblings(&mut self, message: ModerationMessage) {
        self.events.push_back(ModerationEvent::ToSiblings(FleetMessage::Moderation(message)));
    }

    fn send_desk(&mut self, moderator: Identity) {
        let desk = Reply::Desk(self.desks.view(moderator));
        self.events.push_back(ModerationEvent::Send(moderator, desk));
    }

    fn announce_to(&mut self, player: Identity, text: &str) {
        let announcement = Reply::Announcement(text.to_owned());
        self.events.push_back(ModerationEvent::Send(player, announcement));
    }
}
