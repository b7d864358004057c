//! Routes what concerns every server of a fleet. A server that is alone reads its own letters too.

use std::time::Duration;

use gloam_protocol::Reply;

use super::Server;
use crate::bulletin::FleetMessage;

/// Time to connect, log in and queue again, on a poor link.
const TRAVEL_TIME: Duration = Duration::from_secs(3);

impl Server {
    pub(super) fn circulate(&mut self, now: Duration, letter: FleetMessage) {
        self.fleet.write(now, letter.clone());
        self.read_letter(now, letter);
    }

    pub(super) fn read_letter(&mut self, now: Duration, letter: FleetMessage) {
        match letter {
            FleetMessage::CampLine(line) => self.deliver(now, self.those_in_camp(), line),
            FleetMessage::Announcement(text) => self.say(&text),
            FleetMessage::Tell(player, text) => self.announce_to(player, &text),
            FleetMessage::Invite(guest, invitation) => {
                if let Some(guest) = self.lobby.find(guest) {
                    self.connections.send(guest, &Reply::Invited(invitation));
                }
            }
            FleetMessage::Expect { server, mode } => {
                if self.fleet.membership().is_some_and(|own| own.number == server) {
                    self.matchmaker.hold(mode, now + TRAVEL_TIME);
                }
            }
            FleetMessage::Complaint { by, by_name, of } => {
                if let Some(of) = self.find_talker(of) {
                    self.make_report(now, by, by_name, of);
                }
            }
            FleetMessage::Report(of, report) => self.file_report(of, report),
            FleetMessage::Find { by, text } => {
                self.circulate(now, FleetMessage::Found { by, players: self.find_by_name(&text) })
            }
            FleetMessage::Found { by, players } => {
                self.moderation.add_found(by, players);
                self.show_desk(by);
            }
            FleetMessage::Order { operation, by, by_name, order } => {
                if let Some(target) = self.find_talker(order.target)
                    && let Err(refusal) =
                        self.carry_out(now, operation, (by, by_name), target, order)
                {
                    self.fleet.write(now, FleetMessage::Tell(by, refusal));
                }
            }
            FleetMessage::Sanction { target, order } => self.sanction(target, order),
            FleetMessage::Expel(player, reason) => self.eject(player, reason),
            FleetMessage::Renamed(player, id, name) => {
                if self.accounts.character(player).is_some_and(|it| it.0 == id) {
                    self.rooms.rename(player, name.as_str());
                    self.accounts.rename(now, player, id, name);
                }
            }
            FleetMessage::Withdraw(player, id, reason) => {
                if self.accounts.character(player).is_some_and(|it| it.0 == id) {
                    self.eject(player, reason);
                }
            }
        }
    }
}
