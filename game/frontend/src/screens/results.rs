//! What a run gained and lost, and what to do next.

mod ending;
mod lists;
mod next_goal;

use egui::{Align, Color32, Layout, RichText, ScrollArea, Ui, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{Mode, Request};
use gloam_rules::taming::{CampAction, Content, Readiness, RunEnd, RunReport};

use self::ending::EndingScreen;
use self::lists::ResultLists;
use super::portraits::Portraits;
use super::{components, party};
use crate::art::sound::Cue;
use crate::controls::InputAction;
use crate::screens::theme::{self, AMBER, Button, DANGER, Pen, TEAL, display};

const WIDTH: f32 = 900.0;
/// The height of all but the lists, which scroll so that the buttons stay in sight.
const FRAMING_HEIGHT: f32 = 350.0;

#[derive(Default)]
pub struct ResultsScreen {
    ending: EndingScreen,
    has_sounded: bool,
}

impl ResultsScreen {
    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        report: &RunReport,
    ) {
        let (Some(rules), Some(tuning)) = (client.rules(), client.tuning()) else { return };
        let content = rules.content;
        let profile = client.profile().filter(|_| !client.is_replay());
        if let Some(profile) = profile.filter(|_| is_the_ending(report, content))
            && !self.ending.is_over()
        {
            self.ending.show(ui, portraits, profile, content, tuning, client.now.as_secs_f32());
            return;
        }
        if !std::mem::replace(&mut self.has_sounded, true)
            && let Some(cue) = cue_of(report)
        {
            theme::play(ui.ctx(), cue);
        }
        // A team that was refilled from the vault may carry old wounds.
        let is_hurt = profile.is_some_and(|profile| profile.readiness(rules) != Ok(Readiness::Fit));
        let (to_camp, again) = theme::centred_panel(ui, "results", WIDTH, |ui| {
            let colour = if report.end == RunEnd::Extracted { TEAL } else { DANGER };
            verdict(ui, report.end.label(), colour);
            ui.label(explanation(report.end));
            party::members(ui, client, requests, true);
            theme::rule(ui);
            let height = theme::window(ui).height() - FRAMING_HEIGHT;
            let area = ScrollArea::vertical().id_salt("lists").max_height(height);
            theme::scroll_area(ui, area.min_scrolled_height(height), |ui| {
                ResultLists { portraits, content, tuning, report }.show(ui);
            });
            if let Some(profile) = profile {
                let advice = next_goal::advice(profile, content, tuning);
                ui.label(RichText::new(format!("Next: {advice}")).color(AMBER));
            }
            next_step_buttons(ui, client, if is_hurt { "Heal, queue again" } else { "Queue again" })
        });
        // Dismissing the results changes the saved camp, so the request to heal must come first or
        // it would be stale.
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
}

fn is_the_ending(report: &RunReport, content: &Content) -> bool {
    let mut badges = report.achievements.badges.iter();
    badges.any(|key| content.guardian_of(key).is_some_and(|guardian| guardian.is_last))
}

/// The sound of the run's greatest achievement.
fn cue_of(report: &RunReport) -> Option<Cue> {
    let achievements = &report.achievements;
    let cues = [
        (&achievements.badges, Cue::Badge),
        (&achievements.new_cosmetics, Cue::CosmeticEarned),
        (&achievements.contracts, Cue::ContractMet),
    ];
    cues.into_iter().find(|(earned, _)| !earned.is_empty()).map(|(_, cue)| cue)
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
