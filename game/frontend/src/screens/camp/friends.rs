//! The player's party, and who is online.

use egui::{RichText, Ui};
use gloam_client::ClientFrame;
use gloam_protocol::{MAX_PARTY, PartyRequest, Request};

use super::invite_panel::InvitePanel;
use crate::controls::{InputAction, LocalControls};
use crate::screens::hosting::HostedGame;
use crate::screens::party::{self, acknowledging, person_row};
use crate::screens::theme::{self, AMBER, Button, GAP, TextField, display};

#[derive(Default)]
pub struct FriendsPage {
    code: String,
    pub invite: InvitePanel,
    problem: Option<String>,
}

impl FriendsPage {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        hosted: Option<&HostedGame>,
        controls: &LocalControls,
    ) {
        let column = |ui: &mut Ui, index: usize| {
            ui.spacing_mut().item_spacing = egui::vec2(GAP, 8.0);
            theme::scrolling(ui, |ui| {
                if index == 0 {
                    self.party(ui, client, requests);
                    return;
                }
                if let Some(hosted) = hosted {
                    heading(ui, "You are hosting");
                    self.invite.show(ui, hosted);
                }
                online(ui, client, requests);
                let chat = controls.label(InputAction::Chat);
                theme::note(ui, format!("Press {chat} to talk, here or in a round."));
            });
        };
        ui.spacing_mut().item_spacing.x = 2.0 * GAP;
        if theme::is_compact(ui) {
            theme::scrolling(ui, |ui| theme::columns(ui, 2, column));
        } else {
            theme::columns(ui, 2, column);
        }
    }

    fn party(&mut self, ui: &mut Ui, client: &ClientFrame, requests: &mut Vec<Request>) {
        let social = client.social();
        let mut asked = None;
        let party = social.party.as_deref();
        match party {
            Some(party) => heading(ui, &format!("Your party · code {}", party.code)),
            None => {
                heading(ui, "No party yet");
                theme::note(ui, "Up to four play side by side. Invite someone, or share a code.");
            }
        }
        party::members(ui, client, requests, false);
        let (people, bots) = party.map_or((1, 0), |party| (party.members.len(), party.bots));
        ui.horizontal_wrapped(|ui| {
            if party.is_none() && Button::new("Make a party").default(true).show(ui) {
                asked = Some(PartyRequest::Create);
            }
            let has_room = people + usize::from(bots) < MAX_PARTY;
            if social.online.offers_bots
                && has_room
                && Button::new("Take a bot").shortcut(InputAction::TakeBot).default(true).show(ui)
            {
                asked = Some(PartyRequest::SetBots(bots + 1));
            }
            if bots > 0 && Button::new("Drop a bot").show(ui) {
                asked = Some(PartyRequest::SetBots(bots - 1));
            }
            if party.is_some() && Button::new("Leave the party").show(ui) {
                asked = Some(PartyRequest::Leave);
            }
        });
        ui.horizontal(|ui| {
            let typing = TextField::new("A party’s code", 220.0).show(ui, &mut self.code);
            self.problem.take_if(|_| typing.changed);
            if Button::new("Join").show(ui) || typing.submitted {
                match self.code.parse() {
                    Ok(code) => {
                        asked = Some(PartyRequest::Join(code));
                        self.code = String::new();
                    }
                    Err(error) => self.problem = Some(format!("That will not do: {error}.")),
                }
            }
        });
        if let Some(problem) = &self.problem {
            theme::problem(ui, problem);
        }
        requests.extend(asked.map(Request::Party));
    }
}

fn online(ui: &mut Ui, client: &ClientFrame, requests: &mut Vec<Request>) {
    let social = client.social();
    heading(ui, &format!("{} online", social.online.count.max(1)));
    let mut has_shortcut = true;
    for other in social.online.listed.iter().filter(|player| Some(player.id) != social.own_id) {
        person_row(ui, &other.name, party::describe(other.whereabouts), |ui| {
            if social.friends().any(|friend| friend.id == other.id) {
                return;
            }
            let key = std::mem::take(&mut has_shortcut).then_some(InputAction::Invite);
            if acknowledging(ui, ["Invite", "Invited"], key) {
                requests.push(Request::Party(PartyRequest::Invite(other.id)));
            }
        });
    }
    if let unlisted @ 1.. = social.online.count.saturating_sub(social.online.listed.len() as u32) {
        theme::note(ui, format!("And {unlisted} more, who can join you by your party’s code."));
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(display(22.0)).color(AMBER));
}
