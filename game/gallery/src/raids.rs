//! Staged moments of Robot Destruction.

use glam::UVec2;
use gloam_bots::RaidBot;
use gloam_engine::{Error, InputState, KeyCode};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::Vec2;
use gloam_rules::robots::{Arena, Group, Team};

use super::autopilot::{Autopilot, Pilot};
use super::{BusyScene, OfflineGame, PictureSink, Viewer};

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    let arena = Arena::built_in();
    let home = arena.base(Team::Ember);
    let away = arena.base(Team::Frost);
    let mut viewer = Viewer::new(Mode::Robots, LinkSpec::PERFECT, size)?;
    let mut picture =
        |name, viewer: &mut Viewer| viewer.settle()?.draw().map(|image| keep(name, image));
    picture("start", &mut viewer)?;

    viewer.game.autopilot = Some(Autopilot::new(Pilot::Raider(Box::new(RaidBot::new(1)))));
    viewer.game.play(330);
    picture("midfield", &mut viewer)?;
    viewer.game.autopilot = None;
    viewer.game.input = InputState::default();

    visit(&mut viewer.game, away.area(Group::C), 30);
    picture("shields", &mut viewer)?;
    viewer
        .game
        .stage_match(|mut stage, _| _ = stage.award(Team::Ember, 45).award(Team::Frost, 130));
    visit(&mut viewer.game, away.capture_point + Vec2::from_px(-70, 30), 75);
    picture("charging", &mut viewer)?;
    viewer.game.play(80);
    visit(&mut viewer.game, home.area(Group::B) + Vec2::from_px(100, 0), 30);
    picture("carrying", &mut viewer)?;
    viewer.game.input.set(KeyCode::KeyM, true);
    picture("map", &mut viewer)?;

    let mut viewer = Viewer::of(size, |egui| BusyScene::Brawl.start(egui))?;
    viewer.game.play(300);
    picture("brawl", &mut viewer)
}

fn visit(game: &mut OfflineGame, place: Vec2, frames: u32) {
    game.stage_match(|mut stage, seat| _ = stage.place(seat, place).restore(seat));
    game.play(frames);
}
