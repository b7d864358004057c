//! Checks invariants at every tick, whatever the players do and however their links stall.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::stalls::{Pace, Stalls};
use crate::{SeededRng, ThingId, seeded};

/// A match whose players press buttons at random, join, leave, and are teleported to wherever there
/// is something to do.
struct Brawl {
    game: Match,
    inputs: [Input; MAX_SEATS],
    rng: SeededRng,
}

impl Brawl {
    fn new(seed: u64) -> Self {
        let mut tuning = Tuning::default();
        // Frail robots and short timers fit many thefts and returns into a few minutes.
        let robot = &mut tuning.robot;
        robot.a_health_points = 20;
        robot.b_health_points = 20;
        robot.c_health_points = 20;
        robot.first_reset_ticks = secs(15);
        robot.later_reset_ticks = secs(15);
        tuning.reactor.return_ticks = secs(3);
        tuning.reactor.charge_interval_ticks = 1;
        let game = Match::new(Arc::new(Arena::built_in()), Arc::new(tuning), seed);
        Self { game, inputs: Default::default(), rng: seeded(seed) }
    }

    fn meddle(&mut self) {
        let Self { game, inputs, rng } = self;
        let seat = Seat(rng.random_range(0..16));
        let team = *Team::BOTH.choose(rng).unwrap();
        let kit = *Kit::ALL.choose(rng).unwrap();
        let robots = &game.squads[team.index()].robots;
        let place = match rng.random_range(0..100) {
            0..2 => {
                game.leave(seat);
                return;
            }
            2..6 => {
                game.join(kit);
                return;
            }
            6..8 => {
                game.choose_kit(seat, kit);
                return;
            }
            8..12 => game.arena.base(team).capture_point,
            12..14 => game.reactors[team.index()].position.tile().centre(),
            14..24 => robots.choose(rng).unwrap().position,
            24..60 => {
                let input = &mut inputs[seat.index()];
                input.heading = rng.random_ratio(1, 3).then(|| Angle(rng.random()));
                input.aim = Angle(rng.random());
                input.sprint = rng.random();
                input.primary_held = rng.random();
                input.view_lag_quarter_ticks = rng.random();
                input.ability_presses = input.ability_presses.wrapping_add(rng.random_range(0..2));
                input.drop_presses = input.drop_presses.wrapping_add(rng.random_ratio(1, 9).into());
                return;
            }
            _ => return,
        };
        if game.arena.spawn_room_at(place.tile()).is_none()
            && game.member(seat).is_some_and(|member| member.raider.is_solid())
        {
            game.stage().place(seat, place);
        }
    }
}

fn points_are_conserved(standings: &[Standing; 2]) -> bool {
    let sum = |part: fn(&Standing) -> u16| standings.iter().map(part).sum::<u16>();
    sum(|standing| standing.score) + sum(|standing| standing.core_points)
        == sum(|standing| standing.collected)
}

fn check_players(game: &Match) {
    for team in Team::BOTH {
        let raiders =
            || game.members().map(|member| member.raider).filter(|raider| raider.team == team);
        let robbed = game.standings()[team.other().index()];
        let is_held = matches!(robbed.core, CoreState::Charging | CoreState::Carried);
        let carriers = raiders().filter(|raider| raider.carrying).count();
        assert_eq!(carriers, usize::from(is_held && robbed.core_points >= 25));
        for raider in raiders() {
            assert!(!raider.carrying || (raider.may_take_core() && raider.stance == Stance::Plain));
            let is_on_floor = game.arena.map_for(team).is_walkable(raider.body.position.tile());
            assert!(is_on_floor || !raider.alive || raider.stance == Stance::Leaping, "{raider:?}");
        }
    }
}

/// The state that players may have been sent by the end of a tick, which later ticks must not
/// contradict.
struct PublishedState {
    /// One entry for each seat. The last value is the tick at which a dead player respawns.
    players: Vec<(Seat, Team, Pace, Option<u32>)>,
    collected: [u16; 2],
    pickups: BTreeSet<ThingId>,
}

impl PublishedState {
    fn of(game: &Match) -> Self {
        let players = game.members().map(|member| {
            let position = member.position();
            let shown_at = member.shown().body.position;
            let pace = Pace { position, shown_at, timeline: member.timeline };
            (member.seat, member.raider.team, pace, member.respawn_tick)
        });
        let pickups =
            game.pickups.iter().map(|pickup| pickup.as_thing(game.elapsed_ticks, &game.tuning).id);
        Self {
            players: players.collect(),
            collected: game.standings().map(|standing| standing.collected),
            pickups: pickups.collect(),
        }
    }

    /// Asserts that this state can follow `before`. `gone` holds every pickup that has disappeared
    /// so far.
    fn check_follows(&self, before: &Self, game: &Match, gone: &mut BTreeSet<ThingId>) {
        for (&(_, team, pace, respawn), &(_, old_team, old_pace, old_respawn)) in
            self.players.iter().zip(&before.players)
        {
            let is_due = old_respawn.is_some_and(|tick| game.elapsed_ticks >= tick);
            if team == old_team && !is_due {
                pace.check(old_pace, game.tuning.raider.leap_px_per_s + 2);
                assert!(old_respawn.is_none() || respawn == old_respawn, "a death was undone");
            }
        }
        assert!(self.collected.iter().zip(before.collected).all(|(&now, then)| now >= then));
        gone.extend(before.pickups.difference(&self.pickups));
        assert!(self.pickups.is_disjoint(gone), "a pickup came back");
    }
}

#[test]
fn points_are_conserved_and_nothing_is_taken_back_while_players_come_go_and_stall() {
    let mut causes = [0; 4];
    for seed in 0..24 {
        let mut brawl = Brawl::new(seed);
        let mut stalls = Stalls::new(seed);
        let mut gone = BTreeSet::new();
        while brawl.game.winner().is_none() && brawl.game.elapsed_ticks() < secs(180) {
            let before = brawl.game.standings();
            brawl.meddle();
            assert!(points_are_conserved(&brawl.game.standings()), "seed {seed}");
            let told = PublishedState::of(&brawl.game);
            let steps = stalls.deliver(&brawl.inputs);
            brawl.game.advance(|seat| &steps[seat.index()]);
            PublishedState::of(&brawl.game).check_follows(&told, &brawl.game, &mut gone);
            let after = brawl.game.standings();
            assert!(points_are_conserved(&after), "seed {seed}: {before:?} became {after:?}");
            check_players(&brawl.game);
            ScoreChange::between(&before, &after)
                .iter()
                .for_each(|change| causes[change.cause as usize] += 1);
        }
    }
    assert!(causes.iter().all(|&count| count >= 20), "too little happened: {causes:?}");
}

#[test]
fn the_check_notices_a_point_from_nowhere() {
    let mut scene = Scene::new();
    scene.game.reactors[0].points += 1;
    assert!(!points_are_conserved(&scene.game.standings()));
}

#[test]
fn a_client_predicts_its_raider_exactly_unless_the_match_marks_an_interruption() {
    let mut brawl = Brawl::new(1);
    let mut exact = 0;
    for _ in 0..secs(120) {
        brawl.meddle();
        let game = &mut brawl.game;
        let mut steps = [[Step::Forfeited]; MAX_SEATS];
        let mut predicted =
            Vec::from_iter(game.members().map(|member| (member.seat, member.raider)));
        for (seat, raider) in &mut predicted {
            let input = brawl.inputs[seat.index()];
            let seen = game.seen_now(raider);
            raider.step(&input, &seen, &game.arena, &game.tuning);
            steps[seat.index()] = [Step::Taken { input, seen: Some(seen) }];
        }
        game.advance(|seat| &steps[seat.index()]);
        for (seat, raider) in &predicted {
            let actual = brawl.game.member(*seat).unwrap().raider;
            assert!(*raider == actual || raider.interruptions != actual.interruptions);
            exact += u32::from(*raider == actual);
        }
    }
    assert!(exact > secs(120) * 5, "{exact}");
}
