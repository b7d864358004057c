//! Hosting a game for friends: what the host chooses, and the question before they end it.

use egui::Ui;
use gloam_connect::{HubAddress, ServerAddress};
use gloam_discovery::HostingStatus;
use gloam_rules::taming::Name;

use super::MenuCommand;
use crate::controls::InputAction;
use crate::screens::theme::{self, Button, OptionRow, TextField};
use crate::settings::ChosenHubs;

const WIDTH: f32 = 760.0;
const FIELD_WIDTH: f32 = 420.0;
const BUTTON_WIDTH: f32 = 280.0;
/// The question before the game ends names this many friends, and counts the rest.
const MAX_NAMED_GUESTS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hosting {
    pub name: Name,
    pub hub: Option<HubAddress>,
    pub password: Option<String>,
    pub opens_port: bool,
    pub accepts_travellers: bool,
}

/// The game that this player hosts.
pub struct HostedGame {
    /// The server's address. Its port, fingerprint, hub and secret go into the addresses that
    /// friends are given.
    pub address: ServerAddress,
    pub status: HostingStatus,
}

#[derive(Default)]
pub struct HostDialog {
    pub is_open: bool,
    /// The place of the chosen hub among those that are offered. The place after them means none.
    hub_place: usize,
    name: String,
    password: String,
    opens_port: bool,
    refuses_travellers: bool,
    problem: Option<String>,
}

impl HostDialog {
    pub fn show(&mut self, ui: &Ui, hubs: &ChosenHubs) -> Option<MenuCommand> {
        if !self.is_open {
            return None;
        }
        let hubs = Vec::from_iter(hubs.all().iter().cloned().chain(hubs.on_offer()));
        self.hub_place = self.hub_place.min(hubs.len());
        let starts = theme::wide_dialog(ui, "Host a game", WIDTH, |ui| self.form(ui, &hubs));
        self.is_open = starts.flatten().is_some();
        starts.flatten().filter(|&starts| starts)?;
        let name = if self.name.trim().is_empty() { "A friend’s cave" } else { &self.name };
        let name = Name::new(name)
            .inspect_err(|error| self.problem = Some(format!("That name will not do: {error}.")))
            .ok()?;
        let password = Some(self.password.trim().to_owned()).filter(|typed| !typed.is_empty());
        let hub = hubs.get(self.hub_place).filter(|_| self.opens_port).cloned();
        self.is_open = false;
        self.problem = None;
        Some(MenuCommand::Host(Hosting {
            name,
            hub,
            password,
            opens_port: self.opens_port,
            accepts_travellers: !self.refuses_travellers,
        }))
    }

    /// Shows the form. Returns whether to start hosting, or `None` to go back.
    fn form(&mut self, ui: &mut Ui, hubs: &[HubAddress]) -> Option<bool> {
        theme::note(
            ui,
            "You play your solo characters. Everyone on your network sees the game under Find games.",
        );
        let named =
            TextField::new("The game’s name", FIELD_WIDTH).default(true).show(ui, &mut self.name);
        let locked = TextField::new("A password, if you want one", FIELD_WIDTH)
            .secret(true)
            .show(ui, &mut self.password);
        self.internet_rows(ui, hubs);
        let row = OptionRow {
            name: "Friends bring their solo tamers",
            about: "What they win or lose goes home with them.",
        };
        let mut accepts_travellers = !self.refuses_travellers;
        row.switch(ui, &mut accepts_travellers);
        self.refuses_travellers = !accepts_travellers;
        if let Some(problem) = &self.problem {
            theme::problem(ui, problem);
        }
        let starts = Button::primary("Start hosting")
            .default(false)
            .shortcut(theme::pad_is_in_use(ui).then_some(InputAction::Play))
            .width(FIELD_WIDTH)
            .show(ui);
        let back = Button::new("Back").shortcut(InputAction::Back).width(FIELD_WIDTH).show(ui);
        // On a gamepad, the on-screen keyboard's Done only ends the typing.
        let is_submitted = (named.submitted || locked.submitted) && !theme::pad_is_in_use(ui);
        (!back).then_some(starts || is_submitted)
    }

    fn internet_rows(&mut self, ui: &mut Ui, hubs: &[HubAddress]) {
        let row = OptionRow {
            name: "Friends on the internet too",
            about: "Opens a port in your router. They need your invite.",
        };
        row.switch(ui, &mut self.opens_port);
        if !self.opens_port {
            return;
        }
        if hubs.is_empty() {
            theme::note(ui, "Not every router can. A hub, added under Settings, works behind any.");
            return;
        }
        let names = Vec::from_iter(hubs.iter().map(HubAddress::to_string));
        let names = Vec::from_iter(names.iter().map(String::as_str).chain(["No hub"]));
        let row = OptionRow {
            name: "Through a hub",
            about: "Works behind any router. The game is not listed.",
        };
        self.hub_place = row.cycle(ui, self.hub_place, &names).unwrap_or(self.hub_place);
    }
}

impl HostedGame {
    /// Whether ending the game would disconnect a friend or void a round.
    pub fn is_in_use(&self) -> bool {
        !self.status.guests.is_empty() || self.status.rooms > 0
    }

    fn describe_guests(&self) -> String {
        let guests = &self.status.guests;
        let mut names = Vec::from_iter(guests.iter().flatten().take(MAX_NAMED_GUESTS).cloned());
        match guests.len() - names.len() {
            0 => {}
            1 => names.push("one more friend".to_owned()),
            unnamed => names.push(format!("{unnamed} more friends")),
        }
        match names.split_last() {
            None => "No friend is connected.".to_owned(),
            Some(_) if guests.iter().all(Option::is_none) => {
                "This ends the game for the friends who are joining.".to_owned()
            }
            Some((only, [])) => format!("This ends the game for {only}."),
            Some((last, others)) => {
                format!("This ends the game for {} and {last}.", others.join(", "))
            }
        }
    }
}

/// Asks a host to confirm a command that would end the game for everyone.
#[derive(Default)]
pub struct EndGameQuestion {
    /// The command that waits for the answer.
    held: Option<MenuCommand>,
}

impl EndGameQuestion {
    pub fn is_open(&self) -> bool {
        self.held.is_some()
    }

    /// Returns the command, unless the host must confirm it first.
    pub fn intercept(
        &mut self,
        command: MenuCommand,
        hosted: Option<&HostedGame>,
    ) -> Option<MenuCommand> {
        let ends_game = matches!(command, MenuCommand::Disconnect | MenuCommand::Quit);
        if ends_game && hosted.is_some_and(HostedGame::is_in_use) {
            self.held = Some(command);
            return None;
        }
        Some(command)
    }

    /// Shows the question, and returns the waiting command once the host has confirmed it.
    pub fn show(&mut self, ui: &Ui, hosted: &HostedGame) -> Option<MenuCommand> {
        let (question, verb) = match self.held {
            Some(MenuCommand::Quit) => ("Stop hosting and quit?", "Quit"),
            _ => ("Stop hosting?", "Stop"),
        };
        let mut agrees = false;
        let stays_open = theme::dialog(ui, question, |ui| {
            ui.label(hosted.describe_guests());
            ui.label("Runs in progress are void, yours too, so nobody loses a team.");
            let stay =
                Button::primary("Keep hosting").shortcut(InputAction::Back).width(BUTTON_WIDTH);
            let stays = stay.show(ui);
            agrees = Button::dangerous(verb).width(BUTTON_WIDTH).show(ui);
            !stays && !agrees
        });
        self.held.take_if(|_| stays_open != Some(true)).filter(|_| agrees)
    }
}
