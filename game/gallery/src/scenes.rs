//! Staged moments of Extraction.

use glam::UVec2;
use gloam_client::Run;
use gloam_engine::{Error, KeyCode};
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::extraction::Temper;
use gloam_rules::taming::Wild;
use gloam_rules::units::{px, secs};
use gloam_rules::{Angle, Biome, Map, Seat, Tile, Vec2};

use super::{OfflineGame, PictureSink, Viewer};

pub fn extraction(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    let mut viewer = Viewer::new(Mode::Extraction, LinkSpec::PERFECT, size)?;
    let mut picture =
        |name, viewer: &mut Viewer| viewer.settle()?.draw().map(|image| keep(name, image));
    viewer.game.stage_round(|mut stage, _| _ = stage.keep_peace());
    picture("start", &mut viewer)?;
    viewer.game.input.set(KeyCode::KeyM, true);
    picture("map-at-the-start", &mut viewer)?;
    viewer.game.input.set(KeyCode::KeyM, false);
    enter_glade(viewer.game.play(250));
    viewer.game.input.set(KeyCode::KeyD, true);
    picture("glade", &mut viewer)?;
    viewer.game.input.set(KeyCode::KeyD, false);
    viewer.game.stage_round(|mut stage, _| stage.crowd());
    viewer.game.play(3);
    picture("crowd", &mut viewer)?;
    viewer.game.stage_round(|mut stage, _| _ = stage.skip_to(secs(300)));
    picture("the-storm-begins", &mut viewer)?;
    approach_portal(&mut viewer.game);
    picture("portal", &mut viewer)?;

    if let Some(far_corner) =
        viewer.game.client().round::<Run>().and_then(|run| run.map.nearest_floor(Vec2::ZERO))
    {
        viewer.game.stage_round(|mut stage, seat| _ = stage.place(seat, far_corner.centre()));
    }
    viewer.game.play(450);
    picture("in-the-storm", &mut viewer)?;
    viewer.game.input.set(KeyCode::KeyM, true);
    picture("map", &mut viewer)
}

/// How much of what a window shows around a tile is floor, in tiles.
fn floor_in_view(map: &Map, tile: Tile) -> usize {
    let view = (-4..=4).flat_map(|dy| (-7..=7).map(move |dx| tile.offset(dx, dy)));
    view.filter(|&tile| map.is_walkable(tile)).count()
}

/// Empties the cave but for a hall among toadstools, with monsters, a chest and another player.
/// The player stands at its west end, and the first monster is due east.
pub fn enter_glade(game: &mut OfflineGame) {
    /// This much floor in view leaves room for walls.
    const FLOOR_TILES: usize = 84;
    let client = game.client();
    let Some((run, content)) = client.round::<Run>().zip(client.content().cloned()) else { return };
    let map = run.map.clone();
    let is_hall =
        |tile: &Tile| (-4..=3).all(|dx| (0..=1).all(|dy| map.is_walkable(tile.offset(dx, dy))));
    let flaws = |&tile: &Tile| {
        let is_home =
            [-8, 2].into_iter().all(|dx| map.biome(tile.offset(dx, 0)) == Biome::Mushroom);
        (!is_home, floor_in_view(&map, tile).abs_diff(FLOOR_TILES))
    };
    let middle = map.floor().filter(is_hall).min_by_key(flaws).map_or(map.middle(), Tile::centre);
    let spot = |x, y| map.nearest_floor(middle + Vec2::from_px(x, y)).map_or(middle, Tile::centre);
    let monsters = [
        ("flarefox", 160, 0),
        ("lampjelly", -400, 240),
        ("puffcap", 80, -160),
        ("prismowl", 400, 160),
    ];
    game.stage_round(|mut stage, seat| {
        stage.clear().place(seat, spot(-240, 0)).place(Seat(seat.0 ^ 1), spot(-560, -160));
        stage.add_chest(content.basic_chain().key.clone(), spot(0, 160));
        for (level, (key, x, y)) in (2..).zip(monsters) {
            if let Some(species) = content.species_id(&key.into()) {
                stage.add_monster(Wild::new(species, level), Temper::Placid, spot(x, y));
            }
        }
    });
    game.play(10);
}

/// Moves the clock on until the storm is about to reach a portal, and the player close to it.
pub fn approach_portal(game: &mut OfflineGame) {
    const TO_THE_STORM_PX: i32 = 620;
    const TO_THE_PLAYER_PX: i32 = 330;
    game.stage_round(|mut stage, _| _ = stage.skip_to(secs(400)));
    let client = game.play(10).client();
    let (Some(run), Some(sight)) = (client.round::<Run>(), client.sight::<Run>()) else { return };
    let map = run.map.clone();
    let zone = run.briefing.zone;
    let is_sheltered =
        |&portal: &Vec2| zone.contains(sight.zone_radius_px - TO_THE_STORM_PX, portal);
    let sheltered = sight.portals.iter().copied().filter(is_sheltered);
    let portal =
        sheltered.max_by_key(|portal| floor_in_view(&map, portal.tile())).unwrap_or(zone.centre);
    let ring = (0..16).map(|step| portal + Angle(step * 16).vector(px(TO_THE_PLAYER_PX)));
    let in_sight = ring.filter(|&place| map.is_clear_between(portal, place));
    let start = in_sight.max_by_key(|place| place.distance_squared(zone.centre)).unwrap_or(portal);
    // Time passes first, so that the storm's warning is gone from the picture.
    game.stage_round(|mut stage, seat| _ = stage.place(seat, start));
    game.play(250);
    bring_storm_near(game, portal, TO_THE_STORM_PX);
}

/// Moves the clock on until the storm's wall is this far beyond a place.
pub fn bring_storm_near(game: &mut OfflineGame, place: Vec2, distance_px: i32) {
    let client = game.client();
    let Some((run, tuning)) = client.round::<Run>().zip(client.tuning()) else { return };
    let zone = run.briefing.zone;
    let wanted = zone.centre.distance(place) + px(distance_px);
    let is_due = |&tick: &u32| px(zone.radius_px(tick, tuning)) <= wanted;
    let tick = (tuning.round.zone_start_ticks..).find(is_due).unwrap_or_default();
    game.stage_round(|mut stage, _| _ = stage.skip_to(tick));
}
