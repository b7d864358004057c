//! Routes reports, and moderators' orders.

use std::time::Duration;

use gloam_netcode::transport::Identity;
use gloam_protocol::{
    MAX_ON_DESK, Measure, ModeratorOrder, ModeratorRequest, PlayerId, PlayerReport, Presence,
    Purpose, Reply, Whereabouts, plain_line,
};
use gloam_rules::taming::{Likeness, Name};

use super::Server;
use crate::access::Subject;
use crate::bulletin::FleetMessage;
use crate::moderation::ModerationEvent;
use crate::storage::{Act, OperationId, StoreError, StoreReply};

const GONE: &str = "They have left the server.";

impl Server {
    /// Gives a connected player a desk, or takes it away, as the settings now say.
    pub(super) fn review_moderator(&mut self, player: Identity) {
        if self.moderation.set_present(player, self.config.moderators.contains(&player)) {
            self.show_desk(player);
        }
    }

    pub(super) fn report(
        &mut self,
        now: Duration,
        by: Identity,
        of: PlayerId,
    ) -> Result<(), String> {
        let by_name = self.presence(by)?.name;
        let known = self.find_talker(of);
        if known.is_none() && !self.fleet.has_siblings(now) {
            return Err(GONE.to_owned());
        }
        self.chat.count_report(now, by)?;
        // One who has left may be on a sibling, which has their latest lines.
        if self.lobby.find(of).is_none() {
            self.fleet.write(now, FleetMessage::Complaint { by, by_name: by_name.clone(), of });
        }
        if let Some(of) = known {
            self.make_report(now, by, by_name, of);
        }
        self.announce_to(by, "Your report has gone to the host’s log, and to any moderators.");
        Ok(())
    }

    /// The only way that chat reaches the log, where it stands quoted and escaped.
    pub(super) fn make_report(
        &mut self,
        now: Duration,
        by: Identity,
        by_name: String,
        of: Identity,
    ) {
        let (last_name, lines) = self.chat.last_lines(of).unwrap_or_default();
        let name = self.presence(of).map_or(last_name, |presence| presence.name);
        tracing::warn!(identity = %of, name, %by, lines = lines.join("\n"), "player reported");
        self.counters.reports += 1;
        let report = PlayerReport { of: of.into(), name, by_name, lines };
        self.circulate(now, FleetMessage::Report(of, report));
    }

    pub(super) fn file_report(&mut self, of: Identity, report: PlayerReport) {
        let news = format!("{} has reported {}. Chat has the desk.", report.by_name, report.name);
        self.moderation.file(of, report);
        for moderator in self.moderation.present() {
            self.announce_to(moderator, &news);
            self.show_desk(moderator);
        }
    }

    pub(super) fn moderate(
        &mut self,
        now: Duration,
        by: Identity,
        request: ModeratorRequest,
    ) -> Result<(), String> {
        if !self.config.moderators.contains(&by) {
            return Err("Only a moderator can do that.".to_owned());
        }
        let order = match request {
            ModeratorRequest::Order(order) => self.checked(order)?,
            ModeratorRequest::Find(text) => {
                let text = plain_line(&text).unwrap_or_default();
                self.moderation.begin_search(by, &text);
                self.circulate(now, FleetMessage::Find { by, text });
                return Ok(());
            }
        };
        let by_name = self.presence(by)?.name;
        let operation = self.moderation.begin_act()?;
        let present = self.lobby.find(order.target);
        let absent =
            || self.find_talker(order.target).or(self.moderation.find_on_desk(order.target));
        let needs_presence = matches!(order.measure, Measure::Kick | Measure::Rename(_));
        match present.or_else(|| absent().filter(|_| !needs_presence)) {
            _ if order.measure == Measure::Follow && present.is_none() => {
                self.follow_afar(now, by, order)
            }
            Some(target) => self.carry_out(now, operation, (by, by_name), target, order),
            None if self.fleet.has_siblings(now) => {
                self.fleet.write(now, FleetMessage::Order { operation, by, by_name, order });
                Ok(())
            }
            None => Err(GONE.to_owned()),
        }
    }

    /// All but a new name take effect at once, and are recorded when the database can.
    pub(super) fn carry_out(
        &mut self,
        now: Duration,
        operation: u64,
        (by, by_name): (Identity, String),
        target: Identity,
        order: ModeratorOrder,
    ) -> Result<(), String> {
        let character = self.accounts.character(target);
        match order.measure {
            Measure::Follow => {
                self.check_free_to_follow(by)?;
                self.rooms.follow(by, target)?;
            }
            _ if self.config.moderators.contains(&target) => {
                return Err("Only the host can do that to a moderator.".to_owned());
            }
            Measure::Rename(_) if character.is_none() => {
                return Err("They have chosen no character.".to_owned());
            }
            Measure::Rename(_) => {}
            _ => self.circulate(now, FleetMessage::Sanction { target, order: order.clone() }),
        }
        let ModeratorOrder { measure, reason, .. } = order;
        let operation = OperationId(operation);
        let name = character.as_ref().map(|it| it.1.as_str());
        tracing::info!(act = measure.key(), %by, by_name, identity = %target, name, reason, "moderator's act");
        self.moderation.record(Act { operation, by, by_name, target, character, measure, reason });
        self.route(now);
        Ok(())
    }

    /// A ban or a mute that is in force is left to the store, which alone knows which ends later.
    pub(super) fn sanction(
        &mut self,
        target: Identity,
        ModeratorOrder { measure, reason, .. }: ModeratorOrder,
    ) {
        let subject = Subject::Identity(target);
        match measure {
            Measure::Mute { .. } if self.chat.muted.lists(target) => {}
            Measure::Mute { minutes } => {
                self.chat.muted.insert(subject, lasting(minutes));
                self.announce_to(
                    target,
                    &format!("A moderator has muted you{}: {reason}", lasting(minutes)),
                );
            }
            Measure::Unmute => {
                if self.chat.muted.remove(target) {
                    self.announce_to(target, "A moderator has let you speak again.");
                }
            }
            Measure::Kick => self.eject(target, format!("A moderator removed you: {reason}")),
            Measure::Ban { minutes } => {
                let how_long = minutes.map(lasting).unwrap_or_default();
                self.eject(target, format!("A moderator has banned you{how_long}: {reason}"));
                self.connections.change_bans(|bans| {
                    if !bans.lists(target) {
                        bans.insert(subject, how_long);
                    }
                });
            }
            Measure::Unban => {
                self.connections.change_bans(|bans| _ = bans.remove(target));
            }
            Measure::Rename(_) | Measure::Follow => {}
        }
    }

    pub(super) fn on_moderation_reply(&mut self, now: Duration, reply: StoreReply) {
        match self.moderation.handle_store(now, reply) {
            Some(ModerationEvent::Recorded(act, result)) => self.on_recorded(now, *act, result),
            Some(ModerationEvent::DeskChanged(moderator)) => self.show_desk(moderator),
            None => {}
        }
    }

    fn on_recorded(&mut self, now: Duration, act: Act, result: Result<(), StoreError>) {
        let Act { by, target, character, measure, .. } = act;
        let whom = self.name_for_moderator(target, character.as_ref().map(|(_, name)| name));
        if let (Ok(()), Measure::Rename(name), Some((id, _))) = (&result, &measure, character)
            && let Ok(name) = Name::new(name)
        {
            self.circulate(now, FleetMessage::Renamed(target, id, name));
        }
        let outcome = result.map(|()| format!("Done, and on record: {} {whom}.", measure.key()));
        if measure != Measure::Follow || outcome.is_err() {
            self.circulate(
                now,
                FleetMessage::Tell(by, outcome.unwrap_or_else(|error| error.to_string())),
            );
        }
    }

    /// Their name if this server knows one, and the start of their identity, as a round shows it.
    fn name_for_moderator(&self, player: Identity, playing: Option<&Name>) -> String {
        let name = playing.map(Name::to_string);
        let name = name.or_else(|| self.moderation.name_on_desk(player));
        let tag = format!("#{:.4}", player.to_string());
        name.map_or(tag.clone(), |name| format!("{name} {tag}"))
    }

    pub(super) fn find_by_name(&self, text: &str) -> Vec<Presence> {
        let wanted = Likeness::of(text);
        let everyone =
            self.connections.players().filter_map(|(player, ..)| self.presence(player).ok());
        let fitting =
            everyone.filter(|it| text.trim().is_empty() || Likeness::of(&it.name).holds(&wanted));
        fitting.take(MAX_ON_DESK).collect()
    }

    pub(super) fn show_desk(&mut self, player: Identity) {
        self.connections.send(player, &Reply::Desk(self.moderation.desk(player)));
    }

    /// One who is here, or who left not long ago.
    pub(super) fn find_talker(&self, id: PlayerId) -> Option<Identity> {
        self.lobby.find(id).or_else(|| self.chat.find_departed(id))
    }

    fn checked(&self, order: ModeratorOrder) -> Result<ModeratorOrder, String> {
        let reason =
            plain_line(&order.reason).or(Err("Give a reason, of one line. It goes on record."))?;
        let measure = match order.measure {
            Measure::Rename(name) => {
                self.config.check_name(&name)?;
                let name =
                    Name::new(&name).map_err(|error| format!("That will not do: {error}."))?;
                Measure::Rename(name.to_string())
            }
            measure => measure,
        };
        Ok(ModeratorOrder { measure, reason, ..order })
    }

    fn check_free_to_follow(&self, moderator: Identity) -> Result<(), &'static str> {
        let is_free = self.accounts.is_settled(moderator)
            && self.presence(moderator)?.whereabouts == Whereabouts::Camp;
        is_free.then_some(()).ok_or("Follow from camp, when you are in no queue.")
    }

    fn follow_afar(
        &mut self,
        now: Duration,
        by: Identity,
        order: ModeratorOrder,
    ) -> Result<(), String> {
        self.check_free_to_follow(by)?;
        let to = self.fleet.seat_of(&self.travellers(now, &[by]), order.target);
        self.send_on(
            now,
            &[by],
            to.ok_or("They are not playing in a round.")?,
            None,
            Some(Purpose::Order(order)),
        );
        Ok(())
    }
}

fn lasting(minutes: u32) -> String {
    match minutes {
        0..120 => format!(" for {minutes} minutes"),
        120..2880 => format!(" for {} hours", minutes / 60),
        _ => format!(" for {} days", minutes / 1440),
    }
}
