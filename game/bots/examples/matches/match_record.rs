//! Plays a match of Robot Destruction between bots, directly on the rules, and counts what happens.

use std::sync::Arc;

use gloam_rules::robots::{
    Arena, Cause, CoreState, Group, Kit, Match, ScoreChange, Standing, Team, Thing, ThingKind,
};
use gloam_rules::units::{px, secs};
use gloam_rules::{Input, MAX_SEATS, Seat, Tuning, seeded};
use rand::RngExt;

use gloam_bots::{RaidBot, RaidObservation, Task};

/// A match that lasts longer counts as one that never ends.
const LONGEST_MATCH_TICKS: u32 = secs(3600);
/// An enemy this close may be what stops a bot.
const ENEMY_NEAR_PX: i32 = 150;

/// What happened in one match of 16 bots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchRecord {
    pub winner: Option<Team>,
    pub ticks: u32,
    /// Indexed by the robots' group.
    pub robots_destroyed: [u32; 3],
    pub power_cores_dropped: u32,
    pub power_cores_collected: u32,
    /// Times that a Reactor Core left its capture point.
    pub thefts: u32,
    pub captures: u32,
    pub points_captured: u32,
    pub deaths: u32,
    /// Ticks on which neither team had a robot.
    pub barren_ticks: u32,
    /// Summed over the bots: ticks spent walking against a wall, with no enemy in the way.
    pub stuck_ticks: u32,
    /// Indexed by kit.
    pub abilities_used: [u32; Kit::ALL.len()],
    /// Indexed by task, and summed over the bots.
    pub task_ticks: [u32; Task::ALL.len()],
}

impl MatchRecord {
    pub fn play(seed: u64, arena: &Arc<Arena>, tuning: &Arc<Tuning>) -> Self {
        let mut rng = seeded(seed);
        let mut game = Match::new(arena.clone(), tuning.clone(), rng.random());
        let mut bots = [(); MAX_SEATS].map(|()| RaidBot::new(rng.random()));
        for bot in &bots {
            game.join(bot.kit()).expect("a new match has a seat for each bot");
        }

        let mut record = Self::default();
        let mut inputs = [Input::default(); MAX_SEATS];
        let mut cooldowns = [0; MAX_SEATS];
        while game.winner().is_none() && game.elapsed_ticks() < LONGEST_MATCH_TICKS {
            for (seat, bot) in (0..).map(Seat).zip(&mut bots) {
                let Some(sight) = &game.sight(seat) else { continue };
                let raider = &sight.raider;
                let cooldown = &mut cooldowns[seat.index()];
                record.deaths += u32::from(bot.task().is_some() && !raider.alive);
                record.abilities_used[raider.kit as usize] +=
                    u32::from(raider.ability_cooldown_ticks > *cooldown);
                *cooldown = raider.ability_cooldown_ticks;
                let is_near_enemy = |thing: &Thing| {
                    matches!(thing.kind, ThingKind::Raider { team, .. } if team != raider.team)
                        && thing.position.is_within(px(ENEMY_NEAR_PX), raider.body.position)
                };
                let is_free = raider.alive && !sight.things.iter().any(is_near_enemy);
                let is_stopped = raider.body.velocity.length() < px(1);
                record.stuck_ticks +=
                    u32::from(is_free && is_stopped && inputs[seat.index()].heading.is_some());
                inputs[seat.index()] = bot.steer(&RaidObservation { arena, tuning, sight });
                if let Some(task) = bot.task() {
                    record.task_ticks[task as usize] += 1;
                }
            }
            let before = game.standings();
            game.tick(&inputs);
            record.count(&before, &game.standings(), tuning);
        }
        Self { winner: game.winner(), ticks: game.elapsed_ticks(), ..record }
    }

    fn count(&mut self, before: &[Standing; 2], after: &[Standing; 2], tuning: &Tuning) {
        self.barren_ticks +=
            u32::from(after.iter().all(|standing| standing.front_group().is_none()));
        for (before, after) in before.iter().zip(after) {
            let is_away = matches!(after.core, CoreState::Carried | CoreState::Dropped);
            self.thefts += u32::from(before.core == CoreState::Charging && is_away);
            for group in Group::ALL {
                let [before, after] =
                    [before, after].map(|standing| standing.robots_living[group.index()]);
                let destroyed = u32::from(before.saturating_sub(after));
                self.robots_destroyed[group.index()] += destroyed;
                self.power_cores_dropped += destroyed * u32::from(group.power_cores(tuning));
            }
        }
        for ScoreChange { points, cause, .. } in ScoreChange::between(before, after) {
            match cause {
                Cause::Collected => self.power_cores_collected += points.unsigned_abs(),
                Cause::Captured => {
                    self.captures += 1;
                    self.points_captured += points.unsigned_abs();
                }
                Cause::Stolen | Cause::Returned => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_bot_of_any_kit_goes_from_group_to_group_in_order() {
        let arena = &Arc::new(Arena::built_in());
        let tuning = &Arc::<Tuning>::default();
        for kit in Kit::ALL {
            let mut game = Match::new(arena.clone(), tuning.clone(), 1);
            let seat = game.join(kit).unwrap();
            let mut bot = RaidBot::new(1);
            let reaches_b = (0..secs(300)).any(|_| {
                let sight = &game.sight(seat).unwrap();
                game.tick(&[bot.steer(&RaidObservation { arena, tuning, sight })]);
                sight.ours().score >= 25 && sight.theirs().robots_living[..2] == [0, 2]
            });
            assert!(reaches_b, "{kit:?}: {:?}", game.standings());
        }
    }

    #[test]
    fn bots_play_the_whole_objective_and_finish_a_match() {
        let record = MatchRecord::play(1, &Arc::new(Arena::built_in()), &Arc::default());
        assert!(record.winner.is_some() && record.thefts > 0, "{record:?}");
        assert!(record.power_cores_collected * 4 > record.power_cores_dropped * 3, "{record:?}");
        assert!(record.barren_ticks * 10 <= record.ticks, "{record:?}");
        assert!(record.stuck_ticks * 100 < record.task_ticks.iter().sum(), "{record:?}");
        let counts = [&record.robots_destroyed[..], &record.abilities_used, &record.task_ticks];
        assert!(!counts.concat().contains(&0), "{record:?}");
    }
}
