//! One bot's runs, one after another, from a new character on.

use gloam_rules::taming::{Profile, Rules};
use gloam_rules::units::secs;
use gloam_rules::{MAX_SEATS, seeded};

use crate::run::{Manner, Table};
use gloam_bots::camp_action;

const WANTED_LEVEL: u8 = 20;
/// The results, the camp and the queue.
const BETWEEN_RUNS_TICKS: u32 = secs(45);
/// A career that has not got there by then counts as this long.
const LONGEST_TICKS: u32 = secs(10 * 3600);

/// Until the starter at the head of the team has come home at level 20. If the team is lost, the
/// clock runs on, and the bot begins again with a starter at the head of its new team.
pub fn ticks_to_level_20(table: &Table, seed: u64) -> u32 {
    let rules = table.rules();
    let mut rng = seeded(seed);
    let mut own = Profile::new(rules, &mut rng);
    let mut ticks = 0;
    let mut tuning = rules.tuning.clone();
    tuning.camp.team_size -= 1;
    let for_the_rest = Rules { tuning: &tuning, ..rules };
    while ticks < LONGEST_TICKS && own.team[0].level < WANTED_LEVEL {
        let starter = own.team.remove(0);
        while let Some(Ok(changed)) =
            camp_action(&own, for_the_rest).map(|it| it.apply(&own, for_the_rest))
        {
            own = changed;
        }
        own.team.insert(0, starter);
        // As a server matches its bots to its people.
        let level = own.team_level();
        let mut profiles = [(); MAX_SEATS].map(|()| Profile::new(rules, &mut rng).at_level(level));
        profiles[0] = own;
        let [log, ..] = table.play(&[Manner::Hunter], 1, &mut profiles, &mut rng);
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
