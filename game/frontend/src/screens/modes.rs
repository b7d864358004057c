//! What the menus say about each mode, and the kit that the player takes into a match.

use egui::{Painter, Rect, vec2};
use gloam_client::{ClientFrame, Raid};
use gloam_protocol::robots::RoomRequest;
use gloam_protocol::{Mode, Request};
use gloam_rules::robots::{Kit, Team};

use super::components;
use super::portraits::Portraits;
use crate::art::tamer::{Tamer, TamerLook, Uniform};
use crate::controls::InputAction;
use crate::modes::robots::team_rgb;

pub struct ModeText {
    pub name: &'static str,
    /// The label of the button that queues for the mode.
    pub invitation: &'static str,
    pub shortcut: InputAction,
    pub goal: &'static str,
    /// The mode's actions besides moving and aiming.
    pub actions: &'static [(InputAction, &'static str)],
    pub cost_of_leaving: &'static str,
}

pub fn describe(mode: Mode) -> ModeText {
    match mode {
        Mode::Extraction => ModeText {
            name: "Extraction",
            invitation: "Enter the cave",
            shortcut: InputAction::Play,
            goal: "Catch what you can, then reach a portal before the storm takes you.",
            actions: &[
                (InputAction::Sprint, "Sprint"),
                (InputAction::Primary, "Throw"),
                (InputAction::NextChain, "Next chain"),
                (InputAction::Pack, "Pack"),
                (InputAction::Remedy, "Best remedy"),
                (InputAction::NextContract, "Next contract"),
                (InputAction::Map, "Large map"),
                (InputAction::Ping, "Ping"),
                (InputAction::Phrases, "Set phrases"),
                (InputAction::Chat, "Chat"),
            ],
            cost_of_leaving: "Leaving is a defeat. You lose your team, your satchel, your bag and the chains found in this run.",
        },
        Mode::Robots => ModeText {
            name: "Robot Destruction",
            invitation: "Robot Destruction",
            shortcut: InputAction::PlayRobots,
            goal: "Destroy the enemy’s robots for points, and steal what they have stored.",
            actions: &[
                (InputAction::Sprint, "Sprint"),
                (InputAction::Primary, "Fire"),
                (InputAction::Ability, "Kit’s ability"),
                (InputAction::Drop, "Drop the core"),
                (InputAction::NextChain, "Next kit"),
                (InputAction::Map, "Large map"),
                (InputAction::Ping, "Ping"),
                (InputAction::Phrases, "Set phrases"),
                (InputAction::Chat, "Chat"),
                (InputAction::Scoreboard, "Scoreboard"),
            ],
            cost_of_leaving: "The match goes on without you. Your monsters are not at stake.",
        },
    }
}

#[derive(Default)]
pub struct Loadout {
    /// The kit that was last chosen or played.
    pub kit: Kit,
    /// Whether the kit has yet to be sent. The server accepts a kit only once the match has begun.
    is_due: bool,
}

impl Loadout {
    /// Queues for Robot Destruction.
    pub fn queue(&mut self, requests: &mut Vec<Request>, kit: Kit) {
        *self = Self { kit, is_due: true };
        requests.push(Request::Queue(Mode::Robots));
    }

    pub fn follow(&mut self, client: &ClientFrame, requests: &mut Vec<Request>) {
        if client.round::<Raid>().is_some() && std::mem::take(&mut self.is_due) {
            requests.push(Request::in_room(RoomRequest::ChooseKit(self.kit)));
        } else if let Some(scene) = client.scene::<Raid>() {
            self.kit = scene.sight.raider.kit;
        }
    }
}

/// Draws a raider in their team's colour, or in red before they have a team.
pub fn raider(
    painter: &Painter,
    portraits: &mut Portraits,
    kit: Kit,
    team: Option<Team>,
    rect: Rect,
) {
    const NO_TEAM_RGB: u32 = 0xe0563c;
    let cloak_rgb = team.map_or(NO_TEAM_RGB, team_rgb);
    let light = components::rgb(cloak_rgb);
    components::glow(painter, rect.center(), rect.size() * 0.6, light.gamma_multiply(0.25));
    let feet = rect.lerp_inside(vec2(0.5, 0.93));
    components::glow(painter, feet, rect.size() * vec2(0.45, 0.1), light.gamma_multiply(0.5));
    let tamer =
        Tamer { look: TamerLook::PLAIN, uniform: Some(Uniform { kit, team_rgb: cloak_rgb }) };
    let mirrored = Rect { min: rect.right_top(), max: rect.left_bottom() };
    let facing = if team == Some(Team::Frost) { mirrored } else { rect };
    portraits.tamer(painter, tamer, facing, false, egui::Color32::WHITE);
}
