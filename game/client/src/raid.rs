//! A match of Robot Destruction, as one player has it.

use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Game, Tick};
use gloam_protocol::{Player, Robots, Synced};
use gloam_rules::robots::{Arena, Shot, Sight, Thing, ThingKind};
use gloam_rules::{Flight, Seat, TICK_HZ, ThingId};

use crate::live::{Live, SceneThing, in_px};

/// Others are drawn up to this far from where they were, so a closer call is left to the server.
const GRAZE_PX: i32 = 3;

/// All that is drawn of a match at one moment.
pub struct RaidScene {
    /// The newest snapshot, with the player as predicted.
    pub sight: Sight,
    pub position_px: [f32; 2],
    /// Where the newest snapshot has the player.
    pub server_position_px: [f32; 2],
    pub elapsed_s: f32,
    /// Others a little in the past, and the player's own bolts in the present.
    pub things: Vec<SceneThing<Thing>>,
    /// The player's own bolts that have ended since the last scene.
    pub impacts: Vec<Impact>,
}

/// Where a bolt ended on this player's screen. The server's verdict is in the sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub shot: Shot,
    /// `None` for a wall, or the end of its range.
    pub target: Option<ThingId>,
    pub position_px: [f32; 2],
}

struct OwnBolt {
    shot: Shot,
    fired: Tick,
    flight: Flight,
    /// The age of the next stretch of its path to check for a hit.
    unchecked_ticks: u32,
}

pub struct Raid {
    pub arena: Arc<Arena>,
    pub seat: Seat,
    /// By seat.
    pub roster: Vec<Option<Player>>,
    pub(crate) live: Live<Robots>,
    bolts: Vec<OwnBolt>,
}

impl Raid {
    pub(crate) fn new(game: Robots, start: Tick, seat: Seat) -> Self {
        let (arena, live) = (game.arena.clone(), Live::new(game, start));
        Self { arena, seat, roster: Vec::new(), live, bolts: Vec::new() }
    }

    pub(crate) fn scene(&mut self, now: Duration) -> Option<RaidScene> {
        let replica = self.live.replica.as_mut()?;
        replica.update(now);
        while let Some((fired, shot)) = replica.poll_effect() {
            self.bolts.push(OwnBolt::new(&self.live.game, fired, shot));
        }

        let (game, replica) = (&self.live.game, self.live.replica.as_ref()?);
        let (own, last_tick) = (replica.own(now), replica.predicted().0);
        let (newest_tick, newest) = replica.newest();
        let mut things = self.live.things(&replica.others(now), newest);

        let age_ticks = |bolt: &OwnBolt| ((last_tick - bolt.fired) as f32 + own.progress).max(0.0);
        // A correction can undo shots, such as those fired before the news of one's own death.
        let shots_fired = replica.predicted().1.shots_fired;
        self.bolts.retain(|bolt| shots_fired.wrapping_sub(bolt.shot.number) as i8 >= 0);
        let (mut impacts, hit_px) = (Vec::new(), game.tuning.raider.bolt_hit_px - GRAZE_PX);
        self.bolts.retain_mut(|bolt| {
            let impact = bolt.fly(age_ticks(bolt), &things, hit_px.max(0));
            impacts.extend(impact);
            impact.is_none()
        });
        let leaving = own.effect.map(|shot| OwnBolt::new(game, last_tick + 1, shot));
        things.extend(self.bolts.iter().chain(&leaving).map(|bolt| {
            let kind = ThingKind::Bolt { team: bolt.shot.team, heavy: bolt.shot.heavy };
            SceneThing::in_flight(kind, bolt.fired, &bolt.flight, age_ticks(bolt))
        }));

        let sight = game.sight_in(newest, newest_tick, own.state);
        Some(RaidScene {
            position_px: own.position_px,
            server_position_px: Robots::in_px(newest.own.position),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            sight,
            things,
            impacts,
        })
    }
}

impl OwnBolt {
    fn new(game: &Robots, fired: Tick, shot: Shot) -> Self {
        Self { shot, fired, flight: shot.flight(&game.arena, &game.tuning), unchecked_ticks: 0 }
    }

    /// Checks its path up to `age_ticks` against things as they are drawn, as the server will.
    fn fly(&mut self, age_ticks: f32, drawn: &[SceneThing<Thing>], hit_px: i32) -> Option<Impact> {
        let targets = drawn.iter().filter(|it| it.thing.kind.stops_bolts_of(self.shot.team));
        while self.unchecked_ticks <= age_ticks as u32 {
            // A frame comes a little after the tick at which the server looks.
            let since_tick_s = (age_ticks - self.unchecked_ticks as f32) / TICK_HZ as f32;
            let targets = targets.clone().map(|it| (it.thing.id, it.position_before(since_tick_s)));
            let age_ticks = self.unchecked_ticks;
            let target = self.flight.first_hit(age_ticks, hit_px, targets);
            if target.is_some() || age_ticks >= self.flight.duration_ticks() {
                let position_px = in_px(self.flight.position(age_ticks));
                return Some(Impact { shot: self.shot, target, position_px });
            }
            self.unchecked_ticks += 1;
        }
        None
    }
}
