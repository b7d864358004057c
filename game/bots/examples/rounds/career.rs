//! Plays one bot through run after run, from a new character on, to measure how fast it levels up.

use gloam_rules::taming::{Profile, Rules};
use gloam_rules::units::secs;
use gloam_rules::{MAX_SEATS, seeded};

use crate::simulator::{PlayStyle, Simulator};
use gloam_bots::camp_action;

const WANTED_LEVEL: u8 = 20;
/// The time spent on the results, in camp and in the queue.
const BETWEEN_RUNS_TICKS: u32 = secs(45);
/// A career that has not reached the level by this time counts as this long.
const LONGEST_TICKS: u32 = secs(10 * 3600);

/// Returns the time until the starter that leads the team has extracted at level 20. If the team is
/// lost, the clock runs on, and a new starter leads the new team.
pub fn ticks_to_level_20(simulator: &Simulator, seed: u64) -> u32 {
    let rules = simulator.rules();
    let mut rng = seeded(seed);
    let mut own = Profile::new(rules, &mut rng);
    let mut ticks = 0;
    let mut tuning = rules.tuning.clone();
    tuning.camp.team_size -= 1;
    let for_the_rest = Rules { tuning: &tuning, ..rules };
    while ticks < LONGEST_TICKS && own.team[0].level < WANTED_LEVEL {
        // The starter is set aside while the bot manages its camp, so that it stays in the lead.
        let starter = own.team.remove(0);
        while let Some(Ok(changed)) =
            camp_action(&own, for_the_rest).map(|action| action.apply(&own, for_the_rest))
        {
            own = changed;
        }
        own.team.insert(0, starter);
        // The other bots match the team's level, as they do on a server.
        let level = own.team_level();
        let mut profiles = [(); MAX_SEATS].map(|()| Profile::new(rules, &mut rng).at_level(level));
        profiles[0] = own;
        let [log, ..] = simulator.play(&[PlayStyle::Hunter], 1, &mut profiles, &mut rng);
        [own, ..] = profiles;
        if log.report.is_some_and(|report| !report.monsters_lost.is_empty()) {
            let id = own.team[0].id;
            own.team[0] = Profile::new(rules, &mut rng).team.remove(0);
            own.team[0].id = id;
        }
        ticks += log.ticks + BETWEEN_RUNS_TICKS;
    }
    ticks
}
