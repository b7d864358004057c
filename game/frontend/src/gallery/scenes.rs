//! Staged moments of Extraction.

use glam::UVec2;
use gloam_engine::{Error, KeyCode};
use gloam_netcode::link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::Vec2;
use gloam_rules::units::secs;

use super::{Keep, Viewer};

pub fn extraction(size: UVec2, keep: Keep<'_>) -> Result<(), Error> {
    let mut viewer = Viewer::new(Mode::Extraction, LinkSpec::PERFECT, size)?;
    viewer.game.stage_round(|mut stage, _| _ = stage.keep_peace());
    keep("start", viewer.settle()?.draw()?);

    viewer.game.play(250).stage_round(|mut stage, _| stage.crowd());
    viewer.game.play(3);
    keep("crowd", viewer.settle()?.draw()?);

    viewer.game.stage_round(|mut stage, _| _ = stage.skip_to(secs(440)));
    let client = viewer.game.play(10).client();
    let (Some(run), Some(sight)) = (client.run(), client.sight()) else { return Ok(()) };
    let (map, zone) = (run.map.clone(), run.briefing.zone);
    let mut visit = |name, wanted: Vec2, frames| {
        let floor = map.nearest_floor(wanted).map_or(wanted, |tile| tile.centre());
        viewer.game.stage_round(|mut stage, seat| _ = stage.place(seat, floor));
        viewer.game.play(frames);
        viewer.settle()?.draw().map(|picture| keep(name, picture))
    };
    let portal = sight.portals.last().copied().unwrap_or(zone.centre);
    visit("portal", portal + Vec2::from_px(-240, 80), 250)?;
    let edge = zone.centre + Vec2::from_px(sight.zone_radius_px - 560, 0);
    visit("storm-wall", edge, 20)?;
    visit("in-the-storm", Vec2::ZERO, 450)?;
    viewer.game.input.set(KeyCode::KeyM, true);
    viewer.game.play(1);
    keep("map", viewer.draw()?);
    Ok(())
}
