//! The advice that tells the player what to do next, and where.

use glam::Vec2;
use gloam_rules::robots::CoreState;

use super::RobotsView;
use crate::coordinates::in_pixels;

pub struct Objective {
    pub advice: String,
    /// A word or two beside the compass.
    pub label: String,
    pub place: Vec2,
}

impl RobotsView {
    pub(super) fn objective(&self) -> Objective {
        let own = self.raider();
        let ours = self.sight().ours();
        let theirs = self.sight().theirs();
        let home = self.arena.base(own.team);
        let away = self.arena.base(own.team.other());
        let enemy = own.team.other().name();
        let least_points = self.tuning.reactor.least_points;
        let may_steal = own.kit.can_steal();
        let aim = |advice: &str, label: &str, place| Objective {
            advice: advice.to_owned(),
            label: label.to_owned(),
            place: in_pixels(place),
        };
        let is_on_point = (self.round.position).distance(in_pixels(away.capture_point))
            <= self.tuning.reactor.capture_point_px as f32;
        match (ours.core, theirs.core, theirs.front_group()) {
            (_, CoreState::Charging, _) if own.carrying => {
                aim("Stay for more, or carry the core home", "Home", home.capture_point)
            }
            _ if own.carrying => aim("Carry the core to your Reactor", "Home", home.capture_point),
            (_, CoreState::Charging, _) if is_on_point => {
                let advice = format!("Stay until the core holds {least_points}");
                aim(&advice, "Reactor", away.capture_point)
            }
            _ if own.ammo == 0 => {
                aim("Out of bolts: find scrap, or go home", "Ammo", home.spawn_room[0].centre())
            }
            (CoreState::Charging | CoreState::Carried, ..) => {
                aim("Stop the thief", "Our core", ours.core_position)
            }
            (_, CoreState::Dropped, _) if may_steal => {
                aim(&format!("Pick up {enemy}'s core"), "Their core", theirs.core_position)
            }
            (CoreState::Dropped, ..) => {
                aim("Guard your core until it returns", "Our core", ours.core_position)
            }
            (_, CoreState::Carried, _) => {
                aim("Escort your carrier home", "Carrier", theirs.core_position)
            }
            (.., Some(group)) => {
                let robots = format!("{} robots", group.letter());
                aim(&format!("Destroy {enemy}'s {robots}"), &robots, away.area(group))
            }
            _ if may_steal && theirs.score >= least_points => {
                aim(&format!("Steal from {enemy}'s Reactor"), "Reactor", away.capture_point)
            }
            _ => aim("Defend your Reactor", "Home", home.capture_point),
        }
    }
}
