//! How a match of Robot Destruction ended.

use egui::{Rect, Ui, Vec2, vec2};
use gloam_client::ClientFrame;
use gloam_protocol::Request;
use gloam_protocol::robots::MatchResult;
use gloam_rules::TICK_HZ;
use gloam_rules::robots::{Kit, Team};

use super::modes::{self, Loadout};
use super::portraits::Portraits;
use super::{components, results, scoreboard};
use crate::modes::hud::clock_text;
use crate::modes::robots::team_rgb;
use crate::screens::theme::{
    self, AMBER, DANGER, MUTED, PARCHMENT, Pen, TEAL, body, bold, display,
};

pub fn show(
    ui: &Ui,
    portraits: &mut Portraits,
    client: &ClientFrame,
    requests: &mut Vec<Request>,
    result: &MatchResult,
    loadout: &mut Loadout,
) {
    let (to_camp, again) = theme::centred_panel(ui, "match over", scoreboard::WIDTH, |ui| {
        let colour = match result.winner {
            None => AMBER,
            Some(_) if result.is_victory() => TEAL,
            Some(_) => DANGER,
        };
        results::verdict(ui, result.verdict(), colour);
        let length = clock_text(result.length_ticks as f32 / TICK_HZ as f32);
        ui.label(match result.winner {
            Some(team) => format!("{} won, after {length}.", team.name()),
            None => format!("The scores were level when the server had to stop, after {length}."),
        });
        let (_, both) = ui.allocate_space(vec2(ui.available_width(), 84.0));
        let (west, east) = both.split_left_right_at_fraction(0.5);
        for (team, rect) in Team::BOTH.into_iter().zip([west, east]) {
            side(ui, portraits, result, team, loadout.kit, rect);
        }
        scoreboard::table(ui, client, &result.scoreboard, result.own_seat);
        results::next_step_buttons(ui, client, "Play again")
    });
    if to_camp || again {
        requests.push(Request::DismissResults);
    }
    if again {
        loadout.queue(requests, loadout.kit);
    }
}

fn side(
    ui: &Ui,
    portraits: &mut Portraits,
    result: &MatchResult,
    team: Team,
    kit: Kit,
    rect: Rect,
) {
    let painter = ui.painter();
    let colour = components::rgb(team_rgb(team));
    let squeeze = (rect.width() / 380.0).min(1.0);
    let at = |across: f32, down: f32| rect.center_top() + vec2(across * squeeze, down);
    let kit = if team == result.own_team { kit } else { Kit::default() };
    modes::raider(
        painter,
        portraits,
        kit,
        Some(team),
        Rect::from_center_size(at(-130.0, 42.0), Vec2::splat(84.0)),
    );
    Pen::new(display(26.0), colour).write(painter, at(-76.0, 32.0), team.name());
    if team == result.own_team {
        Pen::new(body(15.0), MUTED).write(painter, at(-76.0, 9.0), "yours");
    }
    let score = result.scores[team.index()];
    let ink = if Some(team) == result.winner { AMBER } else { PARCHMENT };
    Pen::new(bold(46.0), ink).leftward().write(painter, at(170.0, 32.0), score);
    let share = components::share(score, result.scores[0].max(result.scores[1]));
    theme::bar(
        painter,
        Rect::from_center_size(at(47.0, 66.0), vec2(246.0 * squeeze, 10.0)),
        share,
        colour,
    );
}
