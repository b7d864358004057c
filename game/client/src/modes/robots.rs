//! A match of Robot Destruction on the client. One player's part in a match is their *raid*.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use gloam_netcode::{Game, Replica, Tick, View, push_bounded};
use gloam_protocol::robots::{RoomReply, RoomRequest, RoomSetup, ScoreRow};
use gloam_protocol::{Robots, Synced};
use gloam_rules::robots::{Arena, Deed, Shot, Sight, Thing, ThingKind};
use gloam_rules::{Flight, Inbound, Seat, TICK_HZ, ThingId};

use super::client_mode::ClientMode;
use crate::inbound::{InboundFlights, InboundRules, Projectile};
use crate::invalid;
use crate::own_path::OwnPath;
use crate::pixels::{PointPx, in_px};
use crate::scene_thing::{SceneThing, interpolated_things};
use crate::stage::Stage;
use crate::welcome::Welcome;

const MAX_DEEDS_IN_FEED: usize = 16;
const REMEMBERED_WOUNDS: usize = 8;

/// Everything that is drawn of a match at one moment.
#[derive(Clone)]
pub struct Scene {
    /// The sight of the newest snapshot, with the player's own state as predicted.
    pub sight: Sight,
    /// Where the player is drawn.
    pub position_px: PointPx,
    /// The player's position in the newest snapshot.
    pub server_position_px: PointPx,
    pub elapsed_s: f32,
    /// Most things are interpolated, and so drawn a little in the past. The player's own bolts and
    /// the enemy's are drawn at the player's own time.
    pub things: Vec<SceneThing<Thing>>,
}

/// Where one of the player's bolts ended on their screen. The server may judge it otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    pub shot: Shot,
    /// `None` if the bolt met a wall or the end of its range.
    pub target: Option<Thing>,
    pub position_px: PointPx,
}

/// Running totals that compare the server's verdicts on the player's bolts with their screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HitCounts {
    /// The player's bolts that struck another player, according to the server.
    pub judged: u32,
    /// How many of those had missed on the player's screen.
    pub unseen: u32,
}

/// Running totals of the damage that the player has dealt and taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HarmCounts {
    /// The player's bolts that struck another player on their screen.
    pub screen_hits: u32,
    /// How many of those then did damage on the server.
    pub harmful_hits: u32,
    /// The enemy's bolts that hurt the player, according to the server.
    pub wounds: u32,
    /// A ring buffer of the ids of the last of those bolts, indexed by the count of wounds.
    pub wounding_bolts: [u32; REMEMBERED_WOUNDS],
}

impl HarmCounts {
    fn note_wound(&mut self, bolt: ThingId) {
        self.wounding_bolts[self.wounds as usize % REMEMBERED_WOUNDS] = bolt.0;
        self.wounds += 1;
    }

    /// The bolts that have hurt the player since the counts were `earlier`, newest first.
    pub fn wounds_since(&self, earlier: &Self) -> impl Iterator<Item = ThingId> {
        let numbers = (earlier.wounds..self.wounds).rev().take(REMEMBERED_WOUNDS);
        numbers.map(|number| ThingId(self.wounding_bolts[number as usize % REMEMBERED_WOUNDS]))
    }
}

#[derive(Clone)]
pub struct Raid {
    pub arena: Arc<Arena>,
    pub seat: Seat,
    pub hits: HitCounts,
    /// `None` in a replay that does not hold these counts.
    pub harm: Option<HarmCounts>,
    /// The recent kills, thefts and captures, oldest first. Each has a number, counted from 1.
    pub feed: VecDeque<(u32, Deed)>,
    /// The scoreboard as it was when the player last asked for it.
    pub scoreboard: Arc<[ScoreRow]>,
    own_bolts: Vec<OwnBolt>,
    /// Indexed by a shot's number: whether that shot struck a player on this screen.
    struck_on_screen: [bool; 256],
    /// These two are copies from the previous snapshot's sight, by which a new hit is noticed.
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
            own_bolts: Vec::new(),
            struck_on_screen: [false; _],
            last_shot_to_strike: None,
            hits_landed: 0,
            path: OwnPath::default(),
            enemy_bolts: InboundFlights::default(),
        }
    }

    /// Moves the player's own bolts on, and removes those that hit something as it is drawn.
    fn fly_own_bolts(
        &mut self,
        replica: &Replica<Robots>,
        now: Duration,
        impacts: &mut Vec<Impact>,
    ) {
        let (last_tick, raider) = replica.predicted();
        // A correction can undo shots, such as those fired before the player learnt of their death.
        let was_fired =
            |bolt: &OwnBolt| raider.shots_fired.wrapping_sub(bolt.shot.number) as i8 >= 0;
        self.own_bolts.retain(was_fired);
        let is_up_to_date = |bolt: &OwnBolt| last_tick - bolt.fired_tick < bolt.untested_age as i32;
        if self.own_bolts.iter().all(is_up_to_date) {
            return;
        }
        let things = interpolated_things(replica, now);
        let progress = replica.own(now).progress;
        let hit_px = replica.follower().game().tuning.raider.bolt_hit_px;
        self.own_bolts.retain_mut(|bolt| {
            let age_ticks = (last_tick - bolt.fired_tick) as f32 + progress;
            let Some(impact) = bolt.test_up_to(age_ticks, &things, hit_px) else { return true };
            let is_player = |target: Thing| matches!(target.kind, ThingKind::Raider { .. });
            let struck_player = impact.target.is_some_and(is_player);
            self.struck_on_screen[usize::from(impact.shot.number)] = struck_player;
            self.harm.get_or_insert_default().screen_hits += u32::from(struck_player);
            impacts.push(impact);
            false
        });
    }

    /// If the newest snapshot reports a new hit by the player, compares it with what they saw.
    fn count_hits(&mut self, replica: &Replica<Robots>) {
        let (_, newest) = replica.follower().newest();
        let sight = replica.follower().game().read(newest);
        if sight.last_shot_to_strike != self.last_shot_to_strike
            && let Some(shot) = sight.last_shot_to_strike
        {
            let was_seen = self.struck_on_screen[usize::from(shot)];
            let did_damage = sight.hits_landed != self.hits_landed;
            self.hits.judged += 1;
            self.hits.unseen += u32::from(!was_seen);
            self.harm.get_or_insert_default().harmful_hits += u32::from(was_seen && did_damage);
        }
        self.last_shot_to_strike = sight.last_shot_to_strike;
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
        let game = Robots { arena: arena.clone(), tuning: welcome.tuning.clone() };
        Ok((Self::new(arena, setup.seat), game))
    }

    fn on_reply(&mut self, reply: RoomReply, _: &mut Vec<Impact>) -> Option<Stage> {
        match reply {
            RoomReply::News(deed) => {
                let number = self.feed.back().map_or(1, |(last, _)| last.saturating_add(1));
                push_bounded(&mut self.feed, MAX_DEEDS_IN_FEED, (number, deed));
            }
            RoomReply::Scoreboard(rows) => self.scoreboard = rows.into(),
            RoomReply::MatchOver(result) => return Some(Stage::MatchOver(Arc::new(result))),
        }
        None
    }

    fn supersedes(newer: &RoomRequest, older: &RoomRequest) -> bool {
        match newer {
            RoomRequest::ChooseKit(_) => matches!(older, RoomRequest::ChooseKit(_)),
            RoomRequest::ChangeTeam | RoomRequest::Scoreboard => newer == older,
        }
    }

    fn on_replica_changed(
        &mut self,
        replica: &mut Replica<Robots>,
        now: Duration,
        impacts: &mut Vec<Impact>,
    ) {
        while let Some((fired_tick, shot)) = replica.poll_effect() {
            self.struck_on_screen[usize::from(shot.number)] = false;
            self.own_bolts.push(OwnBolt::new(replica.follower().game(), fired_tick, shot));
        }
        self.fly_own_bolts(replica, now, impacts);
        self.count_hits(replica);
        self.path.update(replica, now, |raider| (raider.body, raider.exposure()));
        for wounding_bolt in self.enemy_bolts.update(replica, &self.path, now) {
            self.harm.get_or_insert_default().note_wound(wounding_bolt);
        }
    }

    fn scene(&self, replica: &Replica<Robots>, now: Duration) -> Scene {
        let game = replica.follower().game();
        let own = replica.own(now);
        let mut things = interpolated_things(replica, now);
        self.enemy_bolts.draw::<Robots>(&mut things, own.position_px.into(), now);

        let (last_tick, _) = replica.predicted();
        let being_fired = own.effect.map(|shot| OwnBolt::new(game, last_tick + 1, shot));
        for bolt in self.own_bolts.iter().chain(&being_fired) {
            let Shot { team, heavy, .. } = bolt.shot;
            let kind = ThingKind::Bolt { team, heavy, inbound: None };
            let age_ticks = ((last_tick - bolt.fired_tick) as f32 + own.progress).max(0.0);
            things.push(SceneThing::own_projectile(kind, bolt.fired_tick, &bolt.flight, age_ticks));
        }

        let (newest_tick, newest) = replica.follower().newest();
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

    fn projectile(&self, at_origin: &Thing) -> Option<Projectile> {
        let ThingKind::Bolt { team, heavy, .. } = at_origin.kind else { return None };
        let aim = at_origin.velocity.angle();
        let shot = Shot { number: 0, team, origin: at_origin.position, aim, heavy };
        let tuning = &self.tuning.raider;
        Some(Projectile {
            flight: shot.flight(&self.arena, &self.tuning),
            hit_px: tuning.bolt_hit_px,
            splash_px: if heavy { tuning.heavy_splash_px } else { 0 },
        })
    }

    fn blocks(other: &ThingKind, projectile: &ThingKind) -> bool {
        matches!(*projectile, ThingKind::Bolt { team, .. } if other.stops_bolts_of(team))
    }

    fn elapsed_ticks(&self, view: &View, tick: Tick) -> u32 {
        self.sight_in(view, tick, self.state_in(view)).elapsed_ticks
    }
}

/// A bolt that the player has fired. Snapshots leave it out, and the client predicts it.
#[derive(Clone)]
struct OwnBolt {
    shot: Shot,
    fired_tick: Tick,
    flight: Flight,
    /// The bolt's first age, in ticks, that has yet to be tested for a hit.
    untested_age: u32,
}

impl OwnBolt {
    fn new(game: &Robots, fired_tick: Tick, shot: Shot) -> Self {
        Self { shot, fired_tick, flight: shot.flight(&game.arena, &game.tuning), untested_age: 0 }
    }

    /// Tests the bolt's path up to `age_ticks` against things as they are drawn. The server's lag
    /// compensation will test it against the same positions. Returns the impact if the bolt has ended.
    fn test_up_to(
        &mut self,
        age_ticks: f32,
        drawn: &[SceneThing<Thing>],
        hit_px: i32,
    ) -> Option<Impact> {
        while self.untested_age <= age_ticks as u32 {
            let tested_age = self.untested_age;
            // The server tests at the tick itself, and this runs a little after that tick.
            let seconds_ago = (age_ticks - tested_age as f32) / TICK_HZ as f32;
            let targets = (drawn.iter())
                .filter(|other| other.thing.kind.stops_bolts_of(self.shot.team))
                .map(|other| (other.thing, other.position_before(seconds_ago)));
            let target = self.flight.first_hit(tested_age, hit_px, targets);
            if target.is_some() || tested_age >= self.flight.duration_ticks() {
                let position_px = in_px(self.flight.position(tested_age)).into();
                return Some(Impact { shot: self.shot, target, position_px });
            }
            self.untested_age += 1;
        }
        None
    }
}
