//! Every menu, from the title to the results of a run.
//!
//! Screens keep only what the player is in the middle of, such as a half-typed name. All else is
//! read from the [`Client`] in each frame, and every choice goes back to it as a request.

mod camp;
mod characters;
mod fight;
mod match_over;
mod password;
mod pause;
mod pieces;
mod portraits;
mod results;
#[cfg(test)]
mod tests;
mod title;
mod toast;
mod waiting;

use std::mem::{Discriminant, discriminant};

use egui::Ui;
use gloam_client::{Client, Stage};

use crate::netgraph::{NetGraph, Wire};
use crate::theme;
use portraits::Portraits;

/// What there is to show.
pub enum Situation<'a> {
    Title {
        /// Newest first.
        recent_servers: &'a [String],
    },
    /// For this, before there is a client.
    Waiting(&'a str),
    /// For this reason, before there was a client.
    Failed(&'a str),
    Playing {
        client: &'a mut Client,
        /// `None` in solo play.
        server: Option<&'a str>,
        wire: Wire<'a>,
    },
}

/// What the player asks for that a client cannot do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wish {
    PlaySolo,
    Connect(String),
    Retry,
    /// Back to the title.
    Disconnect,
    Quit,
}

#[derive(Default)]
pub struct Screens {
    pub net_graph: NetGraph,
    portraits: Portraits,
    toast: toast::Toast,
    title: title::Title,
    stage: Option<Discriminant<Stage>>,
    visit: Visit,
}

/// What is forgotten when the stage changes.
#[derive(Default)]
struct Visit {
    password: password::Password,
    characters: characters::Characters,
    camp: camp::Camp,
    fight: fight::FightScreen,
    pause: pause::Pause,
}

impl Screens {
    pub fn show(&mut self, ui: &mut Ui, situation: Situation<'_>) -> Option<Wish> {
        theme::fit_window(ui.ctx());
        theme::ignore_held_keys(ui);
        self.portraits.collect(ui.ctx());
        let stage = match &situation {
            Situation::Playing { client, .. } => Some(discriminant(client.stage())),
            _ => None,
        };
        if stage != self.stage {
            (self.stage, self.visit) = (stage, Visit::default());
        }
        let wish = match situation {
            Situation::Title { recent_servers } => {
                self.title.show(ui, &mut self.portraits, recent_servers)
            }
            Situation::Waiting(what) => {
                waiting::wait(ui, what, "Cancel").then_some(Wish::Disconnect)
            }
            Situation::Failed(reason) => waiting::failure(ui, "Could not start", reason),
            Situation::Playing { client, server, wire } => {
                let wish = self.show_stage(ui, client, server);
                self.net_graph.show(ui, client, wire);
                wish
            }
        };
        self.toast.show(ui);
        wish
    }

    /// Shows a problem for as long as it takes to read.
    pub fn warn(&mut self, problem: String) {
        self.toast.say(problem);
    }

    /// Whether a menu has the keys and the mouse, which then must not move or throw.
    pub fn holds_controls(&self) -> bool {
        self.visit.pause.is_open() || self.visit.fight.is_showing()
    }

    fn show_stage(
        &mut self,
        ui: &mut Ui,
        client: &mut Client,
        server: Option<&str>,
    ) -> Option<Wish> {
        if let Some(refusal) = client.take_refusal() {
            self.warn(refusal);
        }
        let Self { portraits, visit, .. } = self;
        match client.stage().clone() {
            Stage::Connecting => {
                let what = server.map_or("Opening your cave".to_owned(), |server| {
                    format!("Connecting to {server}")
                });
                return waiting::wait(ui, &what, "Cancel").then_some(Wish::Disconnect);
            }
            Stage::Password { wrong } => return visit.password.show(ui, client, wrong),
            Stage::Characters => return visit.characters.show(ui, portraits, client, server),
            Stage::Camp => visit.camp.show(ui, portraits, client),
            Stage::Queue(status) => waiting::queue(ui, portraits, client, status),
            Stage::Loading => {
                if waiting::wait(ui, "Waiting for the round's first snapshot", "Leave the round") {
                    visit.pause = pause::Pause::Confirming;
                }
                visit.pause.show(ui, client);
            }
            Stage::Round => {
                visit.fight.show(ui, portraits, client);
                visit.pause.show(ui, client);
            }
            Stage::Saving => {
                let what = "Waiting for the server to save your run";
                return waiting::wait(ui, what, "Disconnect").then_some(Wish::Disconnect);
            }
            Stage::Results(report) => results::show(ui, portraits, client, &report),
            Stage::MatchOver(result) => match_over::show(ui, client, result),
            Stage::Closed(reason) => return waiting::failure(ui, "Not connected", &reason),
        }
        None
    }
}
