//! The screens for waiting, for the queue and for a failure. Each wait says what it is for, and can
//! be cancelled.

use egui::{Color32, Rect, RichText, Sense, Ui, Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::{Mode, QueueStatus, Request};
use gloam_rules::robots::Kit;
use gloam_rules::taming::CaveCharacter;

use super::portraits::{PortraitStyle, Portraits};
use super::{MenuCommand, components, modes, party};
use crate::art::atmosphere::Atmosphere;
use crate::art::creature::MonsterLook;
use crate::art::sound::Cue;
use crate::controls::InputAction;
use crate::screens::theme::{self, AMBER, Button, icons};

const WIDTH: f32 = 520.0;
const PICTURE_SIDE: f32 = 120.0;
/// The countdown beeps from this second on.
const SOUNDED_S: u32 = 5;

/// Shows a spinner with a Cancel button, and returns whether the player cancelled.
pub fn wait(ui: &Ui, what: &str, give_up: &str) -> bool {
    theme::centred_panel(ui, what, WIDTH, |ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(64.0), Sense::hover());
        icons::at(ui.painter(), rect.center(), 28.0).waiting();
        ui.label(format!("{what}…"));
        // The button is not the default, since an Enter meant for the previous screen could land
        // here.
        Button::new(give_up).shortcut(InputAction::Back).show(ui)
    })
}

pub fn failure(ui: &Ui, heading: &str, reason: &str) -> Option<MenuCommand> {
    theme::centred_panel(ui, "failure", WIDTH, |ui| {
        theme::title(ui, heading);
        ui.label(as_sentence(&theme::without_error_codes(reason)));
        ui.add_space(6.0);
        let retry =
            Button::primary("Try again").width(300.0).show(ui).then_some(MenuCommand::Retry);
        let back =
            Button::new("Back to the title").shortcut(InputAction::Back).width(300.0).show(ui);
        back.then_some(MenuCommand::Disconnect).or(retry)
    })
}

/// The transport words its errors for a terminal. One that begins with a host's name stays as it is.
fn as_sentence(reason: &str) -> String {
    match reason.strip_prefix("the ") {
        Some(rest) => format!("The {}.", rest.trim_end_matches('.')),
        None => reason.to_owned(),
    }
}

#[derive(Default)]
pub struct Queue {
    /// The last second of the countdown that was shown.
    starts_in_s: Option<u32>,
}

impl Queue {
    pub fn show(
        &mut self,
        ui: &Ui,
        portraits: &mut Portraits,
        client: &ClientFrame,
        requests: &mut Vec<Request>,
        status: &QueueStatus,
        kit: Kit,
    ) {
        let is_new =
            std::mem::replace(&mut self.starts_in_s, status.starts_in_s) != status.starts_in_s;
        if is_new
            && !status.awaits_party
            && status.starts_in_s.is_some_and(|seconds| seconds <= SOUNDED_S)
        {
            theme::play(ui.ctx(), Cue::Countdown);
        }
        let leave = theme::centred_panel(ui, "queue", WIDTH, |ui| {
            match status.starts_in_s {
                _ if status.awaits_party => theme::title(ui, "Waiting for your party"),
                Some(seconds) => theme::title(ui, &format!("Starting in {seconds}")),
                None => theme::title(ui, "Waiting for players or a free room"),
            }
            match status.mode {
                Mode::Extraction => team_row(ui, portraits, client),
                Mode::Robots => {
                    let (_, picture) = ui.allocate_space(Vec2::splat(PICTURE_SIDE));
                    modes::raider(ui.painter(), portraits, kit, None, picture);
                }
            }
            if status.awaits_party {
                party::members(ui, client, requests, false);
            } else {
                places(ui, status);
            }
            match cave_to_announce(client, status) {
                Some(cave) => announce_cave(ui, cave),
                None => theme::note(ui, modes::describe(status.mode).goal),
            }
            if status.mode == Mode::Extraction {
                contracts(ui, client);
            }
            Button::new("Back to camp").shortcut(InputAction::Back).show(ui)
        });
        if leave {
            requests.push(Request::LeaveQueue);
        }
    }
}

/// A newcomer is not told of a plain cave, since they know of no other kind yet.
fn cave_to_announce<'a>(
    client: &'a ClientFrame,
    status: &QueueStatus,
) -> Option<&'a CaveCharacter> {
    let rules = client.rules()?;
    let cave = rules.content.caves.get(usize::from(status.cave?.0))?;
    let is_newcomer = client.profile()?.journal.is_newcomer(rules);
    (!is_newcomer || !cave.is_plain()).then_some(cave)
}

fn announce_cave(ui: &mut Ui, cave: &CaveCharacter) {
    let colour = Atmosphere::of(cave).map_or(AMBER, |atmosphere| {
        let [_, red, green, blue] = atmosphere.rgb().to_be_bytes();
        Color32::from_rgb(red, green, blue)
    });
    let heading = RichText::new(format!("This cave: {}", cave.name)).font(theme::display(24.0));
    ui.label(heading.color(colour));
    ui.label(&cave.description);
}

fn contracts(ui: &mut Ui, client: &ClientFrame) {
    let (Some(profile), Some(rules)) = (client.profile(), client.rules()) else { return };
    let offered = profile.journal.offered_contracts(rules);
    let goals = Vec::from_iter(offered.iter().map(|offer| offer.goal.describe(rules.content)));
    if !goals.is_empty() {
        theme::note(ui, format!("Your contracts: {}", goals.join(" · ")));
    }
}

fn places(ui: &mut Ui, QueueStatus { waiting, capacity, .. }: &QueueStatus) {
    let taken = waiting.len().min((*capacity).into());
    let (_, rect) = ui.allocate_space(vec2(f32::from(*capacity) * 15.4, 18.0));
    icons::at(ui.painter(), rect.left_center() + vec2(7.7, 0.0), 7.0).pips(
        taken as u8,
        *capacity,
        AMBER,
    );
    ui.label(format!("{taken} of {capacity} places taken"));
    ui.label(RichText::new(components::plain(&waiting[..taken].join(", "), 240)).color(AMBER));
}

fn team_row(ui: &mut Ui, portraits: &mut Portraits, client: &ClientFrame) {
    let (Some(profile), Some(rules)) = (client.profile(), client.rules()) else { return };
    let (row, _) = ui.allocate_exact_size(
        vec2(PICTURE_SIDE * profile.team.len() as f32, PICTURE_SIDE),
        Sense::hover(),
    );
    for (place, monster) in profile.team.iter().enumerate() {
        let look = MonsterLook::of(monster, rules.content);
        let picture = Rect::from_min_size(
            row.min + vec2(PICTURE_SIDE * place as f32, 0.0),
            Vec2::splat(PICTURE_SIDE),
        );
        components::light_pool(ui.painter(), look, picture);
        portraits.living(ui.painter(), look, picture, PortraitStyle::PLAIN);
    }
}
