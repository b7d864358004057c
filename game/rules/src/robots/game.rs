//! [`Match`]: the state of a match, who is in it, and the order of its tick.

mod deed_log;
mod disguising;
mod pickup;
mod reactor;
mod robot_squad;
mod shooting;
mod staging;
mod stepping;
mod teams;
#[cfg(test)]
mod tests;
mod viewing;

use std::sync::Arc;

use rand::seq::IndexedRandom;

use self::deed_log::DeedLog;
use self::pickup::Pickup;
use self::reactor::Reactor;
use self::robot_squad::RobotSquad;
use self::shooting::{Bolt, Target};
pub use self::staging::Staging;
use self::stepping::SettledSeats;
pub use self::viewing::Overview;
use super::member::Member;
use super::score::Score;
use super::{Arena, Kit, Step, Team};
use crate::chance::{SeededRng, seeded};
use crate::geometry::Vec2;
use crate::input::{Input, MAX_SEATS, Seat};
use crate::thing::ThingIds;
use crate::tuning::Tuning;
use crate::verdict::Verdict;

/// An event that only the server sees. Everything that a player needs is in their sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The bolt with this [number](super::Shot::number) struck a player.
    Hit {
        shooter: Seat,
        shot: u8,
        victim: Seat,
        /// The hit did no damage, because the victim had died, phased or reached their spawn room
        /// since the shooter saw them.
        too_late: bool,
        /// Where the shooter saw the victim.
        victim_at: Vec2,
    },
    /// The bolt with this number hurt a player, by striking them or by its splash.
    Harm {
        shooter: Seat,
        shot: u8,
        victim: Seat,
        /// How far the bolt had flown.
        flown_px: i32,
    },
    Kill {
        shooter: Seat,
        victim: Seat,
    },
    Won(Team),
}

pub struct Match {
    arena: Arc<Arena>,
    tuning: Arc<Tuning>,
    seats: [Option<Member>; MAX_SEATS],
    scores: [Score; 2],
    squads: [RobotSquad; 2],
    reactors: [Reactor; 2],
    bolts: Vec<Bolt>,
    pickups: Vec<Pickup>,
    elapsed_ticks: u32,
    winner: Option<Team>,
    ids: ThingIds,
    rng: SeededRng,
    events: Vec<Event>,
    verdicts: Vec<Verdict>,
    deed_log: DeedLog,
    /// A buffer for what one bolt hits in one tick. It is empty between uses.
    victims: Vec<Target>,
}

impl Match {
    /// A match with nobody in it yet.
    pub fn new(arena: Arc<Arena>, tuning: Arc<Tuning>, seed: u64) -> Self {
        let mut ids = ThingIds::default();
        Self {
            seats: Default::default(),
            scores: Default::default(),
            squads: Team::BOTH.map(|team| RobotSquad::new(team, &arena, &mut ids, &tuning)),
            reactors: Team::BOTH
                .map(|team| Reactor::new(ids.fresh(), arena.base(team).capture_point)),
            arena,
            tuning,
            bolts: Vec::new(),
            pickups: Vec::new(),
            elapsed_ticks: 0,
            winner: None,
            ids,
            rng: seeded(seed),
            events: Vec::new(),
            verdicts: Vec::new(),
            deed_log: DeedLog::default(),
            victims: Vec::new(),
        }
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.arena
    }

    pub fn elapsed_ticks(&self) -> u32 {
        self.elapsed_ticks
    }

    pub fn winner(&self) -> Option<Team> {
        self.winner
    }

    /// A player's team, or `None` for an empty seat.
    pub fn team_of(&self, seat: Seat) -> Option<Team> {
        self.member(seat).map(|member| member.raider.team)
    }

    /// The events of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The verdicts of the last tick.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// Seats a player on the smaller team, or returns `None` if every seat is taken.
    pub fn join(&mut self, kit: Kit) -> Option<Seat> {
        self.join_team(kit, self.smaller_team().0)
    }

    pub fn join_team(&mut self, kit: Kit, team: Team) -> Option<Seat> {
        let seat = all_seats().find(|&seat| self.member(seat).is_none())?;
        self.seats[seat.index()] = Some(Member::new(seat, kit, self.elapsed_ticks, &self.tuning));
        self.spawn(seat, team);
        Some(seat)
    }

    /// Frees a seat. A carrier drops the core, and the player's bolts vanish.
    pub fn leave(&mut self, seat: Seat) {
        self.let_go_of_core(seat);
        self.bolts.retain(|bolt| bolt.shooter != seat);
        for bolt in &mut self.bolts {
            if let Some(is_victim) = bolt.victims.get_mut(seat.index()) {
                *is_victim = false;
            }
        }
        self.close_deeds_of(seat);
        if let Some(place) = self.seats.get_mut(seat.index()) {
            *place = None;
        }
    }

    /// How long a player who left now would have to stay out, so that rejoining gains them nothing.
    /// Outside the spawn room, leaving costs as much as dying.
    pub fn reentry_ticks(&self, seat: Seat) -> u32 {
        let Some(Member { raider, respawn_tick, .. }) = self.member(seat) else { return 0 };
        let recharge_ticks = u32::from(raider.ability_cooldown_ticks);
        match respawn_tick {
            Some(tick) => tick.saturating_sub(self.elapsed_ticks),
            None if raider.is_in_spawn_room(&self.arena) => recharge_ticks,
            None => recharge_ticks.max(self.tuning.raider.respawn_ticks),
        }
    }

    /// Keeps a player who has just spawned knocked out for this long.
    pub fn delay_spawn(&mut self, seat: Seat, ticks: u32) {
        let respawn_tick = self.elapsed_ticks + ticks;
        if let Some(member) = self.member_mut(seat).filter(|_| ticks > 0) {
            member.knock_out(respawn_tick);
        }
    }

    /// Resets a player's press counters. Call it for a new connection, which counts its presses
    /// from zero.
    pub fn restart_presses(&mut self, seat: Seat) {
        if let Some(member) = self.member_mut(seat) {
            member.timeline.forget_input();
            member.drop_presses_seen = 0;
            member.raider.primary_presses_seen = 0;
            member.raider.ability_presses_seen = 0;
        }
    }

    /// Asks for a kit. The change takes effect when the player is next in their spawn room.
    pub fn choose_kit(&mut self, seat: Seat, kit: Kit) {
        if let Some(member) = self.member_mut(seat) {
            member.wanted_kit = kit;
        }
    }

    /// An input with which a player stands and presses nothing.
    pub fn idle_input(&self, seat: Seat) -> Input {
        self.member(seat).map_or_else(Input::default, |member| Input {
            aim: member.timeline.last_input().aim,
            primary_presses: member.raider.primary_presses_seen,
            ability_presses: member.raider.ability_presses_seen,
            drop_presses: member.drop_presses_seen,
            ..Input::default()
        })
    }

    /// Advances one tick in which no input is late. `inputs` is indexed by seat, and players beyond
    /// its end stand still.
    pub fn tick(&mut self, inputs: &[Input]) {
        let input =
            |seat: usize| inputs.get(seat).copied().unwrap_or(self.idle_input(Seat(seat as u8)));
        let steps: [Step; MAX_SEATS] = std::array::from_fn(|seat| input(seat).into());
        self.advance(|seat| &steps[seat.index()..][..1]);
    }

    /// Advances one tick. `steps` returns the steps that have arrived for a seat, oldest first.
    ///
    /// After the win, players still move as their clients predict, but nothing else does.
    pub fn advance<'a>(&mut self, steps: impl Fn(Seat) -> &'a [Step]) {
        self.elapsed_ticks += 1;
        self.events.clear();
        self.verdicts.clear();
        self.deed_log.begin_tick();
        let mut on_time = SettledSeats::at(self.elapsed_ticks);
        for seat in all_seats() {
            if self.move_member(seat, steps(seat)) {
                on_time = on_time.with(seat);
            }
        }
        if self.winner.is_none() {
            self.play(on_time);
        }
        for seat in all_seats() {
            self.update_disguise(seat);
        }
        self.update_aliases();
        self.seats.iter_mut().flatten().for_each(Member::record_exposure);
        self.tell_deeds();
    }

    fn play(&mut self, on_time: SettledSeats) {
        self.even_teams();
        Team::BOTH.into_iter().for_each(|team| self.move_robots(team));
        self.heal_near_robots();
        self.fly_bolts();
        Team::BOTH.into_iter().for_each(|team| self.drop_cores_and_respawn(team));
        self.remove_vanished_pickups();
        self.collect_pickups(on_time);
        Team::BOTH.into_iter().for_each(|team| self.run_reactor(team, on_time));
        self.check_for_winner();
    }

    fn spawn(&mut self, seat: Seat, team: Team) {
        let tile = self.arena.base(team).spawn_room.choose(&mut self.rng);
        if let (Some(member), Some(tile)) = (&mut self.seats[seat.index()], tile) {
            member.spawn(team, tile.centre(), &self.tuning);
        }
    }

    /// A team wins when it has reached the target and leads. If both reach it with equal scores,
    /// the next point decides.
    fn check_for_winner(&mut self) {
        let points = |team: Team| self.scores[team.index()].points;
        self.winner = Team::BOTH.into_iter().find(|&team| {
            points(team) >= self.tuning.reactor.target_points && points(team) > points(team.other())
        });
        if let Some(team) = self.winner {
            self.bolts.clear();
            self.squads.iter_mut().for_each(RobotSquad::halt);
            self.events.push(Event::Won(team));
        }
    }

    fn member(&self, seat: Seat) -> Option<&Member> {
        self.seats.get(seat.index())?.as_ref()
    }

    fn member_mut(&mut self, seat: Seat) -> Option<&mut Member> {
        self.seats.get_mut(seat.index())?.as_mut()
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.seats.iter().flatten()
    }
}

fn all_seats() -> impl Iterator<Item = Seat> {
    (0..MAX_SEATS as u8).map(Seat)
}
