//! The camp: everything that a character does between runs.

mod bestiary;
mod details;
mod dialogs;
mod evolution_moment;
mod first_choice;
mod friends;
mod goals;
mod info_card;
mod invite_panel;
mod monsters;
mod move_draft;
mod raising;
mod records;
mod seen_moves;
mod shop;
mod supplies;
mod tab;
mod traders;
mod vault;
mod wardrobe;

use egui::{Align, Layout, Rect, Ui, Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{Mode, Request, Whereabouts};
use gloam_rules::Tuning;
use gloam_rules::robots::Kit;
use gloam_rules::taming::{CampAction, Monster, MonsterId, Profile, Readiness, Rules, SpeciesId};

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
use evolution_moment::EvolutionMoment;
pub use seen_moves::SeenMoves;
use tab::Tab;

const LARGEST: Vec2 = vec2(1160.0, 668.0);

#[derive(Default)]
pub struct CampScreen {
    tab: Tab,
    monster: Option<MonsterId>,
    species: Option<SpeciesId>,
    vault: vault::VaultPage,
    shelf: shop::Shelf,
    dialog: Option<Dialog>,
    evolution: Option<EvolutionMoment>,
    /// Whether the page of friends is shown in place of the tabs.
    pub shows_friends: bool,
    pub friends: friends::FriendsPage,
    has_asked_for_records: bool,
}

/// What the camp needs besides the client.
pub struct CampContext<'a> {
    pub portraits: &'a mut Portraits,
    pub loadout: &'a mut Loadout,
    pub seen_moves: &'a mut SeenMoves,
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
    seen_moves: &'a mut SeenMoves,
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
        CampContext { portraits, loadout, seen_moves, settings, hosted, controls }: CampContext<'_>,
    ) {
        let (Some(profile), Some(rules), Some(tuning)) =
            (client.profile(), client.rules(), client.tuning())
        else {
            return;
        };
        let modes = client.modes();
        let kit = loadout.kit;
        seen_moves.meet(profile, rules.content);
        let mut view = CampView {
            camp: self,
            portraits,
            seen_moves,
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
        match view.command.take() {
            Some(CampCommand::Leave) => requests.push(Request::LeaveCharacter),
            // While a request is pending, the profile on screen is about to change, so actions on
            // it are dropped.
            _ if client.is_waiting => {}
            Some(CampCommand::Act(action)) => {
                if view.allows(&action) {
                    view.celebrate(ui, &action);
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

impl<'a> CampView<'a> {
    /// Shows the camp. If the page of friends is open, returns the area in which to show it.
    fn show(&mut self, ui: &mut Ui, client: &ClientFrame) -> Option<Ui> {
        let ui = &mut theme::full_panel(ui, "camp", LARGEST);
        let inner = ui.max_rect();
        let (header_height, footer_height) =
            if theme::is_compact(ui) { (32.0, 34.0) } else { (40.0, 50.0) };
        let (header, rest) = inner.split_top_bottom_at_y(inner.top() + header_height);
        let (page, footer) = rest.split_top_bottom_at_y(rest.bottom() - footer_height);

        self.header(ui, header, client);
        let page = self.remind_of_contracts(ui, page);
        let shows_friends = self.camp.shows_friends && !self.is_choosing_first();
        let name = if shows_friends { "friends" } else { "tabs" };
        let page = page.shrink2(vec2(0.0, header_height / 4.0));
        let mut page = theme::region(ui, name, page, Layout::top_down(Align::Min));
        if self.is_choosing_first() {
            self.first_choice(&mut page);
        } else if !shows_friends {
            self.tabs(&mut page, client);
        }
        self.footer(ui, footer, client);
        self.dialog(ui);
        let content = self.rules.content;
        self.camp
            .evolution
            .take_if(|moment| moment.show(ui, self.portraits, self.profile, content));
        shows_friends.then_some(page)
    }

    /// Shows the contracts at the foot of the page if there is room, and returns the rest of it.
    fn remind_of_contracts(&mut self, ui: &Ui, page: Rect) -> Rect {
        let contracts = self.profile.journal.offered_contracts(self.rules);
        let is_needed = self.camp.tab == Tab::Team && self.modes.contains(&Mode::Extraction);
        if contracts.is_empty() || !is_needed || theme::is_compact(ui) {
            return page;
        }
        let (page, strip) = page.split_top_bottom_at_y(page.bottom() - 28.0);
        self.contract_strip(ui, strip.translate(vec2(0.0, -4.0)), &contracts);
        page
    }

    fn header(&mut self, ui: &mut Ui, rect: Rect, client: &ClientFrame) {
        let name = client.character_name().unwrap_or_default();
        let mut ui = theme::region(ui, "header", rect, Layout::right_to_left(Align::Center));
        let online = client.social().online.count;
        let shows_friends = self.camp.shows_friends && !self.is_choosing_first();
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
        if !self.is_choosing_first() {
            self.camp.shows_friends ^= friends.height(34.0).show(&mut ui) || backs_out;
        }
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
            let is_next_step = place == 0 && !self.is_choosing_first();
            let button = if is_next_step { Button::primary } else { Button::new };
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
            _ if self.is_choosing_first() => {
                ("It will lead your team, and camp gives you three helpers.".to_owned(), MUTED)
            }
            Ok(Readiness::Fit) if self.has_played() => (self.stakes(), MUTED),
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

    /// Whether the character has ended a run. Most of the camp is of no use before that.
    fn has_played(&self) -> bool {
        self.profile.journal.runs > 0
    }

    fn owned(&self, id: MonsterId) -> Option<&'a Monster> {
        self.profile.monsters().find(|monster| monster.id == id)
    }

    /// Plays an action's sound, or prepares its moment.
    fn celebrate(&mut self, ui: &Ui, action: &CampAction) {
        let cue = match action {
            CampAction::Heal => Cue::Heal,
            CampAction::Buy { .. }
            | CampAction::BuyItem { .. }
            | CampAction::Craft { .. }
            | CampAction::Improve { .. } => Cue::Purchase,
            CampAction::ChooseFirst { .. } => Cue::Caught,
            CampAction::SetMoves { .. } => Cue::NewMove,
            CampAction::Bond { .. } => Cue::Bond,
            CampAction::GiveCharm { charm: Some(_), .. } => Cue::CharmGiven,
            CampAction::ClaimMilestone { .. } => Cue::Milestone,
            CampAction::Evolve { monster, into } => {
                let prepare = |before| EvolutionMoment::new(before, into, self.profile);
                self.camp.evolution = self.owned(*monster).map(prepare);
                return;
            }
            _ => return,
        };
        theme::play(ui.ctx(), cue);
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
