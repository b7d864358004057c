//! What a host shares with friends: the game's addresses and its invite, and whether the hub and the
//! router let friends in.

use egui::{RichText, Ui};
use gloam_connect::{AddressError, ServerAddress};
use gloam_discovery::{HubStatus, PortStatus, Registration};

use crate::controls::InputAction;
use crate::screens::hosting::HostedGame;
use crate::screens::party::{acknowledging, person_row};
use crate::screens::theme::{self, AMBER, GOOD, TextField, body};

#[derive(Default)]
pub struct InvitePanel {
    /// The host's own entry, for when neither a hub nor the router gives a way in.
    typed_address: String,
    /// Whether the host has asked for a new invite, and the shell has yet to be told.
    pub wants_new_invite: bool,
}

impl InvitePanel {
    pub fn show(&mut self, ui: &mut Ui, game: &HostedGame) {
        let status = &game.status;
        let registration = status.hub.as_ref().map(|hub| hub.registration);
        if let Some(hub) = &status.hub {
            hub_report(ui, hub);
        }
        match (&status.port, registration) {
            (Some(PortStatus::Open(outside)), _) => {
                self.offer_invite(ui, game, ServerAddress::new(*outside, None));
            }
            // With a hub, whatever the router says is no concern of the host's.
            (_, Some(Registration::Registered)) => {
                self.offer_invite(ui, game, game.address.clone())
            }
            (_, Some(Registration::Pending)) => {}
            (Some(asking @ PortStatus::Asking), _) => theme::note(ui, asking.to_string()),
            (Some(failure), _) => {
                theme::problem(ui, failure.to_string());
                self.ask_for_address(ui, game);
            }
            (None, _) => {
                theme::note(ui, "Only friends on your network can join. They choose Find games.");
            }
        }
        lan_address(ui, game);
    }

    fn ask_for_address(&mut self, ui: &mut Ui, game: &HostedGame) {
        TextField::new("Your public or VPN address, for an invite", ui.available_width())
            .show(ui, &mut self.typed_address);
        match ServerAddress::parse(&self.typed_address, game.address.port()) {
            Ok(place) => self.offer_invite(ui, game, place),
            Err(AddressError::NoHost) => {}
            Err(error) => theme::note(ui, error.to_string()),
        }
    }

    /// Offers the game's invite, with the host and the port of `place`. Its secret is never shown.
    fn offer_invite(&mut self, ui: &mut Ui, game: &HostedGame, place: ServerAddress) {
        let invite = ServerAddress { host_port: place.host_port, ..game.address.clone() };
        let about = if invite.hub.is_some() { String::new() } else { invite.name() };
        person_row(ui, "Internet invite", (&about, AMBER), |ui| {
            self.wants_new_invite |= acknowledging(ui, ["Replace", "Replaced"], None);
            if acknowledging(ui, ["Copy", "Copied"], Some(InputAction::CopyInvite)) {
                ui.ctx().copy_text(invite.to_invite());
            }
        });
        theme::note(ui, "Whoever has it joins your party, until you replace it or stop hosting.");
    }
}

fn hub_report(ui: &mut Ui, HubStatus { hub, registration }: &HubStatus) {
    match registration {
        Registration::Pending => theme::note(ui, format!("Asking the hub at {hub}…")),
        Registration::Registered => {
            let news = format!("Friends can join from anywhere, through the hub at {hub}.");
            ui.label(RichText::new(news).font(body(15.0)).color(GOOD));
        }
        Registration::Failed(problem) => {
            theme::problem(ui, format!("The hub at {hub} {problem}. The game keeps asking it."));
        }
    }
}

fn lan_address(ui: &mut Ui, game: &HostedGame) {
    match game.status.lan_ip {
        Some(ip) => {
            let socket = (ip, game.address.port()).into();
            let address = ServerAddress::new(socket, game.address.fingerprint);
            person_row(ui, "On your network", (&address.name(), AMBER), |ui| {
                if acknowledging(ui, ["Copy", "Copied"], None) {
                    ui.ctx().copy_text(address.to_string());
                }
            });
        }
        None => theme::problem(ui, "This computer has no address on a local network."),
    }
    if let Some(problem) = &game.status.lan_problem {
        theme::problem(ui, format!("Find games does not list this game: {problem}."));
    }
}
