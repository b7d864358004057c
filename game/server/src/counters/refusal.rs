//! The kinds of refusal that the server counts.

/// Why the server refused a connection, a packet or a request.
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

/// The metric label of each [`Refusal`], in the same order. Labels are public, and never change.
pub(super) const REFUSAL_KEYS: [&str; 13] = [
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
