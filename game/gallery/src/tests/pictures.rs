//! A round and a match, against reference pictures.

use glam::{UVec2, uvec2};
use gloam_client::Run;
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::Vec2;
use gloam_rules::extraction::Temper;
use gloam_rules::robots::{Arena, Group, Team};
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::units::secs;
use gloam_server::Config;

use super::look;
use super::reference::{TOLERATED_SHARE, assert_matches, differing_share, shrunk};
use crate::{OfflineGame, Viewer};

const SIZE: UVec2 = uvec2(640, 360);

/// A game without bots, so that tuning the bots changes no picture.
fn alone_in(mode: Mode) -> Viewer {
    let config = Config { fill: 0, ..OfflineGame::config() };
    Viewer::of(SIZE, |egui| OfflineGame::on_server(config, mode, LinkSpec::PERFECT, egui)).unwrap()
}

#[test]
fn rounds_look_like_their_references_and_not_with_a_monster_missing() {
    let picture_with = |monsters: u16| {
        let mut viewer = alone_in(Mode::Extraction);
        viewer.game.stage_round(|mut stage, _| _ = stage.roam().skip_to(secs(301)));
        let portal = viewer.game.play(10).client().sight::<Run>().unwrap().portals[0];
        let map = viewer.game.client().round::<Run>().unwrap().map.clone();
        let near = |x, y| map.nearest_floor(portal + Vec2::from_px(x, y)).unwrap().centre();
        viewer.game.stage_round(|mut stage, seat| {
            stage.place(seat, near(-160, 80));
            for (species, x) in (0..monsters).zip([-400, 160]) {
                stage.add_monster(
                    Wild::new(SpeciesId(species + 14), 9),
                    Temper::Placid,
                    near(x, 0),
                );
            }
        });
        viewer.game.play(300);
        look(&mut viewer)
    };
    let picture = picture_with(2);
    assert_matches("round", &picture);
    assert!(differing_share(&shrunk(&picture), &shrunk(&picture_with(1))) > TOLERATED_SHARE);
}

#[test]
fn matches_look_like_their_references() {
    let mut viewer = alone_in(Mode::Robots);
    let place = Arena::built_in().base(Team::Ember).area(Group::C) + Vec2::from_px(0, 80);
    viewer.game.stage_match(|mut stage, seat| _ = stage.place(seat, place).award(Team::Ember, 120));
    viewer.game.play(100);
    assert_matches("match", &look(&mut viewer));
}
