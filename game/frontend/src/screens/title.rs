//! The first screen: play alone, host, or choose a server.

mod join_form;

use egui::{Align, Color32, Layout, Rect, Ui, Vec2, pos2, vec2};
use gloam_protocol::Mode;
use gloam_rules::taming::{Content, Species};

use self::join_form::JoinForm;
use super::hosting::HostDialog;
use super::portraits::{PortraitStyle, Portraits};
use super::server_label::server_label;
use super::settings::SettingsScreen;
use super::{MenuCommand, components};
use crate::controls::InputAction;
use crate::screens::theme::{self, AMBER, Button, INK, PARCHMENT, Panel, Pen, body, display};
use crate::settings::ChosenHubs;

const WIDTH: f32 = 400.0;
const RECENT_SHOWN: usize = 2;
const MASCOTS: [&str; 4] = ["flarefox", "cindermouse", "prismowl", "dripfin"];

/// A seat in a round that the player did not leave on purpose, as after a crash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldSeat {
    pub mode: Mode,
    /// The server's address.
    pub address: String,
}

pub struct Title {
    join_form: JoinForm,
    mascots: Vec<Species>,
    host_dialog: HostDialog,
}

impl Default for Title {
    fn default() -> Self {
        let content = Content::built_in();
        let mascots = MASCOTS.map(|key| content.species_of(&key.into()).clone()).into();
        Self { join_form: JoinForm::default(), mascots, host_dialog: HostDialog::default() }
    }
}

impl Title {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        portraits: &mut Portraits,
        recent: &[String],
        held_seat: Option<&HeldSeat>,
        settings: &mut SettingsScreen,
        hubs: &ChosenHubs,
    ) -> Option<MenuCommand> {
        let window = theme::window(ui);
        // The button to rejoin takes the room of the recent servers.
        let recent_shown = if held_seat.is_some() { 0 } else { recent.len().min(RECENT_SHOWN) };
        let recent = &recent[..recent_shown];
        let height = 440.0 + if held_seat.is_some() { 88.0 } else { 44.0 * recent.len() as f32 };
        if theme::is_compact(ui) {
            let command = theme::centred_panel(ui, "title", WIDTH, |ui| {
                theme::title(ui, "Gloamrun");
                self.menu(ui, recent, held_seat, settings)
            });
            return self.host_dialog.show(ui, hubs).or(command);
        }
        let middle = window.center().x;
        let top = window.center().y - height / 2.0;

        let painter = ui.painter();
        components::glow(painter, pos2(middle, top + 60.0), vec2(520.0, 170.0), INK);
        components::glow(
            painter,
            pos2(middle, top + 46.0),
            vec2(340.0, 90.0),
            AMBER.gamma_multiply(0.2),
        );
        let name = |colour| Pen::new(display(104.0), colour).centred();
        name(Color32::from_rgb(0x6b, 0x2d, 0x1a)).write(
            painter,
            pos2(middle, top + 51.0),
            "Gloamrun",
        );
        name(AMBER).write(painter, pos2(middle, top + 46.0), "Gloamrun");
        let motto = "Tame what glows. Get out before the storm closes in.";
        Pen::new(body(20.0), PARCHMENT).centred().write(painter, pos2(middle, top + 116.0), motto);
        // These positions keep the mascots off the traveller in the backdrop.
        let places = [
            (-385.0, 205.0, 215.0),
            (-290.0, 425.0, 160.0),
            (380.0, 250.0, 220.0),
            (305.0, 405.0, 160.0),
        ];
        for (species, (x, feet, side)) in self.mascots.iter().zip(places) {
            let picture = Rect::from_center_size(
                pos2(middle + x, top + feet - side / 2.0),
                Vec2::splat(side),
            );
            components::light_pool(painter, species, picture);
            portraits.living(
                painter,
                species,
                picture,
                PortraitStyle { faces_left: x > 0.0, ..PortraitStyle::PLAIN },
            );
        }

        let column = Rect::from_x_y_ranges(
            middle - WIDTH / 2.0..=middle + WIDTH / 2.0,
            top + 152.0..=window.bottom(),
        );
        let mut ui = theme::region(ui, "title", column, Layout::top_down(Align::Center));
        let command =
            Panel::LARGE.margin(20).show(&mut ui, |ui| self.menu(ui, recent, held_seat, settings));
        self.host_dialog.show(&ui, hubs).or(command)
    }

    fn menu(
        &mut self,
        ui: &mut Ui,
        recent: &[String],
        held_seat: Option<&HeldSeat>,
        settings: &mut SettingsScreen,
    ) -> Option<MenuCommand> {
        let width = ui.available_width();
        let mut command = held_seat.and_then(|seat| offer_to_rejoin(ui, seat));
        let solo = if held_seat.is_some() { Button::new } else { Button::primary };
        if solo("Play solo").width(width).height(52.0).show(ui) {
            command = Some(MenuCommand::PlaySolo);
        }
        let half = theme::column_width(ui, 2);
        ui.horizontal(|ui| {
            if Button::new("Host a game")
                .shortcut(InputAction::Host)
                .width(half)
                .height(46.0)
                .show(ui)
            {
                self.host_dialog.is_open = true;
                theme::swallow_keys(ui);
            }
            if Button::new("Find games")
                .shortcut(InputAction::Find)
                .width(half)
                .height(46.0)
                .show(ui)
            {
                command = Some(MenuCommand::Find);
            }
        });
        if let Some(address) = self.join_form.show(ui) {
            command = Some(MenuCommand::Connect(address.to_invite()));
        }
        for address in recent {
            if Button::new(&server_label(address)).width(width).height(34.0).show(ui) {
                command = Some(MenuCommand::Connect(address.clone()));
            }
        }
        theme::rule(ui);
        let third = theme::column_width(ui, 3);
        let quit = ui.horizontal(|ui| {
            settings.offer(ui, |button| button.width(third + 14.0));
            if Button::new("Replays").shortcut(InputAction::Replays).width(third + 14.0).show(ui) {
                command = Some(MenuCommand::Replays);
            }
            Button::new("Quit").width(third - 28.0).show(ui)
        });
        quit.inner.then_some(MenuCommand::Quit).or(command)
    }
}

fn offer_to_rejoin(ui: &mut Ui, seat: &HeldSeat) -> Option<MenuCommand> {
    let label = match seat.mode {
        Mode::Extraction => "Rejoin your run",
        Mode::Robots => "Rejoin your match",
    };
    let rejoins = Button::primary(label).width(ui.available_width()).height(52.0).show(ui);
    theme::note(ui, format!("on {}", components::plain(&server_label(&seat.address), 40)));
    rejoins.then(|| MenuCommand::Connect(seat.address.clone()))
}
