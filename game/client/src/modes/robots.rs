//! A match of Robot Destruction, as one player has it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick, View, push_bounded};
use gloam_protocol::robots::{RoomReply, RoomRequest, RoomSetup, ScoreRow};
use gloam_protocol::{Robots, Synced};
use gloam_rules::robots::{Arena, Deed, Shot, Sight, Thing, ThingKind};
use gloam_rules::{Flight, Inbound, Seat, TICK_HZ, ThingId};

use super::ClientMode;
use crate::inbound::{InboundFlights, InboundRules, Missile};
use crate::invalid;
use crate::own_path::OwnPath;
use crate::plane::in_px;
use crate::scene_thing::{SceneThing, others};
use crate::state::{Stage, Welcome};

const MAX_FEED: usize = 16;

#[derive(Clone)]
pub struct Scene {
    /// The newest snapshot, with the player as predicted.
    pub sight: Sight,
    pub position_px: [f32; 2],
    /// Where the newest snapshot has the player.
    pub server_position_px: [f32; 2],
    pub elapsed_s: f32,
    /// Others a little in the past, and the player's own bolts and the enemy's in the present.
    pub things: Vec<SceneThing<Thing>>,
}

/// Where a bolt ended on this player's screen. The server's verdict is in the sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub shot: Shot,
    /// `None` for a wall, or the end of its range.
    pub target: Option<Thing>,
    pub position_px: [f32; 2],
}

/// Running totals of the player's bolts that the server says have struck a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HitCounts {
    pub judged: u32,
    /// Those that had missed on this screen.
    pub unseen: u32,
}

/// Running totals of the damage that the player has dealt and taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HarmCounts {
    /// The player's bolts that struck a player on this screen, and those that then did damage.
    pub screen_hits: u32,
    pub harmful_hits: u32,
    /// The enemy's bolts that the server says have hurt the player.
    pub wounds: u32,
    /// The ids of the last few of those, each at its number modulo the length.
    pub wounding_bolts: [u32; 8],
}

impl HarmCounts {
    fn note_wound(&mut self, bolt: ThingId) {
        self.wounding_bolts[self.wounds as usize % self.wounding_bolts.len()] = bolt.0;
        self.wounds += 1;
    }

    /// The bolts that have hurt the player since `before`.
    pub fn wounds_since(&self, before: &Self) -> impl Iterator<Item = ThingId> {
        let numbers = (before.wounds..self.wounds).rev().take(self.wounding_bolts.len());
        numbers
            .map(|number| ThingId(self.wounding_bolts[number as usize % self.wounding_bolts.len()]))
    }
}

#[derive(Clone)]
struct OwnBolt {
    shot: Shot,
    fired: Tick,
    flight: Flight,
    /// The age of the next stretch of its path to check for a hit.
    unchecked_ticks: u32,
}

#[derive(Clone)]
pub struct Raid {
    pub arena: Arc<Arena>,
    pub seat: Seat,
    pub hits: HitCounts,
    /// `None` in a replay from before these were recorded.
    pub harm: Option<HarmCounts>,
    /// The newest deeds, oldest first, each with its number from 1.
    pub feed: VecDeque<(u32, Deed)>,
    /// As it was when last asked for.
    pub scoreboard: Arc<[ScoreRow]>,
    bolts: Vec<OwnBolt>,
    /// By a shot's number, whether it struck a player on this screen.
    was_seen_to_strike: [bool; 256],
    last_shot_to_strike: Option<u8>,
    hits_landed: u8,
    path: OwnPath,
    enemy_bolts: InboundFlights<ThingKind>,
}

impl Raid {
    pub fn new(arena: Arc<Arena>, seat: Seat) -> Self {
        Self {
            arena,
            seat,
            hits: HitCounts::default(),
            harm: Some(HarmCounts::default()),
            feed: VecDeque::new(),
            scoreboard: Arc::default(),
            bolts: Vec::new(),
            was_seen_to_strike: [false; _],
            last_shot_to_strike: None,
            hits_landed: 0,
            path: OwnPath::default(),
            enemy_bolts: InboundFlights::default(),
        }
    }

    /// Flies the player's own bolts on to the last tick, past things as they are drawn.
    fn fly_bolts(&mut self, replica: &Replica<Robots>, now: Duration, impacts: &mut Vec<Impact>) {
        let (last_tick, raider) = replica.predicted();
        // A correction can undo shots, such as those fired before the news of one's own death.
        self.bolts.retain(|bolt| raider.shots_fired.wrapping_sub(bolt.shot.number) as i8 >= 0);
        if self.bolts.iter().all(|bolt| (last_tick - bolt.fired) < bolt.unchecked_ticks as i32) {
            return;
        }
        let things = others(replica, now);
        let progress = replica.own(now).progress;
        let hit_px = replica.follower().game().tuning.raider.bolt_hit_px;
        self.bolts.retain_mut(|bolt| {
            let age_ticks = (last_tick - bolt.fired) as f32 + progress;
            let Some(impact) = bolt.fly(age_ticks, &things, hit_px) else { return true };
            let is_raider = |target: Thing| matches!(target.kind, ThingKind::Raider { .. });
            let has_struck = impact.target.is_some_and(is_raider);
            self.was_seen_to_strike[usize::from(impact.shot.number)] = has_struck;
            self.harm.get_or_insert_default().screen_hits += u32::from(has_struck);
            impacts.push(impact);
            false
        });
    }

    /// Compares the newest snapshot's word on the player's hits with what they saw.
    fn count_hits(&mut self, replica: &Replica<Robots>) {
        let sight = replica.follower().game().read(replica.follower().newest().1);
        let struck = sight.last_shot_to_strike;
        if let Some(shot) = struck.filter(|_| struck != self.last_shot_to_strike) {
            self.hits.judged += 1;
            let was_seen = self.was_seen_to_strike[usize::from(shot)];
            let did_damage = sight.hits_landed != self.hits_landed;
            self.hits.unseen += u32::from(!was_seen);
            self.harm.get_or_insert_default().harmful_hits += u32::from(was_seen && did_damage);
        }
        self.last_shot_to_strike = struck;
        self.hits_landed = sight.hits_landed;
    }
}

impl ClientMode for Raid {
    type Game = Robots;
    type Setup = RoomSetup;
    type Request = RoomRequest;
    type Reply = RoomReply;
    type Scene = Scene;
    type Event = Impact;

    fn begin(setup: RoomSetup, welcome: &Welcome) -> Result<(Self, Robots), String> {
        let arena = Arc::new(Arena::parse(&setup.arena).map_err(|error| invalid("arena", error))?);
        Ok((Self::new(arena.clone(), setup.seat), Robots { arena, tuning: welcome.tuning.clone() }))
    }

    fn on_reply(&mut self, reply: RoomReply, _: &mut Vec<Impact>) -> Option<Stage> {
        match reply {
            RoomReply::News(deed) => {
                let number = self.feed.back().map_or(1, |last| last.0.saturating_add(1));
                push_bounded(&mut self.feed, MAX_FEED, (number, deed));
            }
            RoomReply::Scoreboard(rows) => self.scoreboard = rows.into(),
            RoomReply::MatchOver(result) => return Some(Stage::MatchOver(result.into())),
        }
        None
    }

    fn supersedes(newer: &RoomRequest, older: &RoomRequest) -> bool {
        matches!((newer, older), (RoomRequest::ChooseKit(_), RoomRequest::ChooseKit(_)))
            || newer == older
    }

    fn follow(&mut self, replica: &mut Replica<Robots>, now: Duration, impacts: &mut Vec<Impact>) {
        while let Some((fired, shot)) = replica.poll_effect() {
            self.was_seen_to_strike[usize::from(shot.number)] = false;
            self.bolts.push(OwnBolt::new(replica.follower().game(), fired, shot));
        }
        self.fly_bolts(replica, now, impacts);
        self.count_hits(replica);
        self.path.follow(replica, now, |raider| (raider.body, raider.exposure()));
        for bolt in self.enemy_bolts.follow(replica, &self.path, now) {
            self.harm.get_or_insert_default().note_wound(bolt);
        }
    }

    fn scene(&self, replica: &Replica<Robots>, now: Duration) -> Scene {
        let game = replica.follower().game();
        let own = replica.own(now);
        let last_tick = replica.predicted().0;
        let (newest_tick, newest) = replica.follower().newest();
        let mut things = others(replica, now);
        self.enemy_bolts.draw::<Robots>(&mut things, own.position_px, now);

        let leaving = own.effect.map(|shot| OwnBolt::new(game, last_tick + 1, shot));
        things.extend(self.bolts.iter().chain(&leaving).map(|bolt| {
            let kind =
                ThingKind::Bolt { team: bolt.shot.team, heavy: bolt.shot.heavy, inbound: None };
            let age_ticks = ((last_tick - bolt.fired) as f32 + own.progress).max(0.0);
            SceneThing::in_flight(kind, bolt.fired, &bolt.flight, age_ticks)
        }));

        let sight = game.sight_in(newest, newest_tick, own.state);
        Scene {
            position_px: own.position_px,
            server_position_px: Robots::in_px(newest.own.position),
            elapsed_s: sight.elapsed_ticks as f32 / TICK_HZ as f32,
            sight,
            things,
        }
    }
}

impl InboundRules<ThingKind> for Robots {
    fn inbound(kind: &ThingKind) -> Option<Inbound> {
        if let ThingKind::Bolt { inbound, .. } = *kind { inbound } else { None }
    }

    fn missile(&self, thing: &Thing) -> Option<Missile> {
        let ThingKind::Bolt { team, heavy, .. } = thing.kind else { return None };
        let shot =
            Shot { number: 0, team, origin: thing.position, aim: thing.velocity.angle(), heavy };
        let rules = &self.tuning.raider;
        Some(Missile {
            flight: shot.flight(&self.arena, &self.tuning),
            hit_px: rules.bolt_hit_px,
            splash_px: if heavy { rules.heavy_splash_px } else { 0 },
        })
    }

    fn blocks(other: &ThingKind, flight: &ThingKind) -> bool {
        matches!(*flight, ThingKind::Bolt { team, .. } if other.stops_bolts_of(team))
    }

    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32 {
        self.sight_in(view, tick, self.state_in(view)).elapsed_ticks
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
            // An update comes a little after the tick at which the server looks.
            let since_tick_s = (age_ticks - self.unchecked_ticks as f32) / TICK_HZ as f32;
            let targets = targets.clone().map(|it| (it.thing, it.position_before(since_tick_s)));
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
