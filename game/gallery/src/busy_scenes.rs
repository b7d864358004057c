//! The scenes that are most expensive to draw, which play by themselves.

use std::sync::Arc;

use gloam_bots::{Bot, RaidBot, Roamer};
use gloam_client::Raid;
use gloam_link::LinkSpec;
use gloam_protocol::Mode;
use gloam_rules::robots::{Group, Team};
use gloam_rules::units::{px, secs};
use gloam_rules::{Angle, MAX_SEATS, Seat, Tuning};

use super::OfflineGame;
use super::autopilot::{Autopilot, Pilot};
use super::scenes::bring_storm_near;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BusyScene {
    /// Sixteen players, eight monsters and four chests in one hall, at the wall of the storm.
    Crowd,
    /// A walk through new ground, in a cave of this side.
    Trek { map_tiles: u32 },
    /// Sixteen players fight among one group of robots.
    Brawl,
}

impl BusyScene {
    pub fn start(self, egui: &egui::Context) -> OfflineGame {
        let mode = if self == Self::Brawl { Mode::Robots } else { Mode::Extraction };
        let mut config = OfflineGame::config();
        config.tuning = Arc::new(self.tuning());
        let mut game = OfflineGame::on_server(config, mode, LinkSpec::PERFECT, egui);
        let pilot = match self {
            Self::Crowd => crowd(&mut game),
            Self::Trek { .. } => {
                game.stage_round(|mut stage, _| _ = stage.keep_peace());
                Pilot::Explorer(Box::new(Bot::new(1)))
            }
            Self::Brawl => brawl(&mut game),
        };
        game.autopilot = Some(Autopilot::new(pilot));
        game.play(20);
        game
    }

    /// A tuning in which nobody dies or leaves while the scene is watched.
    fn tuning(self) -> Tuning {
        const CRAWL_PX_PER_S: i32 = 16;
        let mut tuning = Tuning::default();
        if let Self::Trek { map_tiles } = self {
            return tuning.with_map_tiles(map_tiles).unwrap_or_default();
        }
        tuning.movement.walk_px_per_s = CRAWL_PX_PER_S;
        tuning.movement.sprint_px_per_s = CRAWL_PX_PER_S;
        tuning.round.length_ticks = secs(3600);
        tuning.round.danger_fill_ticks = secs(600);
        tuning.round.portal_interval_ticks = secs(3600);
        tuning.raider.health_points = 2000;
        tuning.raider.ammo_bolts = 255;
        tuning.robot.a_health_points = 2000;
        tuning
    }
}

fn crowd(game: &mut OfflineGame) -> Pilot {
    const TO_THE_STORM_PX: i32 = 420;
    let hall = game.stage_round(|mut stage, _| stage.crowd());
    bring_storm_near(game, hall, TO_THE_STORM_PX);
    Pilot::Roamer(Roamer::new(1).leashed_to(hall))
}

fn brawl(game: &mut OfflineGame) -> Pilot {
    if let Some(arena) = game.client().round::<Raid>().map(|raid| Arc::clone(&raid.arena)) {
        let middle = arena.base(Team::Frost).area(Group::A);
        game.stage_match(|mut stage, _| {
            for seat in (0..MAX_SEATS as u8).map(Seat) {
                let wanted = middle + Angle(seat.0 * 16).vector(px(210));
                stage.place(seat, arena.map().flight_end(middle, wanted).tile().centre());
            }
        });
    }
    Pilot::Raider(Box::new(RaidBot::new(1)))
}
