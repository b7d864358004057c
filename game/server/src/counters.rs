//! Totals since the server began, for its metrics.

mod refusal;

use gloam_protocol::Mode;

use self::refusal::REFUSAL_KEYS;
pub(crate) use self::refusal::Refusal;

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    pub ticks: u64,
    pub rooms_voided: u64,
    pub reports: u64,
    pub joins: u64,
    /// Players who were redirected to a sibling.
    pub redirects: u64,
    /// For each mode, how many times a player has left a run or a match with a result.
    pub finished: [u64; Mode::ALL.len()],
    refusals: [u64; REFUSAL_KEYS.len()],
}

impl Counters {
    /// Returns the count of each kind of refusal, with its metric label.
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        REFUSAL_KEYS.into_iter().zip(self.refusals)
    }

    pub(crate) fn refuse(&mut self, cause: Refusal) {
        self.refusals[cause as usize] += 1;
    }
}
