//! The list of games: those on the LAN, the player's favourite and recent servers, and those that
//! their hubs list.

mod found_games;
mod game_filter;
mod game_page;
mod row;

use egui::{Align, Ui};
use gloam_discovery::HubList;

pub use self::found_games::FoundGames;
use self::game_filter::GameFilter;
use self::game_page::GamePage;
use super::{MenuCommand, components, modes};
use crate::controls::InputAction;
use crate::screens::theme::{self, Button, TextField};
use crate::settings::ChosenHubs;

const WIDTH: f32 = 860.0;
const LEAST_FILTER_WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct FindingScreen {
    filter: GameFilter,
    page: GamePage,
    /// Whether a page was turned in the last frame, so that this one starts at its top.
    has_turned: bool,
}

impl FindingScreen {
    pub fn show(
        &mut self,
        ui: &Ui,
        found: FoundGames<'_>,
        hubs: &mut ChosenHubs,
    ) -> Option<MenuCommand> {
        theme::centred_panel(ui, "finding", WIDTH, |ui| {
            if std::mem::take(&mut self.has_turned) {
                ui.scroll_to_cursor(Some(Align::TOP));
            }
            theme::title(ui, "Find games");
            self.filter_controls(ui);
            self.page.update(&found, &self.filter);
            sources(ui, &found);
            let command = self.games(ui, found.favourites);
            offer_hub(ui, hubs);
            let back =
                Button::new("Back to the title").shortcut(InputAction::Back).width(300.0).show(ui);
            back.then_some(MenuCommand::Disconnect).or(command)
        })
    }

    fn filter_controls(&mut self, ui: &mut Ui) {
        let filter = &mut self.filter;
        let width = theme::cell_width(ui, 4, LEAST_FILTER_WIDTH);
        // The focus waits for the first game that is found, unless the player asks to move it.
        let takes_focus = self.page.rows.is_empty() && theme::is_stepping(ui);
        ui.horizontal_wrapped(|ui| {
            TextField::new("Search by name", width).show(ui, &mut filter.words);
            if Button::new(filter.order.describe()).default(takes_focus).width(width).show(ui) {
                filter.order = filter.order.next();
            }
            let mode = filter.mode.map_or("Any mode", |mode| modes::describe(mode).name);
            if Button::new(mode).width(width).show(ui) {
                filter.next_mode();
            }
            let access = if filter.is_open_only { "Only open games" } else { "Open or not" };
            filter.is_open_only ^= Button::new(access).width(width).show(ui);
        });
    }

    fn games(&mut self, ui: &mut Ui, favourites: &[String]) -> Option<MenuCommand> {
        let mut command = None;
        for game in &self.page.rows {
            let is_favourite = favourites.contains(&game.listing.address);
            command = command.or(row::show(ui, game, is_favourite));
        }
        if self.page.hidden > 0 {
            let hidden = components::counted(self.page.hidden as u32, "game");
            theme::note(ui, format!("Your search and filters hide {hidden}."));
        }
        if self.page.pages > 1
            && let Some(index) =
                theme::pager(ui, ["Previous", "Next"], self.page.index, self.page.pages)
        {
            self.page.turn_to(index);
            self.has_turned = true;
            if let Some(focused) = ui.memory(|memory| memory.focused()) {
                ui.memory_mut(|memory| memory.surrender_focus(focused));
            }
        }
        command
    }
}

/// Says what each place in which games are looked for has to report, if it gave no game.
fn sources(ui: &mut Ui, found: &FoundGames<'_>) {
    if let Some(problem) = found.lan_problem {
        theme::problem(ui, problem);
    } else if !found.listings.iter().any(|listing| listing.is_on_lan) {
        theme::note(
            ui,
            "Looking on your network… A friend’s game shows here once they choose Host a game.",
        );
    }
    for (hub, list) in &found.hubs {
        match list {
            HubList::Pending => theme::note(ui, format!("Asking the hub at {hub}…")),
            HubList::Servers(servers) if servers.is_empty() => {
                theme::note(ui, format!("The hub at {hub} lists no server now."));
            }
            HubList::Servers(_) => {}
            HubList::Unavailable(cause) => theme::problem(
                ui,
                format!("There is no list, because {cause}. Its servers may well be running."),
            ),
        }
    }
}

/// Tells a player who has no hub how to get one. The archive's own hub takes one press.
fn offer_hub(ui: &mut Ui, hubs: &mut ChosenHubs) {
    if !hubs.all().is_empty() {
        return;
    }
    let Some(hub) = hubs.on_offer() else {
        theme::note(ui, "To see public servers too, add your community’s hub under Settings.");
        return;
    };
    theme::note(ui, format!("The hub at {hub} lists public servers. It will see your address."));
    if Button::new("Use that hub").width(300.0).show(ui) {
        // The list is empty, so it has room.
        _ = hubs.add(hub);
    }
}
