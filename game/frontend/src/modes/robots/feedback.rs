//! Banners, particle effects and sounds for what has just happened in a match.

use glam::Vec2;
use gloam_client::SceneThing;
use gloam_client::robots::{Impact, Scene};
use gloam_engine::Colour;
use gloam_rules::Tuning;
use gloam_rules::robots::{
    Cause, CoreState, Group, Kit, RobotState, ScoreChange, Sight, Speech, Stance, Team, Thing,
    ThingKind,
};

use super::sprites::HAND;
use super::{RobotsView, ThingHistory, team_colour};
use crate::art::palette::{AMBER, DANGER, GOOD, PARCHMENT};
use crate::art::sound::{Cue, Sounds};
use crate::coordinates::in_pixels;
use crate::modes::hud::Banner;

/// A thing that vanishes beyond this share of the view's radius has only passed out of sight.
const SURELY_IN_SIGHT: f32 = 0.8;

pub fn opening(team: Team, tuning: &Tuning) -> Banner {
    let enemy = team.other().name();
    let target = tuning.reactor.target_points;
    let goal = format!(
        "Wreck {enemy}'s robots for cores, rob their Reactor, guard your own. First to {target} wins."
    );
    Banner::new(format!("You fight for {}", team.name()), goal, team_colour(team))
}

/// The sound for a score change, which tells scoring from stealing and our team from theirs.
fn score_cue(change: &ScoreChange, viewer: Team) -> Cue {
    match (change.cause == Cause::Stolen, change.team == viewer) {
        (false, true) => Cue::WeScore,
        (false, false) => Cue::TheyScore,
        (true, false) => Cue::WeSteal,
        (true, true) => Cue::TheySteal,
    }
}

fn stance_cue(stance: Stance) -> Option<Cue> {
    match stance {
        Stance::Plain => None,
        Stance::Leaping => Some(Cue::Leap),
        Stance::Phased => Some(Cue::Phase),
        Stance::Cloaked | Stance::Disguised => Some(Cue::Cloak),
    }
}

impl RobotsView {
    pub(super) fn announce(&mut self, before: &Scene, sounds: &mut Sounds) {
        self.announce_own(&before.sight, sounds);
        self.announce_scores(&before.sight, sounds);
        self.announce_things(before, sounds);
    }

    fn sound_at(&self, sounds: &mut Sounds, cue: Cue, at: Vec2) {
        sounds.play_from(cue, at - self.round.position);
    }

    fn announce_own(&mut self, before: &Sight, sounds: &mut Sounds) {
        let now = *self.raider();
        let was = before.raider;
        let at = self.round.position;
        let colour = team_colour(now.team);
        let effects = &mut self.round.effects;
        if self.scene.sight.health_points < before.health_points {
            self.hurt_seconds = self.round.seconds;
            let lost = before.health_points - self.scene.sight.health_points;
            effects.number(at, -i32::from(lost), DANGER);
            effects.shake(4.0);
            effects.flash(DANGER.faded(0.45));
            sounds.play(Cue::Hurt);
        }
        if self.scene.sight.hits_landed != before.hits_landed {
            sounds.play(Cue::BoltLands);
        }
        if now.alive != was.alive {
            effects.burst(at, 110.0, colour);
            sounds.play(if now.alive { Cue::Respawn } else { Cue::Knockout });
        } else if now.stance != was.stance {
            effects.burst(at, 44.0, PARCHMENT);
            if let Some(cue) = stance_cue(now.stance) {
                sounds.play(cue);
            }
        }
        if now.alive && now.ammo == 0 && now.primary_presses_seen != was.primary_presses_seen {
            sounds.play(Cue::NoAmmo);
        }
        if now.team != was.team {
            self.round.banner = opening(now.team, &self.tuning);
        }
    }

    fn announce_scores(&mut self, before: &Sight, sounds: &mut Sounds) {
        let viewer = self.team();
        let now = self.sight().standings;
        let changes = ScoreChange::between(&before.standings, &now);
        for change in &changes {
            self.scoreboard.note(change, viewer);
            sounds.play(score_cue(change, viewer));
        }
        for team in Team::BOTH {
            let was = &before.standings[team.index()];
            let is = &now[team.index()];
            let captured =
                |change: &&ScoreChange| change.cause == Cause::Captured && change.team != team;
            let name = team.name();
            let thief = team.other().name();
            let news = match (changes.iter().find(captured), was.core, is.core) {
                (Some(capture), ..) => {
                    let point = in_pixels(self.arena.base(team.other()).capture_point);
                    self.round.effects.burst(point, 240.0, team_colour(team));
                    (
                        format!("{thief} captured the core"),
                        format!("{:+} points", capture.points),
                        false,
                    )
                }
                (_, CoreState::Charging, CoreState::Carried) => (
                    format!("{name}'s core is stolen"),
                    format!("It holds {} points.", is.core_points),
                    false,
                ),
                (_, CoreState::Dropped, CoreState::Home | CoreState::Charging) => (
                    format!("{name}'s core is back"),
                    format!("{:+} points", was.core_points),
                    true,
                ),
                _ => continue,
            };
            let (headline, detail, is_good_for_owner) = news;
            let is_good = is_good_for_owner == (team == viewer);
            self.round.banner = Banner::new(headline, detail, if is_good { GOOD } else { DANGER });
            sounds.play(if is_good { Cue::Caught } else { Cue::Warning });
        }
        if let (None, Some(winner)) = (before.winner, self.sight().winner) {
            let (headline, cue) =
                if winner == viewer { ("Victory", Cue::Triumph) } else { ("Defeat", Cue::Defeat) };
            let detail = format!("{} reached the target first.", winner.name());
            self.round.banner = Banner::new(headline, detail, team_colour(winner));
            self.round.effects.flash(team_colour(winner));
            sounds.play(cue);
        }
    }

    fn announce_things(&mut self, before: &Scene, sounds: &mut Sounds) {
        let things = std::mem::take(&mut self.scene.things);
        let kind_in = |things: &[SceneThing<Thing>], id| {
            things.iter().find(|seen| seen.thing.id == id).map(|seen| seen.thing.kind)
        };
        for seen in &things {
            let mut history = self.history(seen.thing.id);
            match kind_in(&before.things, seen.thing.id) {
                Some(was) => self.announce_change(seen, was, &mut history, sounds),
                None => self.announce_arrival(seen, &mut history, sounds),
            }
            if seen.velocity_px_per_s[0].abs() > 10.0 {
                history.faces_left = seen.velocity_px_per_s[0] < 0.0;
            }
            self.thing_histories.insert(seen.thing.id, history);
        }
        for gone in before.things.iter().filter(|seen| kind_in(&things, seen.thing.id).is_none()) {
            self.thing_histories.remove(&gone.thing.id);
            // A respawn moves the whole view at once.
            if self.is_in_sight(gone) && before.sight.raider.alive == self.raider().alive {
                self.announce_departure(gone, sounds);
            }
        }
        self.scene.things = things;
    }

    fn is_in_sight(&self, seen: &SceneThing<Thing>) -> bool {
        let distance = self.round.position.distance(seen.position_px.into());
        distance < self.tuning.view.radius_px as f32 * SURELY_IN_SIGHT
    }

    fn announce_arrival(
        &mut self,
        seen: &SceneThing<Thing>,
        history: &mut ThingHistory,
        sounds: &mut Sounds,
    ) {
        if !self.is_in_sight(seen) {
            return;
        }
        history.appeared_seconds = self.round.seconds;
        let at = Vec2::from(seen.position_px);
        match seen.thing.kind {
            ThingKind::Bolt { heavy, .. } => {
                self.sound_at(sounds, if heavy { Cue::HeavyBolt } else { Cue::Bolt }, at);
            }
            ThingKind::Robot { team, .. } => self.round.effects.burst(at, 60.0, team_colour(team)),
            _ => {}
        }
    }

    fn announce_change(
        &mut self,
        seen: &SceneThing<Thing>,
        was: ThingKind,
        history: &mut ThingHistory,
        sounds: &mut Sounds,
    ) {
        let at = Vec2::from(seen.position_px);
        let lost_pct = health_pct(was).saturating_sub(health_pct(seen.thing.kind));
        if lost_pct > 0 {
            history.hurt_seconds = self.round.seconds;
        }
        match (was, seen.thing.kind) {
            (ThingKind::Raider { stance: was, .. }, ThingKind::Raider { stance, .. }) => {
                if let Some(cue) = stance_cue(stance).filter(|_| stance != was) {
                    self.sound_at(sounds, cue, at);
                }
            }
            (
                ThingKind::Robot {
                    state: old_state, speech: old_speech, shielded: had_shield, ..
                },
                ThingKind::Robot { group, state, speech, shielded, .. },
            ) => {
                if state == RobotState::Dying && old_state != state {
                    self.explode(at, 100.0, AMBER, sounds);
                } else if had_shield && !shielded {
                    self.round.effects.burst(at, 80.0, PARCHMENT);
                }
                if let Some(speech) = speech.filter(|_| speech != old_speech) {
                    history.spoke_seconds = self.round.seconds;
                    history.spoke_tick = self.sight().elapsed_ticks;
                    let (cue, pitch) = voice(speech, group);
                    sounds.play_pitched(cue, at - self.round.position, pitch);
                }
            }
            _ => {}
        }
    }

    fn announce_departure(&mut self, gone: &SceneThing<Thing>, sounds: &mut Sounds) {
        let at = Vec2::from(gone.position_px);
        match gone.thing.kind {
            ThingKind::Bolt { team, heavy: true, .. } => {
                self.explode(
                    at,
                    self.tuning.raider.heavy_splash_px as f32,
                    team_colour(team),
                    sounds,
                );
            }
            ThingKind::Bolt { team, .. } => {
                self.round.effects.burst(at + HAND, 20.0, team_colour(team))
            }
            ThingKind::PowerCore { team, .. } => {
                self.round.effects.burst(at, 26.0, team_colour(team))
            }
            ThingKind::Robot { .. } => self.round.effects.blast(at, 60.0, AMBER),
            // A Shade this healthy cannot have been killed, so it has cloaked.
            ThingKind::Raider { kit: Kit::Shade, health_pct: 50.., .. } => {
                self.round.effects.burst(at, 44.0, PARCHMENT);
                self.sound_at(sounds, Cue::Cloak, at);
            }
            ThingKind::Raider { team, .. } => {
                self.round.effects.burst(at, 70.0, team_colour(team));
                self.sound_at(sounds, Cue::Knockout, at);
            }
            ThingKind::Scrap => {
                self.round.effects.burst(at, 30.0, PARCHMENT);
                self.sound_at(sounds, Cue::Scrap, at);
            }
            ThingKind::ReactorCore { .. } => {}
        }
    }

    /// The player's own hits show at once, before the server confirms them.
    pub(super) fn announce_impacts(&mut self, impacts: &[Impact], sounds: &mut Sounds) {
        for impact in impacts {
            let target = impact.target.map(|target| target.id);
            let struck = self.scene.things.iter().find(|seen| Some(seen.thing.id) == target);
            let Some(struck) = struck else { continue };
            let at = Vec2::from(struck.position_px);
            let rules = &self.tuning.raider;
            if let Some(history) = self.thing_histories.get_mut(&struck.thing.id) {
                history.hurt_seconds = self.round.seconds;
            }
            if matches!(struck.thing.kind, ThingKind::Robot { shielded: true, .. }) {
                self.round.effects.words(at, "Shielded", PARCHMENT);
                self.sound_at(sounds, Cue::Deflected, at);
            } else {
                let is_heavy = impact.shot.heavy;
                let points =
                    if is_heavy { rules.heavy_damage_points } else { rules.bolt_damage_points };
                self.round.effects.number(at, -i32::from(points), AMBER);
            }
        }
    }

    fn explode(&mut self, at: Vec2, radius: f32, colour: Colour, sounds: &mut Sounds) {
        const FELT_WITHIN_PX: f32 = 500.0;
        self.round.effects.blast(at, radius, colour);
        let nearness = 1.0 - at.distance(self.round.position) / FELT_WITHIN_PX;
        self.round.effects.shake(10.0 * nearness.max(0.0));
        self.sound_at(sounds, Cue::Blast, at);
    }
}

fn health_pct(kind: ThingKind) -> u8 {
    match kind {
        ThingKind::Raider { health_pct, .. } | ThingKind::Robot { health_pct, .. } => health_pct,
        _ => 0,
    }
}

/// A larger robot has a deeper voice.
fn voice(speech: Speech, group: Group) -> (Cue, f32) {
    let cue = match speech {
        Speech::Idle => Cue::RobotIdle,
        Speech::Greeting => Cue::RobotGreets,
        Speech::Attacked => Cue::RobotAttacked,
        Speech::Death => Cue::RobotDies,
    };
    (cue, [1.25, 0.95, 0.7][group.index()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scoring_and_stealing_by_each_side_have_their_own_sounds() {
        let heard_by_ember =
            |team, points, cause| score_cue(&ScoreChange { team, points, cause }, Team::Ember);
        assert_eq!(heard_by_ember(Team::Ember, 1, Cause::Collected), Cue::WeScore);
        assert_eq!(heard_by_ember(Team::Frost, 30, Cause::Captured), Cue::TheyScore);
        assert_eq!(heard_by_ember(Team::Frost, -1, Cause::Stolen), Cue::WeSteal);
        assert_eq!(heard_by_ember(Team::Ember, -1, Cause::Stolen), Cue::TheySteal);
    }
}
