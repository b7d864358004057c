//! A team's Reactor Core, which a thief charges from that team's score and then carries, drops or
//! captures.
//!
//! Points only move between a score and a core, so this code never creates or destroys any.

use super::Match;
use super::stepping::SettledSeats;
use crate::geometry::Vec2;
use crate::input::Seat;
use crate::robots::member::Member;
use crate::robots::{CoreState, Feat, Team, Thing, ThingKind};
use crate::thing::ThingId;
use crate::units::{TICK_HZ, px};

/// This is above any target score, and low enough that no score can overflow.
const MAX_CORE_POINTS: u16 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Custody {
    Home,
    Charging {
        thief: Seat,
        ticks: u32,
    },
    Carried {
        thief: Seat,
    },
    /// The player who dropped the core must step away before they can pick it up again.
    Dropped {
        let_go_by: Option<Seat>,
    },
}

pub(super) struct Reactor {
    id: ThingId,
    custody: Custody,
    return_ticks: u32,
    pub position: Vec2,
    pub points: u16,
}

impl Reactor {
    pub fn new(id: ThingId, capture_point: Vec2) -> Self {
        Self { id, custody: Custody::Home, return_ticks: 0, position: capture_point, points: 0 }
    }

    pub fn state(&self, owners_score: u16) -> CoreState {
        match self.custody {
            Custody::Home if owners_score == 0 => CoreState::Absent,
            Custody::Home => CoreState::Home,
            Custody::Charging { .. } => CoreState::Charging,
            Custody::Carried { .. } => CoreState::Carried,
            Custody::Dropped { .. } => CoreState::Dropped,
        }
    }

    pub fn return_seconds(&self) -> u16 {
        self.return_ticks.div_ceil(TICK_HZ) as u16
    }

    fn thief(&self) -> Option<Seat> {
        match self.custody {
            Custody::Charging { thief, .. } | Custody::Carried { thief } => Some(thief),
            Custody::Home | Custody::Dropped { .. } => None,
        }
    }
}

impl Match {
    pub(super) fn core_as_thing(&self, team: Team) -> Option<Thing> {
        let reactor = &self.reactors[team.index()];
        let state = reactor.state(self.scores[team.index()].points);
        let id = reactor.id;
        let position = reactor.position;
        let kind = ThingKind::ReactorCore { team };
        let thing = Thing { id, position, velocity: Vec2::ZERO, kind };
        (!matches!(state, CoreState::Absent | CoreState::Carried)).then_some(thing)
    }

    pub(super) fn run_reactor(&mut self, owner: Team, on_time: SettledSeats) {
        let reactor = &mut self.reactors[owner.index()];
        if matches!(reactor.custody, Custody::Dropped { .. }) {
            reactor.return_ticks -= 1;
            if reactor.return_ticks == 0 {
                self.empty_core_into(owner, owner);
                return;
            }
        }
        self.handle_core(owner, on_time);
    }

    /// Applies what the settled players do to a core. Charging advances with the thief's own steps,
    /// so it pauses while their inputs are late.
    pub(super) fn handle_core(&mut self, owner: Team, settled: SettledSeats) {
        let lets_go = |member: &Member| {
            (member.drops && settled.has(member.seat)) || !member.raider.may_take_core()
        };
        if let Some(thief) = self.reactors[owner.index()].thief()
            && self.member(thief).is_none_or(lets_go)
        {
            self.let_go_of_core(thief);
            return;
        }
        match self.reactors[owner.index()].custody {
            Custody::Home => self.await_thief(owner, settled),
            Custody::Dropped { let_go_by } => self.handle_dropped_core(owner, let_go_by, settled),
            Custody::Charging { thief, .. } | Custody::Carried { thief } if !settled.has(thief) => {
            }
            Custody::Charging { thief, ticks } => self.charge(owner, thief, ticks + 1),
            Custody::Carried { thief } => self.carry(owner, thief),
        }
    }

    /// Makes a thief drop their core. A core with enough points to be carried off stays where it
    /// falls, and any other returns its points.
    pub(super) fn let_go_of_core(&mut self, thief: Seat) {
        let is_robbed = |team: &Team| self.reactors[team.index()].thief() == Some(thief);
        let Some(owner) = Team::BOTH.into_iter().find(is_robbed) else { return };
        self.set_carrying(thief, false);
        let reactor = &mut self.reactors[owner.index()];
        if reactor.points < self.tuning.reactor.least_points {
            self.empty_core_into(owner, owner);
            return;
        }
        if matches!(reactor.custody, Custody::Charging { .. }) {
            reactor.return_ticks = self.tuning.reactor.return_ticks;
        }
        reactor.custody = Custody::Dropped { let_go_by: Some(thief) };
    }

    fn await_thief(&mut self, owner: Team, settled: SettledSeats) {
        let is_on_point =
            |member: &&Member| settled.has(member.seat) && self.is_on_point_of(owner, member.seat);
        let thief = self.able_thieves(owner).find(is_on_point).map(|member| member.seat);
        if let Some(thief) = thief.filter(|_| self.scores[owner.index()].points > 0) {
            self.reactors[owner.index()].custody = Custody::Charging { thief, ticks: 0 };
        }
    }

    fn charge(&mut self, owner: Team, thief: Seat, ticks: u32) {
        let stays = self.is_on_point_of(owner, thief);
        let reactor = &mut self.reactors[owner.index()];
        let rules = &self.tuning.reactor;
        let score = &mut self.scores[owner.index()].points;
        let can_flow = *score > 0 && reactor.points < MAX_CORE_POINTS;
        if stays && can_flow && ticks.is_multiple_of(rules.charge_interval_ticks) {
            *score -= 1;
            reactor.points += 1;
        }
        reactor.custody = Custody::Charging { thief, ticks };
        match (stays, reactor.points >= rules.least_points) {
            (true, can_leave) => self.set_carrying(thief, can_leave),
            (false, false) => self.let_go_of_core(thief),
            (false, true) => {
                reactor.custody = Custody::Carried { thief };
                reactor.return_ticks = rules.return_ticks;
            }
        }
    }

    fn carry(&mut self, owner: Team, thief: Seat) {
        if self.is_on_point_of(owner.other(), thief) {
            self.set_carrying(thief, false);
            let captured = &mut self.scores[owner.other().index()].captured;
            *captured = captured.wrapping_add(self.reactors[owner.index()].points);
            self.deed_log.note(thief, Feat::Captured(self.reactors[owner.index()].points));
            self.empty_core_into(owner, owner.other());
        } else if let Some(position) = self.member(thief).map(Member::position) {
            let reactor = &mut self.reactors[owner.index()];
            reactor.return_ticks = (reactor.return_ticks + 1).min(self.tuning.reactor.return_ticks);
            reactor.position = position;
        }
    }

    fn handle_dropped_core(&mut self, owner: Team, let_go_by: Option<Seat>, settled: SettledSeats) {
        let place = self.reactors[owner.index()].position;
        let reach = px(self.tuning.robot.pickup_px);
        let touching = || {
            let thieves = self.able_thieves(owner);
            thieves
                .filter(|member| member.position().is_within(reach, place))
                .map(|member| member.seat)
        };
        let taker = touching().find(|&seat| Some(seat) != let_go_by && settled.has(seat));
        let let_go_by = touching().find(|&seat| Some(seat) == let_go_by);

        let reactor = &mut self.reactors[owner.index()];
        if let Some(thief) = taker {
            reactor.custody = Custody::Carried { thief };
            self.set_carrying(thief, true);
        } else {
            reactor.custody = Custody::Dropped { let_go_by };
        }
    }

    /// Sends a core home, and adds its points to the score of `gainer`.
    fn empty_core_into(&mut self, owner: Team, gainer: Team) {
        let reactor = &mut self.reactors[owner.index()];
        self.scores[gainer.index()].points += reactor.points;
        *reactor = Reactor::new(self.ids.fresh(), self.arena.base(owner).capture_point);
    }

    fn able_thieves(&self, owner: Team) -> impl Iterator<Item = &Member> {
        self.members()
            .filter(move |member| member.raider.team != owner && member.raider.may_take_core())
    }

    fn is_on_point_of(&self, team: Team, seat: Seat) -> bool {
        let point = self.arena.base(team).capture_point;
        let reach = self.tuning.reactor.capture_point_px;
        self.member(seat).is_some_and(|member| member.position().is_within(px(reach), point))
    }

    /// Sets whether a player carries a core. Picking one up ends a disguise.
    fn set_carrying(&mut self, seat: Seat, carrying: bool) {
        let Some(member) = &mut self.seats[seat.index()] else { return };
        if carrying && !member.raider.carrying {
            self.deed_log.note(seat, Feat::Stole);
        }
        member.raider.interrupt(|raider| {
            raider.carrying = carrying;
            if carrying {
                raider.end_stance();
            }
        });
    }
}
