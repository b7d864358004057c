//! Totals since the server began, for its metrics.

use gloam_protocol::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Banned,
    Greeting,
    Password,
    LoginTime,
    NewIdentities,
    MessageRate,
    DatagramRate,
    Unreadable,
    StillSaving,
    ChatRate,
    QueryRate,
    NotAllowed,
    NoPlace,
}

/// In the order of [`Refusal`]. They are metric labels, and so never change.
const REFUSAL_KEYS: [&str; 13] = [
    "banned",
    "greeting",
    "password",
    "login_time",
    "new_identities",
    "message_rate",
    "datagram_rate",
    "unreadable",
    "still_saving",
    "chat_rate",
    "query_rate",
    "not_allowed",
    "no_place",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    pub ticks: u64,
    pub rooms_voided: u64,
    pub reports: u64,
    pub joins: u64,
    pub redirects: u64,
    /// Runs and matches of one player each that had a result, by mode.
    pub finished: [u64; Mode::ALL.len()],
    refusals: [u64; REFUSAL_KEYS.len()],
}

impl Counters {
    pub fn refusals(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        REFUSAL_KEYS.into_iter().zip(self.refusals)
    }

    pub(crate) fn refuse(&mut self, cause: Refusal) {
        self.refusals[cause as usize] += 1;
    }
}
