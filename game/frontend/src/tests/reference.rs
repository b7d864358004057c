//! Holds pictures to the ones in `references/`, within what drivers differ by.

use std::path::Path;

use glam::{UVec2, Vec3, uvec2};
use gloam_engine::Image;
use gloam_netcode::link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::Vec2;
use gloam_rules::extraction::Temper;
use gloam_rules::robots::{Arena, Group, Team};
use gloam_rules::taming::{SpeciesId, Wild};
use gloam_rules::units::secs;
use gloam_server::Config;

use super::{look, mean_colour};
use crate::gallery::{Rehearsal, Viewer};

pub const SIZE: UVec2 = uvec2(384, 216);
/// Pictures are compared by the mean colours of squares of this side.
const BLOCK_PX: u32 = 6;
/// A square has changed if a channel is this far off, of 255.
const TOLERANCE: f32 = 14.0;
const MAX_CHANGED_BLOCKS: usize = 4;

/// With `GLOAMRUN_BLESS` set, the picture becomes the reference instead.
#[track_caller]
pub fn assert_matches(name: &str, picture: &Image) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tests/references");
    let path = folder.join(format!("{name}.png"));
    if std::env::var_os("GLOAMRUN_BLESS").is_some() {
        picture.save_png(&path).unwrap();
    }
    let changed = changed_blocks(&Image::load_png(&path).unwrap(), picture);
    if changed > MAX_CHANGED_BLOCKS {
        let drawn = std::env::temp_dir().join(format!("gloamrun-{name}.png"));
        picture.save_png(&drawn).unwrap();
        panic!(
            "{changed} squares of {drawn:?} differ from {path:?}. If the new picture is right, run \
             this test again with GLOAMRUN_BLESS=1."
        );
    }
}

fn changed_blocks(expected: &Image, drawn: &Image) -> usize {
    assert_eq!(expected.size(), drawn.size());
    let mean = |image: &Image, block: UVec2| -> Vec3 {
        let corner = block * BLOCK_PX;
        mean_colour(&Image::from_fn(BLOCK_PX, BLOCK_PX, |x, y| {
            image.get(corner.x + x, corner.y + y)
        }))
    };
    let blocks = expected.size() / BLOCK_PX;
    (0..blocks.element_product())
        .map(|i| uvec2(i % blocks.x, i / blocks.x))
        .filter(|&block| {
            (mean(expected, block) - mean(drawn, block)).abs().max_element() > TOLERANCE
        })
        .count()
}

/// Without bots, so that tuning them changes no picture.
fn alone_in(mode: Mode) -> Viewer {
    let config = Config { fill: 0, ..Rehearsal::config() };
    Viewer::of(SIZE, |gpu, egui| Rehearsal::on_server(config, mode, LinkSpec::PERFECT, gpu, egui))
        .unwrap()
}

#[test]
fn a_round_looks_as_it_should_and_not_without_one_of_its_monsters() {
    let picture_with = |monsters: u16| {
        let mut viewer = alone_in(Mode::Extraction);
        viewer.game.stage_round(|mut stage, _| _ = stage.roam().skip_to(secs(301)));
        let portal = viewer.game.play(10).client().sight().unwrap().portals[0];
        let map = viewer.game.client().run().unwrap().map.clone();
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
    assert!(changed_blocks(&picture, &picture_with(1)) > MAX_CHANGED_BLOCKS);
}

#[test]
fn a_match_looks_as_it_should() {
    let mut viewer = alone_in(Mode::Robots);
    let place = Arena::built_in().base(Team::Ember).area(Group::C) + Vec2::from_px(0, 80);
    viewer.game.stage_match(|mut stage, seat| _ = stage.place(seat, place).award(Team::Ember, 120));
    viewer.game.play(100);
    assert_matches("match", &look(&mut viewer));
}

#[test]
fn the_tolerance_forgives_rounding_but_not_a_change_of_light() {
    let picture = look(&mut alone_in(Mode::Robots));
    let changed_by = |change: fn(u8) -> u8| {
        let pixels = picture.pixels.iter().copied().map(change).collect();
        changed_blocks(&picture, &Image { pixels, ..picture })
    };
    assert_eq!(changed_by(|channel| channel ^ 3), 0);
    assert!(changed_by(|channel| channel - channel / 5) > MAX_CHANGED_BLOCKS);
}
