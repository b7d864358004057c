//! Compares the hits that shooters see with those that the server judges.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_client::distance_px;
use gloam_netcode::Game;
use gloam_protocol::Robots;
use gloam_rules::Seat;
use gloam_rules::robots::{Event, Match};

use crate::own_paths::OwnPaths;
use crate::tally::Tally;

/// How long a hit waits for its counterpart. This is longer than a bolt's flight plus its trip to
/// the server, and shorter than the time in which shot numbers wrap.
const PATIENCE: Duration = Duration::from_secs(3);
/// A bolt that has flown this far gave its victim time to react, on a good link.
const FAR_PX: i32 = 360;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub shooter: Seat,
    pub shot: u8,
    pub victim: Seat,
}

struct Entry<T> {
    at: Duration,
    is_counted: bool,
    what: T,
}

/// The hits seen by shooters and those judged by the server, each in order of time. All seats are
/// assumed to belong to one match, as they do in a test.
#[derive(Default)]
pub(crate) struct HitLedger {
    seen: VecDeque<Entry<Hit>>,
    /// The server's events, each with the match's tick.
    judged: VecDeque<Entry<(u32, Event)>>,
}

impl HitLedger {
    pub fn note_seen(&mut self, at: Duration, hit: Hit) {
        self.seen.push_back(Entry { at, is_counted: false, what: hit });
    }

    /// Takes the events of a match's last tick.
    pub fn note_tick(&mut self, at: Duration, game: &Match) {
        while self.seen.pop_front_if(|entry| entry.at + 3 * PATIENCE < at).is_some() {}
        while self.judged.pop_front_if(|entry| entry.at + 3 * PATIENCE < at).is_some() {}
        let entry = |&event| Entry { at, is_counted: false, what: (game.elapsed_ticks(), event) };
        self.judged.extend(game.events().iter().map(entry));
    }

    /// Counts the hits that both ends have had time to learn of. `tallies` is indexed by seat.
    pub fn settle(&mut self, now: Duration, paths: &OwnPaths, tallies: &mut [Tally]) {
        for hit in take_due(&mut self.seen, now) {
            let mut verdicts = self.judged.iter().filter_map(|entry| as_hit(entry.what.1));
            let too_late =
                verdicts.find(|(judged, _)| *judged == hit).map(|(_, too_late)| too_late);
            let shooter = &mut tallies[hit.shooter.index()];
            shooter.screen_hits += 1;
            shooter.harmful_hits +=
                u64::from(self.judged.iter().any(|entry| is_harm(entry.what.1, hit)));
            shooter.confirmed_hits += u64::from(too_late.is_some());
            shooter.too_late_hits += u64::from(too_late == Some(true));
            tallies[hit.victim.index()].hits_taken += 1;
            tallies[hit.victim.index()].confirmed_hits_taken += u64::from(too_late.is_some());
        }
        for (elapsed_ticks, event) in take_due(&mut self.judged, now) {
            match event {
                Event::Hit { shooter, shot, victim, too_late, victim_at } => {
                    let hit = Hit { shooter, shot, victim };
                    let was_seen = self.seen.iter().any(|entry| entry.what == hit);
                    tallies[shooter.index()].server_hits += 1;
                    tallies[shooter.index()].unseen_hits += u64::from(!was_seen);
                    let told_at = paths.position_when_told(victim, elapsed_ticks);
                    if let Some(told_at) = told_at.filter(|_| !too_late) {
                        let px = distance_px(told_at, Robots::in_px([victim_at.x, victim_at.y]));
                        tallies[victim.index()].hit_behind_px.record(px.into(), 1);
                    }
                }
                Event::Harm { victim, flown_px, .. } => {
                    tallies[victim.index()].far_hits_taken += u64::from(flown_px >= FAR_PX);
                }
                Event::Kill { shooter, victim } => {
                    tallies[shooter.index()].kills += 1;
                    tallies[victim.index()].deaths += 1;
                }
                Event::Won(_) => {}
            }
        }
    }
}

fn is_harm(event: Event, hit: Hit) -> bool {
    matches!(event, Event::Harm { shooter, shot, victim, .. } if Hit { shooter, shot, victim } == hit)
}

/// Converts a hit event, and also returns whether the hit came too late to do harm.
fn as_hit(event: Event) -> Option<(Hit, bool)> {
    let Event::Hit { shooter, shot, victim, too_late, .. } = event else { return None };
    Some((Hit { shooter, shot, victim }, too_late))
}

fn take_due<T: Copy>(entries: &mut VecDeque<Entry<T>>, now: Duration) -> Vec<T> {
    let due = entries.iter_mut().filter(|entry| !entry.is_counted && entry.at + PATIENCE <= now);
    due.map(|entry| {
        entry.is_counted = true;
        entry.what
    })
    .collect()
}
