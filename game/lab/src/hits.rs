//! Compares the hits that shooters see with those that the server judges.

use std::collections::VecDeque;
use std::time::Duration;

use gloam_rules::{Seat, ThingId};

/// Longer than a bolt's flight and its way to the server, and shorter than a wrap of its number.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    pub shooter: Seat,
    pub shot: u8,
    /// As the shooter knows it.
    pub target: ThingId,
}

/// Each list is in order of time.
#[derive(Default)]
pub(crate) struct HitLedger {
    seen: VecDeque<(Duration, Hit)>,
    judged: VecDeque<(Duration, Hit)>,
}

impl HitLedger {
    pub fn note_seen(&mut self, now: Duration, hit: Hit) {
        self.seen.push_back((now, hit));
    }

    pub fn note_judged(&mut self, now: Duration, hit: Hit) {
        while self.judged.pop_front_if(|(at, _)| *at + 3 * PATIENCE < now).is_some() {}
        self.judged.push_back((now, hit));
    }

    /// Takes a seen hit whose verdict is due, and says whether that bolt hit that target.
    pub fn settle(&mut self, now: Duration) -> Option<bool> {
        let (_, hit) = self.seen.pop_front_if(|(at, _)| *at + PATIENCE <= now)?;
        Some(self.judged.iter().any(|(_, judged)| *judged == hit))
    }
}
