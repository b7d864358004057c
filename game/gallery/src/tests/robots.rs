//! Robot Destruction, from the keys to the picture.

use gloam_client::{Raid, Stage};
use gloam_engine::KeyCode;
use gloam_protocol::Mode;
use gloam_rules::robots::{Kit, Team};

use super::{SMALL, look, mean_colour, viewer};

#[test]
fn a_kit_is_chosen_by_its_number_or_by_stepping() {
    let mut game = viewer(Mode::Robots, "lan", SMALL).game;
    for (key, kit) in [(KeyCode::Digit4, Kit::Shade), (KeyCode::KeyQ, Kit::Striker)] {
        game.input.set(key, true);
        assert_eq!(game.play(15).client().sight::<Raid>().unwrap().raider.kit, kit);
    }
}

#[test]
fn the_arena_stays_behind_the_result() {
    let mut viewer = viewer(Mode::Robots, "lan", SMALL);
    let during = mean_colour(&look(&mut viewer));
    viewer.game.stage_match(|mut stage, _| _ = stage.award(Team::Ember, 300));
    viewer.game.play_until(|client| matches!(client.stage(), Stage::MatchOver(_)));
    let after = mean_colour(&look(&mut viewer));
    assert!(during.distance(after) < 15.0, "{during} then {after}");
}

#[test]
fn a_respawn_far_from_the_knockout_shows_no_dark_frame() {
    let mut viewer = viewer(Mode::Robots, "lan", SMALL);
    let team = viewer.game.client().sight::<Raid>().unwrap().raider.team;
    let far = gloam_rules::robots::Arena::built_in().base(team.other()).capture_point;
    viewer.game.stage_match(|mut stage, seat| _ = stage.place(seat, far));
    viewer.game.play(10);
    viewer.settle().unwrap();
    let is_alive = |client: &mut gloam_client::Client| client.sight::<Raid>().unwrap().raider.alive;
    viewer.game.play_until(|client| !is_alive(client));
    let mut frames_alive = 0;
    while frames_alive < 3 {
        frames_alive += u32::from(is_alive(viewer.game.play(4).client()));
        let picture = viewer.draw().unwrap();
        let ground = gloam_engine::Image::from_fn(60, 40, |x, y| picture.get(190 + x, 70 + y));
        assert!(mean_colour(&ground).length() > 25.0, "{}", mean_colour(&ground));
    }
}
