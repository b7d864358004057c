//! The camp: everything that a character does between runs.

mod bestiary;
mod details;
mod dialogs;
mod friends;
mod monsters;
mod records;
mod traders;
mod vault;
mod wardrobe;

use egui::{Align, Layout, Rect, Ui, Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{Mode, Request, Whereabouts};
use gloam_rules::Tuning;
use gloam_rules::robots::Kit;
use gloam_rules::taming::{CampAction, MonsterId, Profile, Readiness, Rules, Shelter, SpeciesId};

use super::components;
use super::hosting::HostedGame;
use super::modes::{Loadout, describe};
use super::portraits::Portraits;
use super::settings::SettingsScreen;
use crate::art::sound::Cue;
use crate::controls::{InputAction, LocalControls};
use crate::screens::theme::{
    self, AMBER, Button, DANGER, GAP, MUTED, Pen, body, column_width, display, scrolling,
};
use dialogs::Dialog;

const LARGEST: Vec2 = vec2(1160.0, 668.0);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Team,
    Vault,
    Healer,
    Shop,
    Crafting,
    Upgrades,
    Bestiary,
    Records,
    Wardrobe,
}

const TABS: [(Tab, &str); 9] = [
    (Tab::Team, "Team"),
    (Tab::Vault, "Vault"),
    (Tab::Healer, "Healer"),
    (Tab::Shop, "Shop"),
    (Tab::Crafting, "Crafting"),
    (Tab::Upgrades, "Upgrades"),
    (Tab::Bestiary, "Bestiary"),
    (Tab::Records, "Records"),
    (Tab::Wardrobe, "Wardrobe"),
];

#[derive(Default)]
pub struct CampScreen {
    tab: Tab,
    monster: Option<MonsterId>,
    species: Option<SpeciesId>,
    vault: vault::VaultPage,
    dialog: Option<Dialog>,
    /// Whether the page of friends is shown in place of the tabs.
    pub shows_friends: bool,
    friends: friends::FriendsPage,
    has_asked_for_records: bool,
}

/// What the camp needs besides the client.
pub struct CampContext<'a> {
    pub portraits: &'a mut Portraits,
    pub loadout: &'a mut Loadout,
    pub settings: &'a mut SettingsScreen,
    pub hosted: Option<&'a HostedGame>,
    pub controls: &'a LocalControls,
}

enum CampCommand {
    Act(CampAction),
    Queue(Mode),
    HealAndQueue(Mode),
    Raid(Kit),
    Leave,
}

/// One frame of the camp: what it shows, and the command that the player gave.
struct CampView<'a> {
    camp: &'a mut CampScreen,
    portraits: &'a mut Portraits,
    profile: &'a Profile,
    rules: Rules<'a>,
    tuning: &'a Tuning,
    modes: &'a [Mode],
    /// The kit that was last played.
    kit: Kit,
    settings: &'a mut SettingsScreen,
    command: Option<CampCommand>,
}

impl CampScreen {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        CampContext { portraits, loadout, settings, hosted, controls }: CampContext<'_>,
    ) {
        let (Some(profile), Some(rules), Some(tuning)) =
            (client.profile(), client.rules(), client.tuning())
        else {
            return;
        };
        let modes = client.modes();
        let kit = loadout.kit;
        let mut view = CampView {
            camp: self,
            portraits,
            profile,
            rules,
            tuning,
            modes,
            kit,
            settings,
            command: None,
        };
        if let Some(mut page) = view.show(ui, client) {
            view.camp.friends.show(&mut page, client, requests, hosted, controls);
        }
        if view.camp.tab == Tab::Records
            && !std::mem::replace(&mut view.camp.has_asked_for_records, true)
        {
            requests.push(Request::Records);
        }
        match view.command {
            Some(CampCommand::Leave) => requests.push(Request::LeaveCharacter),
            // While a request is pending, the profile on screen is about to change, so actions on
            // it are dropped.
            _ if client.is_waiting => {}
            Some(CampCommand::Act(action)) => {
                if let Some(cue) = cue_of(&action).filter(|_| action.apply(profile, rules).is_ok())
                {
                    theme::play(ui.ctx(), cue);
                }
                requests.push(client.camp_request(action));
            }
            Some(CampCommand::Raid(kit)) => loadout.queue(requests, kit),
            Some(CampCommand::Queue(mode)) => requests.push(Request::Queue(mode)),
            Some(CampCommand::HealAndQueue(mode)) => {
                requests.push(client.camp_request(CampAction::Heal));
                requests.push(Request::Queue(mode));
            }
            None => {}
        }
    }
}

impl CampView<'_> {
    /// Shows the camp. If the page of friends is open, returns the area in which to show it.
    fn show(&mut self, ui: &mut Ui, client: &ClientFrame) -> Option<Ui> {
        let ui = &mut theme::full_panel(ui, "camp", LARGEST);
        let inner = ui.max_rect();
        let (header_height, footer_height) =
            if theme::is_compact(ui) { (32.0, 34.0) } else { (40.0, 50.0) };
        let (header, rest) = inner.split_top_bottom_at_y(inner.top() + header_height);
        let (page, footer) = rest.split_top_bottom_at_y(rest.bottom() - footer_height);

        self.header(ui, header, client);
        let name = if self.camp.shows_friends { "friends" } else { "tabs" };
        let page = page.shrink2(vec2(0.0, header_height / 4.0));
        let mut page = theme::region(ui, name, page, Layout::top_down(Align::Min));
        let shows_friends = self.camp.shows_friends;
        if !shows_friends {
            let mut tab = self.camp.tab;
            theme::tabbed_page(&mut page, &mut tab, &TABS, |ui, tab| self.page(ui, tab, client));
            self.camp.tab = tab;
        }
        self.footer(ui, footer, client);
        self.dialog(ui);
        shows_friends.then_some(page)
    }

    fn page(&mut self, ui: &mut Ui, tab: Tab, client: &ClientFrame) {
        match tab {
            Tab::Team => self.shelter(ui, Shelter::Team),
            Tab::Vault => self.shelter(ui, Shelter::Vault),
            Tab::Healer => self.healer(ui),
            Tab::Shop => self.shop(ui),
            Tab::Crafting => self.crafting(ui),
            Tab::Upgrades => self.upgrades(ui),
            Tab::Bestiary => self.bestiary(ui),
            Tab::Wardrobe => self.wardrobe(ui),
            Tab::Records => records::show(ui, client.social().records.as_deref()),
        }
    }

    fn header(&mut self, ui: &mut Ui, rect: Rect, client: &ClientFrame) {
        let name = client.character_name().unwrap_or_default();
        let mut ui = theme::region(ui, "header", rect, Layout::right_to_left(Align::Center));
        let online = client.social().online.count;
        let shows_friends = self.camp.shows_friends;
        if Button::new("Characters")
            .shortcut((!shows_friends).then_some(InputAction::Back))
            .height(34.0)
            .show(&mut ui)
        {
            self.command = Some(CampCommand::Leave);
        }
        self.settings.offer(&mut ui, |button| button.height(34.0));
        let label = if online > 1 { format!("Friends · {online}") } else { "Friends".to_owned() };
        let friends = Button::new(&label).shortcut(InputAction::Friends).selected(shows_friends);
        let backs_out = shows_friends && theme::pressed(&ui, InputAction::Back);
        self.camp.shows_friends ^= friends.height(34.0).show(&mut ui) || backs_out;
        let right = ui.min_rect().left_center() - vec2(24.0, 0.0);
        if theme::is_compact(&ui) {
            // The purse matters more than the camp's name.
            components::purse(ui.painter(), right + vec2(14.0, 0.0), self.profile.purse);
            return;
        }
        components::purse(ui.painter(), right, self.profile.purse);
        let pen = Pen::new(display(30.0), AMBER).within(right.x - rect.left() - 250.0);
        pen.write(ui.painter(), rect.left_center(), format!("{name}’s camp"));
    }

    fn footer(&mut self, ui: &mut Ui, rect: Rect, client: &ClientFrame) {
        let readiness = self.profile.readiness(self.rules);
        let mut ui = theme::region(ui, "footer", rect, Layout::right_to_left(Align::Center));
        for (place, &mode) in self.modes.iter().enumerate() {
            let about = describe(mode);
            let button = if place == 0 { Button::primary } else { Button::new };
            let button = button(about.invitation).shortcut(about.shortcut);
            let width = if theme::is_compact(&ui) { 170.0 } else { 250.0 };
            if button.height(rect.height()).width(width).show(&mut ui) {
                match mode {
                    Mode::Robots => self.open(&ui, Dialog::Kit),
                    _ if readiness == Ok(Readiness::Fit) => {
                        self.command = Some(CampCommand::Queue(mode))
                    }
                    _ => self.open(&ui, Dialog::HurtTeam(mode)),
                }
            }
        }
        let ready = client
            .social()
            .friends()
            .find(|friend| matches!(friend.whereabouts, Whereabouts::Ready(_)));
        let (text, colour) = match readiness {
            _ if client.is_waiting => ("Waiting for the server to save…".to_owned(), MUTED),
            _ if let Some(friend) = ready => {
                let (place, colour) = super::party::describe(friend.whereabouts);
                (format!("{} is {}, and waits for you.", friend.name, place.to_lowercase()), colour)
            }
            Ok(Readiness::Fit) => {
                ("Your team is fit. If you fail to extract, you lose it.".to_owned(), MUTED)
            }
            Ok(Readiness::Hurt) => ("Your team is hurt. The Healer is free.".to_owned(), AMBER),
            Err(refusal) => (refusal.to_string(), DANGER),
        };
        let room = ui.min_rect().left() - rect.left() - GAP;
        Pen::new(body(16.0), colour).within(room).write(ui.painter(), rect.left_center(), text);
    }

    /// Shows a button for an action. The button is dimmed if the rules would refuse the action, and
    /// a press then shows why.
    fn offer(&mut self, ui: &mut Ui, button: Button, action: CampAction) {
        if button.dimmed(!self.allows(&action)).show(ui) {
            self.command = Some(CampCommand::Act(action));
        }
    }

    fn allows(&self, action: &CampAction) -> bool {
        action.apply(self.profile, self.rules).is_ok()
    }
}

fn cue_of(action: &CampAction) -> Option<Cue> {
    match action {
        CampAction::Heal => Some(Cue::Heal),
        CampAction::Buy { .. } | CampAction::Craft { .. } | CampAction::Improve { .. } => {
            Some(Cue::Purchase)
        }
        _ => None,
    }
}

/// The two parts of a page that lists things, and describes the one that is chosen.
#[derive(Clone, Copy)]
enum PagePart {
    List,
    Pane,
}

/// Calls `add` for each part of a page. They stand side by side, or below one another in a compact
/// window.
fn list_and_pane(ui: &mut Ui, mut add: impl FnMut(&mut Ui, PagePart)) {
    if theme::is_compact(ui) {
        add(ui, PagePart::List);
        theme::rule(ui);
        add(ui, PagePart::Pane);
        return;
    }
    let page = ui.available_rect_before_wrap();
    let (list, pane) = page.split_left_right_at_x(page.right() - 350.0);
    ui.painter().rect_filled(pane, 12.0, theme::SLATE.gamma_multiply(0.6));
    let down = Layout::top_down(Align::Min);
    add(&mut theme::region(ui, "list", list.with_max_x(list.right() - GAP), down), PagePart::List);
    add(&mut theme::region(ui, "pane", pane.shrink(10.0), down), PagePart::Pane);
}
