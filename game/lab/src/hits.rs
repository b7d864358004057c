//! Compares the hits that shooters see with those that the server judges.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_rules::Seat;

/// Longer than a bolt's flight and its way to the server, and shorter than a wrap of its number.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub shooter: Seat,
    pub shot: u8,
    pub victim: Seat,
}

/// What the server made of a hit that the shooter saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Missed,
    Hurt,
    /// It hit, but the victim had died, phased or reached their spawn room.
    TooLate,
}

/// Each list is in order of time.
#[derive(Default)]
pub(crate) struct HitLedger {
    seen: VecDeque<(Duration, Hit)>,
    judged: VecDeque<(Duration, Hit, Verdict)>,
}

impl HitLedger {
    pub fn note_seen(&mut self, now: Duration, hit: Hit) {
        self.seen.push_back((now, hit));
    }

    pub fn note_judged(&mut self, now: Duration, hit: Hit, verdict: Verdict) {
        while self.judged.pop_front_if(|(at, ..)| *at + 3 * PATIENCE < now).is_some() {}
        self.judged.push_back((now, hit, verdict));
    }

    /// Takes a seen hit whose verdict is due.
    pub fn settle(&mut self, now: Duration) -> Option<Verdict> {
        let (_, hit) = self.seen.pop_front_if(|(at, _)| *at + PATIENCE <= now)?;
        let judged = self.judged.iter().find(|(_, judged, _)| *judged == hit);
        Some(judged.map_or(Verdict::Missed, |&(.., verdict)| verdict))
    }
}
