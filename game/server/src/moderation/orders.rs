//! Checks a moderator's requests, carries out their orders, and has the store record each one.

use gloam_netcode::transport::Identity;
use gloam_protocol::{Measure, ModeratorOrder, ModeratorRequest, Whereabouts, plain_line};
use gloam_rules::taming::Name;
use rand::RngExt;

use super::{Moderation, ModerationContext, ModerationEvent, PLAYER_IS_GONE, StorePurpose};
use crate::Config;
use crate::access_list::Subject;
use crate::chat::Chat;
use crate::fleet_protocol::{FleetMessage, ModerationMessage, SignedOrder};
use crate::population::Population;
use crate::storage::{ModeratorAction, OperationId, Query, StoreError};

/// Every order must be recorded, so no more are taken while this many wait for the database.
const MAX_UNRECORDED_ORDERS: usize = 256;

/// What is left to do about a request that was accepted.
pub(crate) enum OrderOutcome {
    Done,
    /// The moderator wants to follow a player who is not on this server, and must go to theirs.
    FollowOnSibling(ModeratorOrder),
}

impl Moderation {
    /// Takes a moderator's request. An error is the refusal.
    pub fn request(
        &mut self,
        by: Identity,
        request: ModeratorRequest,
        context: &mut ModerationContext,
    ) -> Result<OrderOutcome, String> {
        if !context.population.is_moderator(by) {
            return Err("Only a moderator can do that.".to_owned());
        }
        match request {
            ModeratorRequest::Order(order) => self.take_order(by, order, context),
            ModeratorRequest::Find(text) => {
                let text = plain_line(&text).unwrap_or_default();
                self.desks.begin_search(by, &text);
                self.store.ask(StorePurpose::SearchBy(by), Query::Find { text: text.clone() });
                self.broadcast(ModerationMessage::Find { by, text }, context);
                Ok(OrderOutcome::Done)
            }
        }
    }

    /// Finds an order's target, and carries the order out here or passes it to the siblings.
    fn take_order(
        &mut self,
        by: Identity,
        order: ModeratorOrder,
        context: &mut ModerationContext,
    ) -> Result<OrderOutcome, String> {
        let population = context.population;
        let order = validate(order, &population.config)?;
        let by_name = population.presence(by)?.name;
        let operation = self.new_operation()?;
        let connected = population.lobby.find(order.target);
        let target = match order.measure {
            Measure::Follow if connected.is_none() => {
                check_free_to_follow(by, population)?;
                return Ok(OrderOutcome::FollowOnSibling(order));
            }
            Measure::Kick | Measure::Rename(_) => connected,
            _ => context.find_recent(order.target).or_else(|| self.desks.find(order.target)),
        };
        let signed = SignedOrder { operation, by, by_name, order };
        match target {
            Some(target) => self.carry_out(signed, target, context)?,
            None if context.has_siblings => self.send_to_siblings(ModerationMessage::Order(signed)),
            None => return Err(PLAYER_IS_GONE.to_owned()),
        }
        Ok(OrderOutcome::Done)
    }

    fn new_operation(&mut self) -> Result<u64, &'static str> {
        let unrecorded =
            self.store.waiting().filter(|query| matches!(query, Query::RecordAction(_)));
        if unrecorded.count() >= MAX_UNRECORDED_ORDERS {
            return Err("The database has yet to record earlier acts.");
        }
        Ok(self.rng.random())
    }

    /// A new name takes effect once the store has it. Every other order takes effect at once, and
    /// is recorded when the database can.
    pub(super) fn carry_out(
        &mut self,
        signed: SignedOrder,
        target: Identity,
        context: &mut ModerationContext,
    ) -> Result<(), String> {
        let SignedOrder { operation, by, by_name, order } = signed;
        let population = context.population;
        let character = population.accounts.character(target);
        match order.measure {
            Measure::Follow => {
                check_free_to_follow(by, population)?;
                population.rooms.check_followable(target)?;
                self.events.push_back(ModerationEvent::Follow { moderator: by, target });
            }
            _ if population.is_moderator(target) => {
                return Err("Only the host can do that to a moderator.".to_owned());
            }
            Measure::Rename(_) if character.is_none() => {
                return Err("They have chosen no character.".to_owned());
            }
            Measure::Rename(_) => {}
            _ => {
                let order = order.clone();
                self.broadcast(ModerationMessage::Sanction { target, order }, context);
            }
        }
        let ModeratorOrder { measure, reason, .. } = order;
        let name = character.as_ref().map(|(_, name)| name.as_str());
        tracing::info!(act = measure.key(), %by, by_name, identity = %target, name, reason, "moderator's act");
        let operation = OperationId(operation);
        let act = ModeratorAction { operation, by, by_name, target, character, measure, reason };
        self.store.ask(StorePurpose::RecordOrder, Query::RecordAction(act.into()));
        Ok(())
    }

    /// Applies an order on this server.
    ///
    /// A mute or a ban that is already in force is left as it is, because only the store knows
    /// which of the two ends later.
    pub(super) fn apply_sanction(
        &mut self,
        target: Identity,
        order: ModeratorOrder,
        chat: &mut Chat,
    ) {
        let ModeratorOrder { measure, reason, .. } = order;
        match measure {
            Measure::Mute { .. } if chat.muted.lists(target) => {}
            Measure::Mute { minutes } => {
                let how_long = describe_length(minutes);
                self.announce_to(target, &format!("A moderator has muted you{how_long}: {reason}"));
                chat.muted.insert(Subject::Identity(target), how_long);
            }
            Measure::Unmute => {
                if chat.muted.remove(target) {
                    self.announce_to(target, "A moderator has let you speak again.");
                }
            }
            Measure::Kick => {
                let farewell = format!("A moderator removed you: {reason}");
                self.events.push_back(ModerationEvent::Eject(target, farewell));
            }
            Measure::Ban { minutes } => {
                let how_long = minutes.map(describe_length).unwrap_or_default();
                let farewell = format!("A moderator has banned you{how_long}: {reason}");
                self.events.push_back(ModerationEvent::Eject(target, farewell));
                self.events.push_back(ModerationEvent::Ban(target, how_long));
            }
            Measure::Unban => self.events.push_back(ModerationEvent::Unban(target)),
            Measure::Rename(_) | Measure::Follow => {}
        }
    }

    /// Tells the moderator what the store made of their order, and applies a new name.
    pub(super) fn on_recorded(&mut self, act: ModeratorAction, result: Result<(), StoreError>) {
        let ModeratorAction { by, target, character, measure, .. } = act;
        let outcome = match &result {
            Ok(()) if measure == Measure::Follow => return,
            Ok(()) => {
                let name = character.as_ref().map(|(_, name)| name);
                format!("Done, and on record: {} {}.", measure.key(), self.label(target, name))
            }
            Err(error) => error.to_string(),
        };
        if result.is_ok()
            && let Measure::Rename(name) = &measure
            && let Ok(name) = Name::new(name)
            && let Some((character, _)) = character
        {
            let renamed = FleetMessage::Renamed(target, character, name);
            self.events.push_back(ModerationEvent::Broadcast(renamed));
        }
        self.events.push_back(ModerationEvent::Broadcast(FleetMessage::Tell(by, outcome)));
    }

    /// Returns a player's name, if this server knows one, and the first digits of their identity.
    fn label(&self, player: Identity, character_name: Option<&Name>) -> String {
        let tag = format!("#{:.4}", player.to_string());
        match character_name.map(Name::as_str).or_else(|| self.desks.name_of(player)) {
            Some(name) => format!("{name} {tag}"),
            None => tag,
        }
    }
}

/// Checks an order's reason and any new name, and returns the order with both cleaned up.
fn validate(order: ModeratorOrder, config: &Config) -> Result<ModeratorOrder, String> {
    let reason =
        plain_line(&order.reason).or(Err("Give a reason, of one line. It goes on record."))?;
    let measure = match order.measure {
        Measure::Rename(name) => {
            config.check_name(&name)?;
            let name = Name::new(&name).map_err(|error| format!("That will not do: {error}."))?;
            Measure::Rename(name.to_string())
        }
        measure => measure,
    };
    Ok(ModeratorOrder { measure, reason, ..order })
}

fn check_free_to_follow(moderator: Identity, population: &Population) -> Result<(), &'static str> {
    let is_free = population.accounts.is_settled(moderator)
        && population.presence(moderator)?.whereabouts == Whereabouts::Camp;
    if is_free { Ok(()) } else { Err("Follow from camp, when you are in no queue.") }
}

/// Returns the words that complete a sentence such as "You are banned from this server".
fn describe_length(minutes: u32) -> String {
    match minutes {
        0..120 => format!(" for {minutes} minutes"),
        120..2880 => format!(" for {} hours", minutes / 60),
        _ => format!(" for {} days", minutes / 1440),
    }
}
