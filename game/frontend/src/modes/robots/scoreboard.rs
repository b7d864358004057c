//! Both scores at the bottom centre, with each team's robots and core.

use glam::{Vec2, vec2};
use gloam_engine::{Colour, Face, Quad, TextStyle};
use gloam_rules::robots::{CoreState, Group, ROBOTS_PER_GROUP, ScoreChange, Sight, Standing, Team};

use super::{RobotsView, team_colour};
use crate::art::palette::{AMBER, DANGER, GOOD, MUTED, PARCHMENT};
use crate::modes::hud::{Hud, LABEL, MARGIN, SMALL, clock_text};

const PANEL: Vec2 = vec2(224.0, 80.0);
const FLOAT_SECONDS: f32 = 1.5;
/// A number waits this long for further changes before it floats up, so a steady drain shows as one
/// growing number.
const MERGE_SECONDS: f32 = 0.45;
const COUNTING_HALF_LIFE_SECONDS: f32 = 0.08;

pub struct Scoreboard {
    /// The score shown for each team, which eases toward the true score.
    shown_scores: [f32; 2],
    floating_numbers: Vec<FloatingNumber>,
}

struct FloatingNumber {
    team: Team,
    points: i32,
    colour: Colour,
    age_seconds: f32,
}

impl FloatingNumber {
    fn text(&self) -> String {
        format!("{:+}", self.points)
    }
}

impl Scoreboard {
    pub fn new(sight: &Sight) -> Self {
        Self {
            shown_scores: sight.standings.map(|standing| standing.score.into()),
            floating_numbers: Vec::new(),
        }
    }

    pub fn note(&mut self, change: &ScoreChange, viewer: Team) {
        let colour = if change.is_good_for(viewer) { GOOD } else { DANGER };
        let can_merge = |number: &&mut FloatingNumber| {
            number.team == change.team
                && number.colour == colour
                && number.age_seconds < MERGE_SECONDS
        };
        match self.floating_numbers.iter_mut().find(can_merge) {
            Some(number) => {
                number.points += change.points;
                number.age_seconds = 0.0;
            }
            None => {
                let ScoreChange { team, points, .. } = *change;
                self.floating_numbers.push(FloatingNumber {
                    team,
                    points,
                    colour,
                    age_seconds: 0.0,
                });
            }
        }
    }

    pub fn advance(&mut self, sight: &Sight, seconds: f32) {
        for (shown, standing) in self.shown_scores.iter_mut().zip(&sight.standings) {
            let score = f32::from(standing.score);
            *shown = score + (*shown - score) * (-seconds / COUNTING_HALF_LIFE_SECONDS).exp2();
        }
        self.floating_numbers.iter_mut().for_each(|number| number.age_seconds += seconds);
        self.floating_numbers.retain(|number| number.age_seconds < FLOAT_SECONDS);
    }
}

/// The side of the window that has a team's panel: -1 for left and 1 for right, like the team's
/// base.
fn side_of(team: Team) -> f32 {
    [-1.0, 1.0][team.index()]
}

impl RobotsView {
    pub(super) fn draw_scoreboard(&self, hud: &mut Hud<'_, '_>) {
        let middle = vec2(hud.size.x / 2.0, hud.size.y - MARGIN - PANEL.y / 2.0);
        for team in Team::BOTH {
            self.draw_standing(
                hud,
                team,
                middle + vec2(side_of(team) * (PANEL.x / 2.0 + 8.0), 0.0),
            );
        }
        hud.dial(middle, 24.0, 1.0, AMBER.shaded(0.85));
        hud.text("TO", middle - vec2(0.0, 9.0), TextStyle { size: 10.0, ..SMALL });
        hud.text(&self.tuning.reactor.target_points.to_string(), middle + vec2(0.0, 4.0), LABEL);
        for number in &self.scoreboard.floating_numbers {
            let age =
                (number.age_seconds - MERGE_SECONDS).max(0.0) / (FLOAT_SECONDS - MERGE_SECONDS);
            // A team's gains and losses float up in separate columns.
            let aside = if number.points > 0 { 32.0 } else { 92.0 };
            let at = middle + vec2(side_of(number.team) * aside, -84.0 - 80.0 * age);
            let colour = number.colour.faded((3.0 - age * 3.0).min(1.0));
            hud.text(&number.text(), at, TextStyle::centred(Face::Bold, 26.0, colour));
        }
    }

    fn draw_standing(&self, hud: &mut Hud<'_, '_>, team: Team, centre: Vec2) {
        let standing = &self.sight().standings[team.index()];
        let colour = team_colour(team);
        let pale = colour.mix(Colour::WHITE, 0.5);
        let at = |outward: f32, down: f32| centre + vec2(side_of(team) * outward, down);
        hud.panel(centre, PANEL, colour);
        let name = team.name().to_uppercase();
        let is_own = team == self.team() && !self.is_following;
        let name = if is_own { format!("{name} · YOU") } else { name };
        hud.text(&name, at(-50.0, -27.0), SMALL.coloured(pale));
        let score = self.scoreboard.shown_scores[team.index()];
        let digits = TextStyle::centred(Face::Bold, 38.0, PARCHMENT);
        hud.text(&format!("{score:.0}"), at(-50.0, -1.0), digits);
        let share = score / f32::from(self.tuning.reactor.target_points);
        hud.bar(at(-50.0, 27.0), vec2(76.0, 6.0), share, colour);

        for group in Group::ALL {
            let column = at(50.0, -17.0) + vec2((group.index() as f32 - 1.0) * 33.0, 0.0);
            draw_group(hud, column, standing, group, colour);
        }
        let (timer, timer_colour) = match standing.robots_reset_tick {
            Some(tick) => (format!("Back in {}", clock_text(self.seconds_until(tick))), PARCHMENT),
            None => ("All running".to_owned(), MUTED),
        };
        hud.text(&timer, at(50.0, 26.0), SMALL.coloured(timer_colour));
        draw_core(hud, at(24.0, -PANEL.y / 2.0 - 14.0), standing, colour);
    }
}

/// Draws one group of robots. A shielded group is ringed, and a destroyed one is struck out.
fn draw_group(
    hud: &mut Hud<'_, '_>,
    centre: Vec2,
    standing: &Standing,
    group: Group,
    colour: Colour,
) {
    let living = usize::from(standing.robots_living[group.index()]);
    let is_shielded = standing.is_shielded(group);
    let ink = if living == 0 { MUTED.shaded(0.6) } else { PARCHMENT };
    if is_shielded {
        hud.dial(centre, 13.0, 1.0, super::robot_sprite::SHIELD);
    } else if living > 0 {
        hud.add(
            Quad::rect(centre, Vec2::splat(23.0), colour).down_to(colour.shaded(0.55)).rounded(6.0),
        );
    }
    hud.text(&group.letter().to_string(), centre, LABEL.coloured(ink));
    if living == 0 {
        hud.add(Quad::line(centre + vec2(-8.0, 8.0), centre + vec2(8.0, -8.0), 2.0, ink));
    }
    for robot in 0..ROBOTS_PER_GROUP {
        let pip = centre + vec2((robot as f32 - 1.0) * 8.5, 22.0);
        let lit = Quad::circle(pip, 3.4, colour.mix(Colour::WHITE, 0.3));
        hud.add(if robot < living { lit } else { lit.tinted(MUTED.faded(0.5)).outline(1.0) });
    }
}

fn draw_core(hud: &mut Hud<'_, '_>, centre: Vec2, standing: &Standing, colour: Colour) {
    let points = standing.core_points;
    let seconds = standing.core_return_seconds;
    let words = match standing.core {
        CoreState::Absent => return,
        CoreState::Home => "Core at home".to_owned(),
        CoreState::Charging => format!("Being drained: {points}"),
        CoreState::Carried => format!("Carried: {points} · {seconds} s"),
        CoreState::Dropped => format!("Dropped: {points} · {seconds} s"),
    };
    let is_home = standing.core == CoreState::Home;
    let edge = if is_home { colour.shaded(0.6) } else { AMBER.mix(Colour::WHITE, hud.pulse(1.5)) };
    let style = TextStyle { size: 13.0, ..LABEL.coloured(if is_home { MUTED } else { PARCHMENT }) };
    let width = hud.canvas.text_width(&words, style) + 34.0;
    hud.panel(centre, vec2(width, 22.0), edge);
    hud.gem(centre - vec2(width / 2.0 - 14.0, 0.0), 7.0, colour);
    hud.text(&words, centre + vec2(8.0, 0.0), style);
}

#[cfg(test)]
mod tests {
    use gloam_rules::robots::Cause;

    use super::*;

    #[test]
    fn a_change_floats_up_signed_and_green_only_when_good_for_the_viewer() {
        let mut board = Scoreboard::new(&Sight::default());
        let changes = [(Team::Ember, 5), (Team::Ember, -2), (Team::Frost, 7), (Team::Frost, -3)];
        for (team, points) in changes.into_iter().chain([(Team::Ember, 1)]) {
            let cause = if points < 0 { Cause::Stolen } else { Cause::Collected };
            board.note(&ScoreChange { team, points, cause }, Team::Ember);
        }
        let shown: Vec<_> =
            board.floating_numbers.iter().map(|number| (number.text(), number.colour)).collect();
        let expected = [("+6", GOOD), ("-2", DANGER), ("+7", DANGER), ("-3", GOOD)];
        assert_eq!(shown, expected.map(|(text, colour)| (text.to_owned(), colour)));
        board.advance(&Sight::default(), FLOAT_SECONDS);
        assert!(board.floating_numbers.is_empty());
    }

    #[test]
    fn a_steady_drain_is_one_growing_number() {
        let mut board = Scoreboard::new(&Sight::default());
        for _ in 0..40 {
            board.note(
                &ScoreChange { team: Team::Ember, points: -1, cause: Cause::Stolen },
                Team::Ember,
            );
            board.advance(&Sight::default(), 0.1);
        }
        assert_eq!(
            Vec::from_iter(board.floating_numbers.iter().map(FloatingNumber::text)),
            ["-40"]
        );
    }
}
