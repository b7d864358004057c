//! Pictures of each landmark, and of each guardian in front of its hoard.

use glam::UVec2;
use gloam_engine::Error;
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::extraction::{HoardGuardian, LandmarkKind};
use gloam_rules::taming::Content;
use gloam_rules::{ThingId, Vec2};
use gloam_server::Config;

use super::{OfflineGame, PictureSink, Viewer};

/// The frames that the opening banner takes to fade.
const BANNER_FRAMES: u32 = 330;

pub fn draw(size: UVec2, keep: PictureSink<'_>) -> Result<(), Error> {
    let config = Config { fill: 0, ..OfflineGame::config() };
    let mut viewer = Viewer::of(size, |egui| {
        OfflineGame::on_server(config, Mode::Extraction, LinkSpec::PERFECT, egui)
    })?;
    let hall = viewer.game.stage_round(|mut stage, _| stage.crowd());
    viewer.game.play(BANNER_FRAMES);
    let plain = [LandmarkKind::Spring, LandmarkKind::Beacon, LandmarkKind::Geode];
    let hoards = (0..).zip(Content::built_in().guardians).map(|(guardian, spec)| {
        let hoard_guardian = HoardGuardian { id: ThingId(0), guardian, level: 3 + 8 * guardian };
        (format!("hoard-{}", spec.key), LandmarkKind::Hoard(Some(hoard_guardian)))
    });
    for (name, kind) in
        plain.map(|kind| (kind.name().to_lowercase(), kind)).into_iter().chain(hoards)
    {
        let beside = hall + Vec2::from_px(-240, 80);
        viewer.game.stage_round(|mut stage, seat| _ = stage.clear().place(seat, beside));
        viewer.game.play(40).stage_round(|mut stage, _| _ = stage.add_landmark(kind, hall));
        keep(&name, viewer.settle()?.draw()?);
        if kind == LandmarkKind::Beacon {
            viewer.game.stage_round(|mut stage, seat| {
                _ = stage.place(seat, hall + Vec2::from_px(-50, 20))
            });
            keep("beacon-lit", viewer.settle()?.draw()?);
            viewer.game.play(BANNER_FRAMES);
        }
    }
    Ok(())
}
