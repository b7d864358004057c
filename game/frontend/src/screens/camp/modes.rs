//! What the menus say about each mode.

use egui::Key;
use gloam_protocol::Mode;

pub struct ModeText {
    /// On the button that queues for it.
    pub invitation: &'static str,
    pub key: Key,
    pub goal: &'static str,
    pub controls: &'static str,
    pub cost_of_leaving: &'static str,
    pub risks_the_team: bool,
}

pub fn describe(mode: Mode) -> ModeText {
    match mode {
        Mode::Extraction => ModeText {
            invitation: "Enter the cave",
            key: Key::G,
            goal: "Catch what you can, then reach a portal before the storm takes you.",
            controls: "WASD moves and Shift sprints. A click or Space throws, Q changes the chain, M shows the map and F3 the net graph.",
            cost_of_leaving: "Leaving is a defeat. You lose your team, and the chains found in this run.",
            risks_the_team: true,
        },
        Mode::Robots => ModeText {
            invitation: "Robot Destruction",
            key: Key::B,
            goal: "Destroy the enemy’s robots for points, and steal what they have stored.",
            controls: "WASD moves and Shift sprints. A click or Space fires, E uses the kit’s ability and G drops the core.",
            cost_of_leaving: "The match goes on without you. Your monsters are not at stake.",
            risks_the_team: false,
        },
    }
}
