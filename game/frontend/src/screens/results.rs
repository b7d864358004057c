//! What a run gained and lost.

use egui::{Align, Color32, Layout, RichText, Sense, Ui, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{Mode, Request};
use gloam_rules::taming::{
    CampAction, Chain, Content, Growth, Monster, Purse, Readiness, RunEnd, RunReport,
};

use super::portraits::Portraits;
use super::{components, party};
use crate::controls::InputAction;
use crate::screens::theme::{self, AMBER, Button, DANGER, GOOD, Pen, TEAL, bold, display};

const WIDTH: f32 = 900.0;

pub fn show(
    ui: &Ui,
    portraits: &mut Portraits,
    client: &ClientFrame,
    requests: &mut Vec<Request>,
    report: &RunReport,
) {
    let Some(rules) = client.rules() else { return };
    // A team that was refilled from the vault may carry old wounds.
    let is_hurt =
        client.profile().is_some_and(|profile| profile.readiness(rules) != Ok(Readiness::Fit));
    let (to_camp, again) = theme::centred_panel(ui, "results", WIDTH, |ui| {
        let colour = if report.end == RunEnd::Extracted { TEAL } else { DANGER };
        verdict(ui, report.end.label(), colour);
        ui.label(explanation(report.end));
        party::members(ui, client, requests, true);
        theme::rule(ui);
        let mut lists = Lists { portraits, content: rules.content, tint: Color32::WHITE };
        theme::columns(ui, 2, |ui, column| match (column, report.end) {
            (0, _) => lists.gained(ui, report),
            (_, RunEnd::Extracted) => lists.grown(ui, report),
            _ => lists.lost(ui, report),
        });
        next_step_buttons(ui, client, if is_hurt { "Heal, queue again" } else { "Queue again" })
    });
    // Dismissing the results changes the saved camp, so the request to heal must come first or it
    // would be stale.
    if again && is_hurt {
        requests.push(client.camp_request(CampAction::Heal));
    }
    if to_camp || again {
        requests.push(Request::DismissResults);
    }
    if again {
        requests.push(Request::Queue(Mode::Extraction));
    }
}

pub fn verdict(ui: &mut Ui, headline: &str, colour: Color32) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 58.0));
    let painter = ui.painter();
    components::glow(painter, rect.center(), vec2(280.0, 34.0), colour.gamma_multiply(0.25));
    let words = Pen::new(display(46.0), colour).centred().write(painter, rect.center(), headline);
    for side in [-1.0, 1.0] {
        let at = |beyond: f32| rect.center() + vec2(side * (words.width() / 2.0 + beyond), 0.0);
        painter.line_segment([at(30.0), at(100.0)], (1.5, colour.gamma_multiply(0.6)));
        painter.add(theme::gem(at(24.0), 6.0, colour));
    }
}

/// Shows the two buttons under a result. Returns whether the player chose the camp, and whether
/// they chose another round.
pub fn next_step_buttons(ui: &mut Ui, client: &ClientFrame, again: &str) -> (bool, bool) {
    if client.is_replay() {
        return (false, false);
    }
    theme::rule(ui);
    let row = Layout::left_to_right(Align::Center);
    let buttons = ui.allocate_ui_with_layout(vec2(490.0, 48.0), row, |ui| {
        let to_camp = Button::primary("Back to camp")
            .shortcut(InputAction::Back)
            .width(240.0)
            .height(48.0)
            .show(ui);
        (to_camp, Button::new(again).shortcut(InputAction::Play).width(240.0).height(48.0).show(ui))
    });
    buttons.inner
}

fn explanation(end: RunEnd) -> &'static str {
    match end {
        RunEnd::Extracted => {
            "You made it out. Your team is healed, and all that you found is yours."
        }
        RunEnd::Wipe => {
            "Every monster in your team fainted. Flee early, and beware of rare monsters."
        }
        RunEnd::Zone => "You stayed outside the circle until the danger meter filled.",
        RunEnd::Timeout => "The round ended before you reached a portal.",
        RunEnd::Disconnect => {
            "You left the round, or lost the connection, before reaching a portal."
        }
    }
}

struct Lists<'a> {
    portraits: &'a mut Portraits,
    content: &'a Content,
    /// The tint of the monsters' pictures.
    tint: Color32,
}

impl Lists<'_> {
    fn gained(&mut self, ui: &mut Ui, report: &RunReport) {
        heading(ui, "Gained", GOOD);
        let sources = [
            ("Found in the cave", report.loot),
            ("For extracting", report.extraction_bonus),
            ("From upgrades", report.upgrade_bonus),
        ];
        for (source, purse) in sources.into_iter().filter(|(_, purse)| *purse != Purse::default()) {
            purse_line(ui, source, purse);
        }
        if report.end == RunEnd::Extracted && report.loot == Purse::default() {
            theme::note(ui, "Extracting pays more the more that you find.");
        }
        self.chains(ui, "Chains banked", &report.chains_banked);
        self.chains(ui, "A free chain waits in camp", report.free_chain.as_slice());
        // A catch that went to the vault may have been moved to the new team at once, and is then
        // shown there.
        let is_drafted =
            |monster: &Monster| report.from_vault.iter().any(|drafted| drafted.id == monster.id);
        let kept = Vec::from_iter(
            report.caught.iter().filter(|monster| !is_drafted(monster)).map(with_level),
        );
        if report.end == RunEnd::Extracted {
            self.monsters(ui, "Caught", kept.into_iter());
            return;
        }
        self.names(
            ui,
            "Caught, and safe in the vault",
            kept.iter().map(|(monster, _)| monster.name(self.content)),
        );
        let origin = |monster: &Monster| {
            if report.caught.iter().any(|caught| caught.id == monster.id) {
                "caught"
            } else if is_drafted(monster) {
                "vault"
            } else {
                "starter"
            }
        };
        let team = report.from_vault.iter().chain(&report.starters);
        let team = Vec::from_iter(
            team.map(|monster| (monster, format!("Lv {}, {}", monster.level, origin(monster)))),
        );
        self.monsters(ui, "Your new team", team.into_iter());
    }

    fn grown(&mut self, ui: &mut Ui, report: &RunReport) {
        heading(ui, "Your whole team came home", TEAL);
        let grown = report.grown.iter().map(|Growth { monster, old_level }| match monster.level {
            level if level > *old_level => (monster, format!("Level {old_level} to {level}")),
            _ => (monster, "Gained XP".to_owned()),
        });
        self.monsters(ui, "These of them grew stronger", grown);
    }

    fn lost(&mut self, ui: &mut Ui, report: &RunReport) {
        heading(ui, "Lost", DANGER);
        self.tint = Color32::from_gray(110);
        self.monsters(ui, "Your team", report.monsters_lost.iter().map(with_level));
        self.chains(ui, "Chains found in this run", &report.chains_lost);
        theme::note(ui, "Your vault, your purse and the chains that you brought are safe.");
    }

    fn monsters<'m>(
        &mut self,
        ui: &mut Ui,
        label: &str,
        list: impl ExactSizeIterator<Item = (&'m Monster, String)>,
    ) {
        if list.len() == 0 {
            return;
        }
        theme::note(ui, label);
        let has_room =
            list.len() <= 2 && self.tint == Color32::WHITE && theme::window(ui).height() >= 800.0;
        let size = if has_room { vec2(160.0, 184.0) } else { vec2(98.0, 116.0) };
        ui.horizontal_wrapped(|ui| {
            for (monster, caption) in list {
                let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                ui.painter().rect_filled(rect, 9.0, theme::SLATE);
                components::monster_tile(
                    ui.painter(),
                    self.portraits,
                    self.content,
                    monster,
                    rect,
                    &caption,
                    self.tint,
                );
            }
        });
    }

    fn chains(&self, ui: &mut Ui, label: &str, chains: &[Chain]) {
        self.names(
            ui,
            label,
            chains.iter().map(|chain| self.content.chain_of(&chain.kind).name.as_str()),
        );
    }

    fn names<'n>(&self, ui: &mut Ui, label: &str, names: impl Iterator<Item = &'n str>) {
        let names = Vec::from_iter(names);
        if !names.is_empty() {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{label}:"));
                ui.label(RichText::new(names.join(", ")).color(AMBER));
            });
        }
    }
}

fn with_level(monster: &Monster) -> (&Monster, String) {
    (monster, format!("Level {}", monster.level))
}

fn heading(ui: &mut Ui, text: &str, colour: Color32) {
    ui.label(RichText::new(text).font(bold(22.0)).color(colour));
}

fn purse_line(ui: &mut Ui, source: &str, purse: Purse) {
    let right = ui.max_rect().right() - 30.0;
    let label = ui.horizontal(|ui| ui.label(source)).inner;
    components::earnings(ui.painter(), egui::pos2(right, label.rect.center().y), purse);
}
