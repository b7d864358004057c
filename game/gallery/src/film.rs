//! The frames of a short film of play: a hunt, a fight, an escape and a raid.

use glam::UVec2;
use gloam_bots::{Bot, RaidBot};
use gloam_client::{Client, Raid, Run};
use gloam_engine::{Error, KeyCode};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::Vec2;
use gloam_rules::extraction::Action;
use gloam_rules::robots::{RobotState, Thing, ThingKind};
use gloam_rules::units::px;

use super::autopilot::{Autopilot, Pilot};
use super::scenes::{approach_portal, enter_glade};
use super::{PictureSink, Viewer};

/// One frame in this many is kept, which makes 12.5 pictures a second.
const FRAMES_A_PICTURE: u32 = 4;

struct FilmRecorder<'a> {
    keep: PictureSink<'a>,
    pictures: u32,
}

impl FilmRecorder<'_> {
    fn shoot(&mut self, viewer: &mut Viewer, pictures: u32) -> Result<(), Error> {
        for _ in 0..pictures {
            viewer.game.play(FRAMES_A_PICTURE);
            viewer.window.run_menus(Vec::new(), |ui| viewer.game.menus(ui));
            (self.keep)(&format!("{:03}", self.pictures), viewer.draw()?);
            self.pictures += 1;
        }
        Ok(())
    }
}

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    let film = &mut FilmRecorder { keep, pictures: 0 };
    let round = || Viewer::new(Mode::Extraction, LinkSpec::PERFECT, size);
    hunt(film, &mut round()?)?;
    escape(film, &mut round()?)?;
    raid(film, &mut Viewer::new(Mode::Robots, LinkSpec::PERFECT, size)?)
}

fn hunt(film: &mut FilmRecorder<'_>, viewer: &mut Viewer) -> Result<(), Error> {
    viewer.game.stage_round(|mut stage, _| _ = stage.keep_peace());
    enter_glade(viewer.game.play(300));
    viewer.settle()?.game.input.set(KeyCode::KeyD, true);
    let is_in_range = |client: &mut Client| {
        client.sight::<Run>().is_none_or(|sight| {
            let ahead = sight.runner.body.position + Vec2::from_px(100, 0);
            sight.things.iter().any(|thing| thing.position.is_within(px(40), ahead))
        })
    };
    while film.pictures < 30 && !is_in_range(viewer.game.client()) {
        film.shoot(viewer, 1)?;
    }
    viewer.game.stage_round(|mut stage, _| _ = stage.allow_fights());
    viewer.game.input.set(KeyCode::KeyD, false);
    viewer.game.input.set(KeyCode::Space, true);
    film.shoot(viewer, 18)?;
    let client = viewer.game.client();
    if let Some(fight) = client.round::<Run>().and_then(|run| run.fight.as_ref()) {
        client.act(Action::Fight { turn: fight.turn, action: fight.sensible_action() });
    }
    film.shoot(viewer, 26)
}

fn escape(film: &mut FilmRecorder<'_>, viewer: &mut Viewer) -> Result<(), Error> {
    viewer.game.stage_round(|mut stage, _| _ = stage.roam());
    approach_portal(&mut viewer.game);
    viewer.game.play(130);
    film.shoot(viewer.settle()?, 4)?;
    viewer.game.autopilot = Some(Autopilot::new(Pilot::Explorer(Box::new(Bot::new(1)))));
    film.shoot(viewer, 15)
}

/// Starts once the player is near an enemy robot that is about to fall.
fn raid(film: &mut FilmRecorder<'_>, viewer: &mut Viewer) -> Result<(), Error> {
    viewer.game.autopilot = Some(Autopilot::new(Pilot::Raider(Box::new(RaidBot::new(1)))));
    viewer.game.play_until(|client| {
        let Some(sight) = client.sight::<Raid>() else { return true };
        let near = |thing: &&Thing| thing.position.is_within(px(380), sight.raider.body.position);
        sight.raider.alive && sight.things.iter().filter(near).any(|thing| {
            matches!(thing.kind, ThingKind::Robot { team, state: RobotState::Fleeing, .. } if team != sight.raider.team)
        })
    });
    viewer.game.stage_match(|mut stage, seat| _ = stage.restore(seat));
    viewer.game.play(60);
    film.shoot(viewer.settle()?, 34)
}
