//! Carries a player's report of another player to the host's log and the moderators' desks.

use gloam_netcode::transport::Identity;
use gloam_protocol::{PlayerId, PlayerReport};

use super::{Moderation, ModerationContext, ModerationEvent, PLAYER_IS_GONE};
use crate::fleet_protocol::ModerationMessage;

impl Moderation {
    /// Takes a report that the player `by` makes of the player `of`. An error is the refusal.
    pub fn report(
        &mut self,
        by: Identity,
        of: PlayerId,
        context: &mut ModerationContext,
    ) -> Result<(), String> {
        let by_name = context.population.presence(by)?.name;
        let accused = context.find_recent(of);
        if accused.is_none() && !context.has_siblings {
            return Err(PLAYER_IS_GONE.to_owned());
        }
        context.chat.count_report(context.now, by)?;
        // A player who has left may be on a sibling, which then has their latest lines.
        if context.population.lobby.find(of).is_none() {
            let by_name = by_name.clone();
            self.send_to_siblings(ModerationMessage::Complaint { by, by_name, of });
        }
        if let Some(accused) = accused {
            self.make_report(by, by_name, accused, context);
        }
        self.announce_to(by, "Your report has gone to the host’s log, and to any moderators.");
        Ok(())
    }

    /// Adds the accused's last lines to a report. This is the only way that chat reaches the log,
    /// where it is quoted and escaped.
    pub(super) fn make_report(
        &mut self,
        by: Identity,
        by_name: String,
        accused: Identity,
        context: &mut ModerationContext,
    ) {
        let (last_name, lines) = context.chat.last_lines(accused).unwrap_or_default();
        let name = context.population.presence(accused).map_or(last_name, |presence| presence.name);
        tracing::warn!(identity = %accused, name, %by, lines = lines.join("\n"), "player reported");
        self.events.push_back(ModerationEvent::Reported);
        let report = PlayerReport { of: accused.into(), name, by_name, lines };
        self.broadcast(ModerationMessage::Report(accused, report), context);
    }

    /// Puts a report on the desk of each moderator who is on this server.
    pub(super) fn file_report(&mut self, accused: Identity, report: PlayerReport) {
        let news = format!("{} has reported {}. Chat has the desk.", report.by_name, report.name);
        self.desks.add_report(accused, report);
        for moderator in self.desks.moderators() {
            self.announce_to(moderator, &news);
            self.send_desk(moderator);
        }
    }
}
